"""The NKR: every term is a die added to the pool, and nothing is added to the dice."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Literal

from pydantic import Field, JsonValue

from nkr_tui.common.model import Line, Model, Name
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import signed
from nkr_tui.rules.bands import Band, by_number, check_cover
from nkr_tui.rules.check import (
    GRADE_LABELS,
    GRADES,
    LOSSES,
    WINS,
    Blow,
    Chance,
    Grade,
    Plan,
    Result,
    Role,
    Terms,
    net_of,
)
from nkr_tui.rules.dice import Dice, kept_faces
from nkr_tui.rules.effects import Effects
from nkr_tui.rules.harm import blow_odds, strikers
from nkr_tui.rules.pool import BaseRoll, base_roll, hand_odds, total_odds
from nkr_tui.rules.ruleset import Ruleset, placed_base

# Odds of harm from readings list every hand that can be kept, at each key press.
MOST_HANDS_WITH_HARM = 500

Hand = Sequence[tuple[int, int]]  # (sides, face)


class Outcome(Band):
    label: Line = ""
    grade: Grade
    effects: Effects = ()

    @property
    def title(self) -> str:
        return self.label or GRADE_LABELS[self.grade]


class ReadingRow(Band):
    label: Line = ""
    harm: Name | None = None
    # From an opponent, this harm does no worse than put out someone who was unhurt.
    spares_unhurt: bool = False
    effects: Effects = ()


class Reading(Model):
    name: Name
    die: Literal["highest", "lowest"]
    when: Literal["hit", "blow", "always"] = "hit"
    rows: tuple[ReadingRow, ...] = ()

    @cached_property
    def row_at(self) -> dict[int, ReadingRow]:
        return by_number(self.rows)

    def read(self, hand: Hand, striker: Role) -> tuple[int | str, str | None]:
        faces = [face if striker == "actor" else sides + 1 - face for sides, face in hand]
        face = max(faces) if self.die == "highest" else min(faces)
        if not self.rows:
            return face, None
        row = self.row_at[face]
        return row.label or face, row.harm


class Diceless(Model):
    """The least net that earns each grade."""

    failure: int = -2
    mixed: int = 0
    success: int = 1
    crit_success: int = 3

    @property
    def steps(self) -> list[int]:
        return [self.failure, self.mixed, self.success, self.crit_success]


class Nkr(Ruleset):
    base: str
    modifier_die: str = ""
    outcomes: tuple[Outcome, ...]
    readings: tuple[Reading, ...] = Field(default=(), max_length=10)
    diceless: Diceless = Field(default_factory=Diceless)

    @property
    def roll(self) -> BaseRoll:
        return base_roll(self.base, self.modifier_die)

    @cached_property
    def outcome_at(self) -> dict[int, Outcome]:
        return by_number(self.outcomes)

    @cached_property
    def readings_do_harm(self) -> bool:
        return any(row.harm for reading in self.readings for row in reading.rows)

    @property
    def reading_names(self) -> tuple[str, ...]:
        return tuple(reading.name for reading in self.readings)

    def check(self) -> None:
        super().check()
        placed_base("base", self.base)
        roll = placed_base("modifier_die", self.base, self.modifier_die)
        check_cover(self.outcomes, *roll.span, "outcomes")
        for number, reading in enumerate(self.readings, 1):
            if reading.rows:
                check_cover(reading.rows, 1, roll.largest, f"readings {number}, rows")
        if self.diceless.steps != sorted(self.diceless.steps):
            raise Refusal("diceless: the numbers must rise from failure to crit_success.")
        if self.readings_do_harm and roll.hands() > MOST_HANDS_WITH_HARM:
            raise Refusal(
                f"readings: harm needs a base with at most {MOST_HANDS_WITH_HARM} different "
                f"hands, such as 2d20 or 3d12; {self.base} has {roll.hands():,}."
            )

    def plan(self, terms: Terms) -> Plan:
        net = net_of(terms.factors)
        if terms.diceless:
            grade = GRADES[sum(net >= least for least in self.diceless.steps)]
            label = next((o.title for o in self.outcomes if o.grade == grade), GRADE_LABELS[grade])
            sure = Chance(grade=grade, label=label, probability=Fraction(1))
            summary = f"Net {signed(net)}: no dice, the net alone decides"
            return self.graded_plan(terms, terms.factors, (), summary, net, (sure,))
        totals = total_odds(self.roll, net)
        odds = tuple(
            Chance(
                grade=outcome.grade,
                label=outcome.title,
                probability=sum(
                    (totals.get(total, 0) for total in range(outcome.low, outcome.high + 1)),
                    Fraction(0),
                ),
            )
            for outcome in sorted(self.outcomes, key=lambda outcome: outcome.low)
        )
        dice, summary = self.roll.dice(net), self.roll.spelled_out(net)
        plan = self.graded_plan(terms, terms.factors, dice, summary, net, odds)
        if plan.blows and self.readings_do_harm:
            hands = hand_odds(self.roll, net).items()
            return replace(plan, blows=blow_odds((self._blows(terms, h), p) for h, p in hands))
        return plan

    def resolve(self, terms: Terms, plan: Plan, fallen: Dice) -> Result:
        if terms.diceless:
            return self.certain_result(terms, plan)
        dice = self.roll.mark(fallen, plan.number)
        total = sum(kept_faces(dice))
        outcome = self.outcome_at[total]
        # A modifier die that is kept stands in for a base die, and is mirrored as one.
        hand = [
            (d.sides if d.role == "base" else self.roll.largest, d.face) for d in dice if d.kept
        ]
        readings = self._readings(terms, hand, outcome.grade)
        return replace(
            self.graded_result(terms, outcome.grade, outcome.title, dice, total),
            readings=readings,
            details=tuple(f"{name} {value}" for name, value in readings.items()),
            blows=self._blows(terms, hand),
        )

    def _readings(self, terms: Terms, hand: Hand, grade: Grade) -> dict[str, JsonValue]:
        found: dict[str, JsonValue] = {}
        for reading in self.readings:
            if reading.when == "always" or grade not in LOSSES:
                found[reading.name] = reading.read(hand, "actor")[0]
            if reading.when == "hit" and terms.fight and grade not in WINS:
                name = f"their {reading.name}" if reading.name in found else reading.name
                found[name] = reading.read(hand, "opponent")[0]
        return found

    def _blows(self, terms: Terms, hand: Hand) -> tuple[Blow, ...]:
        grade = self.outcome_at[sum(face for _, face in hand)].grade
        if not self.readings_do_harm:
            return self.harm.automatic_blows(terms, grade)
        blows = []
        for striker in strikers(terms, grade):
            automatic = self.harm.automatic_blow(terms, striker, grade)
            harms = [reading.read(hand, striker)[1] for reading in self.readings]
            if striker == "actor" and terms.harm is not None:
                harms.append(automatic.harm)
            blows.append(Blow(automatic.on, self.harm.worst(harm for harm in harms if harm)))
        return tuple(blows)

    def explained(self) -> tuple[str, ...]:
        bands = ", ".join(f"{outcome.range} {outcome.title}" for outcome in self.outcomes)
        readings = " ".join(
            f"The {reading.die} kept die is the {reading.name}." for reading in self.readings
        )
        return (
            "Say what you do. Everything that helps is a plus and everything that hinders is a "
            "minus: skills, gear, friends, weather, opponents. Together they make one net.",
            f"You roll {self.base}, and one more d{self.roll.modifier_size} for each point of the "
            "net. Keep the highest if the net is plus and the lowest if it is minus. Nothing is "
            "added to the dice.",
            f"Read what you kept: {bands}. {readings}".strip(),
            "A stunt trades dice for an extra effect on a success. In a fight one roll covers both "
            "sides: succeed and your blow lands, fail and theirs does.",
        )
