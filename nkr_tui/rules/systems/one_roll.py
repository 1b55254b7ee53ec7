"""One roll: success, time, impact and both sides' attrition in a single throw."""

from collections import Counter
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import product
from typing import Literal

from pydantic import Field, JsonValue

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import choose, counted, listed, signed, whole_number
from nkr_tui.rules.bands import Band, band_for, check_cover
from nkr_tui.rules.check import (
    NET_LIMIT,
    OTHER,
    Blow,
    Choice,
    Factor,
    Plan,
    Question,
    Result,
    Role,
    Terms,
    net_of,
)
from nkr_tui.rules.dice import Dice, Die, notation
from nkr_tui.rules.durations import read_duration, write_duration
from nkr_tui.rules.ruleset import NO_CRITICALS, Ruleset

SIDES = 10
FIGHT_DIE = 6
# A margin of this much is called easy, or bad.
WIDE_MARGIN = 4
AFFINITIES = ("physical", "mental", "spiritual")
# The labels of the actor's attrition die and the opponent's.
ATTRITION = ("own", "theirs")
_PACES = (
    ("1", "absurdly fast", 0.1),
    ("2", "much faster", 0.5),
    ("3-4", "a bit faster", 0.75),
    ("5-6", "as planned", 1),
    ("7-8", "a bit slower", 1.25),
    ("9", "much slower", 2),
    ("10", "absurdly slow", 10),
)
_IMPACTS = (("1-4", "negligible"), ("5-7", "slight"), ("8-9", "significant"), ("10", "absurd"))
_DURATIONS = ("1m", "10m", "30m", "1h", "4h", "1d", "1w")


class Pace(Band):
    factor: float = Field(gt=0, le=1000)


class OneRoll(Ruleset):
    keys = ("diff", "affinity", "time", "impact", "attrition")
    idle_harm_keys = NO_CRITICALS

    target: int = Field(default=6, ge=1, le=SIDES)
    most_competences: int = Field(default=3, ge=0)
    attrition_dice: tuple[int, ...] = Field(default=(4, 6, 8, 10), min_length=1, max_length=10)
    # With none, a fight starts on the smallest attrition die that is at least a d6.
    fight_die: int | None = None
    spend_past_faces: bool = True
    loser_beaten: bool = True
    numbers: Literal["double", "group"] = "double"
    time: tuple[Pace, ...] = Field(
        default_factory=lambda: tuple(Pace(range=r, label=n, factor=f) for r, n, f in _PACES)
    )
    impact: tuple[Band, ...] = Field(
        default_factory=lambda: tuple(Band(range=span, label=label) for span, label in _IMPACTS)
    )

    def check(self) -> None:
        super().check()
        check_cover(self.time, 1, SIDES, "time")
        check_cover(self.impact, 1, SIDES, "impact")
        sizes = list(self.attrition_dice)
        if sizes != sorted(set(sizes)) or sizes[0] < 2 or sizes[-1] > 100:
            raise Refusal("attrition_dice: list sizes from 2 to 100, smallest first.")
        if self.first_fight_die not in sizes:
            raise Refusal(f"fight_die: it should be {listed(map(str, sizes), 'or')}.")

    @property
    def first_fight_die(self) -> int:
        usual = (size for size in self.attrition_dice if size >= FIGHT_DIE)
        return next(usual, self.attrition_dice[-1]) if self.fight_die is None else self.fight_die

    def numbers_worth(self, heads: int, against: int) -> int:
        if self.numbers == "group":
            return super().numbers_worth(heads, against)
        return int(heads >= 2 * max(against, 1))

    def _fights_by_attrition(self, terms: Terms) -> bool:
        """It takes the place of automatic harm."""
        return terms.fight and terms.mode == "automatic" and not terms.diceless

    def armed(self, terms: Terms, striker: Role) -> bool:
        if self._fights_by_attrition(terms):
            return striker == "actor" and terms.harm is not None
        return super().armed(terms, striker)

    def questions(self, terms: Terms) -> tuple[Question, ...]:
        none = ("", "not rolled")
        sizes = tuple((f"d{size}", f"d{size} each") for size in self.attrition_dice)
        shifts = tuple((f"{shift:+d}", _means(shift)) for shift in range(-3, 4))
        durations = tuple((span, f"about {span}") for span in _DURATIONS)
        targets = tuple((str(face), f"{face} or more") for face in range(1, SIDES + 1))
        return (
            Question("diff", "Target", targets, str(self.target)),
            Question("affinity", "Affinity", (("", "none"), *((a, a) for a in AFFINITIES))),
            Question("time", "Time", (none, *durations), open_ended=True),
            Question("impact", "Impact", (none, *shifts[3:], *shifts[:3])),
            Question("attrition", "Attrition", sizes, f"d{self.first_fight_die}")
            if self._fights_by_attrition(terms)
            else Question("attrition", "Attrition", (none, *sizes)),
        )

    def raise_ante(self, terms: Terms) -> dict[str, str]:
        size = self._attrition_size(terms)
        if not size or not terms.opponent:
            raise Refusal("The ante needs a contest with attrition: an opponent, and attrition=.")
        if size == self.attrition_dice[-1]:
            raise Refusal(f"The ante is already as high as it goes, d{size}.")
        return {"attrition": f"d{self.attrition_dice[self.attrition_dice.index(size) + 1]}"}

    def _attrition_size(self, terms: Terms) -> int:
        typed = terms.answers.get("attrition")
        if typed is None:
            return self.first_fight_die if self._fights_by_attrition(terms) else 0
        names = [f"d{size}" for size in self.attrition_dice]
        return int(choose(f"d{typed.lower().split('d')[-1]}", names, "attrition=")[1:])

    def _weigh(self, terms: Terms) -> tuple[Factor, ...]:
        factors = []
        if "affinity" in terms.answers:
            affinity = choose(terms.answers["affinity"], AFFINITIES, "affinity=")
            for side, sign, whose in ((terms.actor, 1, ""), (terms.opponent, -1, "their ")):
                if side and (value := side.affinities.get(affinity, 0)):
                    label = f"{whose}{affinity} affinity"
                    factors.append(Factor(label=label, value=sign * value, hidden=side.hidden))
        competences: Counter[int] = Counter()
        for factor in terms.factors:
            if factor.kind in ("skill", "stat", "opposing"):
                step = -1 if factor.kind == "opposing" else 1
                competences[step] += 1
                spare = competences[step] > self.most_competences
                factor = (
                    factor.but(value=0, worth="not counted") if spare else factor.but(value=step)
                )
            factors.append(factor)
        return tuple(factors)

    def plan_dice(self, terms: Terms) -> Plan:
        factors = self._weigh(terms)
        asked = whole_number(terms.answers.get("diff", str(self.target)), "diff=", 1, SIDES + 1)
        target = asked - net_of(factors)
        dice = [Die(sides=SIDES, label="success")]
        notes = []
        if planned := _planned_seconds(terms):
            dice.append(Die(sides=SIDES, label="time"))
            ends = [write_duration(s) for s in sorted(planned * pace.factor for pace in self.time)]
            notes.append(f"Planned for {write_duration(planned)}: {ends[0]} to {ends[-1]}")
        if "impact" in terms.answers:
            dice.append(Die(sides=SIDES, label="impact"))
            notes.append(f"A d10 tells how much mess it makes, by {_means(_impact_shift(terms))}")
        if size := self._attrition_size(terms):
            dice += [Die(sides=size, label=label) for label in ATTRITION]
        needs = f"{target} or more succeeds"
        if not 1 < target <= SIDES:
            needs = "success is certain" if target <= 1 else "success is impossible"
        rolled = f"roll {counted(len(dice), 'die', 'dice')} ({notation(dice)})"
        summary = f"Target {target}: {rolled}, {needs}".replace("-", "−")
        success = Fraction(min(max(SIDES + 1 - target, 0), SIDES), SIDES)
        if terms.diceless and ("attrition" in terms.answers or "impact" in terms.answers):
            raise Refusal("attrition= and impact= each add dice, so they need a roll.")
        if size and terms.mode == "chosen":
            raise Refusal("A check does harm by attrition or by harm=chosen, not by both.")
        if size:
            notes.append(
                f"Each side takes 1d{size} attrition (wear and wounds), less if it wins well"
            )
        if self._beats_loser(terms):
            notes.append("This is the whole fight: the loser is beaten")
        plan = self.pass_or_fail(terms, factors, tuple(dice), summary, target, success)
        return plan if terms.diceless else plan._replace(notes=tuple(notes))

    def plan(self, terms: Terms) -> Plan:
        plan, size = super().plan(terms), self._attrition_size(terms)
        return plan._replace(blows=_worn(plan.blows, size)) if size else plan

    def _beats_loser(self, terms: Terms) -> bool:
        return self.loser_beaten and terms.fight

    def whole_results(self, terms: Terms, plan: Plan) -> Iterable[tuple[Result, Fraction]]:
        dice = [die for die in plan.dice if die.label in ("success", *ATTRITION)]
        throws = list(product(*([die.showing(n + 1) for n in range(die.sides)] for die in dice)))
        return [(self.read_dice(terms, plan, it), Fraction(1, len(throws))) for it in throws]

    def read_dice(self, terms: Terms, plan: Plan, fallen: Dice) -> Result:
        if terms.diceless:
            result = self.certain_result(terms, plan)._replace(seconds=_planned_seconds(terms))
        else:
            result = self._thrown(terms, plan, fallen)
        loser: Role = "opponent" if result.grade == "success" else "actor"
        return result._replace(beaten=loser) if self._beats_loser(terms) else result

    def _thrown(self, terms: Terms, plan: Plan, fallen: Dice) -> Result:
        faces = {die.label: die.face for die in fallen}
        won = faces["success"] >= plan.number
        margin = faces["success"] - plan.number if won else plan.number - 1 - faces["success"]
        result = self.graded_result(
            terms, "success" if won else "failure", fallen, faces["success"]
        )
        readings: dict[str, JsonValue] = {"margin": margin}
        clauses = [_verdict(won, margin)]
        if "time" in faces:
            pace = band_for(self.time, faces["time"])
            seconds = round(_planned_seconds(terms) * pace.factor, 3)
            readings["seconds"] = seconds if seconds % 1 else int(seconds)
            clauses.append(f"takes {write_duration(seconds)} ({pace.label})")
            result = result._replace(seconds=seconds)
        if "impact" in faces:
            shifted = min(max(faces["impact"] + _impact_shift(terms), 1), SIDES)
            readings["impact"] = band_for(self.impact, shifted).label
            clauses.append(f"has {readings['impact']} impact")
        details = [listed(clauses)]
        if "own" in faces:
            readings["attrition"] = [faces["own"], faces["theirs"]]
            us, them = terms.name_of("actor"), terms.name_of("opponent")
            details.append(f"Attrition: {faces['own']} for {us}, {faces['theirs']} for {them}")
            by: Role = "actor" if won else "opponent"
            if margin:
                details.append(
                    f"The win gives {terms.name_of(by)} {counted(margin, 'point')} to change those"
                )
            result = self._with_attrition(result, by, margin, fallen[-2:])
        return result._replace(readings=readings, details=tuple(details))

    def _with_attrition(self, result: Result, winner: Role, margin: int, dice: Dice) -> Result:
        faces: dict[Role, int] = {"actor": dice[0].face, "opponent": dice[1].face}
        if not margin:
            worn = tuple(Blow(on, attrition=face) for on, face in faces.items())
            return result._replace(blows=result.blows + worn)
        spend = Choice(
            kind="spend",
            by=winner,
            faces=(faces[winner], faces[OTHER[winner]]),
            margin=margin,
            sides=dice[0].sides,
            past_faces=self.spend_past_faces,
        )
        return result._replace(choice=spend)


def _verdict(won: bool, margin: int) -> str:
    if won:
        return (
            "It only just works" if not margin else "It works" + " easily" * (margin >= WIDE_MARGIN)
        )
    return "It only just fails" if not margin else "It fails" + " badly" * (margin >= WIDE_MARGIN)


def _means(shift: int) -> str:
    return f"{'loud' if shift > 0 else 'quiet'} means ({signed(shift)})" if shift else "usual means"


def _worn(blows: Mapping[Blow, Fraction], size: int) -> dict[Blow, Fraction]:
    """Each side's blows together with its attrition, since the two can add up on one sheet."""
    worn: dict[Blow, Fraction] = {}
    for side in OTHER:
        taken = {blow: chance for blow, chance in blows.items() if blow.on == side}
        taken[Blow(side)] = taken.get(Blow(side), 0) + 1 - sum(taken.values(), Fraction(0))
        for (blow, chance), face in product(taken.items(), range(1, size + 1)):
            if chance:
                worn[blow._replace(attrition=face)] = chance / size
    return worn


def _planned_seconds(terms: Terms) -> float:
    return read_duration(terms.answers["time"]) if "time" in terms.answers else 0


def _impact_shift(terms: Terms) -> int:
    return whole_number(terms.answers["impact"], "impact=", -NET_LIMIT, NET_LIMIT)
