"""What an export is made from."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, groupby
from typing import NamedTuple

from nkr_tui.common.text import listed
from nkr_tui.game.entities import Session
from nkr_tui.game.entries import Entry
from nkr_tui.game.seats import Seat
from nkr_tui.game.story import Paragraph
from nkr_tui.game.view import View
from nkr_tui.journal.filters import session_of
from nkr_tui.journal.outline import day
from nkr_tui.journal.story import NOTHING_YET
from nkr_tui.journal.wording import Wording, wording


class SessionLog(NamedTuple):
    session: Session
    day: str
    entries: Iterator[Entry]


@dataclass(frozen=True)
class Source:
    # The reader's.
    view: View
    session: int | None
    # Oldest first. They can be read only once.
    entries: Iterable[Entry]
    search: str = ""

    @property
    def title(self) -> str:
        return self.view.campaign.name

    @property
    def scope(self) -> str:
        """What the reader must know before passing it on."""
        whose = _whose_copy(self.view.seat) or "Public entries only"
        return f"{whose}, matching “{self.search}”" if self.search else whose

    def session_logs(self) -> Iterator[SessionLog]:
        for number, entries in groupby(self.entries, lambda entry: entry.session):
            # A session is dated by its opening, since the first one also holds the setting up.
            early: list[Entry] = []
            for entry in entries:
                early.append(entry)
                if entry.kind != "edit" and entry.audience is None:
                    break
            session = session_of(number, self.view.state)
            yield SessionLog(session, day(early[-1].at), chain(early, entries))  # noqa: B031


@dataclass(frozen=True)
class Story:
    # The reader's.
    view: View
    # They can be read only once.
    told: Iterable[Paragraph]

    @property
    def title(self) -> str:
        return self.view.campaign.name

    @property
    def scope(self) -> str:
        return _whose_copy(self.view.seat)

    @property
    def party(self) -> str:
        names = (f"{it.name}{it.player and f' ({it.player})'}" for it in self.view.party)
        return f"The party: {listed(names)}" if self.view.party else ""

    @property
    def paragraphs(self) -> Iterator[Paragraph]:
        told = iter(self.told)
        return chain([next(told, Paragraph(style="narration", text=NOTHING_YET))], told)


def _whose_copy(seat: Seat) -> str:
    return {
        "gm": "The GM's copy, with every secret",
        "player": f"{seat.name}'s copy, with what only they and the GM saw",
    }.get(seat.role, "")


def recap_lines(entry: Entry) -> list[Wording]:
    """A call is told in one line, since its roll repeats the terms."""
    first, *rest = wording(entry)
    if entry.kind == "call":
        return [Wording("aside", str(first)), *(line for line in rest if line.part == "remark")]
    return [first, *rest]


def opens_session(entry: Entry) -> bool:
    """A document has its own heading for a session, and needs only this entry's recap."""
    return entry.kind == "session" and entry.text.startswith("Session")
