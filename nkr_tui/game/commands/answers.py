"""Replies to a call, a proposal or a choice."""

from nkr_tui.common.model import Line
from nkr_tui.game.commands.command import Command
from nkr_tui.game.draft import Pick, Stunt
from nkr_tui.rules.check import Harm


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
    harm: Harm
    text: Line = ""
