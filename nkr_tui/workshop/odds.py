"""The chance of each outcome at each net, quick enough to work out at every key."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import accumulate
from math import lcm
from typing import NamedTuple

from nkr_tui.journal.rulebook import NETS, odds_at
from nkr_tui.rules.check import WINS, Grade
from nkr_tui.rules.pool import BaseRoll, base_roll, total_odds
from nkr_tui.rules.ruleset import Ruleset
from nkr_tui.rules.systems.nkr import Nkr

USUAL_BASES = (
    *("1d4", "1d6", "1d8", "1d10", "1d12", "1d20", "1d100"),
    *("2d4", "1d4+1d8", "2d6", "2d8", "2d10", "2d12", "2d20", "3d6", "4d6"),
)
# The highest total times the number of dice, up to which counting takes about 3 ms.
MOST_COUNTED_AT_ONCE = 60

# For each base and net: how many throws keep less than each total, from 0 up.
_below: dict[BaseRoll, dict[int, list[int]]] = {}


class OutcomeShare(NamedTuple):
    """An outcome's part of the throws at one net."""

    label: str
    grade: Grade
    # The totals that give it, in a game that has a table of them.
    totals: range
    chance: Fraction


# By net, from the lowest outcome to the highest.
Odds = Mapping[int, tuple[OutcomeShare, ...]]


def is_quick(ruleset: Ruleset) -> bool:
    """Whether `odds_of` answers within a key's time."""
    if not isinstance(ruleset, Nkr) or ruleset.roll in _below:
        return True
    return ruleset.roll.span[0] * ruleset.roll.span[1] <= MOST_COUNTED_AT_ONCE


def odds_of(ruleset: Ruleset) -> Odds:
    if not isinstance(ruleset, Nkr):
        return {net: tuple(_planned(ruleset, net)) for net in NETS}
    outcomes = sorted(ruleset.outcomes, key=lambda outcome: outcome.low)
    bands = [(it.title, it.grade, range(it.low, it.high + 1)) for it in outcomes]
    return {
        net: tuple(
            OutcomeShare(
                label, grade, span, Fraction(below[span.stop] - below[span.start], below[-1])
            )
            for label, grade, span in bands
        )
        for net, below in _counted(ruleset.roll).items()
    }


def _planned(ruleset: Ruleset, net: int) -> Iterator[OutcomeShare]:
    for chance in odds_at(ruleset, net):
        assert chance.grade
        yield OutcomeShare(chance.label, chance.grade, range(0), chance.probability)


def count_usual_bases() -> None:
    """Ahead of the keys that turn through them."""
    for base in USUAL_BASES:
        _counted(base_roll(base))


def _counted(base: BaseRoll) -> dict[int, list[int]]:
    if base not in _below:
        _below[base] = {net: _count_below(base, net) for net in NETS}
    return _below[base]


def _count_below(base: BaseRoll, net: int) -> list[int]:
    odds = total_odds(base, net)
    throws = lcm(*(chance.denominator for chance in odds.values()))
    ways = (int(odds.get(total, 0) * throws) for total in range(base.span[1] + 1))
    return list(accumulate(ways, initial=0))


def total_heights(ruleset: Nkr, net: int) -> dict[int, float]:
    """Each total's chance, as a part of the likeliest one's."""
    below, (low, high) = _counted(ruleset.roll)[net], ruleset.roll.span
    ways = {total: below[total + 1] - below[total] for total in range(low, high + 1)}
    most = max(ways.values())
    return {total: count / most for total, count in ways.items()}


def chance_of(shares: tuple[OutcomeShare, ...], grades: tuple[Grade, ...] = WINS) -> Fraction:
    return sum((share.chance for share in shares if share.grade in grades), Fraction(0))
