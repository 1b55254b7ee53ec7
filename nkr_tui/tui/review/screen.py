"""The review screen: how keys move among its panes, and what the footer offers."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from nkr_tui.present.action import Action
from nkr_tui.present.pieces import Step
from nkr_tui.tui.drawing.spans import Line, Span
from nkr_tui.tui.keys import Hint, moving_keys
from nkr_tui.tui.pane_screen import message_lines
from nkr_tui.tui.review import wording
from nkr_tui.tui.review.actions import REVIEW, leave, read, search
from nkr_tui.tui.review.panes import ReviewPanes

_ON_FIGURES = ("figures", "export", "help", "leave", "search")


class ReviewScreen(ReviewPanes):
    BINDINGS = moving_keys(
        ("enter", "enter"),
        ("up", "point(-1)"),
        ("down", "point(1)"),
        ("tab", "cycle(1)"),
        ("shift+tab", "cycle(-1)"),
    )

    # The pane and the search from before a player began to type.
    _typed_from = "", ""

    def advice_lines(self, width: int) -> Sequence[Line]:
        awaited = self.app.client.view.first_awaited
        if awaited and not self.alone:
            words = f"is waiting for you at the table: press {self.key_for('review.leave')}."
            click = "screen.do('review.leave')"
            return [(Span(f" {awaited.entry.title} {words}", "accent bold", click),)]
        return message_lines(self.app.client.warning, True, width)

    def hints(self) -> tuple[Iterable[Hint], Iterable[Hint]]:
        *most, help, leaving = self.actions()
        first = [*wording.MOVING_HINTS.get(self.place, ()), *self.hints_for(most)]
        if self.place == "sessions":
            return first, self.hints_for((help, leaving))
        last = [] if self.in_field else self.hints_for([help])
        return first, [Hint("esc", "Back", "screen.back"), *last]

    def actions(self) -> Iterable[Action[Any]]:
        actions = REVIEW.open_to(self.app.client.view.seat.role)
        names = [f"review.{name}" for name in _ON_FIGURES]
        return [it for it in actions if self.front != "figures" or it.id in names]

    def key_for(self, action: str) -> str:
        return self.key_of(REVIEW[action.partition(".")[2]])

    def waits_for_enter(self, key: str) -> bool:
        """A player who types a sentence here is searching."""
        player = self.app.client.view.seat.role == "player" and not self.app.settings.instant_keys
        return player and key.isalpha() and self.front != "figures"

    def start_typing(self) -> None:
        self._typed_from = self.front, self.finder.bar.field.text
        search(self)
        self.finder.bar.field.select_all()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("point", "enter") or self.in_field

    async def action_enter(self) -> None:
        key, (front, searched) = self.finder.bar.field.text, self._typed_from
        if front and len(key) == 1 and self.app.keymap.find(self.actions(), key, exactly=True):
            self.finder.bar.field.show(searched)
            self.finder.asked()
            self.go_to(front)
            await self.run_key(key, key)
        else:
            await read(self)
        self._typed_from = "", ""

    async def action_point(self, steps: int) -> None:
        await self.finder.settled()
        self.finder.contents.action_move(steps)

    async def action_cycle(self, steps: int) -> None:
        if self.in_field:
            await self.catch_up()
        order = [str(self.finder.contents.id), "log", "encounter", "party"]
        if self.front != "figures":
            self.go_to(order[0 if self.in_field else (order.index(self.front) + steps) % 4])

    def back(self) -> Step | None:
        front, in_field = self.front, self.in_field
        if front == "figures":
            self.toggle_figures()
        elif not self.in_contents:
            self.go_to(str(self.finder.contents.id))
        elif in_field or self.finder.bar.in_use:
            restore = self.finder.bar.clear()
            self.go_to("sessions")
            return lambda: (restore(), in_field and search(self))
        elif not self.alone:
            leave(self)
            return lambda: self.app.push_screen(ReviewScreen(self.app))
        return self.toggle_figures if front == "figures" else partial(self.go_to, front)
