"""The middle of the room's screen: the roll that is waiting, or the last thing worth a look."""

from collections.abc import Collection, Iterable

from nkr_tui.game.book_entities import Handout
from nkr_tui.game.entries import ROLLS, Entry
from nkr_tui.journal.wording import waiting_words
from nkr_tui.present.book.handouts import handout_page
from nkr_tui.present.session import SeatSession
from nkr_tui.web.parts import Part

_WORTH_A_LOOK = (*ROLLS, "read", "handout", "scene")


class RoomDisplay:
    def __init__(self, session: SeatSession, recent: Iterable[Entry]) -> None:
        self._session = session
        self._latest: Entry | None = None
        self.take(recent, ())

    def take(self, entries: Iterable[Entry], withdrawn: Collection[int]) -> None:
        for entry in entries:
            if entry.kind in _WORTH_A_LOOK and not (self._latest and entry.id < self._latest.id):
                self._latest = entry
        if self._latest and self._latest.id in withdrawn:
            self._latest = None

    def part(self) -> Part:
        view, entry = self._session.view, self._latest
        # A call that has been left unanswered does not hide what has happened since.
        pending = max(view.pending, key=lambda it: it.revision, default=None)
        if pending and not (entry and entry.id > pending.revision):
            return Part().drawn("room_display.entry", pending.entry, waiting_words(pending))
        if entry and (handout := view.state.get(Handout, str(entry.id))):
            return Part().drawn("room_display.handout", handout_page(view, handout), view)
        if entry and entry.kind not in ("scene", "handout"):
            return Part().drawn("room_display.entry", entry, "")
        return Part().drawn(
            "room_display.title", view.encounter.title if view.encounter else view.campaign.name
        )
