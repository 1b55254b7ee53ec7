"""What the GM's own screen is handed, so that it can choose a campaign without touching disk."""

from datetime import datetime
from typing import NamedTuple, Protocol

from nkr_tui.common.progress import ShowProgress, unshown
from nkr_tui.common.text import printable
from nkr_tui.link.messages import Link


class Listing(NamedTuple):
    name: str
    folder: str
    played: float
    trouble: str = ""

    @property
    def line(self) -> str:
        played = f"{datetime.fromtimestamp(self.played):%Y-%m-%d %H:%M}"
        return printable(f"{played}  {self.name} ({self.folder}) {self.trouble}").rstrip()


class CampaignList(Protocol):
    def listings(self) -> list[Listing]: ...

    def deleted(self) -> list[Listing]: ...

    def is_taken(self, name: str) -> bool: ...

    def create(self, name: str, ruleset: str) -> str:
        """Returns its folder's name, as `rename` and `restore` do."""

    def rename(self, folder: str, name: str) -> str: ...

    def delete(self, folder: str) -> None: ...

    def back_up(self, folder: str, path: str) -> str:
        """Returns words that say where the file is."""

    def restore(self, source: str) -> tuple[str, str]:
        """From a file or a deleted campaign. Also returns what is wrong with it, if anything."""

    def open(self, name: str, show: ShowProgress = unshown) -> Link:
        """It takes long only if the save must be upgraded, and then it shows how far that is."""

    def open_demo(self) -> Link: ...

    def read_file(self, path: str) -> str: ...
