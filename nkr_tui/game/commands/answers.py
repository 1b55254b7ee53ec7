"""Replies to a call, a proposal or a choice."""

from nkr_tui.common.model import Line, Name
from nkr_tui.game.commands.command import Command
from nkr_tui.game.draft import Pick, Stunt


class Answer(Command):
    """A reply to something pending, as it stood at one revision."""

    for_players = True

    pending: str
    revision: int


class Accept(Answer):
    dice: Line = ""


class Refuse(Answer):
    pass


class RaiseAnte(Answer):
    pass


class ToggleStunt(Answer):
    stunt: Stunt


class Argue(Answer):
    pick: Pick


class PickOutcome(Answer):
    option: int


class Spend(Answer):
    own: int
    theirs: int


class ChooseFate(Answer):
    # A step of the ruleset's ladder.
    harm: Name
    text: Line = ""
