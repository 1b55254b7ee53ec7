"""Telling a Markdown file that holds only tables, or only a party, from one that is a book."""

import re

from nkr_tui.book.parsing import clean_markdown, parse
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.user_files import FILE_LIMIT
from nkr_tui.rules.table_reading.formats import find_drafts
from nkr_tui.rules.table_reading.markdown import BLOCK_COMMENTS

# A paragraph that ends as a sentence, and does not say what to roll. It spares a long file a parse.
_SENTENCE = re.compile(r"^(?:#.*)?\n(?!.*[Rr]oll)[A-Z][^|\n]* [^|\n]*[.!?]\n\n", re.MULTILINE)
_HEADING = re.compile(r"^#{1,6} ", re.MULTILINE)
_MARKED_ROW = re.compile(r"[-*+|>\s]|[0-9]|<")
_LONGEST_CAPTION = 120
_LONGEST_BARE_ROW = 50


def holds_only_tables(text: str) -> bool:
    """With no more around them than headings, captions and front matter."""
    text = clean_markdown(text)
    if len(text) > FILE_LIMIT or _SENTENCE.search(text):
        return False
    try:
        found = find_drafts(text, "markdown", "", is_table=False)
    except Refusal:
        return False
    if not found.drafts or BLOCK_COMMENTS in found.left_out or len(found.prose) > found.captions:
        return False
    if any(first != last or len(words) > _LONGEST_CAPTION for first, last, words in found.prose):
        return False
    if len(_HEADING.findall(text)) > 2 * len(found.drafts):
        return False
    # The lines of a wrapped paragraph are not rows.
    lines = text.split("\n")
    rows = (row for draft in found.drafts for row in draft.rows if not row.range)
    bare = [it for row in rows for it in lines[row.number - 1 : row.number]]
    return not any(
        not _MARKED_ROW.match(line) and (len(line) > _LONGEST_BARE_ROW or line.endswith("."))
        for line in bare
        if "|" not in line
    )


def holds_only_one_grid(text: str) -> bool:
    """Under at most a title."""
    blocks = [it.type for it in parse(clean_markdown(text)).tokens if not it.level and it.map]
    return blocks in (["table_open"], ["heading_open", "table_open"])
