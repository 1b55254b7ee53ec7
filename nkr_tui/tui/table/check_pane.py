"""The check pane: the builder over its odds, or a card over the ways to answer it."""

from collections.abc import Sequence
from functools import partial

from nkr_tui.common.text import counted
from nkr_tui.game.entries import Entry
from nkr_tui.present.check.cards import others_waiting
from nkr_tui.present.check_preview import Preview
from nkr_tui.present.panes import check
from nkr_tui.present.pieces import Item, Step
from nkr_tui.present.session import SeatSession
from nkr_tui.rules.check import Chance
from nkr_tui.tui.drawing.blocks import block_lines, item_lines
from nkr_tui.tui.drawing.entries import detail_lines, entry_lines, odds_lines
from nkr_tui.tui.drawing.rows import ListRow
from nkr_tui.tui.drawing.spans import BLANK, Line, Span, indented, joined, prose
from nkr_tui.tui.keys import moving_keys
from nkr_tui.tui.table.command_bar import CommandBar
from nkr_tui.tui.table.dice_reveal import DiceReveal
from nkr_tui.tui.table.panes import SessionPane

# The rows that stay in sight, however long the card.
ROOM_FOR_STEPS = 5
RISK_WIDTH = 34


class CheckPane(SessionPane):
    BINDINGS = moving_keys(("left", "turn(-1)"), ("right", "turn(1)"))

    def __init__(self, session: SeatSession, bar: CommandBar) -> None:
        super().__init__("3 Check" if session.is_gm else "3 Your move", "check", session)
        self.reveal = DiceReveal(self, self.redraw)
        self.maximised = False
        self._bar = bar
        self._showing: object = None

    def rows(self, width: int) -> Sequence[ListRow]:
        return [
            ListRow(item_lines(row, width), row.id)
            if isinstance(row, Item)
            else ListRow(block_lines([row], width, self.session.view.ruleset()))
            for row in check.rows(self.session)
        ]

    def ids(self) -> list[str]:
        return check.row_ids(self.session)

    def settle(self) -> None:
        state = self.session.check
        draft, pending = state.draft, state.pending
        showing = (
            state.building,
            draft and (draft.actor, draft.purpose),
            pending and (pending.id, bool(pending.choice), state.interrupted),
        )
        # A modifier that has just begun a draft keeps the cursor.
        if showing != self._showing and not (draft and self.cursor.startswith("modifier ")):
            self.cursor, self.top = check.first_row(self.session), 0
        self._showing, self.cursor = showing, self.cursor or check.first_row(self.session)
        if self.cursor or not pending:
            super().settle()

    def body(self, width: int, height: int) -> Sequence[Line]:
        state = self.session.check
        others = others_waiting(self.session)
        words = f"{self.session.front_end.key_for('table.waiting')}: {others}"
        self.foot = (Span(words, "accent bold", "screen.do('table.waiting')"),) if others else ()
        if self._bar.reading.dice and not self.active:
            self.scroll = None
            return indented(_dice_lines(*self._bar.reading.dice, width - 2, height))
        if state.building:
            for_odds = height - 3 if self.maximised else max(height // 2, min(height - 8, 9))
            odds = _odds_lines(state.preview, width - 2, for_odds)
            room = height - len(odds) - 1
            rows = [*super().body(width, room), *[BLANK] * room][:room]
            return [*rows, *indented([(Span("─" * (width - 2), "border"),), *odds])]
        card = state.card
        if card and state.result and card.id == state.result.id:
            card = self.reveal.frame(card)
        least = min(sum(len(row.lines) for row in self.rows(width - 2)), ROOM_FOR_STEPS, height)
        lines = _card_lines(card, width - 2, height - least) if card else []
        return [*indented(lines), *super().body(width, height - len(lines))]

    def back(self) -> Step | None:
        state = self.session.check
        draft, replacing = state.draft, state.replacing
        state.put_aside()
        self.session.revise(None)
        return partial(self.session.build, draft, replacing) if draft else None

    async def clicked(self, again: bool) -> None:
        item = check.chosen(self.session)
        if self.session.check.building or again or (item and not item.turn):
            await self.app.run_action("do('check.press')", self.screen)

    def action_turn(self, steps: int) -> None:
        self.settle()
        check.turn(self.session, steps)
        self.moved()


def _card_lines(entry: Entry, width: int, height: int) -> list[Line]:
    """An entry in full, with smaller dice and then a cut if it does not fit."""
    lines = entry_lines(entry, width, spelled_out=True)
    if len(lines) >= height:
        lines = entry_lines(entry, width, boxed=False, spelled_out=True)
    odds = odds_lines(entry.roll.odds, width) if entry.roll and entry.roll.label else []
    if len(odds) > 1 and len(lines) + len(odds) + 2 <= height:
        lines += [BLANK, *odds]
    return [*lines, BLANK][:height]


def _dice_lines(reading: str, odds: Sequence[Chance], width: int, height: int) -> list[Line]:
    """How typed dice were read, and as many of the likeliest outcomes as fit."""
    lines = [*prose(reading, width, "bold"), BLANK]
    room = max(height - len(lines), 2)
    if len(odds) <= room:
        return [*lines, *odds_lines(odds, width)]
    likeliest = sorted(range(len(odds)), key=lambda place: -odds[place].probability)[: room - 1]
    more = (Span(f"and {len(odds) - room + 1} more, none of them likelier", "muted"),)
    return [*lines, *odds_lines([odds[place] for place in sorted(likeliest)], width), more]


def _odds_lines(preview: Preview, width: int, height: int) -> list[Line]:
    """The dice, the odds and the risks; or why there are none."""
    if not preview.planned:
        return [*prose(preview.trouble, width, "failure")][:height]
    plan, columns = preview.planned.plan, max(width // RISK_WIDTH, 1)
    lines = [*prose(plan.summary, width, "bold"), *odds_lines(plan.odds, width)]
    cells = [detail_lines(risk, (width + 3) // columns - 3)[0] for risk in preview.risks]
    risks = [joined(cells[at : at + columns], Span("   ")) for at in range(0, len(cells), columns)]
    room = max(height - len(lines), 1)
    if len(risks) > room:
        more = counted(len(cells) - (room - 1) * columns, "more risk")
        risks[room - 1 :] = [
            (Span(f"! {more}: maximise to see", "muted", "screen.do('table.maximise')"),)
        ]
    # Notes only restate the builder's rows, so they are the first to give way.
    notes = [line for note in preview.notes for line in detail_lines(note, width)]
    return [*lines, *(notes if len(notes) + len(risks) <= room else ()), *risks][:height]
