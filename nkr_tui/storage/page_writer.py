"""Writing pages in a folder that a sync tool, an editor or git may be changing too."""

import secrets
from pathlib import Path

from nkr_tui.storage.campaign_folder import CampaignFolder, Stamp
from nkr_tui.storage.files import FileChanged, move, read_if_there, replace_file
from nkr_tui.storage.opening import Opened
from nkr_tui.storage.pages import PageFile

# So many of the newest pages stay in memory, to be saved again if something replaces them.
REMEMBERED_PAGES = 10


class PageWriter:
    """It replaces only what it last read or wrote. Where it cannot, it writes copies beside."""

    def __init__(self, opened: Opened) -> None:
        self._campaign_folder, self._reader = opened.archive.campaign_folder, opened.archive.reader
        # Whether new pages go to copies, because the files of their names are not ours.
        self.writes_copies = False
        self._ours = {opened.archive.pages: opened.newest.data}
        for number, versions in opened.versions.items():
            _merge(self._campaign_folder, number, versions)
            del self._reader.elsewhere[number]
        self._others = self._stamp_others(None if opened.versions else opened.stamps)

    def data(self, page: int) -> bytes:
        return self._ours.get(page, b"")

    def write(self, page: int, data: bytes) -> None:
        """Raises FileChanged, with nothing written, if the end of the log is not as it was."""
        newest = max(self._ours)
        if self.writes_copies and page > newest:
            self._reader.elsewhere[page] = self._new_copy(page)
        watched = (page,) if self.writes_copies else (newest, newest + 1)
        path = self._reader.path(page)
        try:
            replace_file(path, data, lambda: all(map(self._is_ours, watched)))
        except OSError:
            if not self._holds(path, data):  # a write can fail after its rename
                raise
        self._ours[page] = data
        if len(self._ours) > REMEMBERED_PAGES:
            del self._ours[oldest := min(self._ours)]
            self._others |= self._campaign_folder.page_stamps(self._reader.path(oldest).name)

    def has_changed(self) -> bool:
        """Whether anything else has written in log/."""
        return not all(map(self._is_ours, self._ours)) or self._stamp_others() != self._others

    def switch_to_copies(self) -> None:
        """Put the newest page, and any that was replaced, where nothing else writes."""
        self._others = self._stamp_others()
        newest = max(self._ours)
        for page, data in self._ours.items():
            if not self._is_ours(page) or (page == newest and not self.writes_copies):
                self._others |= self._campaign_folder.page_stamps(self._reader.path(page).name)
                replace_file(copy := self._new_copy(page), data)
                self._reader.elsewhere[page] = copy
        self.writes_copies = True

    def _new_copy(self, page: int) -> Path:
        return self._campaign_folder.page(page).with_stem(
            f"{page:06d} (nkr {secrets.token_hex(4)})"
        )

    def _is_ours(self, page: int) -> bool:
        return read_if_there(self._reader.path(page)) == self.data(page)

    def _holds(self, path: Path, data: bytes) -> bool:
        try:
            return read_if_there(path) == data
        except OSError:
            return False

    def _stamp_others(self, stamps: dict[str, Stamp] | None = None) -> dict[str, Stamp]:
        stamps = stamps or self._campaign_folder.page_stamps()
        ours = {self._reader.path(page).name for page in self._ours}
        return {name: it for name, it in stamps.items() if name not in ours}


def _merge(campaign_folder: CampaignFolder, number: int, versions: list[PageFile]) -> None:
    """Give the page's own file the longest version, and move the copies out of log/."""
    path, longest = campaign_folder.page(number), versions[0]
    if longest.path != path:
        shorter = next((version.data for version in versions if version.path == path), b"")
        replace_file(path, longest.data, lambda: read_if_there(path) == shorter)
    for copy in (version for version in versions if version.path != path):
        if read_if_there(copy.path) != copy.data:
            raise FileChanged
        move(copy.path, campaign_folder.merged / copy.path.name)
