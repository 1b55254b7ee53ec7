"""Tables in rows and columns, whether from a spreadsheet or from Markdown."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import fold_text, quoted
from nkr_tui.rules.bands import write_range
from nkr_tui.rules.table_reading.columns import NO_RANGE, draft_of, drafts_in, run_on
from nkr_tui.rules.table_reading.csv_rows import CsvRow
from nkr_tui.rules.table_reading.drafts import Findings, TableDraft
from nkr_tui.rules.table_reading.ranges import is_range, is_range_or_date, starts_again
from nkr_tui.rules.table_titles import DICE, dice_in, is_result_heading, is_roll_heading

_MOST_CELLS = 1_000_000
_WEIGHT_HEADINGS = ("weight", "weights", "weighting", "frequency", "probability", "chance")


class _Section(NamedTuple):
    titles: list[CsvRow]
    body: list[CsvRow]
    # Lines among or under the rows, such as a footnote.
    notes: list[CsvRow]

    def take_strays(self, rows: list[CsvRow]) -> None:
        """A row with several cells and no range is kept, so that it is refused."""
        for row in rows:
            (self.body if len(row.filled) > 1 else self.notes).append(row)


def find_in_grid(rows: list[CsvRow], headed: bool = False, is_table: bool = False) -> Findings:
    """Finds nothing where the rows are not a random table.

    `headed` says that the first row holds headings. `is_table` is the user's word that it is one.
    """
    findings = Findings()
    rows = _across_as_down(_without_empty_columns([row for row in rows if row.filled]))
    if not rows:
        return findings
    if weighted := _weighted(rows):
        findings.add(weighted)
        return findings
    column = _range_column(rows, headed)
    if column is None:
        _read_unnumbered(rows, headed, is_table, findings)
        return findings
    for titles, body, notes in _sections(rows, column):
        headings = titles.pop().cells if titles and _holds_headings(titles[-1], column) else []
        for row in (*titles, *notes):
            findings.left_out.append(f"row {row.number}, {quoted(' '.join(row.filled))}")
        dice = [found for row in titles[::-1] for found in dice_in(" ".join(row.filled))]
        for draft in drafts_in(headings, body, column):
            draft.dice = draft.dice or dice
            draft.title = titles[0].filled[0] if titles else ""
            findings.add(draft)
    return findings


def _without_empty_columns(rows: list[CsvRow]) -> list[CsvRow]:
    used = sorted({column for row in rows for column, cell in enumerate(row.cells) if cell})
    if len(used) * len(rows) > _MOST_CELLS:
        raise Refusal(f"a table can have at most {_MOST_CELLS:,} cells.")
    return [CsvRow(row.number, [row.cell(column) for column in used]) for row in rows]


def _across_as_down(rows: list[CsvRow]) -> list[CsvRow]:
    """A table may have its numbers along the top and its outcomes under them."""
    if len(rows) < 2 or len(rows[0].cells) < 3 or any(is_range(row.cells[0]) for row in rows[1:]):
        return rows
    corner, *numbers = rows[0].cells
    if not all(map(is_range, numbers)) or not (is_roll_heading(corner) or is_range(corner)):
        return rows
    columns = zip(*(row.cells for row in rows), strict=True)
    return [CsvRow(rows[0].number, list(cells)) for cells in columns]


def _weighted(rows: list[CsvRow]) -> TableDraft | None:
    """An outcome and its weight in each row. An item's weight is in pounds, and is not this."""
    titles = [fold_text(cell) for cell in rows[0].cells]
    column = next((at for at, title in enumerate(titles) if title in _WEIGHT_HEADINGS), None)
    if (
        column is None
        or not any(map(is_result_heading, titles))
        or any(map(is_roll_heading, titles))
    ):
        return None
    weights = [row.cells[column].removesuffix("%") for row in rows[1:]]
    if not all(re.fullmatch("[1-9][0-9]{0,2}", weight) for weight in weights):
        return None
    if len(titles) > 2 and not {"result", "outcome"} & {*titles}:
        return None
    tops = pairwise(accumulate(map(int, weights), initial=0))
    body = [
        CsvRow(row.number, [*row.cells, write_range(below + 1, top)])
        for row, (below, top) in zip(rows[1:], tops, strict=True)
    ]
    results = [at for at in range(len(titles)) if at != column]
    return draft_of([*rows[0].cells, ""], body, len(titles), results)


def _range_column(rows: list[CsvRow], headed: bool) -> int | None:
    def mostly_ranges(column: int) -> bool:
        cells = [row.cells[column] for row in rows if len(row.filled) > 1]
        cells = [cell for cell in cells if cell not in NO_RANGE]
        return 0 < len(cells) <= 2 * sum(map(is_range_or_date, cells))

    width = len(rows[0].cells)
    for row in rows[:20]:
        if any(map(is_range_or_date, row.filled[:1])):
            break
        for column, title in enumerate(row.cells if len(row.filled) > 1 else ()):
            if is_roll_heading(title) and mostly_ranges(column):
                return column
    if width > 1 and mostly_ranges(0):
        return 0
    # Further right, numbers under no heading are ranges only if some are like 1-3.
    for column in range(1, 0 if headed else min(width, 20)):
        cells = [row.cells[column] for row in rows]
        wide = any(is_range(cell) and not cell.isdigit() for cell in cells)
        if wide and mostly_ranges(column) and run_on(cells, gaps=False):
            return column
    return None


def _read_unnumbered(rows: list[CsvRow], headed: bool, is_table: bool, findings: Findings) -> None:
    """Rows with no numbers are equally likely, if something says that they are a table."""
    first = next((at for at, row in enumerate(rows) if len(row.filled) > 1), 0)
    headings, body = rows[first].cells, rows[first + 1 :]
    dice = [it for row in rows[:first] for it in dice_in(row.filled[0])]
    dice = dice or (dice_in(headings[0]) if re.match(rf"(?i:dice: ?)?{DICE}", headings[0]) else [])
    plainly = not headed and any(map(is_result_heading, headings[:2]))
    if not body or not (is_table or plainly or dice):
        return
    findings.left_out += [f"row {row.number}, {quoted(row.filled[0])}" for row in rows[:first]]
    rolled = is_roll_heading(headings[0])
    draft = draft_of(
        headings, body, 0 if rolled else None, range(1 if rolled else 0, len(headings))
    )
    draft.dice = dice
    findings.add(draft)


def _holds_headings(row: CsvRow, column: int) -> bool:
    return len(row.filled) > 1 or not row.cells[0] or is_roll_heading(row.cells[column])


def _sections(rows: list[CsvRow], column: int) -> Iterator[_Section]:
    """Each table of a sheet that has several, one under another."""
    section = _Section([], [], [])
    pending: list[CsvRow] = []
    for row in rows:
        cell, body = row.cells[column], section.body
        mistyped = len(row.filled) > 1 and re.match(r"\W*[0-9]", cell) and not dice_in(cell)
        unnumbered = body and cell in NO_RANGE and not pending
        if not (is_range_or_date(cell) or mistyped or unnumbered):
            pending.append(row)
            continue
        if not body:
            section.titles.extend(pending)
        elif pending and (
            is_roll_heading(pending[-1].cells[column])
            or starts_again(body[0].cells[column], body[-1].cells[column], cell)
        ):
            yield section
            section = _Section(pending, [], [])
        else:
            section.take_strays(pending)
        section.body.append(row)
        pending = []
    section.take_strays(pending)
    yield section
