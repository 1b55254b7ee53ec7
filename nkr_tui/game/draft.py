"""A check as it is being put together, in the builder or on the command line."""

from typing import Literal

from pydantic import Field

from nkr_tui.common.model import Line, Model, Name, Prose
from nkr_tui.common.text import fold

MOST_TERMS = 60

Relevance = Literal["none", "loose", "extreme"]


class Pick(Model):
    """A skill, stat or item that is brought to a check."""

    name: Name
    relevance: Relevance = "loose"
    theirs: bool = False


class Modifier(Model):
    value: int = Field(ge=-100, le=100)
    reason: Line = ""


class Stunt(Model):
    name: Name
    cost: int | None = Field(default=None, ge=0, le=20)


class Draft(Model):
    """Characters are given by id. With no campaign, any name stands for a stranger."""

    purpose: Literal["check", "clash", "harm"] = "check"
    actor: Name = ""
    action: Line = ""
    picks: tuple[Pick, ...] = Field(default=(), max_length=MOST_TERMS)
    modifiers: tuple[Modifier, ...] = Field(default=(), max_length=MOST_TERMS)
    # In a fight, the first of them trades blows with the actor.
    opponents: tuple[Name, ...] = Field(default=(), max_length=MOST_TERMS)
    fight: bool = False
    helpers: tuple[Name, ...] = Field(default=(), max_length=MOST_TERMS)
    stunts: tuple[Stunt, ...] = Field(default=(), max_length=MOST_TERMS)
    # Standing modifiers that were unticked.
    without: tuple[Name, ...] = Field(default=(), max_length=MOST_TERMS)
    stakes: Line = ""
    harm: int | Literal["chosen", "automatic", "rolled"] | None = None
    to: tuple[Name, ...] | None = Field(default=None, max_length=MOST_TERMS)
    # Only the GM sees the terms and the result.
    blind: bool = False
    # Faces of real dice, "none" for diceless, or "roll" where a ruleset is diceless by default.
    dice: Line = ""
    rules: Name = ""
    answers: dict[Name, Prose] = Field(default_factory=dict, max_length=MOST_TERMS)
    # The sides of a clash, by name.
    side: Name = ""
    against: Name = ""

    @property
    def faces(self) -> str:
        return "" if self.dice in ("none", "roll") else self.dice

    def with_pick(self, pick: Pick) -> "Draft":
        return self.but(picks=(*self.without_pick(pick).picks, pick))

    def without_pick(self, pick: Pick) -> "Draft":
        others = (
            p for p in self.picks if (fold(p.name), p.theirs) != (fold(pick.name), pick.theirs)
        )
        return self.but(picks=tuple(others))
