"""A character and what is on their sheet."""

from typing import Literal

from pydantic import Field

from nkr_tui.common.model import Model, Name
from nkr_tui.game.entity import Entity
from nkr_tui.rules.check import Harm

TraitKind = Literal["skills", "stats", "items", "conditions"]

TRAIT_KINDS: tuple[TraitKind, ...] = ("skills", "stats", "items", "conditions")


class Trait(Model):
    name: Name
    value: int = Field(default=1, ge=-20, le=20)
    legendary: bool = False


class Character(Entity):
    kind = "character"

    name: str
    npc: bool = False
    player: str = ""
    skills: tuple[Trait, ...] = ()
    stats: tuple[Trait, ...] = ()
    items: tuple[Trait, ...] = ()
    conditions: tuple[Trait, ...] = ()
    physical: int = 0
    mental: int = 0
    spiritual: int = 0
    rating: int = 0
    count: int = 1
    weapon: int = 0
    armour: int = 0
    harm: Harm = "unharmed"
    tally: int = 0
    notes: str = ""
    retired: bool = False
    hidden: bool = False
    # An NPC who has not yet been in an open encounter is part of the GM's prep.
    unmet: bool = False
    intent: str = ""
    # The id of the entry in which they last acted.
    acted: int = 0

    @property
    def title(self) -> str:
        return f"{self.name} ×{self.count}" if self.count > 1 else self.name

    @property
    def standing(self) -> bool:
        return self.harm in ("unharmed", "injured") and not self.retired

    @property
    def secret(self) -> bool:
        return self.hidden or self.unmet

    def traits(self, kind: TraitKind) -> tuple[Trait, ...]:
        traits: tuple[Trait, ...] = getattr(self, kind)
        return traits

    def without_private_parts(self, own: bool) -> "Character":
        """The sheet as a player sees it. `own` is whether it is theirs."""
        if self.npc:
            return self.but(skills=(), stats=(), items=(), notes="")
        return self if own else self.but(notes="")
