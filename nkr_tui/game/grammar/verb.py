"""What a verb is: its help, who may use it, and how its words are read."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from nkr_tui.game.commands.command import Command
from nkr_tui.game.seats import SeatRole
from nkr_tui.game.view import View

Users = Literal["gm", "players", "everyone"]


def is_among_users(role: SeatRole, users: Users) -> bool:
    return role == "gm" or users == "everyone" or (users, role) == ("players", "player")


class LocalCommand(NamedTuple):
    """Something that the front end does by itself, such as showing help. It changes no game."""

    topic: str
    text: str = ""


class Context(NamedTuple):
    view: View
    # The entry that is selected in the log.
    selected: int | None = None
    # Gives a file's text. Only a seat on the GM's own machine has one.
    read_file: Callable[[str], str] | None = None


Parser = Callable[[str, Context], Command | LocalCommand]
Names = Callable[[View], Iterable[str]]


class Verb(NamedTuple):
    name: str
    usage: str
    summary: str
    group: str
    parse: Parser
    users: Users = "gm"
    # For completion: what its first words can be, and the keys that it takes.
    names: Names | None = None
    keys: tuple[str, ...] = ()
    # Whether the seat must have read the book before it can understand the line.
    uses_book: bool = False

    def open_to(self, view: View) -> bool:
        return is_among_users(view.seat.role, self.users)


@dataclass(eq=False, repr=False)
class VerbGroup:
    """Verbs that belong together in the help."""

    title: str
    uses_book: bool = False
    verbs: list[Verb] = field(default_factory=list)

    def verb(
        self,
        usage: str,
        summary: str,
        users: Users = "gm",
        names: Names | None = None,
        keys: Iterable[str] = (),
        uses_book: bool = False,
    ) -> Callable[[Parser], Parser]:
        def register(parse: Parser) -> Parser:
            name = usage.split()[0].removeprefix("/")
            book = uses_book or self.uses_book
            self.verbs.append(
                Verb(name, usage, summary, self.title, parse, users, names, tuple(keys), book)
            )
            return parse

        return register

    def local_verb(
        self,
        usage: str,
        summary: str,
        users: Users = "gm",
        names: Names | None = None,
        uses_book: bool = False,
    ) -> None:
        """Declare a command that the seat answers by itself, and that changes nothing."""
        topic = usage.split()[0].removeprefix("/")
        register = self.verb(usage, summary, users, names, uses_book=uses_book)
        register(lambda text, _: LocalCommand(topic, text))


def character_names(view: View) -> Iterable[str]:
    return (character.name for character in view.active)
