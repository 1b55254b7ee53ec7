"""What an export is made from."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from nkr_tui.common.text import listed
from nkr_tui.game.entries import Entry
from nkr_tui.game.view import View
from nkr_tui.journal.outline import day
from nkr_tui.journal.wording import Wording, wording


@dataclass(frozen=True)
class Source:
    # The reader's.
    view: View
    session: int | None = None
    search: str = ""

    @property
    def title(self) -> str:
        return self.view.campaign.name

    @property
    def whose(self) -> str:
        """Empty if anyone may read it."""
        seat = self.view.seat
        return {
            "gm": "The GM's copy, with every secret",
            "player": f"{seat.name}'s copy, with what only they and the GM saw",
        }.get(seat.role, "")

    @property
    def scope(self) -> str:
        """What the reader of a log must know before passing it on."""
        whose = self.whose or "Public entries only"
        return f"{whose}, matching “{self.search}”" if self.search else whose

    @property
    def party(self) -> str:
        names = (f"{it.name}{it.player and f' ({it.player})'}" for it in self.view.party)
        return f"The party: {listed(names)}" if self.view.party else ""


def dated(entries: Iterator[Entry]) -> tuple[str, Iterator[Entry]]:
    """A session is dated by its opening, since the first one also holds the setting up."""
    early: list[Entry] = []
    for entry in entries:
        early.append(entry)
        if entry.kind != "edit" and entry.audience is None:
            break
    return day(early[-1].at), chain(early, entries)


def recap_lines(entry: Entry) -> list[Wording]:
    """A call is told in one line, since its roll repeats the terms."""
    lines = list(wording(entry))
    if entry.kind == "call":
        first, *rest = lines
        return [Wording("aside", str(first)), *(line for line in rest if line.part == "remark")]
    return lines


def opens_session(entry: Entry) -> bool:
    """A document has its own heading for a session, and needs only this entry's recap."""
    return entry.kind == "session" and entry.text.startswith("Session")
