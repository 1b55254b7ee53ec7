"""The index of one campaign, from its newest page backwards as far as it is needed."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import partial
from math import inf
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from nkr_tui.common.tuning import without_collecting
from nkr_tui.game.entities import Mark
from nkr_tui.game.seats import Seat
from nkr_tui.game.state import State
from nkr_tui.journal.filters import last_session
from nkr_tui.journal.index import HEAD, ReadParts, Segment, index_parts, reader_of
from nkr_tui.journal.search import SeatIndex
from nkr_tui.storage.archive import Archive
from nkr_tui.storage.cache import CacheFile, Unusable, stamp_of
from nkr_tui.storage.campaign_folder import reading
from nkr_tui.storage.checksums import id_of
from nkr_tui.storage.files import Row
from nkr_tui.table.session_entries import session_in

# Older pages are indexed this many to a segment, and cached. Each of the newest is one in memory.
PAGES_IN_A_FILE = 10


class Reach(NamedTuple):
    seat_index: SeatIndex
    # The newest of the sessions asked for that it does not hold whole, or 0 if it holds them all.
    rest: int


def _marked_id(mark: Row) -> int:
    return int(mark["id"])


class _Marks:
    """A state's marks as rows, in the order of their entries. Models of them all take megabytes."""

    def __init__(self, state: State) -> None:
        self.source = state.entities.get(Mark.kind)
        rows = State({Mark.kind: self.source or {}}).dump()[Mark.kind]
        self._marks = sorted(rows, key=_marked_id)

    def on(self, segment: Segment) -> list[Row]:
        return self._between(segment.first_id, segment.last_id)

    def on_rows(self, rows: Sequence[Row]) -> list[Row]:
        return self._between(id_of(rows[0]), id_of(rows[-1]))

    def _between(self, first: int, last: int) -> list[Row]:
        start = bisect_left(self._marks, first, key=_marked_id)
        return self._marks[start : bisect_right(self._marks, last, key=_marked_id)]


class _Held(NamedTuple):
    segment: Segment
    # What it was made from, that can change.
    marks: list[Row]
    tail: Sequence[Row] | None


class _CachedPages:
    """The parts of one segment. Whenever its file fails, they are made again from the pages."""

    def __init__(self, archive: Archive, pages: range) -> None:
        self._reader, self._pages = archive.reader, pages
        self._file = CacheFile(archive.campaign_folder.path, f"{pages.start:06d}")
        # With the page that follows, since each page is checked against the next.
        self._stamp = stamp_of([self._reader.path(n) for n in range(pages.start, pages.stop + 1)])
        self._marks: list[Row] = []
        self._read: ReadParts

    def load(self, marks: _Marks) -> Segment | None:
        try:
            self._read = self._file.open(self._stamp).read
            segment = Segment(self._read([HEAD])[0], self._read_or_remake)
        except Unusable:
            return None
        self._marks = marks.on(segment)
        return segment if segment.was_made_with(self._marks) else None

    def make(self, marks: _Marks) -> Segment:
        rows = self._rows()
        self._marks = marks.on_rows(rows)
        return Segment(self._save(rows)[HEAD], self._read_or_remake)

    def _read_or_remake(self, parts: Sequence[int]) -> list[bytes]:
        try:
            return self._read(parts)
        except Unusable:
            return reader_of(self._save(self._rows()))(parts)

    def _rows(self) -> list[Row]:
        # Past the pages that play is using, and newest first so that none is read twice.
        pages = [self._reader.full_page(page, cached=False) for page in reversed(self._pages)]
        return [row for rows in reversed(pages) for row in rows]

    def _save(self, rows: Sequence[Row]) -> list[bytes]:
        parts = _parts(self._reader.path(self._pages.start), rows, self._marks)
        try:
            self._read = self._file.write(self._stamp, parts).read
        except Unusable:
            self._read = reader_of(parts)
        return parts


class SearchIndex:
    def __init__(self) -> None:
        self._held: dict[range, _Held] = {}
        self._marks = _Marks(State())
        # By page: the session that it opens in.
        self._openings: dict[int, int] = {}
        # Apart, so that a search of what is cached never waits for what is not.
        self._loading, self._making = Lock(), Lock()

    def reach(
        self, archive: Archive, seat: Seat, first: int, last: int, most_files: float = inf
    ) -> Reach:
        """Sessions `last` back to `first`, or as far as making so many files of the cache gets."""
        marks = self._marks
        if marks.source is not archive.state.entities.get(Mark.kind):
            self._marks = marks = _Marks(archive.state)
        segments: list[Segment] = []
        rest = last
        for pages in self._stretches(archive, last):
            if not (segment := self._at_hand(archive, pages, marks)):
                if (most_files := most_files - 1) < 0:
                    break
                segment = self._make(archive, pages, marks)
            segments.append(segment)
            if (rest := min([rest, *segment.columns["session"]])) < first:
                break
        else:
            rest = 0
        seat_index = SeatIndex(seat, archive.state, reversed(segments))
        return Reach(seat_index, rest if rest >= first else 0)

    def _stretches(self, archive: Archive, last: int) -> list[range]:
        """The pages of each segment, from about where session `last` ends, newest first."""
        size = PAGES_IN_A_FILE
        filed = max(archive.pages - 2, 0) // size * size
        stretches = [range(page, page + size) for page in range(1, filed + 1, size)]
        stretches += [range(page, page + 1) for page in range(filed + 1, archive.pages + 1)]
        for pages in self._held.keys() - {*stretches}:
            self._held.pop(pages, None)
        # One more, because a session that was started and undone leaves its number on entries.
        if last + 1 < last_session(archive.state):
            del stretches[bisect_right(stretches, last + 1, key=partial(self._opening, archive)) :]
        return stretches[::-1]

    def _opening(self, archive: Archive, pages: range) -> int:
        if pages.start not in self._openings:
            self._openings[pages.start] = session_in(archive.rows(pages.start, cached=False)[0])
        return self._openings[pages.start]

    def _at_hand(self, archive: Archive, pages: range, marks: _Marks) -> Segment | None:
        """None if it is in a part of the log that has yet to be indexed."""
        with self._loading:
            if held := self._current(archive, pages, marks):
                return held
            if len(pages) == 1:
                rows = archive.rows(pages.start, cached=False)
                parts = _parts(archive.reader.path(pages.start), rows, marks.on_rows(rows))
                return self._hold(archive, pages, marks, Segment.in_memory(parts))
            if loaded := _CachedPages(archive, pages).load(marks):
                return self._hold(archive, pages, marks, loaded)
        return self._make(archive, pages, marks) if pages in self._held else None

    def _make(self, archive: Archive, pages: range, marks: _Marks) -> Segment:
        with self._making, without_collecting():
            return self._current(archive, pages, marks) or self._hold(
                archive, pages, marks, _CachedPages(archive, pages).make(marks)
            )

    def _current(self, archive: Archive, pages: range, marks: _Marks) -> Segment | None:
        held = self._held.get(pages)
        if held and held.tail is _tail(archive, pages) and held.marks == marks.on(held.segment):
            return held.segment
        return None

    def _hold(self, archive: Archive, pages: range, marks: _Marks, segment: Segment) -> Segment:
        self._held[pages] = _Held(segment, marks.on(segment), _tail(archive, pages))
        return segment


def _tail(archive: Archive, pages: range) -> Sequence[Row] | None:
    return archive.tail if archive.pages in pages else None


def _parts(page: Path, rows: Sequence[Row], marks: Sequence[Row]) -> list[bytes]:
    with reading(page):
        return index_parts([row["entry"] for row in rows], marks)
