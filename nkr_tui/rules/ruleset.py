"""The protocol that a system follows, and the keys that every ruleset file shares."""

from abc import abstractmethod
from fractions import Fraction
from functools import cached_property
from typing import ClassVar, Literal

from pydantic import Field

from nkr_tui.common.model import Line, Model, Name
from nkr_tui.common.refusal import Refusal, placed
from nkr_tui.common.text import fold, fold_text, signed
from nkr_tui.rules.bands import band_for, by_number
from nkr_tui.rules.check import (
    GRADE_LABELS,
    Blow,
    Chance,
    Factor,
    Grade,
    Plan,
    Question,
    Result,
    Terms,
    net_of,
)
from nkr_tui.rules.dice import Dice, kept_faces
from nkr_tui.rules.effects import check_effects, track_called
from nkr_tui.rules.harm import HarmRules, blow_odds, fate_choice
from nkr_tui.rules.pool import BaseRoll, base_roll, total_odds
from nkr_tui.rules.stunts import NamedStunt, Price, StuntRule, TrackCost
from nkr_tui.rules.tracks import SheetField, Track, check_sheet


class ClashRules(Model):
    # Whether each side counts all the skills that are named, or only its best.
    skills: Literal["best", "all"] = "best"
    # "most" is the rating of a side's most numerous members, +1 if someone better leads them.
    rating: Literal["most", "best"] = "most"
    # Unless blows can kill, the winner chooses the loser's fate after them.
    lethal: bool = False


class Ruleset(Model):
    """A system's numbers. A subclass says what to ask, what the odds are, and what dice mean."""

    # The `key=` terms that this system adds to the common ones.
    keys: ClassVar[tuple[str, ...]] = ()
    # Whether a skill can be more than relevant, so that the builder offers `++`.
    relevance_counts: ClassVar[bool] = False

    name: Name = Field(min_length=1)
    system: str
    summary: Line = ""
    experimental: bool = False
    diceless_by_default: bool = False
    stunt_cost: Price = 1
    stunts: dict[Name, NamedStunt] = Field(default_factory=dict)
    helpers: Literal["group", "each"] = "group"
    harm: HarmRules = Field(default_factory=HarmRules)
    clash: ClashRules = Field(default_factory=ClashRules)
    tracks: tuple[Track, ...] = ()
    fields: tuple[SheetField, ...] = ()

    def questions(self, terms: Terms) -> tuple[Question, ...]:
        return ()

    @abstractmethod
    def plan(self, terms: Terms) -> Plan: ...

    @abstractmethod
    def resolve(self, terms: Terms, plan: Plan, fallen: Dice) -> Result: ...

    @abstractmethod
    def explained(self) -> tuple[str, ...]:
        """The rules in a few paragraphs, for someone who has never played."""

    def raise_ante(self, terms: Terms) -> dict[str, str]:
        """The answers that change when a side raises the ante."""
        raise Refusal(f"{self.name} has no ante. It belongs to one-roll contests.")

    def check(self) -> None:
        """Refuse a file whose parts do not fit together."""
        check_sheet(self.tracks, self.fields)
        self.harm.check()
        for name, stunt in self.stunts.items():
            if isinstance(stunt.cost, TrackCost):
                with placed(f"stunts, {name}, cost"):
                    self.track(stunt.cost.track)
            check_effects(stunt.effects, self.tracks, self.reading_names, f"stunts, {name}")

    @property
    def reading_names(self) -> tuple[str, ...]:
        """The readings that an effect can name."""
        return ()

    def track(self, name: str) -> Track:
        return track_called(name, self.tracks)

    @cached_property
    def _stunts(self) -> dict[str, StuntRule]:
        return {fold_text(name): stunt for name, stunt in self.stunts.items()}

    def stunt(self, name: str) -> StuntRule:
        return self._stunts.get(fold(name)) or StuntRule()

    def price_of(self, name: str) -> int:
        """The dice that a stunt gives up. Below zero, it gains them."""
        stunt = self.stunt(name)
        dice = 0 if isinstance(stunt.cost, TrackCost) else stunt.cost
        return (self.stunt_cost if dice is None else dice) - stunt.bonus

    def graded_plan(
        self,
        terms: Terms,
        factors: tuple[Factor, ...],
        dice: Dice,
        summary: str,
        number: int,
        odds: tuple[Chance, ...],
    ) -> Plan:
        """A plan whose blows follow from the grade alone."""
        cases = [
            (self.harm.automatic_blows(terms, chance.grade), chance.probability)
            for chance in odds
            if chance.grade
        ]
        return Plan(factors, dice, summary, odds, number, blow_odds(cases))

    def pass_or_fail(
        self,
        terms: Terms,
        factors: tuple[Factor, ...],
        dice: Dice,
        summary: str,
        number: int,
        success: Fraction,
    ) -> Plan:
        if terms.diceless:
            success = Fraction(success >= Fraction(1, 2))
            dice, summary = (), "No dice: the likelier outcome happens"
        odds = (
            Chance(grade="failure", label=GRADE_LABELS["failure"], probability=1 - success),
            Chance(grade="success", label=GRADE_LABELS["success"], probability=success),
        )
        return self.graded_plan(terms, factors, dice, summary, number, odds)

    def graded_result(
        self, terms: Terms, grade: Grade, label: str = "", dice: Dice = (), total: int | None = None
    ) -> Result:
        return Result(
            label or GRADE_LABELS[grade],
            grade,
            dice,
            total,
            blows=self.harm.automatic_blows(terms, grade),
            choice=fate_choice(terms, grade),
        )

    def certain_result(self, terms: Terms, plan: Plan) -> Result:
        """The result of a diceless plan."""
        sure = next(chance for chance in plan.odds if chance.probability == 1)
        assert sure.grade
        return self.graded_result(terms, sure.grade, sure.label)

    def plan_harm(self, factors: tuple[Factor, ...], diceless: bool) -> Plan:
        """Harm on its own, where the net is the severity of the blow."""
        net = net_of(factors)
        base = base_roll(self.harm.base)
        chances = dict.fromkeys(self.harm.names, Fraction(0))
        dice: Dice = ()
        if diceless:
            chances[self.harm.at_severity(net)] = Fraction(1)
            summary = f"Severity {signed(net)}: no dice"
        else:
            dice, summary = base.dice(net), base.spelled_out(net)
            bands = by_number(self.harm.rolled_rows)
            for total, chance in total_odds(base, net).items():
                chances[bands[total].harm] += chance
        odds = tuple(
            Chance(label=harm.capitalize(), probability=chance) for harm, chance in chances.items()
        )
        blows = blow_odds(([Blow("actor", harm)], chance) for harm, chance in chances.items())
        return Plan(factors, dice, summary, odds, net, blows)

    def resolve_harm(self, plan: Plan, fallen: Dice) -> Result:
        dice = base_roll(self.harm.base).mark(fallen, plan.number)
        total = sum(kept_faces(dice)) if dice else None
        harm = (
            band_for(self.harm.rolled_rows, total).harm
            if total
            else self.harm.at_severity(plan.number)
        )
        return Result(
            harm.capitalize(), None, dice, total, {"harm": harm}, blows=(Blow("actor", harm),)
        )


def placed_base(place: str, base: str, modifier_die: str = "") -> BaseRoll:
    with placed(place):
        return base_roll(base, modifier_die)
