"""A table for reading, which leaves the campaign free to be played in another nkr."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from nkr_tui.common.progress import ShowProgress
from nkr_tui.common.refusal import Refusal
from nkr_tui.game.commands.command import Command
from nkr_tui.game.commands.log import AddRemark, Star
from nkr_tui.game.events import Event
from nkr_tui.game.seats import Seat
from nkr_tui.storage.opening import open_archive
from nkr_tui.storage.store import Store
from nkr_tui.table.connection import Connection
from nkr_tui.table.table import Table


class ReviewStore:
    """Holds the campaign's lock only while it writes."""

    def __init__(self, folder: Path) -> None:
        self.archive = open_archive(folder)
        self.notice, self.warning = "", self.archive.warning

    @contextmanager
    def locked(self) -> Iterator[None]:
        try:
            self._store = Store(self.archive.campaign_folder.path)
        except Refusal as refusal:
            raise Refusal(f"Review is read-only for now. {refusal}") from None
        with closing(self._store):
            self.archive = self._store.archive
            yield

    def append(self, events: Sequence[Event]) -> None:
        self._store.append(events)
        self.archive = self._store.archive

    def check_files(self) -> bool:
        """Review reads the campaign as it stood when it was opened."""
        return False

    def tidy(self) -> None:
        """Done while the lock is held."""

    def close(self) -> None:
        """Nothing is held between writes."""


class ReviewTable(Table):
    _store: ReviewStore

    def _open_store(self, show: ShowProgress) -> ReviewStore:
        return ReviewStore(self.folder)

    def _note_attendance(self, here: Iterable[Seat]) -> None:
        """Reading as a player is not a visit of theirs."""

    def _perform(self, connection: Connection, command: Command) -> str:
        if not isinstance(command, Star | AddRemark):
            raise Refusal("Review can only star and remark. nkr play opens the table.")
        with self._store.locked():
            return super()._perform(connection, command)
