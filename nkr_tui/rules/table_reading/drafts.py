"""A table as a file writes it, before its dice and ranges have been checked."""

from dataclasses import dataclass, field
from typing import NamedTuple

from nkr_tui.rules.table_reading.ranges import outer_ends

# A first and a last line, and the text on them.
ProseLines = tuple[int, int, str]


class DraftRow(NamedTuple):
    # Its line in the file, or its row as a spreadsheet numbers it.
    number: int
    range: str
    cells: list[str]


@dataclass
class TableDraft:
    rows: list[DraftRow]
    # The dice that the file states. Where it names several, the rows must fit one of them.
    dice: list[str] = field(default_factory=list)
    title: str = ""
    # One for each cell of a row, or none.
    headings: list[str] = field(default_factory=list)
    # Tells it apart from other tables under the same title.
    subtitle: str = ""
    # Its title is its name even when it is the only table in its file.
    named: bool = False
    secret: bool = False
    heading: str = ""
    block_id: str = ""
    # Over its column of ranges.
    range_heading: str = ""
    # Why it cannot be read, where that is already known.
    fault: str = ""

    def is_laid_out_as(self, earlier: "TableDraft") -> bool:
        """Whether it has the same columns, and the same dice and headings if it has any."""
        return (
            bool(self.rows and earlier.rows)
            and len(self.rows[0].cells) == len(earlier.rows[-1].cells)
            and self.dice in ([], earlier.dice)
            and self.headings in ([], earlier.headings)
            and self.secret == earlier.secret
        )

    def continues(self, earlier: "TableDraft") -> bool:
        """Whether this is the second half of a table that was printed in parts."""
        if not self.is_laid_out_as(earlier):
            return False
        last, first = outer_ends(earlier.rows[-1].range), outer_ends(self.rows[0].range)
        return bool(last and first and first[0] > last[1] > 0)


@dataclass
class Findings:
    drafts: list[TableDraft] = field(default_factory=list)
    # Whatever is in no table, in words.
    left_out: list[str] = field(default_factory=list)
    # The blocks of a Markdown text that are in no table.
    prose: list[ProseLines] = field(default_factory=list)
    # How many of those only name a table, or say what to roll on it.
    captions: int = 0

    def add(self, *drafts: TableDraft) -> None:
        for draft in drafts:
            if self.drafts and draft.continues(self.drafts[-1]):
                self.drafts[-1].rows += draft.rows
                self.drafts[-1].block_id = self.drafts[-1].block_id or draft.block_id
                self.drafts[-1].fault = self.drafts[-1].fault or draft.fault
            else:
                self.drafts.append(draft)
