"""What the log shows."""

from fractions import Fraction
from operator import attrgetter
from typing import Literal

from pydantic import Field, JsonValue

from nkr_tui.common.model import Model
from nkr_tui.game.seats import Audience
from nkr_tui.rules.check import Chance, Factor, Grade, Probability
from nkr_tui.rules.dice import Dice

Kind = Literal[
    "say",
    "note",
    "whisper",
    "intent",
    "check",
    "harm",
    "dice",
    "oracle",
    "table",
    "call",
    "choice",
    "scene",
    "ending",
    "read",
    "handout",
    "item",
    "session",
    "edit",
    "reveal",
    "void",
    "mark",
    "undo",
    "redo",
]
ROLLS: tuple[Kind, ...] = ("check", "harm", "dice", "oracle", "table")
# In public, these show that a session is being played and not prepared.
PLAY: tuple[Kind, ...] = (*ROLLS, "say", "intent", "call", "scene", "read")
# These show only as a change to the entry that they point at.
UNLISTED: tuple[Kind, ...] = ("mark", "undo", "redo")
# What the story of the campaign takes a line for.
Milestone = Literal["", "fall", "gain", "ending", "cast"]
# After a name, the label of a factor that a helper gives.
HELPS = " helps"
_FOR_GM = "GM only: "
_HIDDEN = attrgetter("hidden")


class Detail(Model):
    """A line under an entry: something that happened, or before a roll, something that might."""

    text: str
    probability: Probability | None = None
    hidden: bool = False
    milestone: Milestone = ""

    @classmethod
    def for_gm(cls, text: str) -> "Detail":
        """A line that players do not get, and that says so."""
        return cls(text=_FOR_GM + text, hidden=True)

    @property
    def is_for_gm(self) -> bool:
        return self.text.startswith(_FOR_GM)


class Roll(Model):
    """The terms of a roll and, once it has a label, its result."""

    ruleset: str = ""
    against: str = ""
    fight: bool = False
    stakes: str = ""
    factors: tuple[Factor, ...] = ()
    # Whether each factor from an NPC's private traits is marked hidden. 0.1.0 did not mark them.
    private_marked: bool = False
    summary: str = ""
    odds: tuple[Chance, ...] = ()
    dice: Dice = ()
    real: bool = False
    total: int | None = None
    grade: Grade | None = None
    label: str = ""
    readings: dict[str, JsonValue] = Field(default_factory=dict)

    @property
    def chance(self) -> Fraction | None:
        """How likely this outcome was, if dice decided it."""
        label, grade = self.label, self.grade
        found = [c.probability for c in self.odds if c.label == label and c.grade == grade]
        return sum(found[1:], found[0]) if found and self.dice else None


class Remark(Model):
    author: str
    text: str


class Marks(Model):
    """What later events have added to an entry."""

    withdrawn: bool = False
    # Voided. Saves and exports use this older word.
    struck: bool = False
    revealed: bool = False
    starred: bool = False
    narration: str = ""
    remarks: tuple[Remark, ...] = ()


class Entry(Model, defer_build=False):
    """Its validator is built at once, so that the many models that hold one can share it."""

    # Ids rise with the clock and not by one, so a gap between two says nothing.
    id: int = 0
    at: float = 0
    session: int = 1
    scene: str = ""
    author: str = ""
    audience: Audience = None
    # In a private encounter, the players who were there. What is open there is open only to them.
    insiders: Audience = None
    kind: Kind
    actor: str = ""
    who: str = ""
    text: str = ""
    roll: Roll | None = None
    details: tuple[Detail, ...] = ()
    # Names in this entry that only the GM may read.
    unseen: tuple[str, ...] = ()
    # The older entry that this one answers or changes.
    target: int | None = None
    # Until it is revealed, players read only who rolled, and for what.
    blind: bool = False
    marks: Marks | None = None
    milestone: Milestone = ""
    # How the story tells a clash or a choice, where the entry's own words are bookkeeping.
    told: str = ""

    @property
    def struck(self) -> bool:
        return bool(self.marks and self.marks.struck)

    @property
    def still_blind(self) -> bool:
        return self.blind and not (self.marks and self.marks.revealed)

    @property
    def is_secret(self) -> bool:
        """Whether it is kept from any of those who were there."""
        return self.still_blind or self.audience not in (None, self.insiders)

    @property
    def starred(self) -> bool:
        return bool(self.marks and self.marks.starred)

    @property
    def has_secrets(self) -> bool:
        """Whether players read it otherwise than the GM does."""
        roll = self.roll
        parts = self.details + roll.factors if roll else self.details
        return bool(self.unseen) or any(map(_HIDDEN, parts)) or (self.blind and self.still_blind)

    @property
    def has_unmarked_secrets(self) -> bool:
        """Whether it has secrets beside the lines that say that they are the GM's."""
        if self.still_blind or not self.has_secrets:
            return False
        others = tuple(detail for detail in self.details if not detail.is_for_gm)
        return self.but(details=others).has_secrets

    @property
    def title(self) -> str:
        """Who did what, against whom."""
        if self.kind == "dice" and self.roll:
            return f"{self.author} rolls {self.roll.summary} {self.text}".strip()
        if self.kind == "item":  # its words name who did it
            return self.text
        title = ": ".join(part for part in (self.who, self.text) if part)
        if self.roll and self.roll.against:
            title += (", fighting" if self.text else " fighting") if self.roll.fight else " vs"
            title += f" {self.roll.against}"
        return title.strip() or (self.kind.capitalize() if self.roll else "")

    @property
    def headline(self) -> str:
        return f"{self.title} → {self.roll.label}" if self.roll and self.roll.label else self.title

    def shown_to(self, audience: Audience) -> "Entry":
        """Out of a private encounter, it does not say where it happened."""
        if audience is None and self.insiders is not None:
            return self.but(audience=None, insiders=None, scene="")
        return self.but(audience=audience)
