"""The table's answers to questions about the past."""

from itertools import islice
from math import inf
from typing import Any

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.events import all_changes_between
from nkr_tui.game.state import State
from nkr_tui.game.visibility import require_open_to
from nkr_tui.journal.filters import last_session, sessions_of
from nkr_tui.journal.outlining import outline
from nkr_tui.journal.roll_counts import RollCounter
from nkr_tui.journal.search import Selection, count_of, older_than
from nkr_tui.link.export_queries import Export
from nkr_tui.link.queries import HistoryPage, Query, Response
from nkr_tui.link.review_queries import (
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
from nkr_tui.table.export_service import answer_export
from nkr_tui.table.replay import Replayer
from nkr_tui.table.search_index import Reach, SearchIndex
from nkr_tui.table.services import QueryContext
from nkr_tui.table.session_entries import session_entries, view_of
from nkr_tui.table.story_service import tell_missed, tell_story

# A query indexes no more of the log than this, so that the next one never waits long.
FILES_AT_ONCE = 1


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
                return self._count_rolls(query, context)
            case Read():
                return _read(query, context)
            case TellStory():
                return tell_story(query, context)
            case Export():
                return answer_export(query, context)
            case TellMissed():
                return tell_missed(self._attendance.take_absence(context.seat), context)
        raise Refusal("This table cannot answer that.")

    def _reach(self, context: QueryContext, first: int, last: int, most_files: float) -> Reach:
        return self._search_index.reach(context.archive, context.viewer, first, last, most_files)

    def _list_sessions(self, query: ListSessions, context: QueryContext) -> Sessions:
        newest = last_session(context.archive.state)
        last = min(query.start or newest, newest)
        first, most_files = (last, inf) if query.just_one else (1, FILES_AT_ONCE)
        seat_index, rest = self._reach(context, first, last, most_files)
        rest = rest or first - 1
        outlines = (outline(number, seat_index) for number in range(last, rest, -1))
        return Sessions(outlines=tuple(filter(None, outlines)), rest=rest)

    def _search(self, query: Search, context: QueryContext) -> Hits:
        first, last = sessions_of(query.filters.session, context.archive.state)
        seat_index, rest = self._reach(context, first, last, FILES_AT_ONCE * query.read_on)
        hits = seat_index.find(query.filters, max(first, rest + 1), last)
        found: list[Selection] = []
        for selection in hits if query.before is None else older_than(query.before, hits):
            found.append(selection)
            if not query.count_all and count_of(found) > query.limit:
                break
        entries = tuple(seat_index.newest(found, query.limit))
        return Hits(entries=entries, count=count_of(found), rest=rest)

    def _count_rolls(self, query: CountRolls, context: QueryContext) -> Counted:
        counter = RollCounter(view_of(context.viewer, context.archive))
        seat_index, rest = self._reach(context, query.first, query.last, FILES_AT_ONCE)
        seat_index.count_rolls(counter, max(query.first, rest + 1), query.last)
        return Counted(tally=counter.tally(), rest=rest)

    def _replay(self, query: Replay, context: QueryContext) -> Moment:
        old, new = (
            State() if id is None else self._replayer.state_at(context.archive, context.viewer, id)
            for id in (query.since, query.entry)
        )
        return Moment(changes=tuple(all_changes_between(old, new)))


def _read(query: Read, context: QueryContext) -> HistoryPage:
    viewer = context.viewer
    require_open_to(viewer, context.archive.state)
    entries = session_entries(context.archive, viewer, query.session, query.session, query.after)
    found = tuple(islice(entries, query.limit + 1))
    return HistoryPage(entries=found[: query.limit], more=len(found) > query.limit)
