"""The scale of 1–10: a d10 against a risk, with a die more for each degree of skill."""

from fractions import Fraction

from pydantic import Field, JsonValue

from nkr_tui.common.model import Model, Name
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import counted, whole_number
from nkr_tui.rules.bands import band_for
from nkr_tui.rules.check import (
    Chance,
    Choice,
    Factor,
    Plan,
    Question,
    Result,
    Terms,
    net_of,
    percent,
)
from nkr_tui.rules.dice import Dice, Die, keep, kept_faces
from nkr_tui.rules.free import saved_formula
from nkr_tui.rules.ruleset import NO_CRITICALS, NO_TALLY, Ruleset
from nkr_tui.rules.tables import RandomTable, find_table, make_table

SIDES = 10
RISKS = (
    "cannot fail",
    "almost sure",
    "very likely",
    "likely",
    "chancy",
    "a toss-up",
    "hard",
    "very hard",
    "desperate",
    "almost sure to fail",
)


class ExtraDice(Model):
    loose: int = Field(default=1, ge=0, le=10)
    extreme: int = Field(default=2, ge=0, le=10)
    legendary: int = Field(default=1, ge=0, le=10)
    stat: int = Field(default=1, ge=0, le=10)


class Scale(Ruleset):
    keys = ("diff", "table")
    relevance_counts = True
    idle_harm_keys = NO_TALLY | NO_CRITICALS

    difficulty: int = Field(default=6, ge=1, le=SIDES)
    risks: tuple[Name, ...] = Field(default=RISKS, min_length=SIDES, max_length=SIDES)
    extra_dice: ExtraDice = Field(default_factory=ExtraDice)
    most_dice: int = Field(default=5, ge=1, le=20)

    def risk_words(self, difficulty: int, whose: str = "") -> str:
        """Its word, beside the chance of an ordinary person, who rolls one die."""
        chance = percent(Fraction(SIDES + 1 - difficulty, SIDES))
        return f"{self.risks[difficulty - 1]} ({chance}{whose})"

    def questions(self, terms: Terms) -> tuple[Question, ...]:
        risk = Question(
            "diff",
            "Risk for an ordinary person",
            tuple((str(step), f"{step} {self.risk_words(step)}") for step in range(1, SIDES + 1)),
            str(self.difficulty),
        )
        saved = tuple((table.name, table.name) for table in terms.tables if _one_die(table))
        table = Question("table", "Outcomes", (("", "pass or fail"), *saved), open_ended=True)
        return (table,) if "table" in terms.answers else (risk, table)

    def plan_dice(self, terms: Terms) -> Plan:
        table = outcome_table(terms)
        factors, extra = self._weigh(terms, table is not None)
        count = min(1 + extra, self.most_dice)
        sides = saved_formula(table.dice).span[1] if table else SIDES
        dice = (Die(sides=sides),) + (Die(sides=sides, role="bonus"),) * (count - 1)
        rolled = f"roll {counted(count, 'die', 'dice')}"
        rolled += f" (1 base + {count - 1} bonus d{sides})" if count > 1 else f" (1d{sides})"
        if table:
            summary = f"{table.name}: {rolled}" + (", then choose one" if count > 1 else "")
            notes = ("Each chance is that of being able to choose it",) if count > 1 else ()
            return Plan(factors, dice, summary, _on_offer(table, sides, count), 0, notes=notes)
        asked = whole_number(terms.answers.get("diff", str(self.difficulty)), "diff=", 1, SIDES)
        difficulty = min(max(asked - net_of(f for f in factors if not f.worth), 1), SIDES)
        summary = (
            f"Difficulty {difficulty}, {self.risk_words(difficulty, ' unskilled')}: {rolled}, "
        )
        summary += f"{'the highest needs' if count > 1 else 'it needs'} {difficulty} or more"
        success = 1 - Fraction(difficulty - 1, SIDES) ** count
        return self.pass_or_fail(terms, factors, dice, summary, difficulty, success)

    def _weigh(self, terms: Terms, analogue: bool) -> tuple[tuple[Factor, ...], int]:
        """Each factor with its worth, and the dice that they add."""

        def dice_for(factor: Factor) -> int:
            if factor.kind == "stat":
                return self.extra_dice.stat if terms.stats_count else 0
            legend = self.extra_dice.legendary if factor.legendary and terms.legends_count else 0
            return legend + (self.extra_dice.extreme if factor.extreme else self.extra_dice.loose)

        best = [
            max(rivals, key=dice_for)
            for kind in ("skill", "stat")
            if (rivals := [factor for factor in terms.factors if factor.kind == kind])
        ]
        weighed = []
        for factor in terms.factors:
            if factor.kind in ("skill", "stat"):
                dice = dice_for(factor) if any(factor is chosen for chosen in best) else 0
                worth = f"+{counted(dice, 'die', 'dice')}" if dice else "not counted"
                weighed.append(factor.but(value=dice, worth=worth))
            elif analogue:
                weighed.append(factor.but(value=0, worth="not counted"))
            else:
                weighed.append(factor.but(value=-1) if factor.kind == "opposing" else factor)
        return tuple(weighed), sum(map(dice_for, best))

    def read_dice(self, terms: Terms, plan: Plan, fallen: Dice) -> Result:
        if table := outcome_table(terms):
            return _offer(table, fallen)
        if terms.diceless:
            return self.certain_result(terms, plan)
        dice = keep(fallen, 1, highest=True)
        [total] = kept_faces(dice)
        result = self.graded_result(
            terms, "success" if total >= plan.number else "failure", dice=dice, total=total
        )
        return result._replace(readings={"difficulty": plan.number})


def _one_die(table: RandomTable) -> bool:
    return saved_formula(table.dice).is_one_die


def outcome_table(terms: Terms) -> RandomTable | None:
    """The table that `table=` names or spells out."""
    typed = terms.answers.get("table")
    if typed is None:
        return None
    if "diff" in terms.answers or terms.fight or terms.diceless or terms.harm is not None:
        raise Refusal("A roll with table= cannot also have diff=, fight=, harm= or dice=none.")
    saved = any(table.name == typed for table in terms.tables)
    if not saved and any(mark in typed for mark in ",;\n"):
        from nkr_tui.rules.table_reading import parse_table  # a launch does not need it

        table = parse_table("Outcomes", typed)
        if table.dice == f"1d{len(table.rows)}" and SIDES % len(table.rows) == 0:
            # Equally likely rows are spread over the d10 that is already in hand.
            table = make_table(table.name, [("", row.label) for row in table.rows], f"1d{SIDES}")
    else:
        table = find_table(typed, terms.tables)
    if not _one_die(table):
        raise Refusal(f"{table.name} is rolled on {table.dice}, and table= needs a single die.")
    return table


def _on_offer(table: RandomTable, sides: int, dice: int) -> tuple[Chance, ...]:
    faces: dict[str, int] = {}
    for row in table.rows:
        faces[row.label] = faces.get(row.label, 0) + row.high - row.low + 1
    return tuple(
        Chance(label=label, probability=1 - Fraction(sides - count, sides) ** dice)
        for label, count in faces.items()
    )


def _offer(table: RandomTable, fallen: Dice) -> Result:
    faces = tuple(sorted(set(kept_faces(fallen))))
    options = tuple(band_for(table.rows, face).label for face in faces)
    offered = list(dict.fromkeys(options))
    if len(offered) == 1:
        return Result(offered[0], dice=keep(fallen, 1, highest=True), total=faces[-1])
    choice = Choice(kind="pick", options=options, faces=faces)
    readings: dict[str, JsonValue] = {"offered": [*offered]}
    return Result(" or ".join(offered), dice=fallen, readings=readings, choice=choice)
