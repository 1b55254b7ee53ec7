"""Telling how a text is laid out, and handing it to the reader of that layout."""

import re
from itertools import dropwhile
from typing import Literal

from nkr_tui.common.refusal import Refusal
from nkr_tui.rules.table_reading.csv_rows import NO_DELIMITER, CsvRow, find_delimiter, read_rows
from nkr_tui.rules.table_reading.drafts import Findings
from nkr_tui.rules.table_reading.grids import find_in_grid
from nkr_tui.rules.table_reading.lines import RULE, read_lines
from nkr_tui.rules.table_reading.ranges import RANGE
from nkr_tui.rules.table_reading.text import find_in_lines, find_in_one_line

TableFormat = Literal["markdown", "text", "csv", "json"]

_FRONT_MATTER = re.compile(
    r"\s*+(?:---[ \t]*\n(?:(?=\s*+(?:#.*\n\s*+)*+[^\W\d][\w -]*:)(?:.*\n)*?|\s*?)(?:---|\.\.\.)"
    r"|\+\+\+\n(?:.*\n)*?\+\+\+)[ \t]*(?=\n|$)"
)
_FENCED = re.compile(r"\s*+```\w*(\n(?:(?!```).*\n)*+)```\s*")
_TABLE_MARKUP = re.compile(r"^(?=.*\|)(?=.*-)[-|:> \t]++$|^<table\b", re.MULTILINE)
_PIPED_ROW = re.compile(rf"\s*+(?:{RANGE} *)?\|")
_SPACED_RANGE = re.compile(rf"(?:^ *+|(?<! ) {{2,}}+)({RANGE})[.):]? +", re.MULTILINE)
_SIDE_BY_SIDE = re.compile(rf" *+{RANGE}[.):]? ++\S(?:\S| (?! ))*+ {{2,}}+{RANGE}[.):]? +\S")
_NOT_A_TABLE = (
    "it has several columns, but none is headed Name, as for a party, and none holds ranges such "
    "as 1-3, as for a table. Add a row of headings with Name in it, or if it is a table, "
    "say so with table=NAME."
)


def find_drafts(text: str, form: TableFormat, name: str, is_table: bool) -> Findings:
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1]
    if form == "json" or (form == "text" and re.match(r'\s*+\[?\s*+\{\s*+"', text)):
        from nkr_tui.rules.table_reading.foundry import find_in_json

        return find_in_json(text.strip())
    if form == "csv":
        return _find_in_cells(text, find_delimiter(text), name, is_table)
    front_matter = _FRONT_MATTER.match(text)
    if front_matter:  # blank lines keep the numbers of those that follow
        text = "\n" * front_matter[0].count("\n") + text[front_matter.end() :]
    if form == "markdown" or front_matter or _is_markdown(text):
        from nkr_tui.rules.table_reading.markdown import find_in_markdown

        findings = find_in_markdown(text, is_table)
        if not findings.drafts and form == "text":
            findings = _find_in_text(text, name, is_table)
    else:
        findings = _find_in_text(text, name, is_table)
    if front_matter:
        findings.left_out.insert(0, "the front matter")
    return findings


def _is_markdown(text: str) -> bool:
    """Whether a text has a table's markup, or a list with a heading, bold type or only 1s."""
    if _TABLE_MARKUP.search(text):
        return True
    lines = [line for line in text.split("\n") if line.strip() and not line.startswith("#")]
    items = [line for line in lines if re.match(r"(?:[-*+]|[0-9]+[.)]) ", line)]
    all_ones = all(line.startswith("1. ") for line in items)
    marked = all_ones or re.search(r"(?m)^#+ ", text) or any("**" in line for line in items)
    return bool(marked) and 2 * len(items) > len(lines) > 1


def _find_in_text(text: str, name: str, is_table: bool) -> Findings:
    lines = [it for it in text.split("\n") if it.strip() and not RULE.fullmatch(it.strip())]
    if len(lines) == 1:
        return find_in_one_line(lines[0].strip())
    if 2 * sum(bool(_SIDE_BY_SIDE.match(line[:1000])) for line in lines) > len(lines):
        cells = _SPACED_RANGE.sub("\t\\1\t", text)
        return _find_in_cells(re.sub(r"(?m)^\t", "", cells), "\t", name, is_table)
    if 2 * sum(bool(_PIPED_ROW.match(line)) for line in lines) > len(lines):
        return _find_in_cells(text, "|", name, is_table)
    if _is_tabbed(lines):
        if len({line.count("\t") for line in lines if "\t" in line}) > 1 and _cells_in(lines) <= {
            1,
            2,
        }:
            text = re.sub("\t+", "\t", text)  # these tabs only line the outcomes up
        return _find_in_cells(text, "\t", name, is_table)
    return find_in_lines(read_lines(enumerate(text.split("\n"), 1)), name)


def _cells_in(lines: list[str]) -> set[int]:
    return set(map(_cell_count, lines))


def _cell_count(line: str) -> int:
    return sum(bool(cell.strip(" -*•")) for cell in line.split("\t"))


def _is_tabbed(lines: list[str]) -> bool:
    """A range, a tab and an outcome are read as a line if other lines wrap or are titles."""
    counts = list(dropwhile(lambda count: count < 2, map(_cell_count, lines)))
    cut = [count for count in counts if count > 1]
    if len(cut) < 2 or 2 * len(cut) < len(lines):
        return False
    return len(cut) == len(counts) or 2 * sum(count > 2 for count in cut) > len(cut)


def _find_in_cells(text: str, delimiter: str, name: str, is_table: bool) -> Findings:
    rows = list(read_rows(text, delimiter))
    if delimiter == NO_DELIMITER or all(len(row.filled) <= 1 for row in rows):
        return find_in_lines(read_lines(_with_gaps(rows)), name)
    findings = find_in_grid(rows, is_table=is_table)
    if not findings.drafts:
        raise Refusal(_NOT_A_TABLE)
    return findings


def _with_gaps(rows: list[CsvRow]) -> list[tuple[int, str]]:
    lines = {row.number - 1: "" for row in rows} | {row.number: "".join(row.cells) for row in rows}
    return sorted(lines.items())
