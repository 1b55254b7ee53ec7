"""The encounter, party and log panes. Their actions are in `present/panes`."""

from collections.abc import Sequence

from nkr_tui.game.characters import Holder
from nkr_tui.game.view import View
from nkr_tui.journal import labels
from nkr_tui.link.messages import Update
from nkr_tui.present.changes import Changes
from nkr_tui.present.panes import party
from nkr_tui.present.pieces import Step
from nkr_tui.present.session import SeatSession
from nkr_tui.tui.drawing.rows import ListRow, encounter_rows
from nkr_tui.tui.drawing.sheets import party_lines
from nkr_tui.tui.drawing.spans import BLANK, prose
from nkr_tui.tui.keys import moving_keys
from nkr_tui.tui.widgets.log_view import LogView
from nkr_tui.tui.widgets.pane import ListPane


class SessionPane(ListPane):
    def __init__(self, title: str, id: str, session: SeatSession) -> None:
        super().__init__(title, id, session.cursors)
        self.session = session

    async def clicked(self, again: bool) -> None:
        if again:
            await self.app.run_action(f"do('{self.id}.use')", self.screen)


class EncounterPane(SessionPane):
    def __init__(self, session: SeatSession) -> None:
        super().__init__("1 Encounter", "encounter", session)
        self._encounter = session.view.encounter.id if session.view.encounter else ""
        self._rows: tuple[View, int, list[ListRow]] | None = None

    def rows(self, width: int) -> Sequence[ListRow]:
        session = self.session
        if not (self._rows and self._rows[0] is session.view and self._rows[1] == width):
            self._rows = session.view, width, list(encounter_rows(session.view, width))
        rows = self._rows[2]
        if session.view.encounter:
            return rows
        advice = f" Press {session.front_end.key_for('encounter.new')} here to start one."
        return [
            ListRow(prose(f"{labels.NO_ENCOUNTER}{advice * session.is_gm}", width, "muted")),
            *rows,
        ]

    def take(self, update: Update) -> None:
        """The cursor follows a change of encounter, and an intent unless the GM is busy here."""
        view = self.session.view
        was, self._encounter = self._encounter, view.encounter.id if view.encounter else ""
        if self._encounter not in ("", was):
            self.cursor = self._encounter
        for entry in update.entries:
            if entry.kind == "intent" and (entry.author == view.seat.name or not self.active):
                self.cursor = entry.actor
        self.redraw()


class PartyPane(SessionPane):
    BINDINGS = moving_keys(("right", "step(1)"), ("left", "step(-1)"))

    def __init__(self, session: SeatSession) -> None:
        super().__init__("2 Party", "party", session)
        self._sheet_changes = Changes(session.view.state)

    def take(self, update: Update) -> None:
        if self._sheet_changes.take(update, self.session.view.state) or update.welcome:
            self.redraw()

    def ids(self) -> list[str]:
        return [holder.id for holder in party.holders(self.session)]

    def rows(self, width: int) -> Sequence[ListRow]:
        session = self.session
        self.heading = "2 Cast" if session.showing_cast else "2 Party"
        holders, size = party.holders(session), (width, self.size.height - 2)
        chosen = self.cursor if self.active else ""
        near = self._near(holders, size[1])
        drawn = party_lines(near, session.view.ruleset(), size, chosen, session.trait)
        shown = {holder.id: lines for holder, lines in zip(near, drawn, strict=True)}
        rows = [ListRow(shown.get(holder.id, [BLANK]), holder.id) for holder in holders]
        new = f" Press {session.front_end.key_for('party.new')} here to make a character."
        words = f"{labels.NO_PARTY}{new * (session.view.seat.role != 'spectator')}"
        return rows or [ListRow(prose(words, width, "muted"))]

    def _near(self, holders: list[Holder], height: int) -> list[Holder]:
        """In a list that is longer than the pane each has one line, and most cannot be seen."""
        top, cursor = self.top, self.place_of_cursor
        return [it for n, it in enumerate(holders) if min(abs(n - top), abs(n - cursor)) <= height]

    def moved(self) -> None:
        self.session.trait = None
        super().moved()

    def back(self) -> Step | None:
        trait = self.session.trait
        self.moved()
        return None if trait is None else lambda: self.action_step(trait + 1)

    def action_step(self, steps: int) -> None:
        self.settle()
        party.step(self.session, steps)
        super().moved()


class LogPane(LogView):
    empty_words = labels.EMPTY_LOG

    def __init__(self, session: SeatSession) -> None:
        super().__init__("4 Log", session.client, "log")
        self.session = session

    def settle(self) -> None:
        self.session.selected = self.selected_entry
