"""Commands that add talk to the log, or act on its entries."""

from pydantic import Field

from nkr_tui.common.model import Line, Name, Prose
from nkr_tui.game.commands.command import Command, To
from nkr_tui.game.draft import MOST_TERMS


class Say(Command):
    for_players = True

    text: Prose
    to: To = Field(default=None, max_length=MOST_TERMS)
    note: bool = False


class OnEntry(Command):
    """Acts on an entry in the log, or with none given, on the sender's last that it suits."""

    entry: int | None = None
    # A player or a character, whose last it is to be instead.
    whose: Name = ""


class Undo(OnEntry):
    for_players = True

    past_rolls: bool = False


class Redo(Command):
    for_players = True


class Void(OnEntry):
    reason: Line = ""


class Reveal(OnEntry):
    pass


class Star(OnEntry):
    for_players = True


class AddRemark(OnEntry):
    for_players = True

    text: Prose


class Narrate(OnEntry):
    for_players = True

    text: Prose
