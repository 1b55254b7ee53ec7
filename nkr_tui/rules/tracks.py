"""What a ruleset adds to a character sheet: tracks, such as stress or hit points, and fields."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated, Literal

from pydantic import Field, ValidatorFunctionWrapHandler, WrapValidator

from nkr_tui.common.model import Model, Name
from nkr_tui.common.refusal import Refusal, placed
from nkr_tui.common.text import fold, quoted, words_in
from nkr_tui.rules.check import NET_LIMIT

LARGEST_TRACK = 9999
MOST_PARTS = 24
LONGEST_NAME = 24
# What /set takes in every game.
SHEET_KEYS = (
    *("name", "player", "harm", "tally", "physical", "mental", "spiritual", "weapon", "armour"),
    *("rating", "count", "hidden", "retired", "notes", "side"),
)
SPELLINGS = {"armor": "armour", "note": "notes"}
RESERVED_NAMES = (*SHEET_KEYS, *SPELLINGS, "npc", "skills", "stats", "items", "conditions")


def key_form(name: str) -> str:
    """As a key is compared, so that hit_points= and hitpoints= are both Hit Points."""
    return "".join(words_in(fold(name)))


def _one_fault(value: object, validate: ValidatorFunctionWrapHandler) -> object:
    """Pydantic would name only the first member of the union."""
    try:
        return validate(value)
    except ValueError:
        raise ValueError('it should be "reset", "keep" or how many points come back') from None


Recovery = Annotated[
    Literal["reset", "keep"] | Annotated[int, Field(ge=1, le=LARGEST_TRACK, strict=True)],
    WrapValidator(_one_fault),
]


class SheetPart(Model):
    name: Name
    # Whose sheets have it.
    on: Literal["everyone", "pcs", "npcs"] = "everyone"
    # Whether players may change their own by hand.
    players: bool = False

    def is_on(self, npc: bool) -> bool:
        return self.on != ("pcs" if npc else "npcs")

    def check(self) -> None:
        name = fold(self.name)
        if not name[:1].isalpha() or words_in(name) != name.replace("-", " ").split():
            raise Refusal(
                f"a name is words of letters and digits, a letter first, not {quoted(self.name)}."
            )
        if len(self.name) > LONGEST_NAME:
            raise Refusal(f"a name can be at most {LONGEST_NAME} characters.")
        if key_form(name) in RESERVED_NAMES:
            raise Refusal(f"every sheet already has {key_form(name)}=. Choose another name.")


class SheetField(SheetPart):
    kind: Literal["text", "number"] = "text"


class Level(Model):
    """What it means for a track to have come this far from its start."""

    at: int
    label: Name = Field(min_length=1)
    modifier: int = Field(default=0, ge=-NET_LIMIT, le=NET_LIMIT)
    out: bool = False


class Track(SheetPart):
    size: int = Field(ge=1, le=LARGEST_TRACK)
    start: int = 0
    levels: tuple[Level, ...] = Field(default=(), max_length=MOST_PARTS)
    # What /rest does: go back to the start, nothing, or go this many points towards the start.
    rest: Recovery = "reset"

    @property
    def counts_down(self) -> bool:
        return self.start == self.size

    def check(self) -> None:
        super().check()
        if not 0 <= self.start <= self.size:
            raise Refusal(f"start should be from 0 to the size, {self.size}.")
        for number, level in enumerate(self.levels, 1):
            if not 0 <= level.at <= self.size:
                raise Refusal(f"levels {number}: at should be from 0 to the size, {self.size}.")
            if level.at == self.start:
                raise Refusal(
                    f"levels {number}: everyone would start {level.label}, at {level.at}. "
                    "A track that counts down has a start equal to its size."
                )
        marks = [level.at for level in self.levels]
        falling = bool(marks) and marks[-1] < min(marks[0], self.start)
        for one, following in pairwise(marks):
            if one == following or (following < one) != falling:
                raise Refusal(f"the levels are out of order: {following} comes after {one}.")

    def resized(self, size: int) -> "Track":
        """For someone with a size of their own. The start and the levels keep their share of it."""
        if size == self.size:
            return self
        start = self.start * size // self.size
        levels = []
        for level in self.levels:
            # Each is rounded away from the start, so that no one starts on a level.
            if level.at < self.start:
                at = min(level.at * size // self.size, start - 1)
            else:
                at = -(-level.at * size // self.size)
            levels.append((abs(level.at - self.start), level.but(at=at)))
        nearest_first = sorted(levels, key=lambda pair: pair[0])
        return self.but(size=size, start=start, levels=tuple(it for _, it in nearest_first))

    def clamped(self, value: int) -> int:
        return max(0, min(value, self.size))

    def reached(self, value: int) -> list[Level]:
        """The levels from the start as far as this value, the nearest first."""
        low, high = sorted((self.start, value))
        passed = (level for level in self.levels if low <= level.at <= high)
        return sorted(passed, key=lambda level: abs(level.at - self.start))

    def level_at(self, value: int) -> Level | None:
        """The furthest level reached. Its modifier replaces those of the levels before it."""
        return next(reversed(self.reached(value)), None)

    def rested(self, value: int) -> int:
        if isinstance(self.rest, str):
            return self.start if self.rest == "reset" else value
        return value + max(-self.rest, min(self.start - value, self.rest))

    @property
    def rest_words(self) -> str:
        if isinstance(self.rest, int):
            return f"a rest moves it {self.rest} towards {self.start}"
        if self.rest == "keep":
            return "a rest leaves it as it is"
        return "a rest fills it" if self.counts_down else f"a rest puts it back to {self.start}"


def check_sheet(tracks: Sequence[Track], fields: Sequence[SheetField]) -> None:
    """Refuse tracks and fields that cannot work, or cannot be told apart."""
    taken: set[str] = set()
    for key, parts in (("tracks", tracks), ("fields", fields)):
        if len(parts) > MOST_PARTS:
            raise Refusal(f"{key}: a sheet can have at most {MOST_PARTS}.")
        for number, part in enumerate(parts, 1):
            with placed(f"{key} {number}"):
                part.check()
                if key_form(part.name) in taken:
                    raise Refusal(f"the sheet already has {quoted(part.name)}.")
            taken.add(key_form(part.name))
