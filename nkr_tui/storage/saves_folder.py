"""The folder of campaigns."""

import time
from contextlib import AbstractContextManager
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

from platformdirs import user_data_path

from nkr_tui.common.new_files import is_reserved_name
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import NAME_LIMIT, did_you_mean, fold, listed, quoted, required_name, slug
from nkr_tui.game.entries import Entry
from nkr_tui.game.events import Event, changes_between
from nkr_tui.game.new_campaign import first_event, first_state
from nkr_tui.game.seats import GM_ONLY
from nkr_tui.game.state import key_of
from nkr_tui.link.campaign_list import Listing
from nkr_tui.storage.campaign_folder import CampaignFolder, Header
from nkr_tui.storage.checksums import chained, to_row
from nkr_tui.storage.files import FileChanged, NewFolder, move, new_folder, write_rows
from nkr_tui.storage.locking import take_lock
from nkr_tui.storage.store import SaveFailed, Store


def default_saves() -> Path:
    return user_data_path("nkr", appauthor=False) / "campaigns"


class SeveralCampaigns(Refusal):
    def __init__(self, name: str, listings: list[Listing]) -> None:
        self.listings = listings
        folders = listed((listing.folder for listing in listings), "or")
        super().__init__(f"Several campaigns are called {name}. Name its folder: {folders}.")


@dataclass(frozen=True)
class SavesFolder:
    folder: Path

    @property
    def deleted(self) -> "SavesFolder":
        return SavesFolder(self.folder / ".deleted")

    def listings(self) -> list[Listing]:
        """The most recently played first."""
        folders = self.folder.iterdir() if self.folder.is_dir() else ()
        campaign_folders = (
            CampaignFolder(folder) for folder in folders if not folder.name.startswith(".")
        )
        found = [_listing(it) for it in campaign_folders if _is_campaign(it)]
        return sorted(found, key=lambda listing: -listing.played)

    def find(self, name: str) -> Path:
        """A folder's own name wins over the name of the campaign in another."""
        listings = self.listings()
        named = [it for it in listings if fold(it.name) == fold(name)]
        for found in (
            [it for it in listings if it.folder == name.rstrip("/\\")],
            [it for it in listings if fold(it.folder) == fold(name)],
            # With its header unreadable, a campaign's name is known only from its folder's.
            [it for it in listings if it.folder == _stem(name) and (it in named or it.trouble)],
            named,
        ):
            if len(found) > 1:
                raise SeveralCampaigns(found[0].name, found)
            if found:
                return self.folder / found[0].folder
        hint = did_you_mean(name, (listing.name for listing in listings))
        raise Refusal(f"There is no campaign {quoted(name)}.{hint} nkr new NAME makes one.")

    def create(self, name: str, ruleset: str, source: str, now: float | None = None) -> Path:
        state = first_state(name, ruleset, source)
        name = self.unused_name(state.campaign.name)
        with self.adding(name) as folder:
            campaign_folder = CampaignFolder(folder.path)
            campaign_folder.log.mkdir()
            row = to_row(first_event(state, now or time.time()))
            write_rows(campaign_folder.page(1), "events", [chained(row, "")])
            campaign_folder.write_header(Header(name=name, pages=1))
        return folder.path

    def adding(self, name: str) -> AbstractContextManager[NewFolder]:
        """The folder of a new campaign, which appears whole or not at all."""
        return new_folder(self.folder / _stem(name))

    def rename(self, folder: Path, name: str) -> Path:
        name = self.unused_name(name, but_for=folder)
        set_name(folder, name)
        return self.take_in(folder, name)

    def take_in(self, folder: Path, name: str) -> Path:
        """Move a campaign's folder here, and call it after a name."""
        wanted = self.folder / _stem(name)
        return folder if folder == wanted else _move_campaign(folder, wanted)

    def delete(self, folder: Path) -> Path:
        """The folder is only moved, so that it can be restored."""
        # Windows cannot move a folder with an open lock in it.
        take_lock(CampaignFolder(folder)).close()
        when = time.strftime("%Y-%m-%d-%H%M%S")
        return _move_campaign(folder, self.deleted.folder / f"{folder.name}~{when}")

    def is_taken(self, name: str, but_for: Path | None = None) -> bool:
        others = (it for it in self.listings() if self.folder / it.folder != but_for)
        return any(fold(name) in (fold(it.name), fold(it.folder)) for it in others)

    def unused_name(self, typed: str, but_for: Path | None = None) -> str:
        name = required_name(typed, "campaign's name")
        if self.is_taken(name, but_for):
            raise Refusal(f"There is already a campaign called {name}.")
        return name

    def free_name(self, name: str, note: str) -> str:
        """As in "Ford (restored)", and then "Ford (restored 2)"."""
        notes = chain([f" ({note})"], (f" ({note} {number})" for number in count(2)))
        names = (name[: NAME_LIMIT - len(it)].strip() + it for it in notes)
        return next(it for it in names if not self.is_taken(it))


def set_name(folder: Path, name: str) -> None:
    """A campaign's name is part of its state, so a new one is an event like any other."""
    store = Store(folder)
    try:
        state, last = store.archive.state, next(store.archive.backwards()).entry
        key, now = key_of(state.campaign), max(time.time(), last.at)
        renamed = state.updated([(key, state.campaign.but(name=name))])
        id = max(int(now * 1_000_000), last.id + 2)
        entry = Entry(kind="mark", id=id, at=now, session=last.session, audience=GM_ONLY)
        if changes := tuple(changes_between(state, renamed, [key])):
            store.append([Event(entry=entry, changes=changes)])
    except FileChanged as error:
        raise SaveFailed(error) from None
    finally:
        store.close()


def _move_campaign(folder: Path, wanted: Path) -> Path:
    """Its cache holds its secrets, and is found by its path."""
    from nkr_tui.storage.cache import delete_cache  # a launch does not need it

    delete_cache(folder)
    return move(folder, wanted)


def _stem(name: str) -> str:
    # ASCII, so that the folder has the same name under any locale and on any system.
    stem = slug(name)[:60] or "campaign"
    return f"{stem}-campaign" if is_reserved_name(stem) else stem


def _is_campaign(campaign_folder: CampaignFolder) -> bool:
    try:
        return campaign_folder.header.exists() or bool(
            campaign_folder.page_numbers() or campaign_folder.snapshot_numbers()
        )
    except OSError:
        return False  # someone else's folder, such as lost+found


def _listing(campaign_folder: CampaignFolder) -> Listing:
    played = (
        (campaign_folder.log if campaign_folder.log.exists() else campaign_folder.path)
        .stat()
        .st_mtime
    )
    try:
        return Listing(campaign_folder.read_header().name, campaign_folder.path.name, played)
    except Refusal as refusal:
        return Listing(campaign_folder.path.name, campaign_folder.path.name, played, str(refusal))
