"""Commands for encounters, their modifiers and their clocks."""

from pydantic import Field

from nkr_tui.common.model import Line, Name
from nkr_tui.game.characters import Trait
from nkr_tui.game.commands.command import Command


class Intend(Command):
    for_players = True

    character: str
    text: Line = ""


class StartEncounter(Command):
    """Start an encounter, open a prepared one, or turn to one that is already open."""

    title: Name
    # Who goes there. With no one named, the whole party does.
    party: tuple[str, ...] = ()
    # The page of the book, whose place then has `title` as the name that players see.
    page: str = ""
    private: bool | None = None


class PrepareEncounter(Command):
    """With no title, go back to the encounter in play."""

    title: Name = ""
    page: str = ""


class EndEncounter(Command):
    scene: str
    outcome: Line = ""


class Leave(Command):
    character: str


class PutModifier(Command):
    modifiers: tuple[Trait, ...]
    replacing: Name = ""


class PutClock(Command):
    name: Name
    size: int = Field(ge=1, le=24)
    hidden: bool | None = None
    replacing: str = ""


class Tick(Command):
    clock: str
    steps: int = 1


class MakePrivate(Command):
    scene: str
    private: bool
