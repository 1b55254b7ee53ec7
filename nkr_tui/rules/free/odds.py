"""The exact odds of a formula, counted within a limit on the work.

icepool cannot be stopped part-way, and cannot keep the best of dice that explode into more dice.
"""

from collections import defaultdict
from fractions import Fraction
from functools import lru_cache
from math import comb

from nkr_tui.common.refusal import Refusal
from nkr_tui.rules.free.chain import OPERATIONS, Chain
from nkr_tui.rules.free.dice_group import MOST_EXPLOSIONS, DiceGroup, KeepRule

# In multiplications of small numbers. The second is for a preview at each key.
MOST_WORK = 1_500_000
QUICK_WORK = 20_000
MOST_TOTALS = 5000
# Python refuses to print a fraction much longer than this.
MOST_BITS = 8000

# How many ways there are to each total.
Weights = dict[int, int]
_TOO_LARGE = "That has too many outcomes to work out exact odds. Try fewer dice, as in 10d100."


def odds_of(root: Chain, work: int = MOST_WORK) -> dict[int, Fraction]:
    """The chance of each total of one roll, lowest first."""
    weights = total_weights(root, work)
    throws = sum(weights.values())
    return {total: Fraction(weights[total], throws) for total in sorted(weights)}


@lru_cache(maxsize=16)
def total_weights(root: Chain, work: int = MOST_WORK) -> Weights:
    counter = _WayCounter(work)
    return root.fold(counter.of_part, counter.joined)


class _WayCounter:
    def __init__(self, work: int) -> None:
        self._work_left = float(work)

    def _spend(self, steps: int, number: int) -> None:
        """Charge for steps on numbers about as long as this one, before taking them."""
        bits = number.bit_length()
        self._work_left -= steps * (1 + bits / 600)
        if self._work_left < 0 or bits > MOST_BITS:
            raise Refusal(_TOO_LARGE)

    def joined(self, sign: str, left: Weights, right: Weights) -> Weights:
        self._spend(len(left) * len(right), sum(left.values()) * sum(right.values()))
        operation = OPERATIONS[sign]
        joined: Weights = defaultdict(int)
        for one, ways in left.items():
            for other, more_ways in right.items():
                joined[operation(one, other)] += ways * more_ways
            if len(joined) > MOST_TOTALS:
                raise Refusal(_TOO_LARGE)
        return joined

    def _summed(self, die: Weights, count: int) -> Weights:
        total = {0: 1}
        for _ in range(count):
            total = self.joined("+", total, die)
        return total

    def of_part(self, node: int | DiceGroup) -> Weights:
        if isinstance(node, int):
            return {node: 1}
        if node.kind == "digits":
            return dict.fromkeys(node.digit_totals, 1)
        if node.selection:
            return self._selected(node, node.selection)
        return self._summed(self._one_die(node), node.count)

    def _one_die(self, group: DiceGroup) -> Weights:
        """What a die is worth, with all that it explodes into."""
        self._spend(group.sides, 1)
        ending: Weights = defaultdict(int)
        exploding: Weights = defaultdict(int)
        die: Weights = defaultdict(int)
        for face, ways in group.weights.items():
            (exploding if group.explodes(face) else ending)[group.worth(face)] += ways
            die[group.worth(face)] += ways
        for _ in range(MOST_EXPLOSIONS if exploding else 0):
            later_throws = sum(die.values())
            die = self.joined("+", exploding, die)
            for worth, ways in ending.items():
                die[worth] += ways * later_throws
        return die

    def _hand_sizes(self, group: DiceGroup) -> dict[tuple[int, int], int]:
        """The ways to end with so many dice on ordinary faces, and so many on exploding ones."""
        if not group.explode:
            return {(group.count, 0): 1}
        # Both counts are packed into one number, so that they can be summed like a die.
        radix, throws = group.count + 1, sum(group.weights.values())
        die = {n * radix + 1: throws ** (MOST_EXPLOSIONS - n) for n in range(MOST_EXPLOSIONS + 1)}
        die[(MOST_EXPLOSIONS + 1) * radix] = 1
        hands = self._summed(die, group.count)
        return {(packed % radix, packed // radix): ways for packed, ways in hands.items()}

    def _selected(self, group: DiceGroup, selection: KeepRule) -> Weights:
        """Faces are dealt out in the order in which they are kept, until enough dice have one."""
        most_dice = group.count * (MOST_EXPLOSIONS + 1 if group.explode else 1)
        throws = sum(group.weights.values()) ** most_dice
        self._spend(group.sides, throws)
        # The weight of the faces that are not yet dealt: the ordinary ones, then the exploding.
        undealt = [0, 0]
        for face, ways in group.weights.items():
            undealt[group.explodes(face)] += ways
        # By the dice of each sort that have no face yet, and the places left: each sum's ways.
        hands = {
            (*size, selection.kept_of(sum(size))): {0: ways}
            for size, ways in self._hand_sizes(group).items()
        }
        totals: Weights = defaultdict(int)
        for face in sorted(group.weights, reverse=selection.keeps_highest):
            sort, worth = int(group.explodes(face)), group.worth(face)
            undealt[sort] -= group.weights[face]
            going_on: dict[tuple[int, int, int], Weights] = defaultdict(lambda: defaultdict(int))
            for (*dice, places), sums in hands.items():
                endings = 0
                # The last face of a sort goes to all of its dice that are left.
                for showing in range(0 if undealt[sort] else dice[sort], dice[sort] + 1):
                    self._spend(10 + (len(sums) if showing < places else 0), throws)
                    ways = comb(dice[sort], showing) * group.weights[face] ** showing
                    left = [*dice]
                    left[sort] -= showing
                    if showing < places:
                        _add(
                            going_on[left[0], left[1], places - showing],
                            sums,
                            worth * showing,
                            ways,
                        )
                    else:
                        endings += ways * undealt[0] ** left[0] * undealt[1] ** left[1]
                if endings:
                    self._spend(len(sums), throws)
                    _add(totals, sums, worth * places, endings)
            hands = going_on
        return totals


def _add(into: Weights, sums: Weights, shift: int, times: int) -> None:
    for total, ways in sums.items():
        into[total + shift] += ways * times
