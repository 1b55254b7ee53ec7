"""The one writer of a campaign."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from nkr_tui.game.events import Event, apply
from nkr_tui.game.state import State
from nkr_tui.rules.refusal import Refusal
from nkr_tui.storage.archive import Archive, read_page
from nkr_tui.storage.files import AtomicStorage, Row, open_db, write_rows
from nkr_tui.storage.layout import PAGE_BYTES, PAGE_EVENTS, PAGES_PER_SNAPSHOT, Layout


class SaveFailed(Refusal):
    def __init__(self, error: OSError) -> None:
        super().__init__(f"Not saved, so it did not happen: {error.strerror or error}.")


def take_lock(layout: Layout) -> BaseFileLock:
    lock = FileLock(layout.lock, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise Refusal(
            "That campaign is already open in another nkr. Close that one first."
        ) from None
    except OSError as error:
        raise Refusal(f"The campaign cannot be opened for play: {error.strerror}.") from None
    return lock


def to_row(event: Event) -> Row:
    return event.model_dump(mode="json", exclude_defaults=True)


def write_snapshot(layout: Layout, page: int, state: State) -> None:
    layout.snapshot(page).parent.mkdir(exist_ok=True)
    write_rows(layout.snapshot(page), "snapshot", [state.dump()])


class Store:
    def __init__(self, folder: Path) -> None:
        self.layout = Layout(folder)
        self.layout.read_header()  # a newer format is refused before even the lock is made
        self._lock = take_lock(self.layout)
        try:
            self.archive = Archive.open(folder)
        except Refusal:
            self._lock.release()
            raise
        self._db = open_db(self.layout.page(self.archive.pages))
        self._untidy = True

    def close(self) -> None:
        self._lock.release()

    def append(self, events: Sequence[Event]) -> None:
        """Save the events together, or raise with nothing saved."""
        archive = self.archive
        state = apply(archive.state, (change for event in events for change in event.changes))
        rows = [to_row(event) for event in events]
        storage = self._db.storage
        assert isinstance(storage, AtomicStorage)
        turning = len(archive.tail) >= PAGE_EVENTS or storage.size >= PAGE_BYTES
        page = archive.pages + turning
        tail = rows if turning else [*archive.tail, *rows]
        path = self.layout.page(page)
        db = open_db(path, fresh=True) if turning else self._db
        try:
            db.table("events").insert_multiple(rows)
        except OSError as error:
            if not self._holds(page, tail):
                raise SaveFailed(error) from None
            db = open_db(path)
        self._db, self._untidy = db, self._untidy or turning
        self.archive = replace(archive, pages=page, tail=tail, state=state)

    def _holds(self, page: int, rows: Sequence[Row]) -> bool:
        """A write can fail after its rename, and then the events are there."""
        try:
            return read_page(self.layout, page) == rows
        except Refusal:
            return False

    def tidy(self) -> None:
        """Bring the header and the newest snapshot up to date. The log does not depend on them."""
        if not self._untidy:
            return
        archive = self.archive
        due = (archive.pages - 1) // PAGES_PER_SNAPSHOT * PAGES_PER_SNAPSHOT
        with suppress(OSError, Refusal):
            if self.layout.read_header().pages != archive.pages:
                self.layout.write_header(archive.state.campaign.name, archive.pages)
            if due and not self._has_snapshot(due):
                last = archive.rows(due)[-1]["entry"]["id"]
                write_snapshot(self.layout, due, archive.state_at(last, due))
                archive.bad_snapshots.discard(due)
            self._untidy = False

    def _has_snapshot(self, page: int) -> bool:
        return self.layout.snapshot(page).exists() and page not in self.archive.bad_snapshots
