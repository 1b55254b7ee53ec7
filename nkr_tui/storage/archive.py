"""A campaign as it stood at one moment. Reading needs no lock, and any thread may do it."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from pathlib import Path

from nkr_tui.game.entities import Campaign
from nkr_tui.game.events import Change, Event, apply
from nkr_tui.game.state import State
from nkr_tui.storage.files import Row, read_rows
from nkr_tui.storage.layout import Damage, Layout, reading

CACHED_PAGES = 4


def read_page(layout: Layout, number: int) -> Sequence[Row]:
    with reading(layout.page(number)):
        rows = read_rows(layout.page(number), "events")
        ids = [_id(row) for row in rows]
        if not ids or ids != sorted(ids):
            raise ValueError
        return rows


def read_snapshot(layout: Layout, page: int) -> State:
    with reading(layout.snapshot(page)):
        [row] = read_rows(layout.snapshot(page), "snapshot")
        state = State.load(row)
        if not state.all(Campaign):
            raise ValueError
        return state


def _id(row: Row) -> int:
    return int(row["entry"]["id"])


@dataclass(frozen=True)
class Archive:
    layout: Layout
    pages: int
    # The newest page, which the table may since have added to.
    tail: Sequence[Row]
    state: State
    full_page: Callable[[int], Sequence[Row]]
    first_id: Callable[[int], int]
    # Found unreadable, for the writer to rebuild.
    bad_snapshots: set[int] = field(default_factory=set)

    @classmethod
    def open(cls, folder: Path) -> "Archive":
        layout = Layout(folder)
        pages = max(layout.read_header().pages, layout.pages_shown())
        listed = set(layout.page_numbers())
        for number in range(1, pages + 1):
            # A listing can miss a file that is being replaced.
            if number not in listed and not layout.page(number).exists():
                raise Damage(layout.page(number), "is missing")
        full_page = lru_cache(CACHED_PAGES)(lambda number: read_page(layout, number))
        first_id = cache(lambda number: _id(full_page(number)[0]))
        blank = cls(layout, pages, read_page(layout, pages), State(), full_page, first_id)
        return replace(blank, state=blank.state_at(_id(blank.tail[-1]), pages))

    def rows(self, page: int) -> Sequence[Row]:
        return self.tail if page == self.pages else self.full_page(page)

    def page_of(self, entry_id: int) -> int:
        """The page that holds an id, or would."""
        if entry_id >= _id(self.tail[0]):
            return self.pages
        # Reach back in doubling steps, so that a recent entry costs no old page.
        reach = 1
        while reach < self.pages and self.first_id(self.pages - reach) > entry_id:
            reach *= 2
        low, high = max(self.pages - reach, 1), self.pages - reach // 2
        return low + bisect_right(range(low + 1, high), entry_id, key=self.first_id)

    def state_at(self, entry_id: int, page: int = 0) -> State:
        """The state just after an entry, from the nearest snapshot that can be read."""
        page = page or self.page_of(entry_id)
        state, start = State(), 0
        for number in reversed([n for n in self.layout.snapshot_numbers() if n < page]):
            try:
                state, start = read_snapshot(self.layout, number), number
                break
            except Damage:
                self.bad_snapshots.add(number)
        for number in range(start + 1, page + 1):
            rows = [row for row in self.rows(number) if _id(row) <= entry_id]
            with reading(self.layout.page(number)):
                state = apply(state, (Change(*c) for row in rows for c in row.get("changes", ())))
        return state

    def _events(self, page: int, rows: Iterable[Row]) -> Iterator[Event]:
        with reading(self.layout.page(page)):
            yield from map(Event.model_validate, rows)

    def backwards(self, before: int | None = None) -> Iterator[Event]:
        for page in range(self.pages if before is None else self.page_of(before), 0, -1):
            rows = (row for row in reversed(self.rows(page)) if before is None or _id(row) < before)
            yield from self._events(page, rows)

    def forwards(self, after: int = 0, wanted: Callable[[Row], bool] = bool) -> Iterator[Event]:
        for page in range(self.page_of(after) if after else 1, self.pages + 1):
            rows = (row for row in self.rows(page) if _id(row) > after and wanted(row))
            yield from self._events(page, rows)

    def pointing_at(self, entry_id: int) -> Iterator[Event]:
        return self.forwards(entry_id, lambda row: row["entry"].get("target") == entry_id)

    def event(self, entry_id: int) -> Event | None:
        page = self.page_of(entry_id)
        rows = (row for row in self.rows(page) if _id(row) == entry_id)
        return next(self._events(page, rows), None)
