"""Cutting the log into stretches of pages, to be shared between the cores."""

from collections.abc import Iterable
from itertools import pairwise

# Each task reads a little of the one before it, so long ones waste less.
MOST_PAGES, FEWEST_PAGES = 80, 20
# They shorten to this share of what is left, so that the cores finish together.
SHARE = 1 / 5


def stretches(pages: int, may_end_at: Iterable[int]) -> list[range]:
    """Of pages 1 to `pages`. All but the last end at one of the pages given, which must rise."""
    ends = [0]
    for page in may_end_at:
        length = min(max((pages - ends[-1]) * SHARE, FEWEST_PAGES), MOST_PAGES)
        if ends[-1] + length <= page < pages:
            ends.append(page)
    return [range(start + 1, end + 1) for start, end in pairwise([*ends, pages])]
