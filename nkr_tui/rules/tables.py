"""Random tables, and reading one from typed or pasted text."""

import re
from collections.abc import Sequence

from nkr_tui.rules.bands import Band, check_cover, read_range, write_range
from nkr_tui.rules.free import MOST_SIDES, parse_formula
from nkr_tui.rules.model import Model, Name
from nkr_tui.rules.refusal import Refusal
from nkr_tui.rules.text import DASHES, quoted

_DASH = f"[-{DASHES}]"
_RANGE = rf"[0-9]{{1,4}}(?:\s*(?:{_DASH}|to|\.\.)\s*[0-9]{{1,4}})?"
_RANGED_ROW = re.compile(rf"({_RANGE})(?:\s*[.:)=|,;]\s*|\s+(?:{_DASH}\s+)?)(\S.*)")


class RandomTable(Model):
    name: Name
    dice: str
    rows: tuple[Band, ...]

    def written(self, between: str = "\n") -> str:
        """The rows as `parse_table` reads them."""
        return between.join(f"{row.range} {row.label}" for row in self.rows)


def parse_table(name: str, text: str, dice: str = "") -> RandomTable:
    """Read ranges ("1-3 hostile") or a plain list, one to a line or set apart by ; or ,."""
    lines = [re.sub(r"^[-*•]\s+", "", line.strip()) for line in _split_rows(text.strip())]
    lines = [line for line in lines if line]
    ranged = [_RANGED_ROW.fullmatch(line) for line in lines]
    # "3 wolves" among plain rows is a label, but "1-3 wolves" is surely a range.
    if all(ranged) or any(row and not row[1].isdigit() for row in ranged):
        for line, row in zip(lines, ranged, strict=True):
            if not row:
                raise Refusal(f"The row {quoted(line)} has no range, and other rows do.")
        return make_table(name, [(row[1], row[2]) for row in ranged if row], dice)
    return make_table(name, [("", line) for line in lines], dice)


def _split_rows(text: str) -> list[str]:
    for separator in "\n;":
        if separator in text:
            return text.split(separator)
    if _RANGED_ROW.match(text):
        return re.split(rf",\s*(?={_RANGE}\b)", text)
    return text.split(",")


def make_table(name: str, rows: Sequence[tuple[str, str]], dice: str = "") -> RandomTable:
    """A table from (range, label) rows. Without ranges, the rows are equally likely."""
    if not 2 <= len(rows) <= MOST_SIDES:
        raise Refusal(
            f"A table has from 2 to {MOST_SIDES:,} rows, as in: 1-3 hostile; 4-10 friendly."
        )
    if any(span for span, _ in rows):
        spans = [_read_span(span) for span, _ in rows]
        formula = parse_formula(dice or _dice_for(min(spans)[0], max(high for _, high in spans)))
    else:
        formula = parse_formula(dice or f"1d{len(rows)}")
        spans = _even_spans(*formula.span, len(rows))
    bands = tuple(
        Band(range=write_range(*span), label=label)
        for span, (_, label) in sorted(zip(spans, rows, strict=True))
    )
    check_cover(bands, *formula.span, f"The table {quoted(name)}")
    return RandomTable(name=name, dice=str(formula), rows=bands)


def _read_span(text: str) -> tuple[int, int]:
    # Printed tables write the top face of a d100 as 00, and of a d10 as 0.
    text = re.sub(r"(?<![0-9])00$", "100", text.strip())
    return read_range(re.sub(rf"(?<=[0-9]{_DASH})0$", "10", text))


def _dice_for(low: int, high: int) -> str:
    if low < 1 or high % low or high == low:
        raise Refusal(f"No dice run from {low} to {high}. Start at 1, or name them with roll=.")
    return f"{low}d{high // low}"


def _even_spans(low: int, high: int, rows: int) -> list[tuple[int, int]]:
    width, spare = divmod(high - low + 1, rows)
    if spare or not width:
        raise Refusal(f"{rows} rows do not share {low} to {high} evenly. Give each a range.")
    return [(start, start + width - 1) for start in range(low, high + 1, width)]
