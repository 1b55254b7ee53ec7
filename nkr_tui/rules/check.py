"""What every system is given (terms), and what it gives back (a plan, then a result)."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from types import MappingProxyType
from typing import Annotated, Any, Literal, NamedTuple, get_args

from pydantic import BeforeValidator, JsonValue

from nkr_tui.common.model import Model
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import signed
from nkr_tui.rules.dice import Dice
from nkr_tui.rules.tables import RandomTable

NET_LIMIT = 20
_NONE: Mapping[Any, Any] = MappingProxyType({})

Grade = Literal["crit_failure", "failure", "mixed", "success", "crit_success"]
GRADES: tuple[Grade, ...] = get_args(Grade)
GRADE_LABELS: dict[Grade, str] = {
    "crit_failure": "Critical failure",
    "failure": "Failure",
    "mixed": "Mixed",
    "success": "Success",
    "crit_success": "Critical success",
}
WINS: tuple[Grade, ...] = ("success", "crit_success")
LOSSES: tuple[Grade, ...] = ("crit_failure", "failure")
CRITICALS: tuple[Grade, ...] = ("crit_failure", "crit_success")

Harm = Literal["unharmed", "injured", "downed", "dead"]
HARMS: tuple[Harm, ...] = get_args(Harm)

HarmMode = Literal["automatic", "rolled", "chosen", "none"]

Role = Literal["actor", "opponent"]
OTHER: dict[Role, Role] = {"actor": "opponent", "opponent": "actor"}


class Factor(Model):
    """One term of a check. Plus favours the actor."""

    label: str = ""
    value: int = 1
    kind: Literal["modifier", "skill", "stat", "opposing", "stunt"] = "modifier"
    extreme: bool = False
    legendary: bool = False
    hidden: bool = False
    # What the system made of it, where that is not just its value: "+2 dice", "not counted".
    worth: str = ""


class Side(NamedTuple):
    name: str = ""
    weapon: int = 0
    armour: int = 0
    affinities: Mapping[str, int] = _NONE
    hidden: bool = False
    heads: int = 1


class Terms(NamedTuple):
    factors: tuple[Factor, ...] = ()
    actor: Side = Side()
    opponent: Side | None = None
    fight: bool = False
    harm: int | None = None
    mode: HarmMode = "automatic"
    clash: bool = False
    stunts: tuple[str, ...] = ()
    diceless: bool = False
    # Answers to the system's own questions, as typed.
    answers: Mapping[str, str] = _NONE
    tables: tuple[RandomTable, ...] = ()
    stats_count: bool = True
    legends_count: bool = True

    def side(self, role: Role) -> Side:
        return (self.actor if role == "actor" else self.opponent) or Side()

    def name_of(self, role: Role) -> str:
        return self.side(role).name or f"the {role}"


class Question(NamedTuple):
    """Something that the builder asks, and that `key=value` answers."""

    key: str
    prompt: str
    options: tuple[tuple[str, str], ...]  # (value, its meaning); "" leaves the question out
    default: str = ""
    open_ended: bool = False


@lru_cache(4096)
def _fraction(text: str) -> Fraction | str:
    """A log has the same few odds over and over, and reading them is a third of reading it."""
    try:
        return Fraction(text)
    except (ValueError, ZeroDivisionError):
        return text  # for pydantic to refuse


Probability = Annotated[
    Fraction, BeforeValidator(lambda value: _fraction(value) if isinstance(value, str) else value)
]


class Chance(Model):
    grade: Grade | None = None
    label: str
    probability: Probability


class Blow(NamedTuple):
    """What a result does to one side."""

    on: Role
    # The name of a step of the ruleset's ladder.
    harm: str = "unharmed"
    attrition: int = 0
    tracks: tuple[tuple[str, int], ...] = ()  # (a track's name, its change)
    spares_unhurt: bool = False


class Choice(Model):
    """A decision that the dice leave open."""

    kind: Literal["pick", "spend", "fate"]
    by: Role = "actor"
    # For a pick, each face that fell and the outcome that it offers.
    # For a fate, the options are the steps of the ladder.
    # For a spend, the faces of the winner's and the loser's attrition dice.
    options: tuple[str, ...] = ()
    faces: tuple[int, ...] = ()
    margin: int = 0
    sides: int = 0
    past_faces: bool = False
    # The fate that /accept takes.
    fallback: str = "downed"
    # After a clash, a fate follows the spend.
    then: "Choice | None" = None

    @property
    def fates(self) -> tuple[str, ...]:
        """A choice that 0.1.0 saved does not list them."""
        return self.options or HARMS


class Plan(NamedTuple):
    factors: tuple[Factor, ...]
    dice: Dice
    summary: str
    odds: tuple[Chance, ...]
    # The net, difficulty or target that the result is read against.
    number: int
    blows: Mapping[Blow, Fraction] = _NONE
    notes: tuple[str, ...] = ()


class Result(NamedTuple):
    label: str
    grade: Grade | None = None
    dice: Dice = ()
    total: int | None = None
    readings: Mapping[str, JsonValue] = _NONE
    details: tuple[str, ...] = ()
    blows: tuple[Blow, ...] = ()
    seconds: float = 0
    choice: Choice | None = None
    # The side that can fight no more, if this roll settles that.
    beaten: Role | None = None


def net_of(factors: Iterable[Factor]) -> int:
    net = sum(factor.value for factor in factors)
    if abs(net) > NET_LIMIT:
        raise Refusal(f"A net modifier can be at most ±{NET_LIMIT}; this one is {signed(net)}.")
    return net


def percent(chance: Fraction | float) -> str:
    """A chance in per cent. Only the impossible is 0%, and only the certain 100%."""
    ways, throws = chance.as_integer_ratio()
    if ways in (0, throws):
        return "100%" if ways else "0%"
    if ways * 1000 < throws:
        return "<0.1%"
    if ways * 1000 > throws * 999:
        return ">99.9%"
    return f"{(ways * 2000 + throws) // (throws * 2) / 10:g}%"
