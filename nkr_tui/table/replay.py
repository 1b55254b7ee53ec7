"""The state at any entry, as one seat saw it."""

from collections import OrderedDict
from threading import Lock

from nkr_tui.game.events import Change, apply
from nkr_tui.game.seats import Seat
from nkr_tui.game.state import State
from nkr_tui.game.visibility import entry_for, state_for
from nkr_tui.rules.refusal import Refusal
from nkr_tui.storage.archive import Archive
from nkr_tui.storage.layout import reading

KEPT_PAGES = 4


class Rewinder:
    """Keeps the state at the start of the pages last visited, so that a step is cheap."""

    def __init__(self) -> None:
        self._openings: OrderedDict[int, State] = OrderedDict()
        self._lock = Lock()

    def state_at(self, archive: Archive, viewer: Seat, entry_id: int) -> State:
        event = archive.event(entry_id)
        # A secret entry gets the same answer as one that never was.
        if not (event and entry_for(viewer, event.entry, archive.state)):
            raise Refusal("That entry is no longer in the log.")
        page = archive.page_of(entry_id)
        rows = [row for row in archive.rows(page) if row["entry"]["id"] <= entry_id]
        opening = self._opening(archive, page)
        with reading(archive.layout.page(page)):
            state = apply(opening, (Change(*c) for row in rows for c in row.get("changes", ())))
        return state_for(viewer, state)

    def _opening(self, archive: Archive, page: int) -> State:
        if page == 1:
            return State()
        with self._lock:
            if page not in self._openings:
                last = archive.rows(page - 1)[-1]["entry"]["id"]
                self._openings[page] = archive.state_at(last, page - 1)
            self._openings.move_to_end(page)
            if len(self._openings) > KEPT_PAGES:
                self._openings.popitem(last=False)
            return self._openings[page]
