"""A campaign as it stood at one moment. Reading needs no lock, and any thread may do it."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nkr_tui.game.events import Event, apply
from nkr_tui.game.seats import GM
from nkr_tui.game.state import State
from nkr_tui.game.view import View, book_file_names
from nkr_tui.storage.book_files import BookFiles
from nkr_tui.storage.campaign_folder import CampaignFolder, Damage, reading
from nkr_tui.storage.checksums import changes_in, id_of, to_event
from nkr_tui.storage.files import Row
from nkr_tui.storage.pages import PageReader
from nkr_tui.storage.snapshots import Snapshots

if TYPE_CHECKING:
    from nkr_tui.book.book import Book


@dataclass(frozen=True)
class Archive:
    campaign_folder: CampaignFolder
    pages: int
    # The newest page, which the table may since have added to.
    tail: Sequence[Row]
    state: State
    reader: PageReader
    snapshots: Snapshots
    book_files: BookFiles
    # What is wrong with an older page. Play can go on without it.
    warning: str = ""
    # Found unreadable or from another history, for the writer to rebuild.
    bad_snapshots: set[int] = field(default_factory=set)

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets the same moment of the campaign, and caches of its own."""
        moment = self.campaign_folder, self.pages, self.tail, self.state
        return _rebuilt, (*moment, self.reader.has_checksums, self.reader.elsewhere)

    def book(self) -> "Book":
        return self.book_files.book(book_file_names(self.state))

    def gm_view(self) -> View:
        return View(GM, self.state, get_book=self.book)

    def rows(self, page: int, cached: bool = True) -> Sequence[Row]:
        return self.tail if page == self.pages else self.reader.full_page(page, cached)

    def page_of(self, entry_id: int) -> int:
        """The page that holds an id, or would."""
        if entry_id >= id_of(self.tail[0]):
            return self.pages
        # Reach back in doubling steps, so that a recent entry costs no old page.
        reach = 1
        while reach < self.pages and self._first_id(self.pages - reach) > entry_id:
            reach *= 2
        low, high = max(self.pages - reach, 1), self.pages - reach // 2
        return low + bisect_right(range(low + 1, high), entry_id, key=self._first_id)

    def _first_id(self, page: int) -> int:
        return self.reader.start(page)[0]

    def state_at(self, entry_id: int, page: int = 0) -> State:
        """The state just after an entry, from the nearest snapshot that fits the log."""
        page = page or self.page_of(entry_id)
        state, start = State(), 0
        for number in reversed([n for n in self.campaign_folder.snapshot_numbers() if n < page]):
            if found := self._snapshot(number):
                state, start = found, number
                break
            self.bad_snapshots.add(number)
        for number in range(start + 1, page + 1):
            rows = [row for row in self.rows(number) if id_of(row) <= entry_id]
            with reading(self.reader.path(number)):
                state = apply(state, changes_in(rows))
        return state

    def _snapshot(self, page: int) -> State | None:
        try:
            state, after = self.snapshots.read(page)
        except Damage:
            return None
        fits = not self.reader.has_checksums or after == self.reader.start(page + 1)[1]
        return state if fits else None

    def _events(self, page: int, rows: Iterable[Row]) -> Iterator[Event]:
        with reading(self.reader.path(page)):
            yield from map(to_event, rows)

    def backwards(self, before: int | None = None) -> Iterator[Event]:
        for page in range(self.pages if before is None else self.page_of(before), 0, -1):
            rows = (r for r in reversed(self.rows(page)) if before is None or id_of(r) < before)
            yield from self._events(page, rows)

    def forwards(self, after: int = 0, wanted: Callable[[Row], bool] = bool) -> Iterator[Event]:
        for page in range(self.page_of(after) if after else 1, self.pages + 1):
            rows = (row for row in self.rows(page) if id_of(row) > after and wanted(row))
            yield from self._events(page, rows)

    def pointing_at(self, entry_id: int) -> Iterator[Event]:
        return self.forwards(entry_id, lambda row: row["entry"].get("target") == entry_id)

    def event(self, entry_id: int) -> Event | None:
        page = self.page_of(entry_id)
        rows = (row for row in self.rows(page) if id_of(row) == entry_id)
        return next(self._events(page, rows), None)


def _rebuilt(
    campaign_folder: CampaignFolder,
    pages: int,
    tail: Sequence[Row],
    state: State,
    has_checksums: bool,
    elsewhere: dict[int, Path],
) -> Archive:
    reader = PageReader(campaign_folder, has_checksums)
    reader.elsewhere.update(elsewhere)
    reader.note_start(pages, tail[0])
    snapshots, book_files = Snapshots(campaign_folder), BookFiles(campaign_folder)
    return Archive(campaign_folder, pages, tail, state, reader, snapshots, book_files)
