"""The campaigns on this machine, as the GM's front end is given them."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, Any

from nkr_tui.cli.ending import ending
from nkr_tui.cli.progress import ProgressLine
from nkr_tui.common.progress import ShowProgress, unshown
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.user_files import read_text
from nkr_tui.game.grammar.campaign_verbs import typed_path
from nkr_tui.link.campaign_list import Listing
from nkr_tui.link.messages import Link
from nkr_tui.rules.loading import load_source
from nkr_tui.storage.saves_folder import SavesFolder
from nkr_tui.table.table import Table

if TYPE_CHECKING:
    from nkr_tui.hosting.host import Hosting


@contextmanager
def _refusing_file_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refusal(f"{error.filename or 'The campaign'}: {error.strerror}.") from None


class LocalCampaigns(ExitStack):
    """Closes the table that it opened."""

    def __init__(self, saves_folder: SavesFolder, attended: bool = False) -> None:
        """Only where someone attends, and not in a script, is hosting taken up again."""
        super().__init__()
        self._attended = attended
        self._saves = saves_folder
        self._hosting: Hosting | None = None
        # A signal closes the table from another thread.
        self._changing = RLock()

    def __exit__(self, *exception: Any) -> bool:
        with self._changing:
            return bool(super().__exit__(*exception))

    def close_on_signals(self) -> None:
        """When the GM's window is shut, guests still get a goodbye and their terminals back."""
        ending().steps.append(self._close_for_good)

    def _close_for_good(self) -> None:
        self._changing.acquire()  # never released, so the main thread goes no further
        self.close()

    def listings(self) -> list[Listing]:
        return self._saves.listings()

    def is_taken(self, name: str) -> bool:
        return self._saves.is_taken(name)

    def deleted(self) -> list[Listing]:
        return self._saves.deleted.listings()

    @_refusing_file_errors()
    def create(self, name: str, ruleset: str) -> str:
        return self._saves.create(name, *load_source(ruleset)).name

    @_refusing_file_errors()
    def rename(self, folder: str, name: str) -> str:
        return self._saves.rename(self._saves.find(folder), name).name

    @_refusing_file_errors()
    def delete(self, folder: str) -> None:
        self._saves.delete(self._saves.find(folder))

    @_refusing_file_errors()
    def back_up(self, folder: str, path: str) -> str:
        from nkr_tui.storage.backup import back_up

        return back_up(self._saves.find(folder), Path(typed_path(path)))

    @_refusing_file_errors()
    def restore(self, source: str) -> tuple[str, str]:
        from nkr_tui.storage.backup import restore

        folder, trouble = restore(self._saves, typed_path(source))
        return folder.name, trouble

    def open(self, name: str, show: ShowProgress = unshown) -> Link:
        link = self.open_table(name, show)
        self.attach_hosting().resume_in_background()
        return link

    def open_demo(self) -> Link:
        link = self.open_table(None)
        self.attach_hosting()
        return link

    def open_table(self, name: str | None, show: ShowProgress | None = None) -> Link:
        """With no name, a copy of the sample campaign, which is removed on exit."""
        with self._changing:
            folder = self._copy_sample() if name is None else self._saves.find(name)
            self._table = self.enter_context(Table(folder, show=show or ProgressLine().show))
            self._hosting, self._table.offer_more = None, self.attach_hosting
            return self._table.link()

    def attach_hosting(self) -> "Hosting":
        """Let the open table answer Seats, and its owner's shell."""
        from nkr_tui.hosting.host import Hosting

        with self._changing:
            if not self._hosting:
                self._hosting = self.enter_context(Hosting(self._table, resumable=self._attended))
            return self._hosting

    def _copy_sample(self) -> Path:
        from tempfile import TemporaryDirectory

        from nkr_tui.storage.cache import delete_cache
        from nkr_tui.storage.sample import copy_sample

        folder = copy_sample(Path(self.enter_context(TemporaryDirectory(prefix="nkr-demo-"))))
        self.callback(delete_cache, folder)
        return folder

    def read_file(self, path: str) -> str:
        return read_text(Path(path))
