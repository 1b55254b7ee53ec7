"""The fight calculator: two sides to set, and how their fight goes."""

import asyncio
from collections.abc import Iterable, Iterator, Sequence

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import signed
from nkr_tui.present.dialogs import Form
from nkr_tui.present.workshop.fighters import fighter_form, fitted_to
from nkr_tui.rules.ruleset import Ruleset
from nkr_tui.tui.drawing.spans import BLANK, Line, Span, fit, prose, styled, width_of
from nkr_tui.tui.keys import moving_keys
from nkr_tui.tui.latest_job import LatestJob
from nkr_tui.tui.widgets.pane import Pane
from nkr_tui.tui.workshop.panes import TURNING_KEYS, dial
from nkr_tui.workshop.fight_report import remarks, side_rows, track_rows
from nkr_tui.workshop.fights import FIGHTER_KEYS, SIDE_NAMES, Fighter, FightOdds, fight_odds

LABEL_WIDTH, WIDEST_COLUMN = 15, 14
# A long count starts once the keys have paused for this long, so that it does not slow them.
PAUSE_SECONDS = 0.15
_CELLS = [(side, key) for side in (0, 1) for key in FIGHTER_KEYS]


class FightPane(Pane):
    BINDINGS = [*TURNING_KEYS, *moving_keys(("up", "move(-1)"), ("down", "move(1)"))]

    def __init__(self, ruleset: Ruleset) -> None:
        super().__init__("3 Fight", "fight")
        self._ruleset = ruleset
        self._counting = LatestJob(self.app, self, self._count)
        # Counts the changes, so that an answer to an older question is dropped.
        self._asked = 0
        self.sides = [Fighter(), Fighter()]
        # The last answer, or why there is none.
        self.odds: FightOdds | str = ""
        self.counting = True
        self._cell = 0

    def use(self, ruleset: Ruleset) -> None:
        self._ruleset, self.sides = ruleset, fitted_to(ruleset, self.sides)
        self._changed()

    def _changed(self) -> None:
        self._asked += 1
        if self.active or not self.counting:
            self.counting = True
            self.redraw()
        self._counting.request()

    async def _count(self) -> None:
        asked = self._asked

        def wanted() -> bool:
            return asked == self._asked

        await asyncio.sleep(PAUSE_SECONDS)
        answer: FightOdds | str
        try:
            you, them = self.sides
            answer = await asyncio.to_thread(fight_odds, self._ruleset, you, them, wanted)
        except Refusal as refusal:
            answer = str(refusal)
        if wanted():
            self.odds, self.counting = answer, False
            self.redraw()

    def on_unmount(self) -> None:
        self._asked += 1

    def body(self, width: int, height: int) -> Sequence[Line]:
        self.foot = (Span("counting…", "accent"),) * self.counting
        column = min((width - LABEL_WIDTH - 1) // 2, WIDEST_COLUMN)

        def row(label: str, cells: Iterable[Line]) -> Line:
            right = (it for cell in cells for it in (Span(" " * (column - width_of(cell))), *cell))
            return (*fit((Span(f" {label}", "muted"),), LABEL_WIDTH), *right)

        def figures(label: str, *cells: str, style: str) -> Line:
            return row(label, ((Span(f"{cell} ", style),) for cell in cells))

        lines = [row("", ((Span(f"{name} ", "accent bold"),) for name in SIDE_NAMES))]
        lines += (row(key.capitalize(), self._dials(key)) for key in FIGHTER_KEYS)
        lines += (figures(*it, style="") for it in track_rows(self.sides))
        lines += [BLANK] * (height > 12)
        style = "muted" if self.counting else "bold"
        if isinstance(self.odds, str):
            notes = [self.odds]
        else:
            lines += (figures(*it, style=style) for it in side_rows(self.odds))
            notes = list(remarks(self.odds))
        lines += (
            (Span(" "), *line)
            for line in prose(" ".join(notes), width - 2, "muted" * self.counting)
        )
        return [lines[y] for y in self.in_sight(len(lines), height)]

    def _dials(self, key: str) -> Iterator[Line]:
        for side, fighter in enumerate(self.sides):
            cell, value = _CELLS.index((side, key)), getattr(fighter, key)
            live = cell == self._cell and self.active
            line = dial(
                str(value) if key == "count" else signed(value), live, f"turn_cell({cell}, "
            )
            yield styled(line, "accent reverse" if live else "")

    def action_move(self, steps: int) -> None:
        self._cell = (self._cell + steps) % len(_CELLS)
        self.redraw()

    def action_turn(self, steps: int) -> None:
        side, key = _CELLS[self._cell]
        fighter = self.sides[side]
        self.sides[side] = fighter.with_typed(
            [(key, str(getattr(fighter, key) + steps))], self._ruleset
        )
        self._changed()

    def action_turn_cell(self, cell: int, steps: int) -> None:
        self._cell = cell
        self.action_turn(steps)

    def form(self) -> Form:
        return fighter_form(self._ruleset, self.sides, _CELLS[self._cell][0], self._changed)
