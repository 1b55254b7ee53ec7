"""Rows and cells, as spreadsheets save them."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import printable, quoted
from nkr_tui.rules.table_reading.ranges import is_range_or_date

DELIMITERS = ",;\t|"
# No file holds this, so it leaves each line as one cell, with its quotes taken off.
NO_DELIMITER = "\x1f"
# How far down the heading can be, under titles and notes.
HEADING_REACH = 20
MOST_COLUMNS = 300
# How much of a file is looked at to tell what kind it is.
_SAMPLE = 100_000

# Beside empty rows: Excel's note of its delimiter, and Markdown's fences and rules.
_BLANK = re.compile(r"sep=.?|```\w*|[\s:|-]*+|[-+=|]{3,}")
_FORMULA_ERROR = re.compile(r"#(?:NAME\?|VALUE!|REF!|DIV/0!|N/A|ERROR!)|Err:5[0-9]{2}")


class CsvRow(NamedTuple):
    # As the spreadsheet numbers it.
    number: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def read_rows(text: str, delimiter: str, strict: bool = True) -> Iterator[CsvRow]:
    """The rows that hold anything. If not strict, the first of them, to try a delimiter on."""
    lines = io.StringIO(text if strict else text[:_SAMPLE], newline=None)
    # Text that was typed, and not saved by a spreadsheet, has quotes that are only quotes.
    edge = re.escape(delimiter)
    speech = rf'(?m)(?:^|{edge})"[^"\n{edge}]*"[^"\r\n{edge}]'
    typed = delimiter not in ",;" and re.search(speech, text[:_SAMPLE])
    reader = csv.reader(
        lines,
        delimiter=delimiter,
        skipinitialspace=True,
        strict=strict,
        quoting=csv.QUOTE_NONE if typed else csv.QUOTE_MINIMAL,
    )
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if not cells or _BLANK.fullmatch("".join(cells).strip()):
                continue
            if strict and any(cells[MOST_COLUMNS:]):
                raise Refusal(f"row {number}: a row can have at most {MOST_COLUMNS} columns.")
            yield CsvRow(number, [_tidy(cell) if cell else "" for cell in cells[:MOST_COLUMNS]])
    except csv.Error as error:
        if not strict:
            return
        too_long = "field limit" in str(error)
        cause = "a cell is too long, or" if too_long else "a cell has text after its quotes, or"
        raise Refusal(f"row {number + 1}: {cause} a quote is never closed.") from None


def find_delimiter(text: str) -> str:
    """The one that sets the most ranges apart. Without any, it must cut every row alike."""

    def fit(delimiter: str) -> tuple[int, bool]:
        rows = list(islice(read_rows(text, delimiter, strict=False), 5 * HEADING_REACH))
        cut = [row for row in rows if len(row.filled) > 1]
        ranges = sum(any(map(is_range_or_date, row.filled[:3])) for row in cut)
        first = next((at for at, row in enumerate(rows) if len(row.cells) > 1), len(rows))
        widths = {len(row.cells) for row in rows[first:]}
        alike = len(widths) == 1 and 2 * first < len(rows) - 1
        return ranges if 2 * ranges >= len(cut) and 4 * ranges >= len(rows) else 0, alike

    return max(NO_DELIMITER + DELIMITERS, key=fit)


def _tidy(cell: str) -> str:
    cell = printable(cell).replace("\N{NO-BREAK SPACE}", " ").strip()
    # ="1-3" and '1-3 are how people keep a spreadsheet from reading text as a date or a sum.
    return re.sub(r"""^="(.*)"$|^'(?=[-+=0-9])""", r"\1", cell)


def check_cells(cells: list[str]) -> None:
    for cell in cells:
        if _FORMULA_ERROR.fullmatch(cell):
            raise Refusal(
                f"{quoted(cell)} is a spreadsheet's error. It reads a cell that starts with "
                "+, - or = as a formula, so write +1 Rope as Rope +1."
            )
