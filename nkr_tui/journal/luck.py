"""Whether a run of results was lucky, judged against the odds of the rolls that were made."""

from collections.abc import Mapping, Sequence
from math import exp, lgamma, log, log1p
from operator import mul
from typing import NamedTuple

# With fewer checks than this, nothing is called luck.
ENOUGH_CHECKS = 10
# How rare a run must be to count as a little lucky or unlucky, and as really so.
NOTABLE, RARE = 0.1, 0.025
# Chances below this are dropped, which keeps the cost in step with the number of checks.
NEGLIGIBLE = 1e-14


class Spread(NamedTuple):
    """The chance of each number of successes, from `least` up."""

    least: int
    chances: Sequence[float]

    def trimmed(self) -> "Spread":
        kept = [at for at, chance in enumerate(self.chances) if chance > NEGLIGIBLE]
        return Spread(self.least + kept[0], self.chances[kept[0] : kept[-1] + 1])

    def plus(self, other: "Spread") -> "Spread":
        width, backwards = len(other.chances), other.chances[::-1]
        padded = [*[0.0] * (width - 1), *self.chances]
        sums = [sum(map(mul, padded[at : at + width], backwards)) for at in range(len(padded))]
        return Spread(self.least + other.least, sums).trimmed()


def _binomial(tries: int, chance: float) -> Spread:
    chance = min(max(chance, NEGLIGIBLE), 1 - NEGLIGIBLE)

    def exactly(wins: int) -> float:
        ways = lgamma(tries + 1) - lgamma(wins + 1) - lgamma(tries - wins + 1)
        return exp(ways + wins * log(chance) + (tries - wins) * log1p(-chance))

    return Spread(0, [exactly(wins) for wins in range(tries + 1)]).trimmed()


def rarity(tries: Mapping[float, int], successes: int, lucky: bool) -> float:
    """The chance of doing at least this well, or this badly, given the tries at each chance."""
    spread = Spread(0, [1.0])
    for chance, count in tries.items():
        spread = spread.plus(_binomial(count, chance))
    counts = enumerate(spread.chances, spread.least)
    tail = sum(c for wins, c in counts if (wins >= successes if lucky else wins <= successes))
    return min(max(tail, NEGLIGIBLE), 1 - NEGLIGIBLE)


def verdict(checks: int, rare: float, lucky: bool) -> str:
    if checks < ENOUGH_CHECKS:
        return "Too few checks to tell"
    if rare >= NOTABLE:
        return "About what the odds predict"
    return f"{'A little' if rare >= RARE else 'Really'} {'lucky' if lucky else 'unlucky'}"
