"""Changing rows that share out a range of numbers, so that they still cover it."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, pairwise

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import counted
from nkr_tui.rules.bands import read_range, write_range
from nkr_tui.workshop.toml_writing import Data

BandRows = Sequence[Data]


def span_of(row: Data) -> tuple[int, int]:
    return read_range(str(row["range"]))


def rising(rows: BandRows) -> list[int]:
    """The rows' places, from the lowest range to the highest."""
    return sorted(range(len(rows)), key=lambda place: span_of(rows[place]))


def _edges(rows: BandRows) -> list[int]:
    """Where each row starts, and then one past the last."""
    spans = sorted(map(span_of, rows))
    return [*(low for low, _ in spans), spans[-1][1] + 1]


def _spanning(row: Data, low: int, high: int) -> Data:
    """A range that does not change stays as it was written."""
    return row if span_of(row) == (low, high) else row | {"range": write_range(low, high)}


def _with_edges(rows: BandRows, edges: Sequence[int]) -> list[Data]:
    moved = list(rows)
    for place, (low, after) in zip(rising(rows), pairwise(edges), strict=True):
        moved[place] = _spanning(rows[place], low, after - 1)
    return moved


def _pushed(edges: Sequence[int], edge: int, to: int) -> list[int]:
    """One edge moved as far as it can go, with its neighbours pushed ahead of it."""
    last = len(edges) - 1
    if edge in (0, last):
        return list(edges)
    to = min(max(to, edges[0] + edge), edges[last] - (last - edge))
    return [
        to if at == edge else (min if at < edge else max)(number, to + at - edge)
        for at, number in enumerate(edges)
    ]


def move_edge(rows: BandRows, place: int, steps: int) -> list[Data]:
    """Move where a row starts. The lowest row cannot start elsewhere, so its end moves."""
    edges, edge = _edges(rows), max(rising(rows).index(place), 1)
    moved = _pushed(edges, edge, edges[edge] + steps)
    if moved == edges:
        raise Refusal("That edge can go no further: every row needs a number of its own.")
    return _with_edges(rows, moved)


def set_range(rows: BandRows, place: int, typed: str) -> list[Data]:
    """Give a row this range, and its neighbours what is left."""
    low, high = read_range(typed)
    edges, edge = _edges(rows), rising(rows).index(place)
    moved = _pushed(_pushed(edges, edge, low), edge + 1, high + 1)
    if moved[edge : edge + 2] != [low, high + 1]:
        least, most = edges[0] + edge, edges[-1] - len(rows) + edge
        must = [f"start at {least}"] * (edge == 0) + [f"end at {most}"] * (edge == len(rows) - 1)
        also = f", and must {' and '.join(must)}" if must else ""
        raise Refusal(f"This row has room from {least} to {most}{also}.")
    return _with_edges(rows, moved)


def spare_range(rows: BandRows) -> str:
    """A range that a new row could have: the upper half of the widest."""
    low, high = max(map(span_of, rows), key=lambda span: span[1] - span[0])
    if low == high:
        raise Refusal("Every number has a row of its own already. Use larger dice for more.")
    return write_range((low + high) // 2 + 1, high)


def add_row(rows: BandRows, row: Data) -> list[Data]:
    """The new row takes its range from the others. One that it cuts in two keeps both ends."""
    low, high = span_of(row)
    edges = _edges(rows)
    if low < edges[0] or high >= edges[-1]:
        raise Refusal(f"The dice show {edges[0]} to {edges[-1] - 1}.")
    result = [row]
    for other in rows:
        start, end = span_of(other)
        ends = [(start, min(end, low - 1)), (max(start, high + 1), end)]
        kept = [span for span in ends if span[0] <= span[1]]
        if not kept:
            raise Refusal(f"That would leave nothing of {other['range']}. Remove that row first.")
        result += (_spanning(other, *span) for span in kept)
    return sorted(result, key=span_of, reverse=span_of(rows[0]) > span_of(rows[-1]))


def remove_row(rows: BandRows, place: int) -> list[Data]:
    """The row below takes its numbers, or for the lowest, the row above."""
    rest, edges = [*rows[:place], *rows[place + 1 :]], _edges(rows)
    del edges[max(rising(rows).index(place), 1)]
    return _with_edges(rest, edges) if rest else []


def refitted(
    rows: BandRows, before: Mapping[int, Fraction], after: Mapping[int, Fraction], what: str
) -> list[Data]:
    """The rows on other dice, each as near to its old chance as they allow."""
    if len(rows) > len(after):
        raise Refusal(
            f"{what} has {len(rows)} rows, and these dice only {counted(len(after), 'number')}."
        )
    lowest, under = min(after), list(accumulate(after.values(), initial=Fraction(0)))
    edges = [lowest]
    for placed, edge in enumerate(_edges(rows)[1:-1], 1):
        share = sum(chance for number, chance in before.items() if number < edge)
        above = bisect_left(under, share)
        nearest = above - (share - under[above - 1] <= under[above] - share)
        edges.append(min(max(lowest + nearest, edges[-1] + 1), max(after) + 1 - len(rows) + placed))
    return _with_edges(rows, [*edges, max(after) + 1])
