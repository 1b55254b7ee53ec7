"""The random tables in a page's text."""

import re

from nkr_tui.book.comments import PLACEHOLDER, comment_words
from nkr_tui.book.inline import plain_words
from nkr_tui.book.pages import BookPage
from nkr_tui.book.parsing import Parsed
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import quoted
from nkr_tui.rules.table_reading.building import build_table
from nkr_tui.rules.table_reading.markdown import find_in_prose
from nkr_tui.rules.table_reading.naming import name_drafts


def with_tables(page: BookPage, parsed: Parsed) -> tuple[BookPage, list[str]]:
    """Also gives the fault of each table that cannot be read. Changes the tokens of `parsed`."""

    def with_comments(text: str, bar: str) -> str:
        """A comment in a row stays with it for the GM."""

        def one_line(found: re.Match[str]) -> str:
            words = " ".join(comment_words(parsed.comments[int(found[1])]).split())
            return f"%%{words.replace('%%', '%').replace('|', bar)} %%"

        return PLACEHOLDER.sub(one_line, text)

    lines = parsed.lines
    if parsed.comments:
        lines = [with_comments(line, "\\|") for line in lines]
        for token in parsed.tokens:
            token.content = with_comments(token.content, "|")
    try:
        drafts = find_in_prose(parsed.tokens, lines, page.title, alone=bool(page.file)).drafts
    except Refusal as refusal:
        return page, [f"a table: {refusal}"]
    for draft in drafts:
        draft.title, draft.subtitle = _name(draft.title), _name(draft.subtitle)
    tables, places, faults = [], [], []
    for draft, name in zip(drafts, name_drafts(drafts, page.title), strict=True):
        try:
            tables.append(build_table(draft, name))
        except Refusal as refusal:
            faults.append(f"the table {quoted(name)}: {refusal}")
        else:
            rows = [parsed.origins[min(row.number, len(lines)) - 1] for row in draft.rows]
            places.append((min(rows), max(rows)))
    return page.but(tables=tuple(tables), table_lines=tuple(places)), faults


def _name(title: str) -> str:
    return plain_words(re.sub(r"%%.*?(?:%%|$)|`dice[^`]*`", "", title))
