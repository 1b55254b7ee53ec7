"""What the GM's own screen is handed, so that it can choose a campaign without touching disk."""

from dataclasses import dataclass
from typing import Protocol

from nkr_tui.link.messages import Link


@dataclass(frozen=True)
class Listing:
    name: str
    folder: str
    played: float
    trouble: str = ""


class Lobby(Protocol):
    def listings(self) -> list[Listing]: ...

    def create(self, name: str, ruleset: str) -> None: ...

    def open(self, name: str) -> Link: ...

    def open_demo(self) -> Link: ...

    def read_file(self, path: str) -> str: ...
