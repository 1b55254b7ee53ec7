"""The figures of a session or a campaign, ready to be drawn."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from math import ceil
from typing import Literal

from nkr_tui.common.model import Model
from nkr_tui.common.text import counted, fold
from nkr_tui.game.entries import Entry
from nkr_tui.journal.luck import rarity, verdict
from nkr_tui.journal.roll_counts import OTHERS, RollCounter, Throw, Use
from nkr_tui.rules.check import GRADES, WINS, Grade, percent

EVERYONE_ELSE = "Everyone else"
MOST_COLUMNS = 20


class GradeCount(Model):
    grade: Grade
    rolled: int
    expected: float

    @property
    def expected_words(self) -> str:
        return f"{self.expected:,.1f}" if self.expected >= 0.05 else "<0.1"


class Luck(Model):
    name: str
    checks: int
    successes: int
    expected: float
    # The chance of a run at least this far from the expected, on the same side of it.
    rarity: float
    verdict: str
    grades: tuple[GradeCount, ...]

    @property
    def mood(self) -> Literal["", "lucky", "unlucky"]:
        if not self.verdict.endswith("lucky"):
            return ""
        return "lucky" if self.successes > self.expected else "unlucky"

    @property
    def evidence(self) -> Iterator[str]:
        yield (
            f"{self.successes:,} of {counted(self.checks, 'check')} succeeded, "
            f"where the odds expected {self.expected:,.1f}."
        )
        if abs(self.successes - self.expected) > 0.5:
            run = "good or better" if self.successes > self.expected else "bad or worse"
            yield f"A run this {run} happens {percent(self.rarity)} of the time."


class SpotlightShare(Model):
    name: str
    checks: int
    share: float

    @property
    def words(self) -> str:
        return counted(self.checks, "check")


class Skills(Model):
    name: str
    used: dict[str, int]
    never_used: tuple[str, ...]

    @property
    def used_words(self) -> str:
        return ", ".join(f"{skill} ×{count:,}" for skill, count in self.used.items())


class Faces(Model):
    sides: int
    real: bool
    fate: bool = False
    # How often each face fell, from the lowest up.
    counts: tuple[int, ...]

    @property
    def title(self) -> str:
        return f"d{'F' if self.fate else self.sides}{', real dice' if self.real else ''}"

    @property
    def caption(self) -> str:
        total = sum(self.counts)
        mean = sum(face * count for face, count in enumerate(self.counts, 1)) / total
        fair = (self.sides + 1) / 2
        if self.fate:
            mean, fair = round(mean - fair, 1) or 0, 0
        return f"{counted(total, 'die', 'dice')}, average {mean:.1f} (fair: {fair:g})"

    @property
    def columns(self) -> list[tuple[str, int]]:
        """Each column's highest face and its count. A large die's faces are grouped."""
        if self.fate:
            return list(zip("−0+", self.counts, strict=True))
        step = 1 if self.sides <= MOST_COLUMNS else ceil(self.sides / 10)
        starts = range(0, self.sides, step)
        return [
            (str(min(at + step, self.sides)), sum(self.counts[at : at + step])) for at in starts
        ]


class Figures(Model):
    rolls: int
    luck: tuple[Luck, ...]
    least_likely: tuple[Entry, ...]
    spotlight: tuple[SpotlightShare, ...]
    skills: tuple[Skills, ...]
    faces: tuple[Faces, ...]


def figures_of(counter: RollCounter) -> Figures:
    names = {id: character.name for id, character in counter.party.items()}
    throws: dict[str, dict[Throw, int]] = defaultdict(dict)
    for throw, count in counter.throws.items():
        throws[throw.actor][throw] = count
    actors = names | {OTHERS: EVERYONE_ELSE}
    present = [c for c in counter.party.values() if counter.checks[c.id] or not c.retired]
    checks = sum(counter.checks[character.id] for character in present)
    shares = (
        SpotlightShare(
            name=c.name, checks=counter.checks[c.id], share=counter.checks[c.id] / checks
        )
        for c in (present if checks else ())
    )
    return Figures(
        rolls=counter.rolls,
        luck=tuple(_luck(name, throws[id]) for id, name in actors.items() if id in throws),
        least_likely=tuple(counter.moments),
        spotlight=tuple(sorted(shares, key=lambda share: -share.checks)),
        skills=tuple(_skills(counter, c.id) for c in present if c.skills),
        faces=tuple(_faces(counter)),
    )


def _luck(name: str, throws: Mapping[Throw, int]) -> Luck:
    tries: Counter[float] = Counter()
    rolled: Counter[Grade] = Counter()
    expected = dict.fromkeys(GRADES, 0.0)
    for throw, count in sorted(throws.items()):
        odds = dict(zip(GRADES, throw.odds, strict=True))
        tries[round(sum(odds[grade] for grade in WINS), 15)] += count
        rolled[throw.grade] += count
        for grade, chance in odds.items():
            expected[grade] += chance * count
    successes, due = sum(rolled[g] for g in WINS), sum(expected[g] for g in WINS)
    rare = rarity(tries, successes, lucky=successes > due)
    return Luck(
        name=name,
        checks=rolled.total(),
        successes=successes,
        expected=round(due, 6),
        rarity=rare,
        verdict=verdict(rolled.total(), rare, lucky=successes > due),
        grades=tuple(
            GradeCount(grade=grade, rolled=rolled[grade], expected=round(expected[grade], 6))
            for grade in reversed(GRADES)
            if expected[grade]
        ),
    )


def _skills(counter: RollCounter, id: str) -> Skills:
    character = counter.party[id]
    uses = Counter({s.name: counter.skills[Use(id, fold(s.name))] for s in character.skills})
    return Skills(
        name=character.name,
        used={skill: count for skill, count in uses.most_common() if count},
        never_used=tuple(skill for skill, count in uses.items() if not count),
    )


def _faces(counter: RollCounter) -> Iterator[Faces]:
    counts: dict[tuple[bool, int, bool], list[int]] = {}
    for (real, sides, face, fate), count in counter.faces.items():
        counts.setdefault((real, sides, fate), [0] * sides)[face - 1] = count
    for real, sides, fate in sorted(counts, key=lambda it: (it[0], it[2], -it[1])):
        yield Faces(sides=sides, real=real, fate=fate, counts=tuple(counts[real, sides, fate]))
