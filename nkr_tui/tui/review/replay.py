"""The log as a replay, and the encounter and party as they stood at its selected entry."""

import asyncio
from collections.abc import Callable, Iterable, Sequence

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.entries import Entry
from nkr_tui.game.view import View
from nkr_tui.journal.outline import day, time_of_day
from nkr_tui.link.client import Client
from nkr_tui.present.replay import Past
from nkr_tui.tui.drawing.rows import ListRow
from nkr_tui.tui.drawing.spans import Line, prose
from nkr_tui.tui.keys import moving_keys
from nkr_tui.tui.widgets.log_view import LogView
from nkr_tui.tui.widgets.pane import ListPane

SECONDS_PER_ENTRY = 1.2
SPEEDS = (0.5, 1, 2, 4, 8)


class ReplayLog(LogView):
    """Some entry is always selected, since the other panes show the state at it."""

    BINDINGS = moving_keys(("left", "select(-1)"), ("right", "select(1)"))

    def __init__(self, client: Client, stepped: Callable[[], None]) -> None:
        super().__init__("Log", client, "log")
        self.empty_words = ""
        self.speed: float = 1
        self._stepped = stepped
        self.playing = False

    def moved(self) -> None:
        if entry := self.selected_entry:
            when = f"Session {entry.session} · {day(entry.at)} {time_of_day(entry.at)}"
            self.heading = f"▶ ×{self.speed:g} {when}" if self.playing else when
        super().moved()
        self._stepped()

    async def show_around(self, entry_id: int) -> None:
        await super().show_around(entry_id)
        entry = self.selected_entry
        if entry and entry.kind in ("session", "scene"):
            self._top = (entry.id, 0)
            self.redraw()

    def play(self) -> None:
        self.playing = True
        self.moved()
        self.run_worker(self._play_on(), exclusive=True)

    def pause(self) -> None:
        if self.playing:
            self.playing = False
            self.workers.cancel_node(self)
            self.moved()

    def change_speed(self, steps: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + steps, 0), len(SPEEDS) - 1)]
        self.moved()

    def _next(self) -> Entry | None:
        return next((entry for entry in self.entries if entry.id > (self.selected or 0)), None)

    async def _play_on(self) -> None:
        """To the end of the session that the first step lands in."""
        first = self._next()
        words, trouble = "That is the end of the session.", False
        try:
            while first and (entry := self._next()) and entry.session == first.session:
                await self.action_click_entry(entry.id)
                await asyncio.sleep(SECONDS_PER_ENTRY / self.speed / (1 + (entry.kind == "edit")))
        except Refusal as refusal:
            words, trouble = str(refusal), True
        self.playing = False
        self.moved()
        self.app.say(words, trouble)

    async def action_slide(self, lines: int) -> None:
        await super().action_slide(lines)
        await self.action_select(0)

    async def action_latest(self) -> None:
        await super().action_latest()
        await self.action_select(0)


class PastPane(ListPane):
    def __init__(
        self, title: str, past: Past, rows: Callable[[View, int], Iterable[ListRow]], absence: str
    ) -> None:
        super().__init__(title, title.lower())
        self._past = past
        self._rows_of = rows
        self._absence = absence

    def rows(self, width: int) -> Sequence[ListRow]:
        rows = list(self._rows_of(self._past.view, width))
        absence: Sequence[Line] = prose(self._absence, width, "muted") if self._past.entry else ()
        return rows or [ListRow(absence)]
