"""What passes between a seat and the table."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple, Protocol

from nkr_tui.game.commands.command import Command
from nkr_tui.game.entity import Entity
from nkr_tui.game.entries import Entry
from nkr_tui.game.seats import Knock, Presence, Seat
from nkr_tui.game.state import Key, State
from nkr_tui.game.view import View
from nkr_tui.link.queries import Query, Response


class Request(NamedTuple):
    number: int
    body: Command | Query[Any]


class Reply(NamedTuple):
    """Follows the update that its command caused."""

    number: int
    refusal: str = ""
    notice: str = ""
    response: Response | None = None


class Update(NamedTuple):
    """A change to what one seat sees. It is sent only once the change is saved."""

    # A welcome names the seat, and replaces all that the seat held before.
    welcome: Seat | None = None
    players_view: bool = False
    entities: tuple[tuple[Key, Entity | None], ...] = ()
    # New entries, and older ones that have changed or come into view.
    entries: tuple[Entry, ...] = ()
    withdrawn: tuple[int, ...] = ()
    people: tuple[Presence, ...] | None = None
    # Trouble that the GM must know of, such as a save that failed.
    alert: str = ""
    # For the GM: news of the save, and what is wrong with it until an empty warning follows.
    notice: str = ""
    warning: str | None = None
    # For the GM: who is waiting to be admitted.
    knocks: tuple[Knock, ...] | None = None

    def applied_to(self, view: View) -> View:
        if self.welcome:
            view = View(self.welcome, State())
        if not self.entities and self.people is None:
            return view
        people = view.people if self.people is None else self.people
        return replace(view, state=view.state.updated(self.entities), people=people)


class Goodbye(NamedTuple):
    reason: str


Message = Reply | Update | Goodbye
# Called from any thread. It must not block.
Deliver = Callable[[Message], None]


class Link(Protocol):
    """A seat's only way to the table."""

    def open(self, deliver: Deliver) -> None: ...

    def post(self, request: Request) -> None: ...

    def close(self) -> None: ...
