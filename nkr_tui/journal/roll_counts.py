"""Counting rolls. Counts add up, so a campaign can be counted a few sessions at a time."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from heapq import nsmallest
from typing import Any, NamedTuple

from pydantic import Field

from nkr_tui.common.model import Model
from nkr_tui.common.text import fold
from nkr_tui.game.entities import PARTY
from nkr_tui.game.entries import HELPS, ROLLS, Entry
from nkr_tui.game.view import View
from nkr_tui.journal.saved_entries import Saved, as_saved, chance_of, mark_of, sum_of_chances
from nkr_tui.rules.check import GRADES, WINS, Grade

MOST_MOMENTS = 5
# An outcome more likely than this is no surprise.
UNLIKELY = 0.25
# Stands for every actor outside the party.
OTHERS = ""

# Something to count: a word, and then its values. It holds true whoever is in the party now.
Fact = tuple[Any, ...]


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


def facts_of(saved: Saved) -> Iterator[Fact]:
    roll = saved.get("roll")
    if roll is None or saved["kind"] not in ROLLS or mark_of(saved, "struck"):
        return
    yield ("roll",)
    for die in roll.get("dice", ()):
        yield "face", "real" in roll, die["sides"], die.get("face", 0), "fate" in die
    if saved["kind"] != "check":
        return
    actor, factors = saved.get("actor", ""), roll.get("factors", ())
    yield "check", actor
    for factor in factors:
        if factor.get("kind") == "skill" and factor.get("worth") != "no help":
            labels = (it.get("label", "") for it in factors)
            helpers = tuple(it.removesuffix(HELPS) for it in labels if it.endswith(HELPS))
            yield "skill", fold(factor.get("label", "")), actor, helpers, saved.get("who") == PARTY
    if roll.get("grade") and roll.get("dice"):
        odds = dict.fromkeys(GRADES, 0.0)
        for chance in roll.get("odds", ()):
            if chance.get("grade"):
                odds[chance["grade"]] += sum_of_chances(chance["probability"])
        # Where success was certain or impossible, the dice had no say in it.
        if len({grade in WINS for grade, chance in odds.items() if chance}) == 2:
            yield "throw", actor, roll["grade"], tuple(odds.values())


def is_surprise(saved: Saved, chance: float) -> bool:
    return chance <= UNLIKELY and saved["kind"] == "check" and not mark_of(saved, "struck")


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

    def add(self, entries: Iterable[Entry]) -> None:
        facts: list[Fact] = []
        for entry in entries:
            if entry.kind in ROLLS:
                saved = as_saved(entry)
                facts += facts_of(saved)
                if (chance := chance_of(saved)) <= self._dullest and is_surprise(saved, chance):
                    self.keep_moments([entry])
        self.count(Counter(facts).items())

    def count(self, facts: Iterable[tuple[Fact, int]]) -> None:
        for fact, times in facts:
            match fact:
                case ("roll",):
                    self.rolls += times
                case "face", real, sides, face, fate:
                    self.faces[Face(real, sides, face, fate)] += times
                case "check", actor:
                    self.checks[self._whose(actor)] += times
                case "throw", actor, grade, odds:
                    self.throws[Throw(self._whose(actor), grade, odds)] += times
                case "skill", skill, actor, helpers, whole_party:
                    if user := self._user_of(skill, actor, helpers, whole_party):
                        self.skills[Use(user, skill)] += times

    def _whose(self, actor: str) -> str:
        return actor if actor in self.party else OTHERS

    def _user_of(self, skill: str, actor: str, helpers: Sequence[str], whole_party: bool) -> str:
        """A skill is the actor's, else a helper's, else in a clash anyone's in the party."""
        others = (id for id, it in self.party.items() if whole_party or it.name in helpers)
        return next((id for id in (actor, *others) if skill in self._skills_of.get(id, ())), "")

    def keep_moments(self, entries: Iterable[Entry]) -> None:
        self.moments = nsmallest(MOST_MOMENTS, [*self.moments, *entries], key=_surprise)
        if len(self.moments) == MOST_MOMENTS:
            self._dullest = _surprise(self.moments[-1])[0]

    def absorb(self, tally: RollCounts) -> None:
        self.throws.update(dict(tally.throws))
        self.checks.update(tally.checks)
        self.skills.update(dict(tally.skills))
        self.faces.update(dict(tally.faces))
        self.keep_moments(tally.moments)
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
