"""The state at any entry, as one seat saw it."""

from collections import OrderedDict
from collections.abc import Iterable
from math import inf
from threading import Lock

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.entities import Mark, Ruling
from nkr_tui.game.events import Change, apply
from nkr_tui.game.seats import Seat
from nkr_tui.game.state import State
from nkr_tui.game.visibility import entry_for, state_for
from nkr_tui.storage.archive import Archive
from nkr_tui.storage.campaign_folder import reading
from nkr_tui.storage.checksums import changes_in, id_of
from nkr_tui.storage.files import Row
from nkr_tui.storage.pages import by_doctor

# There can be thousands of each, and a replay shows none.
_LEFT_OUT = (Mark.kind, Ruling.kind)
KEPT_PAGES = 4
# Undoing this many takes as long as reading a snapshot, and makes no second copy of the state.
MOST_PAGES_BACK = 30


class Replayer:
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
        changes = _changes(archive, page, until=entry_id)
        opening = self._opening(archive, page)
        with reading(archive.campaign_folder.page(page)):
            return state_for(viewer, apply(opening, changes))

    def _opening(self, archive: Archive, page: int) -> State:
        with self._lock:
            if page not in self._openings:
                with reading(archive.campaign_folder.page(page)):
                    self._openings[page] = self._reach(archive, page)
            self._openings.move_to_end(page)
            if len(self._openings) > KEPT_PAGES:
                self._openings.popitem(last=False)
            return self._openings[page]

    def _reach(self, archive: Archive, page: int) -> State:
        """From the page before, or back from one soon after, or else from a snapshot."""
        if page == 1:
            return State()
        if before := self._openings.get(page - 1):
            return apply(before, _changes(archive, page - 1))
        # A later query may have seen more pages than this archive has.
        known = {n: state for n, state in self._openings.items() if page < n <= archive.pages}
        known[archive.pages + 1] = _replayed(archive.state)
        later = min(known)
        if later - page <= MOST_PAGES_BACK and (state := _back(archive, known[later], later, page)):
            return state
        return _replayed(archive.state_at(id_of(archive.rows(page - 1)[-1]), page - 1))


def _replayed(state: State) -> State:
    return State({kind: ids for kind, ids in state.entities.items() if kind not in _LEFT_OUT})


def _back(archive: Archive, state: State, later: int, page: int) -> State | None:
    """From the start of a later page. None past a repair: lost changes cannot be undone."""
    undone: list[Change] = []
    for number in reversed(range(page, later)):
        rows = archive.rows(number, cached=number == page)
        if any(map(by_doctor, rows)):
            return None
        undone += (change.inverse() for change in reversed(_replayed_changes(rows)))
    return apply(state, undone)


def _changes(archive: Archive, page: int, until: float = inf) -> list[Change]:
    with reading(archive.campaign_folder.page(page)):
        return _replayed_changes(row for row in archive.rows(page) if id_of(row) <= until)


def _replayed_changes(rows: Iterable[Row]) -> list[Change]:
    return [change for change in changes_in(rows) if change.kind not in _LEFT_OUT]
