"""Commands that roll, or that call for a roll."""

from pydantic import Field

from nkr_tui.common.model import Line, Name
from nkr_tui.game.commands.command import Command, To
from nkr_tui.game.draft import MOST_TERMS, Draft


class Check(Command):
    """Roll a draft. A player's goes to the GM as a proposal, unless the table is trusting."""

    for_players = True

    draft: Draft
    # A call or proposal that the GM opened in the builder, and that this one settles.
    replacing: str = ""


class Call(Command):
    draft: Draft
    replacing: str = ""


class RollDice(Command):
    for_players = True

    formula: Line
    label: Line = ""
    dice: Line = ""
    to: To = Field(default=None, max_length=MOST_TERMS)


class AskOracle(Command):
    question: Line = ""
    likelihood: int | None = Field(default=None, ge=1, le=10)
    dice: Line = ""
    to: To = None


class DrawFromTable(Command):
    table: Name
    # Added to the roll, which is then held to the table's ends.
    modifier: int = Field(default=0, ge=-1000, le=1000)
    # How many different rows to draw.
    count: int = Field(default=1, ge=1, le=20)
    # The heading of the only column to show.
    column: Line = ""
    dice: Line = ""
    to: To = None
