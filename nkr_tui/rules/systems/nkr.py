"""The NKR: every term is a die added to the pool, and nothing is added to the dice."""

from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property

from pydantic import Field, JsonValue

from nkr_tui.common.model import Line, Model
from nkr_tui.common.refusal import Refusal, placed
from nkr_tui.common.text import fold, signed
from nkr_tui.rules.bands import Band, by_number, check_cover
from nkr_tui.rules.blows import strikers
from nkr_tui.rules.check import (
    GRADE_LABELS,
    GRADES,
    LOSSES,
    OTHER,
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
from nkr_tui.rules.effects import Effects, TrackEffect, check_effects
from nkr_tui.rules.pool import BaseRoll, base_roll, hand_odds, total_odds
from nkr_tui.rules.readings import Hand, Reading
from nkr_tui.rules.ruleset import Ruleset, placed_base
from nkr_tui.rules.stunts import StuntRule

# Odds that depend on readings list every hand that can be kept, at each key press.
MOST_HANDS_READ = 500


class Outcome(Band):
    label: Line = ""
    grade: Grade
    effects: Effects = ()

    @property
    def title(self) -> str:
        return self.label or GRADE_LABELS[self.grade]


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

    @cached_property
    def hands_matter(self) -> bool:
        """Whether two hands with one total can do different things to a sheet."""
        rows = (row for reading in self.readings for row in reading.rows)
        causes: tuple[Outcome | StuntRule, ...] = (*self.outcomes, *self.stunts.values())
        return any(row.harm or row.effects for row in rows) or any(
            effect.reading for cause in causes for effect in cause.effects
        )

    @property
    def reading_names(self) -> tuple[str, ...]:
        return tuple(reading.name for reading in self.readings)

    @cached_property
    def _reading_called(self) -> dict[str, Reading]:
        return {fold(reading.name): reading for reading in self.readings}

    def check(self) -> None:
        super().check()
        placed_base("base", self.base)
        roll = placed_base("modifier_die", self.base, self.modifier_die)
        check_cover(self.outcomes, *roll.span, "outcomes")
        for number, reading in enumerate(self.readings, 1):
            self._check_reading(reading, f"readings {number}")
        for number, outcome in enumerate(self.outcomes, 1):
            check_effects(outcome.effects, self.tracks, self.reading_names, f"outcomes {number}")
            self._check_blows_land(outcome.effects, outcome.grade, f"outcomes {number}")
        for name, stunt in self.stunts.items():
            self._check_blows_land(stunt.effects, "success", f"stunts, {name}")
        if self.diceless.steps != sorted(self.diceless.steps):
            raise Refusal("diceless: the numbers must rise from failure to crit_success.")
        if self.readings_do_harm and self.harm.mode in ("rolled", "none"):
            raise Refusal(
                f'harm.mode: it cannot be "{self.harm.mode}" while the rows of a reading do harm.'
            )
        if self.hands_matter and roll.hands() > MOST_HANDS_READ:
            raise Refusal(
                f"readings: harm or an effect needs a base with at most {MOST_HANDS_READ} "
                f"different hands, such as 2d20 or 3d12; {self.base} has {roll.hands():,}."
            )

    def _check_reading(self, reading: Reading, place: str) -> None:
        if reading.rows:
            check_cover(reading.rows, 1, self.roll.largest, f"{place}, rows")
        for number, row in enumerate(reading.rows, 1):
            check_effects(row.effects, self.tracks, self.reading_names, f"{place}, rows {number}")
            with placed(f"{place}, rows {number}, harm"):
                step = self.harm.step(row.harm or "unharmed")
            if row.spares_unhurt and not step.dead:
                raise Refusal(f"{place}, rows {number}: spares_unhurt is for a harm that kills.")

    def _check_blows_land(self, effects: Effects, grade: Grade, place: str) -> None:
        for number, effect in enumerate(effects, 1):
            if self._is_blow(effect) and grade in (WINS if effect.who == "actor" else LOSSES):
                raise Refusal(
                    f"{place}, effects {number}: {effect.reading} is read for a blow, and none "
                    f"lands on the {effect.who} here. Change who, or give the reading "
                    'when = "always".'
                )

    def _is_blow(self, effect: TrackEffect) -> bool:
        return bool(effect.reading) and self._reading_called[fold(effect.reading)].when != "always"

    def armed(self, terms: Terms, striker: Role) -> bool:
        if self.readings_do_harm and not terms.diceless:
            return striker == "actor" and terms.harm is not None
        return super().armed(terms, striker)

    def plan_dice(self, terms: Terms) -> Plan:
        net = net_of(terms.factors)
        if terms.diceless:
            outcome = self._diceless_outcome(net)
            sure = Chance(grade=outcome.grade, label=outcome.title, probability=Fraction(1))
            summary = f"Net {signed(net)}: no dice, the net alone decides"
            return Plan(terms.factors, (), summary, (sure,), net)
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
            for outcome in self._worst_first
        )
        return Plan(terms.factors, self.roll.dice(net), self.roll.spelled_out(net), odds, net)

    @cached_property
    def _worst_first(self) -> list[Outcome]:
        return sorted(self.outcomes, key=lambda outcome: outcome.low)

    def _diceless_outcome(self, net: int) -> Outcome:
        """A critical that the table lacks has the effects of a plain success or failure."""
        grade = GRADES[sum(net >= least for least in self.diceless.steps)]
        if own := next((it for it in self.outcomes if it.grade == grade), None):
            return own
        plain = (it.effects for it in self.outcomes if it.grade == grade.removeprefix("crit_"))
        return Outcome(range="0", grade=grade).but(effects=next(plain, ()))

    def results(self, terms: Terms, plan: Plan) -> Iterable[tuple[Result, Fraction]]:
        if terms.diceless:
            return [(self._result(terms, self._diceless_outcome(plan.number), ()), Fraction(1))]
        if self.hands_matter:
            return [
                (self._result(terms, self.outcome_at[sum(face for _, face in hand)], hand), chance)
                for hand, chance in hand_odds(self.roll, plan.number).items()
            ]
        return [
            (self._result(terms, outcome, ()), chance.probability)
            for outcome, chance in zip(self._worst_first, plan.odds, strict=True)
            if chance.probability
        ]

    def read_dice(self, terms: Terms, plan: Plan, fallen: Dice) -> Result:
        if terms.diceless:
            return self.certain_result(terms, plan)
        dice = self.roll.mark(fallen, plan.number)
        total = sum(kept_faces(dice))
        outcome = self.outcome_at[total]
        # A modifier die that is kept stands in for a base die, and is mirrored as one.
        hand = [
            (d.sides if d.role == "base" else self.roll.largest, d.face) for d in dice if d.kept
        ]
        readings: dict[str, JsonValue] = {}
        for reading in self.readings:
            for reader in reading.readers(terms, outcome.grade, strikers(terms, outcome.grade)):
                name = f"their {reading.name}" if reading.name in readings else reading.name
                readings[name] = reading.shown(hand, reader)
        result = self._result(terms, outcome, hand)
        details = (*(f"{name} {value}" for name, value in readings.items()), *result.details)
        return result._replace(dice=dice, total=total, readings=readings, details=details)

    def _result(self, terms: Terms, outcome: Outcome, hand: Hand) -> Result:
        """With no hand, no row is read, and a reading that an effect names is the middle face."""
        grade, landed = outcome.grade, strikers(terms, outcome.grade)
        blows: list[Blow] = []
        read: list[tuple[TrackEffect, Role]] = []
        for effect in (*outcome.effects, *self.stunt_effects(terms, grade)):
            if not self._is_blow(effect):
                read.append((effect, "actor"))
            elif OTHER[effect.who] in landed:
                read.append((effect, OTHER[effect.who]))
        for reading in self.readings:
            if hand and reading.rows:
                blows += reading.blows(hand, landed)
                read += reading.effects(hand, terms, grade, landed)
        armed: dict[Role, int] = {}
        for effect, reader in read:
            face = (self.roll.largest + 1) // 2
            if effect.reading and hand:
                face = self._reading_called[fold(effect.reading)].face(hand, reader)
            if effect.happens(terms):
                blows.append(self.track_blow(terms, effect, face))
                if effect.weapons:
                    armed[effect.who] = self.harm.severity(terms, OTHER[effect.who])
        details = tuple(
            f"{signed(more)} to the blow on {terms.name_of(on)}, from weapon, armour and numbers"
            for on, more in armed.items()
            if more and not any(terms.side(role).hidden for role in OTHER)
        )
        return Result(outcome.title, grade, blows=tuple(blows), details=details)
