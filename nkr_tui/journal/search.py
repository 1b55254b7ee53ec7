"""Searching and counting in the index, as one seat."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from heapq import nsmallest
from math import inf
from typing import NamedTuple

from nkr_tui.common.text import fold
from nkr_tui.game.characters import Character
from nkr_tui.game.entries import Entry
from nkr_tui.game.seats import Audience, Seat
from nkr_tui.game.state import State
from nkr_tui.game.veiling import name_pattern
from nkr_tui.game.visibility import entry_for
from nkr_tui.journal.filters import KINDS, OUTCOMES, Filters, last_session
from nkr_tui.journal.index import OLD_TERMS, Segment, one_byte_wide, words_of
from nkr_tui.journal.roll_counts import MOST_MOMENTS, Fact, RollCounter
from nkr_tui.journal.row_sets import RowSet, each_row, rows_before
from nkr_tui.journal.saved_entries import as_saved


class Selection(NamedTuple):
    segment: Segment
    rows: RowSet


def count_of(selections: Iterable[Selection]) -> int:
    return sum(rows.bit_count() for _, rows in selections)


def older_than(entry_id: int, selections: Iterable[Selection]) -> Iterator[Selection]:
    for segment, rows in selections:
        if segment.last_id < entry_id:
            yield Selection(segment, rows)
        elif segment.first_id < entry_id:
            yield Selection(segment, rows & rows_before(bisect_left(segment.ids(), entry_id)))


class SeatIndex:
    """Some segments, oldest first, as one seat may see them."""

    def __init__(self, seat: Seat, state: State, segments: Iterable[Segment]) -> None:
        self.seat, self.state = seat, state

        @cache
        def sees(readers: tuple[Audience, bool | None]) -> bool:
            audience, for_gm = readers
            like_it = Entry(kind="say", audience=audience)
            return for_gm in (None, seat.is_gm) and bool(entry_for(seat, like_it, state))

        self._seen = [Selection(it, it.where("readers", sees)) for it in segments]

    def _sessions(self, first: int, last: int) -> list[Selection]:
        # A redo can bring back a line of a session whose start has since been undone.
        end = inf if first <= last == last_session(self.state) else last
        return [
            Selection(segment, rows)
            for segment, seen in self._seen
            if (rows := seen & segment.where("session", lambda number: first <= number <= end))
        ]

    @cached_property
    def by_session(self) -> dict[int, list[Selection]]:
        found = defaultdict(list)
        for segment, seen in self._seen:
            for number, rows in segment.columns["session"].items():
                if rows & seen:
                    found[number].append(Selection(segment, rows & seen))
        return dict(found)

    def entries(self, segment: Segment, rows: Sequence[int]) -> Iterator[Entry]:
        for saved in segment.entries(rows):
            entry = entry_for(self.seat, saved, self.state)
            assert entry
            yield entry

    def oldest_first(self, hits: Iterable[Selection]) -> Iterator[Entry]:
        for segment, rows in reversed([*hits]):
            yield from self.entries(segment, each_row(rows))

    def newest(self, hits: Iterable[Selection], most: int) -> list[Entry]:
        found: list[Entry] = []
        for segment, rows in hits:
            if len(found) < most:
                found += self.entries(segment, each_row(rows)[::-1][: most - len(found)])
        return found

    def find(self, filters: Filters, first: int, last: int) -> Iterator[Selection]:
        """The hits in sessions `first` to `last`, newest first. `filters.session` is not used."""
        # The longest word is likely to be the rarest, and to leave least for the others to do.
        words = sorted(map(one_byte_wide, filters.words), key=len, reverse=True)
        suiting = _suiting(filters, self.state)
        for segment, seen in reversed(self._sessions(first, last)):
            rows = seen & suiting(segment)
            for word in words:
                rows = rows and rows & segment.holding(word)
            if words and not self.seat.is_gm:
                rows &= ~self._found_by_private_terms(segment, rows, words)
            if rows:
                yield Selection(segment, rows)

    def _found_by_private_terms(
        self, segment: Segment, rows: RowSet, words: Sequence[str]
    ) -> RowSet:
        """Which terms of an old roll are private depends on the sheets as they are now."""

        def lacks_any(line: str) -> bool:
            return not all(word in line for word in words)

        if not (old := rows & segment.among("old_terms", [True])):
            return 0
        lines = segment.words().split("\n")
        unsure = [row for row in each_row(old) if lacks_any(lines[row].partition(OLD_TERMS)[0])]
        shown = (one_byte_wide(words_of(as_saved(it))) for it in self.entries(segment, unsure))
        return sum(1 << row for row, line in zip(unsure, shown, strict=True) if lacks_any(line))

    def count_rolls(self, counter: RollCounter, first: int, last: int) -> None:
        selections = self._sessions(first, last)
        facts: Counter[Fact] = Counter()
        for segment, rows in selections:
            for counted in segment.facts(rows):
                facts.update(counted)
        counter.count(facts.items())
        surprises = (
            (it, segment)
            for segment, rows in selections
            for it in segment.notable(rows)
            if it.surprise
        )
        for it, segment in nsmallest(
            MOST_MOMENTS, surprises, key=lambda pair: (pair[0].chance, pair[0].id)
        ):
            counter.keep_moments(self.entries(segment, [it.row]))


def _suiting(filters: Filters, state: State) -> Callable[[Segment], RowSet]:
    who = fold(filters.who)
    actors = [
        filters.who,
        *(it.id for it in state.all(Character) if who and fold(it.player) == who),
    ]
    scene = re.compile(name_pattern(fold(filters.scene)))

    def suiting(segment: Segment) -> RowSet:
        rows = segment.among("starred", [True] if filters.starred else [True, False])
        if filters.who:
            wrote = segment.where("author", lambda author: fold(author) == who)
            rows &= wrote | segment.among("actor", actors)
        if filters.kind:
            rows &= segment.among("kind", KINDS.get(filters.kind, ()))
        if filters.outcome:
            rows &= segment.among("grade", OUTCOMES.get(filters.outcome, ()))
        if filters.scene:
            rows &= segment.where("scene", lambda title: scene.search(fold(title)))
        return rows

    return suiting
