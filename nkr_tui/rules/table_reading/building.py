"""From a draft to a table whose rows fit its dice."""

import re
from collections.abc import Sequence
from contextlib import suppress

from nkr_tui.common.refusal import Refusal, placed
from nkr_tui.common.text import clean_line, quoted
from nkr_tui.rules.bands import write_range
from nkr_tui.rules.free import parse_formula
from nkr_tui.rules.table_reading.csv_rows import check_cells
from nkr_tui.rules.table_reading.drafts import TableDraft
from nkr_tui.rules.table_reading.ranges import RowRange, read_spans
from nkr_tui.rules.table_titles import is_secret_heading
from nkr_tui.rules.tables import (
    ALL_SECRET,
    Column,
    RandomTable,
    TableRow,
    check_row_count,
    check_table,
    even_ranges,
)

_COMMON_SIDES = (4, 6, 8, 10, 12, 20, 100)
# A mark that is never closed hides the rest of the cell.
_SECRET = re.compile(
    r"(?<![0-9])%%(.*?)(?:%%|$)|%%(.*?)%%|<!--(.*?)(?:-->|$)"
    r"|[(\[](?:GM|DM|Secret)(?: only| notes?)?:((?:[^()\[\]]|\([^()]*\)|\[+[^\[\]]*\]+)*+)[)\]]?",
    re.IGNORECASE,
)

Spans = list[tuple[RowRange, ...]]


def build_table(draft: TableDraft, name: str, dice: str = "") -> RandomTable:
    """`dice` are the user's own, and overrule those of the file."""
    if draft.fault:
        raise Refusal(draft.fault)
    columns = _columns(draft)
    numbered = any(row.range for row in draft.rows)
    # Other tables may link to one that has a single row, under dice such as 1d1.
    check_row_count(len(draft.rows), fewest=1 if numbered and (dice or draft.dice) else 2)
    outcomes, spans = [], []
    for row in draft.rows:
        with placed(f"row {row.number}"):
            check_cells([row.range, *row.cells])
            if numbered and not row.range:
                raise Refusal(f"{quoted(' '.join(row.cells))} has no range, and other rows do.")
            spans.append(read_spans(row.range) if numbered else ())
            outcomes.append(_outcome(row.cells, columns))

    def on(typed: str) -> RandomTable:
        if numbered:
            formula, ranges = _numbered(typed, spans)
        else:
            formula, ranges = _unnumbered(typed, len(outcomes), share=bool(dice))
        rows = tuple(
            TableRow(range=write_range(low, high), **outcomes[at])
            for low, high, at in sorted(ranges)
        )
        table = RandomTable(
            name=name,
            dice=formula,
            rows=rows,
            columns=columns,
            heading=draft.heading[:200],
            block_id=draft.block_id,
        )
        check_table(table)
        return table

    refusals = []
    for typed in [dice] if dice else draft.dice or [""]:
        try:
            return on(typed)
        except Refusal as refusal:
            refusals.append(refusal)
    advice = ""
    if draft.dice and not dice:
        with suppress(Refusal):
            advice = f" If the rows are right, name their dice with roll={on('').dice}."
    raise Refusal(f"{refusals[0]}{advice}")


def _columns(draft: TableDraft) -> tuple[Column, ...]:
    alone = len(draft.headings) < 2
    columns = tuple(
        Column(heading=heading, secret=draft.secret or is_secret_heading(heading, alone))
        for heading in draft.headings or [""]
    )
    return () if alone and not columns[0].secret else columns


def _outcome(cells: Sequence[str], columns: Sequence[Column]) -> dict[str, object]:
    """The fields of a row, but for its range."""
    secrets: list[str] = []

    def take_secret(found: re.Match[str]) -> str:
        secrets.append("".join(part for part in found.groups() if part).strip())
        return " "

    cells = [" ".join(_SECRET.sub(take_secret, clean_line(cell)).split()) for cell in cells]
    secret = "; ".join(filter(None, secrets))
    if not any(cells) and not secret:
        raise Refusal("the outcome is missing.")
    if not columns:
        return {"label": clean_line(", ".join(filter(None, cells))) or ALL_SECRET, "secret": secret}
    if len(columns) == 1:
        cells = [", ".join(filter(None, cells))]
    shown = [(it.heading, cell) for it, cell in zip(columns, cells, strict=True) if not it.secret]
    label = "; ".join(
        f"{heading}: {cell}" if heading and len(shown) > 1 else cell
        for heading, cell in shown
        if cell
    )
    return {"label": clean_line(label) or ALL_SECRET, "cells": cells, "secret": secret}


def _unnumbered(dice: str, rows: int, share: bool) -> tuple[str, list[tuple[int, int, int]]]:
    formula = parse_formula(dice or f"1d{rows}", digits=rows not in (66, 666))
    if len(formula.totals) != rows and not share:
        raise Refusal(
            f"The title says {dice}, which needs {len(formula.totals):,} rows, but there are "
            f"{rows:,}."
        )
    return str(formula), [(*ends, at) for at, ends in enumerate(even_ranges(formula.totals, rows))]


def _numbered(dice: str, spans: Spans) -> tuple[str, list[tuple[int, int, int]]]:
    """The dice, and each range with the index of its row."""
    flat = [(span, at) for at, row in enumerate(spans) for span in row]
    flat = _with_zero_on_top(flat, dice)
    numbers = [span for span, _ in flat]
    dice = _as_digit_dice(dice, numbers) if dice else _dice_for(numbers)
    # Over rows that start at 1, a d66 can only be a die of 66 sides.
    formula = parse_formula(dice, digits=all(span.low != 1 for span in numbers))
    lowest, highest = formula.totals[0], formula.totals[-1]
    ranges = [
        (
            min(lowest, span.end) if span.low is None else span.low,
            max(highest, span.start) if span.high is None else span.high,
            at,
        )
        for span, at in flat
    ]
    return str(formula), ranges


def _with_zero_on_top(flat: list[tuple[RowRange, int]], dice: str) -> list[tuple[RowRange, int]]:
    """A d10 shows its 10 as 0, and a d100 its 100 as 00."""
    top = max(span.end for span, _ in flat) + 1
    zero = next((at for at, (span, _) in enumerate(flat) if span.low == 0), None)
    if zero is None or top not in (10, 100, 1000) or min(span.start for span, _ in flat) < 0:
        return flat
    if dice and str(parse_formula(dice)) != f"1d{top}":
        return flat
    span, row = flat[zero]
    rest = [(RowRange(1, span.high), row)] if span.high != 0 else []
    return [*flat[:zero], *rest, *flat[zero + 1 :], (RowRange(top, top), row)]


def _as_digit_dice(dice: str, spans: Sequence[RowRange]) -> str:
    """Over rows from 11 to 88, d88 is two d8 read as digits, as d66 is two d6."""
    found = re.fullmatch(r"(?i)1?d([2-8])([2-8])", dice)
    if found and found.groups() != ("6", "6") and min(span.start for span in spans) == 11:
        return f"1d{found[1]}*10+1d{found[2]}"
    return dice


def _dice_for(spans: Sequence[RowRange]) -> str:
    if any(None in span for span in spans):
        raise Refusal("A row such as 10+ does not say where the dice end. Name them with roll=.")
    low, high = min(span.start for span in spans), max(span.end for span in spans)
    if (low, high) in ((11, 66), (111, 666)):
        return f"d{high}"
    # Odd dice such as 4d5 more likely mean that the first row is missing.
    if low < 1 or high == low or (low > 1 and high not in (low * size for size in _COMMON_SIDES)):
        raise Refusal(f"No dice run from {low} to {high}. Start at 1, or name them with roll=.")
    return f"{low}d{high // low}"
