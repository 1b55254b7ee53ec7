"""Answers about a process that goes from state to state by chance until it stops."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from fractions import Fraction
from typing import Any, Generic, NamedTuple, TypeVar

S = TypeVar("S", bound=Hashable)
# Fractions grow with every step. Past this many sums of short ones, floating point takes over.
MOST_EXACT_SUMS = 40_000
# What a chance in floating point is rounded to.
PARTS = 10**18
# A state with less chance than this is not followed when steps are counted.
NEGLIGIBLE = 1e-13
# These stand beside the numbers of states: before the first, the mean steps, and never stopping.
_ENTRY, _STEPS, _NEVER = -1, -2, -3


class Numbered(dict[S, int]):
    """Gives each different thing a number, in the order that they are looked up."""

    def __init__(self, *first: S) -> None:
        super().__init__((thing, number) for number, thing in enumerate(first))
        self.things = list(first)

    def __missing__(self, thing: S) -> int:
        self[thing] = number = len(self.things)
        self.things.append(thing)
        return number


class Solution(NamedTuple, Generic[S]):
    # The chance of stopping in each state.
    endings: dict[S, Fraction]
    # None if it may never stop.
    mean_steps: Fraction | None
    exact: bool


class MarkovChain(Generic[S]):
    """A Markov chain. States are numbered as they are found, and the first is 0."""

    def __init__(
        self,
        start: S,
        following: Callable[[S], Iterable[tuple[S, int]]],
        spend: Callable[[int], None],
    ) -> None:
        """`following` gives each next state and its ways to happen, or none for one that stops.

        `spend` is told of the work, in moves, and may refuse.
        """
        self._spend = spend
        numbers = Numbered(start)
        self._states = numbers.things
        self._moves: list[dict[int, int]] = []
        for state in self._states:
            moves: dict[int, int] = {}
            for other, ways in following(state):
                number = numbers[other]
                moves[number] = moves[number] + ways if number in moves else ways
            self._moves.append(moves)

    def _downstream(self) -> list[int]:
        """Each state that goes on, before those that it leads to, as far as any circles allow."""
        finished, seen, path = [], {0}, [(0, iter(self._moves[0]))]
        while path:
            for other in path[-1][1]:
                if other not in seen:
                    seen.add(other)
                    path.append((other, iter(self._moves[other])))
                    break
            else:
                finished.append(path.pop()[0])
        return [state for state in reversed(finished) if self._moves[state]]

    def solved(self) -> Solution[S]:
        order, small = self._downstream(), sum(map(len, self._moves)) <= MOST_EXACT_SUMS
        reached = self._reduced(order, Fraction(1)) if small else {}
        exact = bool(reached)
        reached = reached or self._reduced(order, 1.0)
        steps = Fraction(reached.pop(_STEPS, 0))
        if not exact:
            # What is possible must not round to 0, and the chances must still add up to 1.
            parts = {at: max(round(chance * PARTS), 1) for at, chance in reached.items()}
            whole = sum(parts.values())
            reached = {at: Fraction(part, whole) for at, part in parts.items()}
        stops = reached.pop(_NEVER, None) is None
        endings = {self._states[at]: chance for at, chance in reached.items()}
        return Solution(endings, steps if stops else None, exact)

    def _reduced(self, order: list[int], one: Fraction | float) -> dict[int, Any]:
        """Where the entry leads in the end, in numbers like `one`. Empty if fractions get too long.

        States are taken out one by one, and whatever led to one then leads to where it did.
        Nothing is subtracted, so floating point keeps its precision.
        """
        place = {state: at for at, state in enumerate(order)}
        changed: dict[int, dict[int, Any]] = {_ENTRY: {0: one}}
        # Only the entry, and states that lead back upstream, are left to lead to the next one out.
        sources: dict[int, set[int]] = defaultdict(set)

        def row(state: int) -> dict[int, Any]:
            if state not in changed:
                changed[state] = self._moves[state] | {_STEPS: sum(self._moves[state].values())}
            return changed[state]

        def note_upstream(source: int, others: Iterable[int]) -> None:
            here = place[source]
            for other in others:
                if place.get(other, here) < here:
                    sources[other].add(source)

        for state in order:
            note_upstream(state, self._moves[state])
        sums = 0
        for state in order:
            onward = row(state)
            del changed[state]
            onward.pop(state, None)
            steps = onward.pop(_STEPS)
            onward = onward or {_NEVER: 1}
            leaving = one * sum(onward.values())
            onward[_STEPS] = steps
            for source in (*sources.pop(state, ()), _ENTRY):
                moves = row(source)
                share = moves.pop(state) / leaving
                for other, ways in onward.items():
                    moves[other] = moves.get(other, 0) + share * ways
                if source != _ENTRY:
                    note_upstream(source, onward)
                self._spend(len(onward) * (source != _ENTRY))
                if isinstance(share, Fraction):
                    sums += len(onward) * (1 + share.denominator.bit_length() // 500) ** 2
                    if sums > MOST_EXACT_SUMS:
                        return {}
        return changed[_ENTRY]

    def steps_until(self, sureness: float, most: int) -> int | None:
        """The fewest steps after which it has stopped with at least this chance."""
        totals = [sum(moves.values()) for moves in self._moves]
        going = {0: 1.0}
        for steps in range(1, most + 1):
            after = [0.0] * len(totals)
            self._spend(0)
            for state, here in going.items():
                share = here / totals[state]
                for other, ways in self._moves[state].items():
                    after[other] += share * ways
            going = {at: here for at, here in enumerate(after) if here > NEGLIGIBLE and totals[at]}
            if sum(going.values()) <= 1 - sureness + 1e-9:
                return steps
        return None
