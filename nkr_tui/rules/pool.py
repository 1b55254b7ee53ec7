"""The NKR's roll: base dice, with modifier dice competing for their places."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import comb
from typing import TYPE_CHECKING, Any

from nkr_tui.rules.dice import Dice, Die, keep, notation
from nkr_tui.rules.free import parse_formula
from nkr_tui.rules.refusal import Refusal
from nkr_tui.rules.text import counted, signed

if TYPE_CHECKING:
    import icepool

MOST_BASE_DICE = 10
HIGHEST_BASE_TOTAL = 200


@dataclass(frozen=True)
class BaseRoll:
    sizes: tuple[int, ...]
    modifier_size: int

    @property
    def largest(self) -> int:
        return max(self.sizes)

    @property
    def span(self) -> tuple[int, int]:
        return len(self.sizes), sum(self.sizes)

    @property
    def contested(self) -> int:
        """How many base dice the modifier dice compete with."""
        return self.sizes.count(self.largest)

    @property
    def bystanders(self) -> tuple[int, ...]:
        return tuple(size for size in self.sizes if size != self.largest)

    def hands(self) -> int:
        """How many different sets of faces can be kept."""
        hands = 1
        for size in set(self.sizes):
            hands *= comb(size + self.sizes.count(size) - 1, self.sizes.count(size))
        return hands

    def dice(self, net: int) -> Dice:
        extra = Die(sides=self.modifier_size, role="bonus" if net > 0 else "penalty")
        return tuple(Die(sides=size) for size in self.sizes) + (extra,) * abs(net)

    def mark(self, fallen: Dice, net: int) -> Dice:
        rivals = [
            at for at, die in enumerate(fallen) if die.role != "base" or die.sides == self.largest
        ]
        marked = dict(
            zip(rivals, keep([fallen[at] for at in rivals], self.contested, net > 0), strict=True)
        )
        return tuple(marked.get(at, die) for at, die in enumerate(fallen))

    def spelled_out(self, net: int) -> str:
        dice = self.dice(net)
        opening = f"Net {signed(net)}: roll {counted(len(dice), 'die', 'dice')}"
        if net == 0:
            return f"{opening} ({notation(dice)})"
        extra, end = ("bonus", "highest") if net > 0 else ("penalty", "lowest")
        kept = f"the {end}" if self.contested == 1 else f"the {self.contested} {end}"
        if self.bystanders:
            small = notation([Die(sides=size) for size in self.bystanders])
            kept = f"the {small} and {kept} of the rest"
        mix = f"{len(self.sizes)} base + {abs(net)} {extra} d{self.modifier_size}"
        return f"{opening} ({mix}), keep {kept}"


@lru_cache(maxsize=64)
def base_roll(base: str, modifier_die: str = "") -> BaseRoll:
    formula = parse_formula(base)
    if formula.constant or any(pool.sign < 0 or pool.keep < pool.count for pool in formula.pools):
        raise Refusal("A base roll is plain dice added together, as in 2d6 or 1d4+1d8.")
    sizes = tuple(die.sides for die in formula.dice)
    if len(sizes) > MOST_BASE_DICE or sum(sizes) > HIGHEST_BASE_TOTAL:
        raise Refusal(
            f"A base roll can have at most {MOST_BASE_DICE} dice "
            f"and a highest total of {HIGHEST_BASE_TOTAL}."
        )
    modifier = parse_formula(modifier_die or f"d{max(sizes)}")
    if modifier.span != (1, modifier.pools[0].sides) or modifier.span[1] > max(sizes):
        raise Refusal(f"The modifier die is one die, no larger than the base's d{max(sizes)}.")
    return BaseRoll(sizes, modifier.span[1])


def _kept(base: BaseRoll, net: int) -> "icepool.MultisetExpression[int]":
    import icepool

    rivals = [base.largest] * base.contested + [base.modifier_size] * abs(net)
    pool = icepool.Pool([icepool.d(size) for size in rivals])
    return pool.highest(base.contested) if net > 0 else pool.lowest(base.contested)


def _chances(die: "icepool.Die[Any]") -> dict[Any, Fraction]:
    return {outcome: Fraction(ways, die.denominator()) for outcome, ways in die.items()}


@lru_cache(maxsize=256)
def total_odds(base: BaseRoll, net: int) -> dict[int, Fraction]:
    import icepool

    total = _kept(base, net).sum()
    for size in base.bystanders:
        total += icepool.d(size)
    return _chances(total)


@lru_cache(maxsize=64)
def hand_odds(base: BaseRoll, net: int) -> dict[tuple[tuple[int, int], ...], Fraction]:
    """The chance of each kept hand, as (sides, face) pairs. Far slower than `total_odds`."""
    import icepool

    hands: icepool.Die[Any] = _kept(base, net).expand()
    hands = hands.map(lambda faces: tuple((base.largest, face) for face in faces), star=False)
    for size in base.bystanders:
        extra = icepool.Die([((size, face),) for face in range(1, size + 1)])
        hands = icepool.map(lambda hand, die: tuple(sorted(hand + die)), hands, extra, star=False)
    return _chances(hands)
