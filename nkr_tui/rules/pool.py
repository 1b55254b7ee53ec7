"""The NKR's roll: base dice plus bonus or penalty dice, of which the best or worst are kept."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import comb
from typing import NamedTuple

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import counted, signed
from nkr_tui.rules.dice import Dice, Die, keep, notation
from nkr_tui.rules.free import parse_formula

MOST_BASE_DICE = 10
HIGHEST_BASE_TOTAL = 200


class BaseRoll(NamedTuple):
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
        """How many base dice a modifier die can replace: those of the largest size."""
        return self.sizes.count(self.largest)

    @property
    def smaller_dice(self) -> tuple[int, ...]:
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
        if self.smaller_dice:
            small = notation([Die(sides=size) for size in self.smaller_dice])
            kept = f"the {small} and {kept} of the rest"
        mix = f"{len(self.sizes)} base + {abs(net)} {extra} d{self.modifier_size}"
        return f"{opening} ({mix}), keep {kept}"


@lru_cache(maxsize=64)
def base_roll(base: str, modifier_die: str = "") -> BaseRoll:
    formula = parse_formula(base, digits=False)
    if not formula.is_plain_sum:
        raise Refusal("A base roll is plain dice added together, as in 2d6 or 1d4+1d8.")
    sizes = tuple(group.sides for group in formula.groups for _ in range(group.count))
    if len(sizes) > MOST_BASE_DICE or sum(sizes) > HIGHEST_BASE_TOTAL:
        raise Refusal(
            f"A base roll can have at most {MOST_BASE_DICE} dice "
            f"and a highest total of {HIGHEST_BASE_TOTAL}."
        )
    modifier = parse_formula(modifier_die or f"d{max(sizes)}", digits=False)
    if not modifier.is_one_die or modifier.span[1] > max(sizes):
        raise Refusal(f"The modifier die is one die, no larger than the base's d{max(sizes)}.")
    return BaseRoll(sizes, modifier.span[1])


@lru_cache(maxsize=256)
def total_odds(base: BaseRoll, net: int) -> dict[int, Fraction]:
    ways = _kept_sums(base, net, lambda face: face)
    for size in base.smaller_dice:
        before, ways = ways, Counter()
        for (total, count), face in product(before.items(), range(1, size + 1)):
            ways[total + face] += count
    throws = ways.total()
    return {total: Fraction(count, throws) for total, count in sorted(ways.items()) if count}


def _kept_sums(base: BaseRoll, net: int, worth: Callable[[int], int]) -> Counter[int]:
    """How many throws of the competing dice keep faces whose worths have each sum.

    Faces are dealt out in the order in which they are kept, until enough dice have one.
    icepool takes seconds over a large base with smaller modifier dice, such as 1d200 with d199.
    """
    wanted, extra, small = base.contested, abs(net), base.modifier_size
    totals: Counter[int] = Counter()
    # By how many base and modifier dice have a face so far: the ways to reach each sum.
    dealt = {(0, 0): Counter({0: 1})}
    for face in range(base.largest, 0, -1) if net > 0 else range(1, base.largest + 1):
        later = face - 1 if net > 0 else base.largest - face
        later_small = min(face - 1, small) if net > 0 else max(small - face, 0)
        going_on: dict[tuple[int, int], Counter[int]] = defaultdict(Counter)
        for (bases, extras), sums in dealt.items():
            bases_left, extras_left, places = (
                wanted - bases,
                extra - extras,
                wanted - bases - extras,
            )
            endings = 0
            for b, e in product(range(bases_left + 1), range(extras_left * (face <= small) + 1)):
                ways = comb(bases_left, b) * comb(extras_left, e)
                if b + e < places:
                    _add(going_on[bases + b, extras + e], sums, worth(face) * (b + e), ways)
                else:
                    endings += ways * later ** (bases_left - b) * later_small ** (extras_left - e)
            _add(totals, sums, worth(face) * places, endings)
        dealt = going_on
    return totals


def _add(into: Counter[int], sums: Counter[int], shift: int, times: int) -> None:
    for total, ways in sums.items():
        into[total + shift] = into.get(total + shift, 0) + ways * times


@lru_cache(maxsize=64)
def hand_odds(base: BaseRoll, net: int) -> dict[tuple[tuple[int, int], ...], Fraction]:
    """The chance of each kept hand, as (sides, face) pairs."""
    # With this worth, a sum has a digit for each face: how many kept dice show it.
    radix, faces = base.contested + 1, range(1, base.largest + 1)
    worths = {face: radix**face for face in faces}
    hands: Counter[tuple[tuple[int, int], ...]] = Counter()
    for digits, ways in _kept_sums(base, net, worths.__getitem__).items():
        kept: list[tuple[int, int]] = []
        while digits:
            face = bisect_right(faces, digits, key=worths.__getitem__)
            kept.append((base.largest, face))
            digits -= worths[face]
        hands[tuple(reversed(kept))] = ways
    for size in base.smaller_dice:
        before, hands = hands, Counter()
        for (hand, ways), face in product(before.items(), range(1, size + 1)):
            hands[tuple(sorted((*hand, (size, face))))] += ways
    throws = hands.total()
    return {hand: Fraction(ways, throws) for hand, ways in hands.items() if ways}
