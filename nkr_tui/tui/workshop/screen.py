"""The workshop: a game's parts on the left, and what they come to on the right."""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from textual.app import ComposeResult
from textual.containers import Container

from nkr_tui.common.refusal import Refusal
from nkr_tui.link.client import Client
from nkr_tui.present.action import Action, ActionGroup
from nkr_tui.present.dialogs import Dialog, Page
from nkr_tui.present.pieces import Step, Text
from nkr_tui.present.workshop import saving
from nkr_tui.present.workshop.actions import WORKSHOP
from nkr_tui.present.workshop.parts import GamePart
from nkr_tui.present.workshop.session import WorkshopSession
from nkr_tui.rules.systems.nkr import Nkr
from nkr_tui.tui.drawing.spans import Line, Span, spread
from nkr_tui.tui.keys import Hint, moving_keys
from nkr_tui.tui.latest_job import LatestJob
from nkr_tui.tui.pane_screen import PaneScreen
from nkr_tui.tui.widgets.canvas import Lines
from nkr_tui.tui.workshop.chart import Chart
from nkr_tui.tui.workshop.fight_pane import PAUSE_SECONDS, FightPane
from nkr_tui.tui.workshop.layout import place_panes
from nkr_tui.tui.workshop.panes import AdvicePane, GamePane, OddsPane
from nkr_tui.workshop.advice import advise
from nkr_tui.workshop.design import Design, KeyPath
from nkr_tui.workshop.files import short_path
from nkr_tui.workshop.odds import count_usual_bases, is_quick, odds_of

# With the two that only a screen has.
WORKSHOP_KEYS = ActionGroup[Any](WORKSHOP.id, WORKSHOP.title, [*WORKSHOP.actions])
# The spare copy is written once the game has stayed the same for this long.
SPARE_SECONDS = 1
_MOVING_KEYS = (
    ("↑ ↓", "Choose a row. In Odds, choose the net"),
    ("← →", "Change the chosen value, or move the edge of an outcome. With shift, by 5"),
    ("pgup pgdn", "Go to the section before or after"),
    ("tab 1 2 3 4", "Go to another pane"),
)


class WorkshopScreen(PaneScreen, WorkshopSession):
    BINDINGS = moving_keys(("tab", "cycle(1)"), ("shift+tab", "cycle(-1)"))
    front = "game"

    def __init__(self, design: Design, client: Client | None = None, alone: bool = False) -> None:
        """`client` is at the table that it was opened from. `alone` has nothing to go back to."""
        super().__init__()
        WorkshopSession.__init__(self, design, client, self.app.settings_file)
        self._alone = alone
        self._question: Dialog | None = None
        self.game, self.odds, self.advice = GamePane(), OddsPane(), AdvicePane()
        self.fight = FightPane(design.ruleset)
        self.panes = {str(it.id): it for it in (self.game, self.odds, self.fight, self.advice)}
        self._heading = Lines(self._heading_lines)
        self._counting = LatestJob(self.app, self, self._count_odds)
        self._sparing = LatestJob(self.app, self, self._keep_spare)

    def compose(self) -> ComposeResult:
        panes = Container(*self.panes.values(), id="panes")
        yield from (self._heading, panes, self.message, self.footer)

    def on_mount(self) -> None:
        self.work_on(self.design)
        self.go_to("game")
        self.run_worker(count_usual_bases, thread=True)
        if self.earlier_work:
            self.say(
                f"Some earlier work was never saved. {self.key_of(WORKSHOP['open'])} opens it."
            )

    def on_unmount(self) -> None:
        with suppress(Refusal):
            self.spare.update()

    async def _keep_spare(self) -> None:
        data = self.design.data
        await asyncio.sleep(SPARE_SECONDS)
        if data is self.design.data:
            await asyncio.to_thread(self.spare.update)

    def work_on(self, design: Design, spare: Path | None = None) -> None:
        super().work_on(design, spare)
        self.game_changed(("base",) if isinstance(design.ruleset, Nkr) else ("name",))

    def game_changed(self, place: KeyPath) -> None:
        self._question = None
        self.game.show(self.design, place)
        self._heading.redraw()
        self._draw_odds()
        self.fight.use(self.design.ruleset)
        self._sparing.request()

    def _draw_odds(self) -> None:
        """Large dice are counted on another thread, and the old chart stays until then."""
        self.odds.counting = not all(map(is_quick, self.charted))
        if self.odds.counting:
            self._counting.request()
        else:
            self.odds.charts = [Chart(it, odds_of(it)) for it in self.charted]
            self.advice.advice = advise(self.design, self.odds.charts[0].odds)
            self.advice.redraw()
        self._point_out()
        self.odds.redraw()

    async def _count_odds(self) -> None:
        await asyncio.sleep(PAUSE_SECONDS)
        for ruleset in self.charted:
            await asyncio.to_thread(odds_of, ruleset)
        self._draw_odds()

    def _point_out(self) -> None:
        """The chart marks the outcome that the cursor is on."""
        game, chosen = self.design.ruleset, None
        match self.game.part.place:
            case ("outcomes", int(at), *_) if isinstance(game, Nkr) and not self.odds.counting:
                chosen = sum(it.low < game.outcomes[at].low for it in game.outcomes)
        if chosen != self.odds.chosen:
            self.odds.chosen = chosen
            self.odds.redraw()

    def on_pane_moved(self) -> None:
        self._point_out()

    @property
    def numbered_panes(self) -> Sequence[str]:
        return list(self.panes)

    def arrange_panes(self) -> None:
        width, height = self.app.size
        place_panes(self.panes, width, max(height - 3, 3), self.front)

    def action_cycle(self, steps: int) -> None:
        self.go_to_next(steps)

    def _heading_lines(self, width: int) -> Sequence[Line]:
        design = self.design
        left = (Span(" Workshop ", "accent bold reverse"), Span(f" {design.ruleset.name}", "bold"))
        file = Span(f"{short_path(design.path)} " if design.path else "", "muted")
        return [spread(left, (file, Span("not saved " * design.unsaved, "mixed")), width)]

    def advice_lines(self, width: int) -> Sequence[Line]:
        hints = {
            "game": self.game.part.hint,
            "odds": "↑ and ↓ choose the net. “wins” is a success or better.",
            "fight": "They fight until a side cannot go on. Rating stands for all skills and gear.",
        }
        return [(Span(f" {hints.get(self.front, '')}", "muted"),)]

    def actions(self) -> Iterable[Action[Any]]:
        return WORKSHOP_KEYS.actions

    def hints(self) -> tuple[Iterable[Hint], Iterable[Hint]]:
        *most, help, leave = self.actions()
        turns = self.front == "fight" or (self.front == "game" and self.game.part.turn)
        first = [*[Hint("←→", "Change")] * bool(turns), *self.hints_for(most)]
        return first, self.hints_for((help, leave))

    def back(self) -> Step | None:
        front = self.front
        self.go_to("game")
        return partial(self.go_to, front)

    def question_before_quitting(self) -> Dialog | None:
        def quit() -> None:
            self.spare.discard()
            self.app.exit()

        self._question = self._question or saving.unless_unsaved(self.design, "quit", quit)
        return self._question

    def close_workshop(self) -> None:
        """Any dialog over the workshop goes with it."""
        super().close_workshop()
        while self in self.app.screen_stack:
            self.app.pop_screen()

    def chosen_part(self) -> GamePart | None:
        if self.front == "fight":
            return GamePart((), "", edit=self.fight.form)
        return self.game.part if self.front == "game" else None

    def play_it(self) -> object:
        if self.client:
            return super().play_it()
        assert self.app.campaigns
        return saving.play_anew(self.design, self.app.campaigns, self.app.connect)

    @WORKSHOP_KEYS.action("?", "List the keys", "Help")
    def help(self) -> object:
        keys = (*_MOVING_KEYS, *((self.key_of(it), it.description) for it in self.actions()))
        return Page("The workshop's keys", [Text(words, lead=key) for key, words in keys])

    @WORKSHOP_KEYS.action(
        "q Q", "Leave the workshop", lambda screen: "Quit" if screen._alone else "Leave"
    )
    def leave(self) -> object:
        if self._alone:
            return self.app.action_quit()
        return saving.after_asking(self.design, "leave", self.close_workshop)
