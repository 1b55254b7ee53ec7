"""Scrolling through rows of different heights, of which only those in sight are drawn."""

from collections.abc import Callable, Sized


def scrolled(first: int, above: int, count: int, lines: Callable[[int], Sized]) -> tuple[int, int]:
    """The row at the top, and how many of its lines are hidden, `above` lines into row `first`."""
    while above < 0 < first:
        first -= 1
        above += len(lines(first))
    while first < count - 1 and above >= len(lines(first)):
        above -= len(lines(first))
        first += 1
    return first, max(above, 0)
