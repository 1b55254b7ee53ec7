"""Dice of one kind that are thrown together, such as 4d6r1kh3."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Literal

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import listed, signed

MOST_SIDES = 1000
# Both are for each die of the first throw.
MOST_EXPLOSIONS = 10
MOST_REROLLS = 10


@dataclass(frozen=True)
class Condition:
    """The faces that are rerolled, explode or count as a success."""

    comparison: Literal["=", ">=", "<="]
    number: int

    def __contains__(self, face: int) -> bool:
        if self.comparison == "=":
            return face == self.number
        return face >= self.number if self.comparison == ">=" else face <= self.number

    def among(self, faces: range) -> range:
        low = faces.start if self.comparison == "<=" else max(self.number, faces.start)
        stop = faces.stop if self.comparison == ">=" else min(self.number + 1, faces.stop)
        return range(low, stop)

    def __str__(self) -> str:
        return f"{self.comparison}{self.number}"

    @property
    def words(self) -> str:
        ending = {"=": "", ">=": " or more", "<=": " or less"}[self.comparison]
        return signed(self.number).removeprefix("+") + ending


@dataclass(frozen=True)
class KeepRule:
    """Which dice are kept or dropped."""

    keeps: bool
    highest: bool
    count: int

    def __str__(self) -> str:
        return f"{'k' if self.keeps else 'd'}{'h' if self.highest else 'l'}{self.count}"

    @property
    def keeps_highest(self) -> bool:
        return self.keeps == self.highest

    def kept_of(self, dice: int) -> int:
        return self.count if self.keeps else dice - self.count

    @property
    def words(self) -> str:
        end = "highest" if self.highest else "lowest"
        which = end if self.count == 1 else f"{end} {self.count}"
        return f"{'keep' if self.keeps else 'drop'} the {which}"


@dataclass(frozen=True)
class DiceGroup:
    """Rerolls come first, then explosions, then keeping, and then the sum or the count."""

    count: int
    sides: int
    # A d66 is two six-sided dice of the kind "digits". Fate dice have three sides.
    kind: Literal["numbered", "fate", "digits"] = "numbered"
    reroll: tuple[Condition, ...] = ()
    reroll_once: bool = False
    explode: Condition | None = None
    selection: KeepRule | None = None
    success: Condition | None = None

    @property
    def name(self) -> str:
        """The dice without what is done to them."""
        if self.kind == "digits":
            return "d" + "6" * self.count
        return f"{self.count}d{'F' if self.kind == 'fate' else self.sides}"

    def __str__(self) -> str:
        mark = "ro" if self.reroll_once else "r"
        text = self.name + "".join(mark + str(c).removeprefix("=") for c in self.reroll)
        text += str(self.success or "")
        if self.explode:
            usual = self.explode == Condition("=", self.faces[-1])
            text += "!" if usual else "!" + str(self.explode).removeprefix("=")
        return text + str(self.selection or "")

    @property
    def faces(self) -> range:
        return range(-1, 2) if self.kind == "fate" else range(1, self.sides + 1)

    @property
    def is_plain(self) -> bool:
        return self == DiceGroup(self.count, self.sides)

    @cached_property
    def rerolled_faces(self) -> set[int]:
        return set().union(*(condition.among(self.faces) for condition in self.reroll))

    def explodes(self, face: int) -> bool:
        return self.explode is not None and face in self.explode

    def worth(self, face: int) -> int:
        return int(face in self.success) if self.success else face

    @cached_property
    def weights(self) -> dict[int, int]:
        """The faces that a die can show after its rerolls, in order, and how often each does."""
        rerolled = self.rerolled_faces
        if not self.reroll_once:
            return {face: 1 for face in self.faces if face not in rerolled}
        first_or_second = dict.fromkeys(self.faces, self.sides + len(rerolled))
        return first_or_second | dict.fromkeys(rerolled, len(rerolled))

    @property
    def explosion_chance(self) -> float:
        if not self.explode:
            return 0
        exploding = sum(self.weights.get(face, 0) for face in self.explode.among(self.faces))
        return exploding / sum(self.weights.values())

    @property
    def digit_totals(self) -> list[int]:
        return [int("".join(faces)) for faces in product("123456", repeat=self.count)]

    @cached_property
    def bounds(self) -> tuple[int, int]:
        """No total is outside these, though some dice cannot reach them."""
        if self.kind == "digits":
            return int("1" * self.count), int("6" * self.count)
        faces = list(self.weights) if self.reroll else self.faces
        worths = (0, 1) if self.success else (faces[0], faces[-1])
        counts = [self.count, self.count * (MOST_EXPLOSIONS + 1)] if self.explode else [self.count]
        kept = [self.selection.kept_of(count) if self.selection else count for count in counts]
        ends = [count * worth for count in kept for worth in worths]
        return min(ends), max(ends)

    @property
    def usual_throws(self) -> float:
        """About how many dice are thrown on average, with rerolls and explosions."""
        throws = float(self.count)
        if self.reroll:
            throws *= 2 if self.reroll_once else min(self.sides / len(self.weights), MOST_REROLLS)
        return throws * min(1 / (1 - self.explosion_chance), MOST_EXPLOSIONS)

    @property
    def words(self) -> str:
        """What is done to the dice, or nothing if they are only added up."""
        steps = []
        if self.kind == "fate":
            steps.append("each die is −1, 0 or +1")
        if self.kind == "digits":
            steps.append("read the dice as digits")
        if self.reroll:
            faces = listed((condition.words for condition in self.reroll), "or")
            steps.append(f"reroll {faces} {'once' if self.reroll_once else 'every time'}")
        if self.explode:
            steps.append(f"each {self.explode.words} adds another die")
        if self.selection:
            steps.append(self.selection.words)
        if self.success:
            steps.append(f"count the dice that show {self.success.words}")
        return ", ".join(steps)

    def check(self) -> None:
        """Refuse what could have no effect, or no end."""
        die = f"a d{self.name.partition('d')[2]}"
        if self.kind == "digits" and self != DiceGroup(self.count, self.sides, "digits"):
            raise Refusal(f"{self.name} is read as digits, and takes only arithmetic after it.")
        for condition in filter(None, (*self.reroll, self.explode, self.success)):
            if not condition.among(self.faces):
                why = " Dice are compared one by one, not as a total." if self.count > 1 else ""
                raise Refusal(f"No face of {die} is {condition.words}.{why}")
        if len(self.rerolled_faces) == self.sides:
            raise Refusal(f"That would reroll every face of {die}.")
        if self.explosion_chance == 1:
            raise Refusal(f"Every face of {die} would explode, so the roll would never end.")
        if self.selection and not (
            self.selection.count and 1 <= self.selection.kept_of(self.count) <= self.count
        ):
            if self.selection.keeps:
                raise Refusal(f"Of {self.count} dice you can keep from 1 to {self.count}.")
            raise Refusal(f"Drop at least one die of {self.name}, and leave at least one.")
