"""The rolling log. It holds a window of entries, and draws only those in sight."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence

from nkr_tui.game.entries import Entry
from nkr_tui.game.perspective import as_seen_by
from nkr_tui.link.client import Client
from nkr_tui.link.queries import History
from nkr_tui.present.pieces import Step
from nkr_tui.tui.drawing.entries import entry_lines
from nkr_tui.tui.drawing.spans import BLANK, Line, Span, indented, prose
from nkr_tui.tui.keys import moving_keys
from nkr_tui.tui.widgets.pane import Pane, listed_line
from nkr_tui.tui.widgets.scrolling import scrolled

PAGE = 60
MOST_HELD = 400
# In a pane shorter than this, dice are drawn one row high.
ROOM_FOR_BOXES = 24
_CLOSE_TOGETHER = ("edit", "say", "whisper", "note", "intent")


class LogView(Pane):
    BINDINGS = moving_keys(
        ("up", "select(-1)"),
        ("down", "select(1)"),
        ("home", "oldest"),
        ("end", "latest"),
    )
    ALLOW_SELECT = True
    margins = (2, 1, 1)
    empty_words = "Nothing has happened yet."

    def __init__(self, title: str, client: Client, id: str | None = None) -> None:
        super().__init__(title, id)
        self.entries: list[Entry] = []
        self.selected: int | None = None
        self._client = client
        self._fetch = client.ask
        self._older = self._newer = False
        # The entry at the top and how many of its lines are out of sight. None follows the newest.
        self._top: tuple[int, int] | None = None
        self._unread = 0
        self._cache: dict[int, tuple[tuple[Entry, int, bool], list[Line]]] = {}

    @property
    def selected_entry(self) -> Entry | None:
        entries = self.entries if self.selected else ()
        return next((entry for entry in entries if entry.id == self.selected), None)

    async def show_latest(self) -> None:
        page = await self._fetch(History(limit=PAGE))
        newest = page.entries[-1].id if page.entries else 0
        # What arrived while the page was on its way is kept.
        arrived = [entry for entry in self.entries if entry.id > newest]
        self._hold([*page.entries, *arrived], page.more, False)
        self._top, self.selected, self._unread = None, None, 0
        self.moved()

    async def show_around(self, entry_id: int) -> None:
        """Select an entry, or the first after it, with what came before in sight."""
        if not any(entry.id == entry_id for entry in self.entries):
            before = await self._fetch(History(before=entry_id, limit=PAGE))
            after = await self._fetch(History(after=entry_id - 1, limit=PAGE))
            self._hold([*before.entries, *after.entries], before.more, after.more)
        if self.entries:
            place = min(self._place(entry_id), len(self.entries) - 1)
            self.selected = self.entries[place].id
            self._top = (self.selected, 0)
            self._scroll(-(self._room[1] // 3))
            self._keep_in_sight(place)
            await self._read_ahead()
        self.moved()

    def clear(self) -> None:
        self._hold([], False, False)
        self._top = self.selected = None
        self.redraw()

    def take(self, entries: Iterable[Entry], withdrawn: Iterable[int] = ()) -> None:
        """New entries, changed ones, and the ids of those that have left the log."""
        for entry in entries:
            place = self._place(entry.id)
            if place < len(self.entries) and self.entries[place].id == entry.id:
                self.entries[place] = entry
                continue
            at_end = place == len(self.entries)
            self._unread += at_end and self._top is not None
            if not ((at_end and self._newer) or (place == 0 and self._older)):
                self.entries.insert(place, entry)
        if gone := set(withdrawn):
            self.entries = [entry for entry in self.entries if entry.id not in gone]
            self.selected = None if self.selected in gone else self.selected
        self._trim()
        self.redraw()

    def _hold(self, entries: list[Entry], older: bool, newer: bool) -> None:
        self.entries, self._older, self._newer = entries, older, newer
        self._cache.clear()

    def _trim(self) -> None:
        if len(self.entries) > MOST_HELD:
            top = self._place(self._top[0]) if self._top else len(self.entries)
            start, end = max(top - MOST_HELD // 3, 0), top + MOST_HELD // 2
            newer = self._newer or end < len(self.entries)
            self._hold(self.entries[start:end], self._older or start > 0, newer)

    def _place(self, entry_id: int) -> int:
        return bisect_left(self.entries, entry_id, key=lambda entry: entry.id)

    @property
    def _room(self) -> tuple[int, int]:
        return max(self.size.width - 4, 6), max(self.size.height - 2, 1)

    def _lines_of(self, place: int) -> list[Line]:
        entry, (width, height) = self.entries[place], self._room
        boxed = height >= ROOM_FOR_BOXES
        drawn_as, lines = self._cache.get(entry.id, (None, []))
        if not drawn_as or drawn_as[0] is not entry or drawn_as[1:] != (width, boxed):
            lines = entry_lines(as_seen_by(entry, self._client.view), width, boxed)
            self._cache[entry.id] = (entry, width, boxed), lines
        before = self.entries[place - 1] if place else None
        close = not before or (entry.kind in _CLOSE_TOGETHER and before.kind in _CLOSE_TOGETHER)
        return lines if close or entry.kind == "choice" else [BLANK, *lines]

    def _end(self) -> tuple[int, int]:
        """The top, as (place, lines out of sight), when the last line is at the bottom."""
        room = self._room[1]
        for place in reversed(range(len(self.entries))):
            room -= len(self._lines_of(place))
            if room <= 0:
                return place, -room
        return 0, 0

    def _position(self) -> tuple[int, int]:
        if self._top is None:
            return self._end()
        return min((self._place(self._top[0]), self._top[1]), self._end())

    def _scroll(self, lines: int) -> None:
        place, hidden = self._position()
        place, hidden = scrolled(place, hidden + lines, len(self.entries), self._lines_of)
        if (place, hidden) >= self._end() and not self._newer and self.selected is None:
            self._top, self._unread = None, 0
        elif self.entries:
            self._top = (self.entries[place].id, hidden)

    def _keep_in_sight(self, wanted: int) -> None:
        place, hidden = self._position()
        if wanted > place:
            below = sum(len(self._lines_of(at)) for at in range(place, wanted + 1)) - hidden
            self._scroll(max(below - self._room[1], 0))
        if wanted <= self._position()[0]:
            self._top = (self.entries[wanted].id, 0)

    async def _read_ahead(self) -> None:
        if self.entries and self._older and self._position()[0] < PAGE // 2:
            page = await self._fetch(History(before=self.entries[0].id, limit=PAGE))
            first = self.entries[0].id
            self.entries[:0] = [entry for entry in page.entries if entry.id < first]
            self._older = page.more
        if self.entries and self._newer and len(self.entries) - self._position()[0] < PAGE:
            page = await self._fetch(History(after=self.entries[-1].id, limit=PAGE))
            last = self.entries[-1].id
            self.entries += [entry for entry in page.entries if entry.id > last]
            self._newer = page.more
        self._trim()

    def body(self, width: int, height: int) -> Sequence[Line]:
        if not self.entries:
            self.foot, self.scroll = (), None
            return indented(prose(self.empty_words, width - 2, "muted"))
        first, hidden = self._position()
        lines: list[Line] = []
        for place in range(first, len(self.entries)):
            id = self.entries[place].id
            for line in self._lines_of(place):
                here = id == self.selected and line is not BLANK
                lines.append(listed_line(line, width, here, f"click_entry({id})"))
            if len(lines) > hidden + height:
                break
        below = self._newer or len(lines) > hidden + height
        news = f"{self._unread} new" if self._unread else "more"
        self.foot = (Span(f"↓ {news} below", "accent bold", "latest"),) if below else ()
        # Counted in entries, and only a rough guide where more are yet to be read.
        before, after = PAGE * self._older, PAGE * self._newer
        shown, total = place + 1 - first, before + len(self.entries) + after
        self.scroll = (before + first, shown, total) if below or first or hidden else None
        return lines[hidden : hidden + height]

    def back(self) -> Step | None:
        selected = self.selected
        if selected is None and self._top is None:
            return None
        self.run_soon("latest")
        return lambda: selected and self.show_around(selected)

    async def action_select(self, steps: int) -> None:
        if not self.entries:
            return
        if self.selected is not None:
            place = self._place(self.selected) + steps
        else:
            place = len(self.entries) - 1 if self._top is None else self._position()[0] + 1
        await self.action_click_entry(self.entries[min(max(place, 0), len(self.entries) - 1)].id)

    async def action_click_entry(self, entry_id: int) -> None:
        if any(entry.id == entry_id for entry in self.entries):
            self.selected = entry_id
            self._keep_in_sight(self._place(entry_id))
            await self._read_ahead()
            self.moved()

    async def action_slide(self, lines: int) -> None:
        self.selected = None
        self._scroll(lines)
        await self._read_ahead()
        self.moved()

    async def action_oldest(self) -> None:
        await self.show_around(1)

    async def action_latest(self) -> None:
        await self.show_latest()
