"""What waits for an answer."""

from typing import Literal

from nkr_tui.common.plurals import may_be_plural
from nkr_tui.game.draft import Draft, Relevance
from nkr_tui.game.entities import OPPONENTS
from nkr_tui.game.entity import Entity
from nkr_tui.game.entries import Entry
from nkr_tui.rules.check import Choice

BLIND_TERMS = "The terms of a blind roll are the GM's alone. Roll it, or refuse it."


class Pending(Entity):
    """Something that waits for an answer: a call, a player's proposal, or a choice after a roll."""

    kind = "pending"

    stage: Literal["call", "proposal", "choice"]
    revision: int
    # The terms of a call, or the roll that left the choice.
    entry: Entry
    # The players who must answer. The GM can answer for any of them.
    waiting_on: tuple[str, ...] = ()
    draft: Draft | None = None
    argued: str = ""
    argued_relevance: Relevance = "loose"
    # The defender whose skill is argued, if it is not the actor's.
    argued_by: str = ""
    can_ante: bool = False
    choice: Choice | None = None
    chooser: str = ""
    winners: tuple[str, ...] = ()
    losers: tuple[str, ...] = ()
    # How many the winners and the losers are, and whether their attrition can kill.
    heads: tuple[int, int] = (0, 0)
    lethal: bool = True

    @property
    def other_side(self) -> str:
        """Whoever the chooser rolled against."""
        if self.choice and self.choice.by == "opponent":
            return self.entry.who or "The actor"
        return (self.entry.roll.against if self.entry.roll else "") or "The opponent"

    def verb(self, verb: str, side: int = 0) -> str:
        """As it agrees with the chooser, or for side 1, with the other side."""
        name = (self.chooser, self.other_side)[side]
        many = name == OPPONENTS or (self.heads[side] > 1 and may_be_plural(name))
        return verb if many else f"{verb}s"

    def fate_words(self, fate: str) -> str:
        """A clash's blows have landed before its fate is chosen."""
        return "as they are" if fate == "unharmed" and not self.lethal else fate

    @property
    def needs_gm(self) -> bool:
        return bool(self.argued) or not self.waiting_on


def attrition_words(pending: Pending, own: int, theirs: int) -> str:
    return f"{own} attrition to {pending.chooser}, {theirs} to {pending.other_side}"
