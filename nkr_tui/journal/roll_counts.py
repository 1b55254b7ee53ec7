"""Counting rolls. Counts add up, so a campaign can be counted a few sessions at a time."""

from collections import Counter
from collections.abc import Iterable
from heapq import nsmallest
from typing import NamedTuple

from pydantic import Field

from nkr_tui.common.model import Model
from nkr_tui.common.text import fold
from nkr_tui.game.characters import Character
from nkr_tui.game.entities import PARTY
from nkr_tui.game.entries import ROLLS, Entry, Roll
from nkr_tui.game.view import View
from nkr_tui.rules.check import GRADES, WINS, Grade

MOST_MOMENTS = 5
# An outcome more likely than this is no surprise.
UNLIKELY = 0.25
# Stands for every actor outside the party.
OTHERS = ""


class Throw(NamedTuple):
    """A check's odds and grade, from which luck is judged."""

    actor: str
    grade: Grade
    # The chance of each grade, in the order of GRADES.
    odds: tuple[float, ...]


class Use(NamedTuple):
    character: str
    skill: str


class Face(NamedTuple):
    real: bool
    sides: int
    face: int
    fate: bool


class RollCounts(Model):
    """Each thing counted, with how often. Characters are given by id."""

    throws: tuple[tuple[Throw, int], ...] = ()
    checks: dict[str, int] = Field(default_factory=dict)
    skills: tuple[tuple[Use, int], ...] = ()
    faces: tuple[tuple[Face, int], ...] = ()
    moments: tuple[Entry, ...] = ()
    rolls: int = 0


class RollCounter:
    def __init__(self, view: View) -> None:
        self.party = {c.id: c for c in view.characters if not c.npc}
        self.throws: Counter[Throw] = Counter()
        self.checks: Counter[str] = Counter()
        self.skills: Counter[Use] = Counter()
        self.faces: Counter[Face] = Counter()
        self.moments: list[Entry] = []
        self.rolls = 0
        self._skills_of = {id: {fold(s.name) for s in c.skills} for id, c in self.party.items()}
        self._dullest = UNLIKELY

    def add(self, entry: Entry) -> None:
        roll = entry.roll
        if not roll or entry.kind not in ROLLS or entry.struck:
            return
        self.rolls += 1
        self.faces.update(
            Face(roll.real, die.sides, die.face, die.fate is not None) for die in roll.dice
        )
        if entry.kind != "check":
            return
        actor = entry.actor if entry.actor in self.party else OTHERS
        self.checks[actor] += 1
        for factor in roll.factors:
            if factor.kind == "skill" and factor.worth != "no help":
                self._use(factor.label, entry, roll)
        if roll.grade and roll.dice:
            self._throw(actor, roll.grade, entry, roll)

    def _use(self, skill: str, entry: Entry, roll: Roll) -> None:
        """A skill is the actor's, else a helper's, else in a clash anyone's in the party."""
        labels = {factor.label for factor in roll.factors}

        def took_part(character: Character) -> bool:
            return entry.who == PARTY or f"{character.name} helps" in labels

        actor = [entry.actor] if entry.actor in self.party else []
        present = [*actor, *(id for id, character in self.party.items() if took_part(character))]
        for id in [id for id in present if fold(skill) in self._skills_of[id]][:1]:
            self.skills[Use(id, fold(skill))] += 1

    def _throw(self, actor: str, grade: Grade, entry: Entry, roll: Roll) -> None:
        odds = dict.fromkeys(GRADES, 0.0)
        for chance in roll.odds:
            if chance.grade:
                odds[chance.grade] += float(chance.probability)
        # Where success was certain or impossible, the dice had no say in it.
        if any(odds[g] for g in WINS) and any(odds[g] for g in GRADES if g not in WINS):
            self.throws[Throw(actor, grade, tuple(odds.values()))] += 1
        if _surprise(entry)[0] <= self._dullest:
            self._keep_moments([entry])

    def _keep_moments(self, entries: Iterable[Entry]) -> None:
        self.moments = nsmallest(MOST_MOMENTS, [*self.moments, *entries], key=_surprise)
        if len(self.moments) == MOST_MOMENTS:
            self._dullest = _surprise(self.moments[-1])[0]

    def absorb(self, tally: RollCounts) -> None:
        self.throws.update(dict(tally.throws))
        self.checks.update(tally.checks)
        self.skills.update(dict(tally.skills))
        self.faces.update(dict(tally.faces))
        self._keep_moments(tally.moments)
        self.rolls += tally.rolls

    def tally(self) -> RollCounts:
        return RollCounts(
            throws=tuple(self.throws.items()),
            checks=self.checks,
            skills=tuple(self.skills.items()),
            faces=tuple(self.faces.items()),
            moments=tuple(self.moments),
            rolls=self.rolls,
        )


def _surprise(entry: Entry) -> tuple[float, int]:
    """The least likely first, and of equals the earliest."""
    return float((entry.roll and entry.roll.chance) or 1), entry.id
