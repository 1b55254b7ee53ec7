"""Exact answers about a process that goes from state to state by chance until it stops."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from fractions import Fraction
from typing import Generic, TypeVar

S = TypeVar("S", bound=Hashable)


class Numbered(Generic[S]):
    """Gives each different thing a number, in the order that they turn up."""

    def __init__(self, *first: S) -> None:
        self.things = list(first)
        self._numbers = {thing: number for number, thing in enumerate(first)}

    def number(self, thing: S) -> int:
        if (number := self._numbers.setdefault(thing, len(self.things))) == len(self.things):
            self.things.append(thing)
        return number


class Chain(Generic[S]):
    """A Markov chain. States are numbered as they are found, and the first is 0."""

    def __init__(
        self, start: S, following: Callable[[S], Mapping[S, Fraction]], spend: Callable[[int], None]
    ) -> None:
        """A state that stops has none following. `spend` is told of the work, and may refuse."""
        self._spend = spend
        found = Numbered(start)
        self._states = found.things
        self._moves = [
            {found.number(other): chance for other, chance in following(state).items()}
            for state in self._states
        ]

    def _downstream(self) -> list[int]:
        """Each state before those that it leads to, as far as any circles allow."""
        finished, seen, path = [], {0}, [(0, iter(self._moves[0]))]
        while path:
            other = next((it for it in path[-1][1] if it not in seen), None)
            if other is None:
                finished.append(path.pop()[0])
            else:
                seen.add(other)
                path.append((other, iter(self._moves[other])))
        return finished[::-1]

    def endings(self) -> tuple[dict[S, Fraction], Fraction | None]:
        """The chance of stopping in each state, and the mean steps, or None if it may never stop.

        States are taken out one by one, and whatever led to one then leads to where it did.
        """
        entry, clock = -1, -2
        # A move to `clock` is no chance, but the mean steps that the state stands for.
        moves = {at: {**it, clock: Fraction(1)} for at, it in enumerate(self._moves) if it}
        moves[entry] = {0: Fraction(1)}
        sources: dict[int, set[int]] = defaultdict(set)
        for state, onward in moves.items():
            for other in onward:
                sources[other].add(state)
        for state in filter(self._moves.__getitem__, self._downstream()):
            onward = moves.pop(state)
            leaving = 1 - onward.pop(state, Fraction(0))
            for source in sources.pop(state) & moves.keys():
                arriving = moves[source].pop(state)
                self._spend(len(onward) * (1 + arriving.denominator.bit_length() // 1000))
                share = arriving / leaving if leaving else Fraction(0)
                for other, chance in onward.items():
                    moves[source][other] = moves[source].get(other, 0) + share * chance
                    sources[other].add(source)
        steps = moves[entry].pop(clock, Fraction(0))
        ends = {self._states[at]: chance for at, chance in moves[entry].items()}
        return ends, steps if sum(ends.values()) == 1 else None

    def steps_until(self, sureness: float, most: int) -> int | None:
        """The fewest steps after which it has stopped with at least this chance."""
        moves = [[(other, float(chance)) for other, chance in it.items()] for it in self._moves]
        going = {0: 1.0}
        for steps in range(1, most + 1):
            after: dict[int, float] = defaultdict(float)
            self._spend(0)
            for state, here in going.items():
                for other, chance in moves[state]:
                    after[other] += here * chance
            going = {state: here for state, here in after.items() if moves[state] and here > 1e-15}
            if sum(going.values()) <= 1 - sureness + 1e-9:
                return steps
        return None
