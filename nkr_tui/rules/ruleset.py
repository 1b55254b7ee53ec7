"""The protocol that a system follows, and the keys that every ruleset file shares."""

from abc import abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cache, cached_property, partial
from itertools import product
from math import prod
from typing import ClassVar, Literal

from pydantic import Field

from nkr_tui.common.model import Line, Model, Name
from nkr_tui.common.refusal import Refusal, placed
from nkr_tui.common.text import fold, fold_text, quoted
from nkr_tui.rules.blows import blow_odds, fate_replaces_blows, gathered, strikers, winner
from nkr_tui.rules.check import (
    GRADE_LABELS,
    OTHER,
    WINS,
    Blow,
    Chance,
    Choice,
    Factor,
    Grade,
    Plan,
    Question,
    Result,
    Role,
    Terms,
)
from nkr_tui.rules.dice import Dice
from nkr_tui.rules.effects import TrackEffect, check_effects, track_called
from nkr_tui.rules.harm import HarmRules, group_bonus
from nkr_tui.rules.harm_roll import LABELS, blow_net, harm_odds, plan_blow, read_blow
from nkr_tui.rules.pool import BaseRoll, base_roll
from nkr_tui.rules.stunts import NamedStunt, Price, StuntRule, TrackCost
from nkr_tui.rules.tracks import SheetField, Track, check_sheet

NO_TALLY = {"tally": "only a one-roll ruleset deals attrition"}
NO_CRITICALS = dict.fromkeys(("critical", "rolled_critical"), "only the NKR has criticals")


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
    # The keys of `[harm]` that this system has no use for, and why.
    idle_harm_keys: ClassVar[dict[str, str]] = NO_TALLY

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

    def __hash__(self) -> int:
        """For caches of what is drawn under it. Some of its fields have no hash."""
        return hash(self.name)

    def questions(self, terms: Terms) -> tuple[Question, ...]:
        return ()

    @abstractmethod
    def plan_dice(self, terms: Terms) -> Plan:
        """The system's own dice and odds. `plan` adds the blows."""

    @abstractmethod
    def read_dice(self, terms: Terms, plan: Plan, fallen: Dice) -> Result:
        """What the system's own dice mean. `resolve` adds the harm that weapons do."""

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
                    if not stunt.cost.change:
                        raise Refusal("a change of 0 costs nothing. Write cost = 0.")
            check_effects(stunt.effects, self.tracks, self.reading_names, f"stunts, {name}")

    def check_all_is_used(self) -> None:
        """Refuse a file with a part that can do nothing. A campaign's own copy may have one."""
        for key, cause in self.idle_harm_keys.items():
            if key in self.harm.model_fields_set:
                raise Refusal(f"harm.{key}: {cause}, so it would do nothing. Take it out.")
        if (last := self.harm.ladder[-1]).dead and last.modifier:
            raise Refusal("harm.steps: the dead make no checks, so that step takes no modifier.")
        for key, names in (("stunts", self.stunts), ("readings", self.reading_names)):
            for name, times in Counter(map(fold, names)).items():
                if times > 1:
                    raise Refusal(f"{key}: two are called {quoted(name)}.")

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

    def price_of(self, name: str, given: int | None = None) -> int:
        """The dice that a stunt gives up. Below zero, it gains them. `given` is the GM's price."""
        stunt = self.stunt(name)
        own = 0 if isinstance(stunt.cost, TrackCost) else stunt.cost
        return next(it for it in (given, own, self.stunt_cost) if it is not None) - stunt.bonus

    def numbers_worth(self, heads: int, against: int) -> int:
        """What a side gains from how many it is."""
        return group_bonus(heads)

    def plan(self, terms: Terms) -> Plan:
        plan = self.plan_dice(terms)
        if not (self.tracks or strikers(terms, "mixed")):
            return plan  # nothing can happen to a sheet
        dice, notes = plan.dice, plan.notes
        for striker in self._rolling_harm(terms):
            more, note = plan_blow(self.harm, terms, striker)
            dice, notes = dice + more, (*notes, note)
        alike: dict[tuple[Grade | None, tuple[Blow, ...]], Fraction] = defaultdict(Fraction)
        for result, chance in self.results(terms, plan):
            alike[result.grade, result.blows] += chance
        results = ((Result("", grade, blows=own), it) for (grade, own), it in alike.items())
        cases = self._cases(terms, results)
        blows = blow_odds((blows, chance) for _, blows, chance in cases)
        return plan._replace(dice=dice, notes=notes, blows=blows)

    def resolve(self, terms: Terms, plan: Plan, fallen: Dice) -> Result:
        own = tuple(die for die in fallen if die.label not in LABELS.values())
        result = self.read_dice(terms, plan, own)
        rolled: dict[Role, str] = {}
        said, thrown = list(result.details), result.dice
        for striker in self._rolling_harm(terms):
            dice, row = read_blow(self.harm, terms, striker, result.grade, fallen)
            if row:
                rolled[striker] = row.harm
                if row.label:
                    said.append(f"The blow on {terms.name_of(OTHER[striker])}: {row.label}")
            thrown += dice
        result = result._replace(dice=thrown, details=tuple(said))
        return self._settled(terms, result, self._blows(terms, result, rolled))

    def endings(self, terms: Terms, plan: Plan) -> Iterator[tuple[Result, Fraction]]:
        """All that `resolve` can give, with its chance. Results that do the same may be as one."""
        for result, blows, chance in self._cases(terms, self.whole_results(terms, plan)):
            yield self._settled(terms, result, blows), chance

    def results(self, terms: Terms, plan: Plan) -> Iterable[tuple[Result, Fraction]]:
        """What `read_dice` can give, as far as grades and blows go."""
        possible = (chance for chance in plan.odds if chance.probability)
        return [(self.graded_result(terms, c.grade), c.probability) for c in possible if c.grade]

    def whole_results(self, terms: Terms, plan: Plan) -> Iterable[tuple[Result, Fraction]]:
        """The same with the choices that are left open, which may be slow to list."""
        return self.results(terms, plan)

    def armed(self, terms: Terms, striker: Role) -> bool:
        """Whether this side's blow is graded by its weapon, and not in the system's own way."""
        return terms.mode != "none"

    def _rolling_harm(self, terms: Terms) -> list[Role]:
        if terms.mode != "rolled" or terms.diceless:
            return []
        return [role for role in strikers(terms, "mixed") if self.armed(terms, role)]

    def _cases(
        self, terms: Terms, results: Iterable[tuple[Result, Fraction]]
    ) -> Iterator[tuple[Result, tuple[Blow, ...], Fraction]]:
        """Each result with each fall of the harm dice."""
        rolling, odds_at = self._rolling_harm(terms), cache(partial(harm_odds, self.harm))
        for result, chance in results:
            landed = [role for role in rolling if role in strikers(terms, result.grade)]
            nets = (blow_net(self.harm, terms, role, result.grade) for role in landed)
            for fall in product(*(odds_at(net).items() for net in nets)):
                rolled = {role: harm for role, (harm, _) in zip(landed, fall, strict=True)}
                share = prod((share for _, share in fall), start=chance)
                yield result, self._blows(terms, result, rolled), share

    def _blows(self, terms: Terms, result: Result, rolled: Mapping[Role, str]) -> tuple[Blow, ...]:
        struck = (
            Blow(OTHER[by], rolled.get(by) or self.harm.automatic_harm(terms, by, result.grade))
            for by in strikers(terms, result.grade)
            if result.grade and self.armed(terms, by)
        )
        return gathered((*struck, *result.blows), self.harm)

    def _settled(self, terms: Terms, result: Result, blows: tuple[Blow, ...]) -> Result:
        """With its blows, who is beaten, and any fate that the winner has to choose."""
        result, won = result._replace(blows=blows), winner(result.grade)
        if not won:
            return result
        if terms.clash:
            result = result._replace(beaten=OTHER[won])
        if fate_replaces_blows(terms, result.grade):
            fallback = self.harm.step_of("", "downed").name
        elif terms.clash and not self.clash.lethal:
            fallback = "unharmed"
        else:
            return result
        fate = Choice(kind="fate", by=won, options=self.harm.names, fallback=fallback)
        return result._replace(choice=result.choice.but(then=fate) if result.choice else fate)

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
        return Plan(factors, dice, summary, odds, number)

    def graded_result(
        self, terms: Terms, grade: Grade, dice: Dice = (), total: int | None = None
    ) -> Result:
        """A result of a system with no readings, where only stunts have effects."""
        effects = self.stunt_effects(terms, grade)
        blows = (self.track_blow(terms, it) for it in effects if it.happens(terms))
        return Result(GRADE_LABELS[grade], grade, dice, total, blows=tuple(blows))

    def certain_result(self, terms: Terms, plan: Plan) -> Result:
        """The result of a diceless plan."""
        [(result, _)] = self.results(terms, plan)
        return result

    def stunt_effects(self, terms: Terms, grade: Grade) -> Iterator[TrackEffect]:
        for stunt in map(self.stunt, terms.stunts):
            if isinstance(stunt.cost, TrackCost):
                yield stunt.cost.effect
            if grade in WINS:
                yield from stunt.effects

    def track_blow(self, terms: Terms, effect: TrackEffect, face: int = 0) -> Blow:
        """`face` is what the reading shows, if the effect names one."""
        amount = abs(effect.change) if isinstance(effect.change, int) else face
        if effect.weapons:
            amount = max(amount + self.harm.severity(terms, OTHER[effect.who]), 0)
        return Blow(effect.who, tracks=((self.track(effect.track).name, effect.sign * amount),))


def placed_base(place: str, base: str, modifier_die: str = "") -> BaseRoll:
    with placed(place):
        return base_roll(base, modifier_die)
