"""The folder of campaigns."""

import re
import shutil
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

from nkr_tui.game.founding import first_event, first_state
from nkr_tui.link.lobby import Listing
from nkr_tui.rules.refusal import Refusal
from nkr_tui.rules.text import did_you_mean, fold, quoted, slug
from nkr_tui.storage.files import make_folder, sync_folder, write_rows
from nkr_tui.storage.layout import Layout
from nkr_tui.storage.store import to_row


def default_saves() -> Path:
    return user_data_path("nkr", appauthor=False) / "campaigns"


@dataclass(frozen=True)
class Shelf:
    folder: Path

    def listings(self) -> list[Listing]:
        """The most recently played first."""
        folders = self.folder.iterdir() if self.folder.is_dir() else ()
        layouts = (Layout(folder) for folder in folders if not folder.name.startswith("."))
        found = [_listing(it) for it in layouts if _is_campaign(it)]
        return sorted(found, key=lambda listing: -listing.played)

    def find(self, name: str) -> Path:
        listings = self.listings()
        for key in ("name", "folder"):
            for listing in listings:
                if fold(getattr(listing, key)) == fold(name):
                    return self.folder / listing.folder
        for listing in listings:
            # With its header unreadable, a campaign's name is known only from its folder's.
            if listing.trouble and listing.folder == _stem(name):
                return self.folder / listing.folder
        hint = did_you_mean(name, (listing.name for listing in listings))
        raise Refusal(f"There is no campaign {quoted(name)}.{hint or ' nkr new NAME makes one.'}")

    def create(self, name: str, ruleset: str, source: str, now: float | None = None) -> Path:
        """The campaign appears whole or not at all."""
        state = first_state(name, ruleset, source)
        name = state.campaign.name
        if any(fold(listing.name) == fold(name) for listing in self.listings()):
            raise Refusal(f"There is already a campaign called {name}.")
        make_folder(self.folder)
        draft = Layout(Path(tempfile.mkdtemp(prefix=".new-", dir=self.folder)))
        try:
            draft.log.mkdir()
            write_rows(draft.page(1), "events", [to_row(first_event(state, now or time.time()))])
            draft.write_header(name, 1)
            folder = draft.folder.rename(self._free_folder(name))
        finally:
            shutil.rmtree(draft.folder, ignore_errors=True)
        sync_folder(self.folder)
        return folder

    def _free_folder(self, name: str) -> Path:
        stem = _stem(name)
        folder, copy = self.folder / stem, 1
        while folder.exists():
            copy += 1
            folder = self.folder / f"{stem}-{copy}"
        return folder


def _stem(name: str) -> str:
    # ASCII, so that the folder has the same name under any locale and on any system.
    stem = slug(name)[:60] or "campaign"
    reserved_by_windows = re.fullmatch("con|prn|aux|nul|(com|lpt)[0-9]", stem)
    return f"{stem}-campaign" if reserved_by_windows else stem


def _is_campaign(layout: Layout) -> bool:
    try:
        return layout.header.exists() or bool(layout.page_numbers() or layout.snapshot_numbers())
    except OSError:
        return False  # someone else's folder, such as lost+found


def _listing(layout: Layout) -> Listing:
    played = (layout.log if layout.log.exists() else layout.folder).stat().st_mtime
    try:
        return Listing(layout.read_header().name, layout.folder.name, played)
    except Refusal as refusal:
        return Listing(layout.folder.name, layout.folder.name, played, str(refusal))
