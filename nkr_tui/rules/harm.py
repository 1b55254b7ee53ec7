"""Harm: the ladder, how a blow is graded, and what it does to a person or a group."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cached_property
from itertools import groupby, pairwise
from math import ceil
from typing import Annotated

from pydantic import BeforeValidator, Field

from nkr_tui.common.model import Line, Model, Name
from nkr_tui.common.refusal import Refusal, placed
from nkr_tui.common.text import choose, fold, listed, quoted
from nkr_tui.rules.bands import Band, check_cover, write_range
from nkr_tui.rules.check import (
    CRITICALS,
    HARMS,
    NET_LIMIT,
    OTHER,
    Grade,
    Harm,
    HarmMode,
    Role,
    Terms,
)
from nkr_tui.rules.pool import base_roll

MOST_STEPS = 10
# For each standard harm, the numbers that its steps share out when a ruleset gives none.
_SEVERITIES = {"injured": range(-2, 2), "downed": range(2, 5), "dead": range(5, 8)}
_TALLIES = {"injured": range(5, 10), "downed": range(10, 15), "dead": range(15, 20)}
_D20 = {"injured": range(2, 10), "downed": range(10, 20), "dead": range(20, 21)}
_SHARES = {"unharmed": 0, "injured": 0.5, "downed": 0.75, "dead": 1}
_CAPS = {"unharmed": 0, "injured": 3, "downed": 6, "dead": 12}


class HarmStep(Model):
    name: Name = Field(min_length=1)
    modifier: int = Field(default=0, ge=-NET_LIMIT, le=NET_LIMIT)
    out: bool = False
    dead: bool = False

    @property
    def harm(self) -> Harm:
        """The standard harm that it amounts to. A sheet keeps this, whatever the ruleset."""
        if self.name == "unharmed":
            return "unharmed"
        return "dead" if self.dead else "downed" if self.out else "injured"


class HarmBand(Band):
    label: Line = ""
    harm: Name

    @property
    def title(self) -> str:
        return self.label or self.harm[:1].upper() + self.harm[1:]


def _none_if_false(value: object) -> object:
    return None if value is False else value


Caps = Annotated[dict[Name, Annotated[int, Field(ge=1)]] | None, BeforeValidator(_none_if_false)]


class HarmRules(Model):
    """The tables are keyed by a step's name. What a ruleset leaves out is fitted to its ladder."""

    mode: HarmMode = "automatic"
    steps: tuple[HarmStep, ...] | None = Field(default=None, max_length=MOST_STEPS)
    base: str = "1d20"
    rolled: tuple[HarmBand, ...] | None = None
    automatic: dict[Name, int] | None = None
    tally: dict[Name, int] | None = None
    critical: int = 2
    # The published harm roll takes no account of criticals.
    rolled_critical: int = Field(default=0, ge=0, le=NET_LIMIT)
    injury_modifier: int = Field(default=-1, ge=-NET_LIMIT, le=0)
    second_injury: Name | None = None
    hurt_opponents: bool = True
    group_loss: dict[Name, Annotated[float, Field(ge=0, le=1)]] = Field(default_factory=dict)
    most_lost: Caps = Field(default_factory=dict)
    group_blow: float = Field(default=0.5, ge=0, le=10)

    @property
    def is_used(self) -> bool:
        """A game of hit points may have no ladder at all."""
        return self.mode != "none" or bool({"steps", "rolled"} & self.model_fields_set)

    @cached_property
    def ladder(self) -> tuple[HarmStep, ...]:
        standard = (
            HarmStep(name="injured", modifier=self.injury_modifier),
            HarmStep(name="downed", modifier=self.injury_modifier, out=True),
            HarmStep(name="dead", dead=True),
        )
        return (HarmStep(name="unharmed"), *(self.steps or standard))

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(step.name for step in self.ladder)

    @cached_property
    def _ranks(self) -> dict[str, int]:
        return {fold(name): rank for rank, name in enumerate(self.names)}

    def rank(self, name: str) -> int:
        if fold(name) not in self._ranks:
            raise Refusal(f"it should be {listed(self.names, 'or')}, not {quoted(name)}.")
        return self._ranks[fold(name)]

    def step(self, name: str) -> HarmStep:
        return self.ladder[self.rank(name)]

    def find(self, typed: str, what: str = "harm=") -> HarmStep:
        is_none = fold(typed) == "none" and "none" not in self._ranks
        return self.ladder[0] if is_none else self.step(choose(typed, self.names, what))

    def step_of(self, name: str, harm: Harm) -> HarmStep:
        """Where a sheet's harm stands on this ladder, which may not be the one that dealt it."""
        alike = [step for step in self.ladder if step.harm == harm]
        milder = [step for step in self.ladder if HARMS.index(step.harm) < HARMS.index(harm)]
        named = (step for step in alike if fold(step.name) == fold(name))
        return next(named, alike[0] if alike else milder[-1])

    def worst(self, names: Iterable[str]) -> str:
        return self.names[max(map(self.rank, names), default=0)]

    def _least(self, given: dict[str, int] | None, spans: Mapping[str, range]) -> dict[str, int]:
        if given is not None:
            return {self.step(name).name: given[name] for name in sorted(given, key=self.rank)}
        least: dict[str, int] = {}
        for harm, span in spans.items():
            alike = [step.name for step in self.ladder if step.harm == harm]
            least |= {name: span[at * len(span) // len(alike)] for at, name in enumerate(alike)}
        return least

    @cached_property
    def severities(self) -> dict[str, int]:
        """The least severity that does each harm."""
        return self._least(self.automatic, _SEVERITIES)

    @cached_property
    def tallies(self) -> dict[str, int]:
        """The least attrition that does each harm."""
        return self._least(self.tally, _TALLIES)

    @cached_property
    def rolled_rows(self) -> tuple[HarmBand, ...]:
        if self.rolled is not None:
            return tuple(row.but(harm=self.step(row.harm).name) for row in self.rolled)
        least = self._least(None, _D20)
        runs = ((harm, list(run)) for harm, run in groupby(range(1, 21), lambda n: _at(least, n)))
        return tuple(HarmBand(range=write_range(run[0], run[-1]), harm=harm) for harm, run in runs)

    def at_severity(self, severity: int) -> str:
        return _at(self.severities, severity)

    def at_tally(self, tally: int) -> str:
        return _at(self.tallies, tally)

    def share(self, step: HarmStep) -> float:
        """The part of a group that this harm puts out of the fight."""
        given = (share for name, share in self.group_loss.items() if self.step(name) == step)
        return next(given, _SHARES[step.harm])

    def cap(self, step: HarmStep) -> int | None:
        """The most members of a group that one striker puts out with this harm."""
        if self.most_lost is None:
            return None
        given = (most for name, most in self.most_lost.items() if self.step(name) == step)
        return next(given, _CAPS[step.harm])

    def check(self) -> None:
        with placed("harm.steps"):
            self._check_steps()
        for key in ("automatic", "tally", "group_loss", "most_lost"):
            with placed(f"harm.{key}"):
                if len(set(map(self.rank, given := getattr(self, key) or {})) - {0}) < len(given):
                    raise Refusal(f"name each of {listed(self.names[1:])} at most once.")
        for key, least in (("automatic", self.severities), ("tally", self.tallies)):
            if missing := [name for name in self.names[1:] if name not in least]:
                raise Refusal(f"harm.{key}: the key “{missing[0]}” is missing.")
            if list(least.values()) != sorted(least.values()):
                ends = f"from {self.names[1]} to {self.names[-1]}"
                raise Refusal(f"harm.{key}: the numbers must rise {ends}.")
        with placed("harm.second_injury"):
            self.rank(self.second_injury or "unharmed")
        for number, row in enumerate(self.rolled or (), 1):
            with placed(f"harm.rolled {number}, harm"):
                self.rank(row.harm)
        with placed("harm.base"):
            span = base_roll(self.base).span
        check_cover(self.rolled_rows, *span, "harm.rolled")

    def _check_steps(self) -> None:
        if self.steps is None:
            return
        if not self.steps:
            raise Refusal('a ladder needs a step. For a game with no harm, set mode = "none".')
        if "injury_modifier" in self.model_fields_set:
            raise Refusal("each step has its own modifier, so injury_modifier would go unused.")
        for name in self.names[1:]:
            if list(map(fold, self.names)).count(fold(name)) > 1:
                raise Refusal(f"it already has {quoted(name)}. Every ladder starts at unharmed.")
        for one, following in pairwise(self.steps):
            if one.dead or HARMS.index(following.harm) < HARMS.index(one.harm):
                raise Refusal(
                    f"{quoted(following.name)} cannot come after {quoted(one.name)}. List the "
                    "mildest first, then those with out = true, and last the one with dead = true."
                )

    def severity(self, terms: Terms, striker: Role) -> int:
        """How bad a blow is, before any critical."""
        by, on = terms.side(striker), terms.side(OTHER[striker])
        added = (terms.harm or 0) if striker == "actor" else 0
        return by.weapon - on.armour + added + self.group_severity(by.heads)

    def group_severity(self, heads: int) -> int:
        return int(group_bonus(heads) * Fraction(str(self.group_blow)))

    def automatic_harm(self, terms: Terms, striker: Role, grade: Grade) -> str:
        critical = self.critical if grade in CRITICALS else 0
        return self.at_severity(self.severity(terms, striker) + critical)

    def after(self, before: str, blow: str) -> str:
        """One person's step after a blow. It never improves."""
        if self.step(before).harm == "injured" and 0 < self.rank(blow) <= self.rank(before):
            blow = self.second_injury or self.names[min(self.rank(before) + 1, len(self.names) - 1)]
        return self.worst([before, blow])

    def short_of_death(self, name: str) -> str:
        return self.names[self.rank(name) - self.step(name).dead]

    def losses(self, members: int, blow: str, strikers: int) -> int:
        """How many of a group a blow puts out. One that has no striker has no cap."""
        step = self.step(blow)
        lost, cap = ceil(members * Fraction(str(self.share(step)))), self.cap(step)
        return min(lost, cap * strikers) if strikers and cap else lost


def _at(least: Mapping[str, int], number: int) -> str:
    return next((name for name in reversed(list(least)) if number >= least[name]), "unharmed")


def group_bonus(members: int) -> int:
    """ceil(log2 n), in whole numbers."""
    return max(members - 1, 0).bit_length()
