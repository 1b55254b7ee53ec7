"""The random tables in a page's text."""

import re

from nkr_tui.book.callouts import opens_as_gm_note
from nkr_tui.book.comments import PLACEHOLDER, comment_words
from nkr_tui.book.inline import plain_words
from nkr_tui.book.pages import BookPage
from nkr_tui.book.parsing import Parsed
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import quoted
from nkr_tui.rules.table_reading.building import build_table
from nkr_tui.rules.table_reading.drafts import TableDraft
from nkr_tui.rules.table_reading.markdown import find_in_prose
from nkr_tui.rules.table_reading.naming import name_drafts
from nkr_tui.rules.table_titles import is_result_heading, name_from

# Headings over numbers that no one rolls.
_LOOKED_UP = re.compile(
    r"(?i)\b(?:levels?|lvl|dc|cr|players|pcs|party size|days?|months?|years?|hours?|rounds?|time"
    r"|scores?|steps?|age|xp|cost|price|qty|quantity|pages?)\b"
)
_UNIT = re.compile(
    r"(?:second|minute|hour|day|night|week|month|year|round|turn|mile|league|player)s?"
    r"|feet|ft|km|[cgs]p|PCs|characters|points?|success(?:es)?"
)
# A line over a table that does not name it: an instruction, a footnote or a tag.
_NOT_A_NAME = re.compile(r"(?i)^roll\b|^\[.*\]:|^#|\b(?:below|following|this table)\b")
# A page has nowhere to type roll=.
_ADVICE = re.compile(r" [^.]*with roll=\S*\.$")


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
        found = find_in_prose(parsed.tokens, lines, page.title, bool(page.file or not page.parent))
    except Refusal as refusal:
        return page, [f"a table: {refusal}"]
    drafts = list(filter(_is_for_rolling, found.drafts))
    for draft in drafts:
        draft.title, draft.subtitle = _name(draft.title), _name(draft.subtitle)
        is_no_name = _NOT_A_NAME.search(draft.title) or opens_as_gm_note(draft.title)
        if is_no_name or not draft.title:
            draft.title = draft.heading
        # On the page of a room, a table is more likely about what its header says.
        is_room = len(found.prose) - found.captions > 1 and draft.title == page.title
        if is_room and len(draft.headings) == 1 and _names_something(draft.subtitle):
            draft.title = draft.subtitle
    tables, places, faults = [], [], []
    for draft, name in zip(drafts, name_drafts(drafts, page.title), strict=True):
        rows = [parsed.origins[min(row.number, len(lines)) - 1] for row in draft.rows]
        # A fault then counts the table's rows, and not the page's lines.
        draft.rows = [
            row._replace(number=number, range=_without_links(row.range))
            for number, row in enumerate(draft.rows, 1)
        ]
        try:
            tables.append(build_table(draft, name))
            places.append(min(rows))
        except Refusal as refusal:
            if draft.dice or draft.block_id or draft.headings:  # or it is a list with numbers in it
                faults.append(f"the table {quoted(name)}: {_ADVICE.sub('', str(refusal))}")
    return page.but(tables=tuple(tables), table_lines=tuple(places)), faults


def _is_for_rolling(draft: TableDraft) -> bool:
    """One row of numbers is a creature's scores."""
    if draft.dice:
        return True
    looked_up = _LOOKED_UP.search(draft.range_heading) or _holds_amounts(draft)
    return len(draft.rows) > 1 and not looked_up


def _holds_amounts(draft: TableDraft) -> bool:
    """Whether a list's numbers count something, as in "1-2 days by road" or "3-4 successes"."""
    if draft.headings or draft.block_id or all(row.range.isdigit() for row in draft.rows):
        return False
    words = [re.split(r"\W", "".join(row.cells[:1]))[0] for row in draft.rows if row.range]
    units = [it for it in words if _UNIT.fullmatch(it)]
    one_plural = len(words) > 1 and len(set(words)) == 1 and re.fullmatch("[a-z]{2,}s", words[0])
    return 2 * len(units) > len(words) or bool(one_plural)


def _without_links(text: str) -> str:
    return plain_words(text) if "[" in text else text


def _names_something(header: str) -> bool:
    return 0 < len(name_from(header).split()) < 4 and not is_result_heading(header)


def _name(title: str) -> str:
    return plain_words(re.sub(r"%%.*?(?:%%|$)|`dice[^`]*`", "", title))
