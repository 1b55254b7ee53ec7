"""The workshop: a game's parts on the left, and what they come to on the right."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from textual.app import ComposeResult
from textual.containers import Container

from nkr_tui.common.refusal import Refusal
from nkr_tui.link.client import Client
from nkr_tui.present.action import Action, ActionGroup
from nkr_tui.present.dialogs import Dialog, Option, Page
from nkr_tui.present.pieces import Step, Text
from nkr_tui.present.rules_page import ruleset_page
from nkr_tui.present.workshop import saving
from nkr_tui.rules.ruleset import Ruleset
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
from nkr_tui.workshop.rescue import SpareCopy, left_behind, rescued

WORKSHOP = ActionGroup["WorkshopScreen"]("workshop", "The workshop")
# The spare copy is written once the game has stayed the same for this long.
SPARE_SECONDS = 1
_MOVING_KEYS = (
    ("↑ ↓", "Choose a row. In Odds, choose the net"),
    ("← →", "Change the chosen value, or move the edge of an outcome. With shift, by 5"),
    ("pgup pgdn", "Go to the section before or after"),
    ("tab 1 2 3 4", "Go to another pane"),
)


def _offered(name: str, refusal: str) -> Callable[["WorkshopScreen"], Step]:
    """Finds a step of the chosen row, for an action that needs it."""

    def step(screen: "WorkshopScreen") -> Step:
        found: Step | None = getattr(screen.game.part, name) if screen.front == "game" else None
        if not found:
            raise Refusal(refusal)
        return found

    return step


class WorkshopScreen(PaneScreen):
    BINDINGS = moving_keys(("tab", "cycle(1)"), ("shift+tab", "cycle(-1)"))
    front = "game"

    def __init__(self, design: Design, client: Client | None = None, alone: bool = False) -> None:
        """`client` is at the table that it was opened from. `alone` has nothing to go back to."""
        super().__init__()
        self.design, self._client, self._alone = design, client, alone
        self._rival: Ruleset | None = None
        self._question: Dialog | None = None
        self.game, self.odds, self.advice = GamePane(), OddsPane(), AdvicePane()
        self.fight = FightPane(design.ruleset)
        self.panes = {str(it.id): it for it in (self.game, self.odds, self.fight, self.advice)}
        self._heading = Lines(self._heading_lines)
        self._counting = LatestJob(self.app, self, self._count_odds)
        self._spares = self.app.settings_file and self.app.settings_file.with_name("workshop")
        self._sparing = LatestJob(self.app, self, self._keep_spare)

    def compose(self) -> ComposeResult:
        panes = Container(*self.panes.values(), id="panes")
        yield from (self._heading, panes, self.message, self.footer)

    def on_mount(self) -> None:
        self._work_on(self.design)
        self.go_to("game")
        self.run_worker(count_usual_bases, thread=True)
        if left_behind(self._spares):
            self.say(
                f"Some earlier work was never saved. {self.key_of(WORKSHOP['open'])} opens it."
            )

    def on_unmount(self) -> None:
        with suppress(Refusal):
            self._spare.update()

    async def _keep_spare(self) -> None:
        data = self.design.data
        await asyncio.sleep(SPARE_SECONDS)
        if data is self.design.data:
            await asyncio.to_thread(self._spare.update)

    def _work_on(self, design: Design, spare: Path | None = None) -> None:
        self._spare = SpareCopy(design, self._spares, spare)
        self.design, design.changed = design, self._changed
        self._changed(("base",) if isinstance(design.ruleset, Nkr) else ("name",))

    def _changed(self, place: KeyPath) -> None:
        self._question = None
        self.game.show(self.design, place)
        self._heading.redraw()
        self._draw_odds()
        self.fight.use(self.design.ruleset)
        self._sparing.request()

    @property
    def _charted(self) -> list[Ruleset]:
        return [self.design.ruleset, *filter(None, [self._rival])]

    def _draw_odds(self) -> None:
        """Large dice are counted on another thread, and the old chart stays until then."""
        self.odds.counting = not all(map(is_quick, self._charted))
        if self.odds.counting:
            self._counting.request()
        else:
            self.odds.charts = [Chart(it, odds_of(it)) for it in self._charted]
            self.advice.advice = advise(self.design, self.odds.charts[0].odds)
            self.advice.redraw()
        self._point_out()
        self.odds.redraw()

    async def _count_odds(self) -> None:
        await asyncio.sleep(PAUSE_SECONDS)
        for ruleset in self._charted:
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
        return WORKSHOP.actions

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
            self._spare.discard()
            self.app.exit()

        self._question = self._question or saving.unless_unsaved(self.design, "quit", quit)
        return self._question

    def _close(self) -> None:
        """Any dialog over the workshop goes with it."""
        self._spare.discard()
        while self in self.app.screen_stack:
            self.app.pop_screen()

    def _editor(self) -> Step:
        row_editor = _offered("edit", "Go to a row of the game first.")
        return self.fight.form if self.front == "fight" else row_editor(self)

    @WORKSHOP.action("enter", "Open the form for the chosen row", "Edit", needs=_editor)
    def edit(self, step: Step) -> object:
        return step()

    @WORKSHOP.action(
        "e",
        "Add an effect to an outcome, a reading's row or a stunt",
        lambda screen: "Effect" * bool(screen.design.ruleset.tracks),
        needs=_offered("add_effect", "Only an outcome, a reading's row or a stunt has effects."),
    )
    def effect(self, step: Step) -> object:
        return step()

    @WORKSHOP.action(
        "x delete",
        "Remove the chosen row",
        "Remove",
        needs=_offered("remove", "That cannot be removed."),
    )
    def take_out(self, step: Step) -> object:
        return step()

    @WORKSHOP.action("u ctrl+z", "Undo the last change", "Undo")
    def undo(self) -> None:
        self.design.undo()

    @WORKSHOP.action("U ctrl+y", "Redo it")
    def redo(self) -> None:
        self.design.redo()

    @WORKSHOP.action("s ctrl+s", "Save the game", "Save")
    def save(self) -> object:
        return saving.save(self.design)

    @WORKSHOP.action("S", "Save it under another name")
    def save_as(self) -> object:
        return saving.save_form(self.design)

    @WORKSHOP.action("c", "Chart another game beside this one", "Compare")
    def compare(self) -> object:
        def show(ruleset: Ruleset | None) -> None:
            self._rival = ruleset
            self._draw_odds()

        now = Option(
            "This game as it is now", partial(show, self.design.ruleset), "to see what changes do"
        )
        others = [*[Option("Nothing", partial(show, None))] * bool(self._rival), now]
        return saving.game_picker("Compare with", self._client, lambda it: show(it.ruleset), others)

    @WORKSHOP.action("g", "Play it: in this campaign, or else in a new one", "Play")
    def play(self) -> object:
        if self._client:
            return saving.play_here(self.design, self._client, self._close)
        assert self.app.campaigns
        return saving.play_anew(self.design, self.app.campaigns, self.app.connect)

    @WORKSHOP.action("p", "Write a page of rules and a character sheet, to print", "Print")
    def print(self) -> object:
        return saving.print_form(self.design)

    @WORKSHOP.action("r", "Read the rules as players will", "Rules")
    def rules(self) -> object:
        return ruleset_page(self.design.ruleset)

    @WORKSHOP.action("o", "Open another game, or start a new one", "Open")
    def open(self) -> object:
        def ask(design: Design, spare: Path | None = None) -> object:
            def go_on() -> None:
                self._spare.discard()
                self._work_on(design, spare)

            return saving.after_asking(self.design, "open the other", go_on)

        def rescue(spare: Path) -> object:
            return ask(rescued(spare), spare)

        left = (it for it in left_behind(self._spares) if it != self._spare.path)
        rescues = (Option("Unsaved work", partial(rescue, it), it.stem[:16]) for it in left)
        return saving.game_picker(
            "Open", self._client, ask, [Option("A new game", lambda: ask(Design())), *rescues]
        )

    @WORKSHOP.action("?", "List the keys", "Help")
    def help(self) -> object:
        keys = (*_MOVING_KEYS, *((self.key_of(it), it.description) for it in self.actions()))
        return Page("The workshop's keys", [Text(words, lead=key) for key, words in keys])

    @WORKSHOP.action(
        "q Q", "Leave the workshop", lambda screen: "Quit" if screen._alone else "Leave"
    )
    def leave(self) -> object:
        if self._alone:
            return self.app.action_quit()
        return saving.after_asking(self.design, "leave", self._close)
