"""The table's answers to questions about the past."""

from itertools import islice
from time import monotonic
from typing import Any

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.events import changes_between
from nkr_tui.game.seats import PUBLIC
from nkr_tui.game.state import State
from nkr_tui.game.visibility import require_open_to
from nkr_tui.journal.filters import last_session
from nkr_tui.journal.outline import SessionOutline, outline
from nkr_tui.journal.roll_counts import RollCounter
from nkr_tui.link.queries import Page, Query, Response
from nkr_tui.link.review_queries import (
    MOST_COUNTED,
    Counted,
    CountRolls,
    Hits,
    ListSessions,
    Moment,
    Read,
    Replay,
    Search,
    Sessions,
    TellMissed,
    TellStory,
)
from nkr_tui.table.attendance import Attendance
from nkr_tui.table.replay import Replayer
from nkr_tui.table.search_index import SearchIndex
from nkr_tui.table.services import QueryContext
from nkr_tui.table.session_entries import SLICE_SECONDS, is_roll, session_entries, view_of
from nkr_tui.table.story_service import tell_missed, tell_story

# The list of sessions is sliced finely, so that it gives way to a search between two slices.
LIST_SECONDS = 0.03


class ReviewService:
    def __init__(self, attendance: Attendance) -> None:
        self._attendance = attendance
        self._search_index = SearchIndex()
        self._replayer = Replayer()

    def answer(self, query: Query[Any], context: QueryContext) -> Response:
        match query:
            case ListSessions():
                return self._list_sessions(query, context)
            case Search():
                return self._search(query, context)
            case Replay():
                return self._replay(query, context)
            case CountRolls():
                return _count_rolls(query, context)
            case Read():
                return _read(query, context)
            case TellStory():
                return tell_story(query, context)
            case TellMissed():
                return tell_missed(self._attendance.take_absence(context.seat), context)
        raise Refusal("This table cannot answer that.")

    def _list_sessions(self, query: ListSessions, context: QueryContext) -> Sessions:
        seat_index = self._search_index.seat_index(context.viewer, context.archive.state)
        start = query.start or last_session(seat_index.state)
        deadline = monotonic() + (0 if query.just_one else LIST_SECONDS)
        outlines: list[SessionOutline] = []
        for number, refs in self._search_index.sessions(context.archive, seat_index, start):
            if refs:
                outlines.append(outline(number, refs, seat_index))
                if monotonic() >= deadline and number > 1:
                    return Sessions(outlines=tuple(outlines), rest=number - 1)
        return Sessions(outlines=tuple(outlines), rest=0)

    def _search(self, query: Search, context: QueryContext) -> Hits:
        seat_index = self._search_index.seat_index(context.viewer, context.archive.state)
        page_indexes = self._search_index.page_indexes(context.archive, query.earliest)
        before = query.before
        older = (
            page_index
            for page_index in page_indexes
            if before is None or page_index.ids[0] < before
        )
        found = seat_index.find(older, query.filters, query.earliest)
        refs = list(islice((s for s in found if before is None or s.id < before), MOST_COUNTED + 1))
        entries = tuple(map(seat_index.entry, refs[: query.limit]))
        return Hits(entries=entries, count=len(refs))

    def _replay(self, query: Replay, context: QueryContext) -> Moment:
        old, new = (
            State() if id is None else self._replayer.state_at(context.archive, context.viewer, id)
            for id in (query.since, query.entry)
        )
        keys = dict.fromkeys(
            (kind, id) for state in (new, old) for kind, ids in state.entities.items() for id in ids
        )
        changed = (k for k in keys if old.at(k) is not new.at(k) and old.at(k) != new.at(k))
        return Moment(changes=tuple(changes_between(old, new, changed)))


def _count_rolls(query: CountRolls, context: QueryContext) -> Counted:
    counter = RollCounter(view_of(context.viewer, context.archive))
    deadline = monotonic() + SLICE_SECONDS
    session = query.first
    for entry in session_entries(
        context.archive, context.viewer, query.first, query.last, wanted=is_roll
    ):
        if entry.session > session and monotonic() >= deadline:
            return Counted(tally=counter.tally(), rest=entry.session)
        session = entry.session
        counter.add(entry)
    return Counted(tally=counter.tally(), rest=0)


def _read(query: Read, context: QueryContext) -> Page:
    viewer = PUBLIC if query.public else context.viewer
    require_open_to(viewer, context.archive.state)
    entries = session_entries(context.archive, viewer, query.session, query.session, query.after)
    found = tuple(islice(entries, query.limit + 1))
    return Page(entries=found[: query.limit], more=len(found) > query.limit)
