"""A character and what is on their sheet."""

from typing import ClassVar, Literal

from pydantic import Field

from nkr_tui.common.model import Model, Name
from nkr_tui.common.plurals import may_be_plural
from nkr_tui.game.entity import Entity
from nkr_tui.rules.check import Harm

TraitKind = Literal["skills", "stats", "items", "conditions"]

TRAIT_KINDS: tuple[TraitKind, ...] = ("skills", "stats", "items", "conditions")
MOST_TRAITS = 200
MOST_OF_AN_ITEM = 999_999_999


class Trait(Model):
    name: Name
    # A skill's rank, or the bonus of an item or a condition. Most items have none, which is 0.
    value: int = Field(default=1, ge=-20, le=20)
    legendary: bool = False
    # For an item that is counted. It is not saved otherwise, so that older changes still match.
    count: int | None = Field(
        default=None, ge=1, le=MOST_OF_AN_ITEM, exclude_if=lambda count: count is None
    )


class Score(Model):
    """Where someone stands on a track. It is kept while the game has no track of that name."""

    name: str = ""
    value: int = 0
    # Their own size of the track, if they have one.
    size: int = 0
    # The label of the level that has put them out of the fight, if one has.
    out: str = ""


class FieldValue(Model):
    name: str
    text: str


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
    # What their step of the harm ladder amounts to, and its name where that is another word.
    harm: Harm = "unharmed"
    step: str = ""
    tracks: tuple[Score, ...] = ()
    fields: tuple[FieldValue, ...] = ()
    tally: int = 0
    notes: str = ""
    retired: bool = False
    hidden: bool = False
    # An NPC who has not yet been in an open encounter is part of the GM's prep.
    unmet: bool = False
    intent: str = ""
    # The id of the entry in which they last acted.
    acted: int = 0
    # This is the players' copy of an NPC, so what it leaves blank is unknown and not zero.
    partial: bool = False

    @property
    def title(self) -> str:
        return f"{self.name} ×{self.count}" if self.count > 1 else self.name

    def does(self, verb: str) -> str:
        """As in "Mira joins", or for a group, "Goblins ×4 join"."""
        return f"{self.title} {verb}{'s' if self.count <= 1 else ''}"

    def is_now(self, state: str) -> str:
        """The last of the Goblins and a man called Higgins both do without a verb."""
        if not (self.npc and may_be_plural(self.name)):
            return f"{self.name} is {state}"
        return f"{self.name} are {state}" if self.count > 1 else f"{self.name}: {state}"

    @property
    def subject(self) -> str:
        """To open a sentence with."""
        return self.name

    @property
    def standing(self) -> bool:
        return self.harm in ("unharmed", "injured") and not (self.retired or self.out)

    @property
    def out(self) -> str:
        return next((score.out for score in self.tracks if score.out), "")

    @property
    def harm_word(self) -> str:
        return self.step or self.harm

    def at_step(self, name: str, harm: Harm) -> "Character":
        return self.but(harm=harm, step="" if name == harm else name)

    @property
    def secret(self) -> bool:
        return self.hidden or self.unmet

    def unharmed(self) -> "Character":
        return self.but(harm="unharmed", step="", tally=0)

    def traits(self, kind: TraitKind) -> tuple[Trait, ...]:
        traits: tuple[Trait, ...] = getattr(self, kind)
        return traits

    def without_private_parts(self, own: bool) -> "Character":
        """The sheet as a player sees it. `own` is whether it is theirs."""
        if self.npc:
            out = (Score(out=self.out),) if self.out else ()
            return self.but(
                skills=(), stats=(), items=(), notes="", fields=(), tracks=out, partial=True
            )
        return self if own else self.but(notes="")


class Stash(Entity):
    """What the party holds in common."""

    kind = "stash"

    name: ClassVar[str] = "party"
    subject: ClassVar[str] = "The party"

    id: str = "party"
    items: tuple[Trait, ...] = ()

    def does(self, verb: str) -> str:
        return f"{self.subject} {verb}s"


Holder = Character | Stash
