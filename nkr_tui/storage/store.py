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
from nkr_tui.storage.files import Row, make_folder, remove_drafts, write_rows
from nkr_tui.storage.layout import PAGES_PER_SNAPSHOT, Layout, is_full


class SaveFailed(Refusal):
    def __init__(self, error: OSError) -> None:
        super().__init__(f"Not saved, so it did not happen: {error.strerror or error}.")


class AlreadyOpen(Refusal):
    pass


def take_lock(layout: Layout) -> BaseFileLock:
    lock = FileLock(layout.lock, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise AlreadyOpen(
            "That campaign is already open in another nkr. Close that one first."
        ) from None
    except OSError as error:
        raise Refusal(f"The campaign's folder cannot be written to: {error.strerror}.") from None
    return lock


def to_row(event: Event) -> Row:
    return event.model_dump(mode="json", exclude_defaults=True)


def write_snapshot(layout: Layout, page: int, state: State) -> None:
    make_folder(layout.snapshots)
    write_rows(layout.snapshot(page), "snapshot", [state.dump()])


class Store:
    def __init__(self, folder: Path) -> None:
        self.layout = Layout(folder)
        self.layout.read_header()  # a newer format is refused before even the lock is made
        self._lock = take_lock(self.layout)
        try:
            self.archive = Archive.open(folder)
        except BaseException:
            self._lock.release()
            raise
        remove_drafts(self.layout.log)
        remove_drafts(self.layout.snapshots)
        self._untidy = True
        self._state_before_tail: State | None = None

    def close(self) -> None:
        self._lock.release()

    def append(self, events: Sequence[Event]) -> None:
        """Save the events together, or raise with nothing saved."""
        archive = self.archive
        state = apply(archive.state, (change for event in events for change in event.changes))
        rows = [to_row(event) for event in events]
        for row in rows:
            Event.model_validate(row)  # a bug must not save what could never be read back
        turning = is_full(len(archive.tail), self._tail_size())
        page = archive.pages + turning
        tail = rows if turning else [*archive.tail, *rows]
        try:
            write_rows(self.layout.page(page), "events", tail)
        except OSError as error:
            if not self._holds(page, tail):
                raise SaveFailed(error) from None
        if turning:
            self._untidy, self._state_before_tail = True, archive.state
        self.archive = replace(archive, pages=page, tail=tail, state=state)

    def _tail_size(self) -> int:
        try:
            return self.layout.page(self.archive.pages).stat().st_size
        except OSError:
            return 0  # the write that follows puts the page back, or says why it cannot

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
        with suppress(OSError, Refusal):
            if self.layout.read_header().pages != archive.pages:
                self.layout.write_header(archive.state.campaign.name, archive.pages)
            if archive.pages > 1:
                self._keep_snapshot(archive.pages - 1)
            self._untidy = False

    def _keep_snapshot(self, page: int) -> None:
        """The newest makes opening quick, and holds the changes of any full page that is lost."""
        archive, kept = self.archive, self.layout.snapshot_numbers()
        if page not in kept or page in archive.bad_snapshots:
            last = archive.rows(page)[-1]["entry"]["id"]
            state = self._state_before_tail or archive.state_at(last, page)
            write_snapshot(self.layout, page, state)
            archive.bad_snapshots.discard(page)
        for older in kept:
            if older < page and older % PAGES_PER_SNAPSHOT:
                self.layout.snapshot(older).unlink()
