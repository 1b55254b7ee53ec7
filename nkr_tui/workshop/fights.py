"""The fight calculator: `/check You fight=Them`, again and again, until a side cannot go on.

What each roll does comes from the table's own planning and effects.
"""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from math import lcm, prod
from typing import NamedTuple

from pydantic import Field

from nkr_tui.common.model import Model
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import listed, whole_number
from nkr_tui.game.characters import Character
from nkr_tui.game.consequences import consequences
from nkr_tui.game.draft import Draft
from nkr_tui.game.effects import suffer
from nkr_tui.game.entries import Entry
from nkr_tui.game.events import Effect
from nkr_tui.game.planning import Planned, Setup, set_up
from nkr_tui.game.seats import GM
from nkr_tui.game.sheet_keys import TrackKey, sheet_key, sheet_keys
from nkr_tui.game.state import State, key_of
from nkr_tui.game.view import View
from nkr_tui.rules.check import NET_LIMIT, OTHER
from nkr_tui.rules.ruleset import Ruleset
from nkr_tui.rules.systems.one_roll import ATTRITION
from nkr_tui.workshop.chains import MarkovChain, Numbered

SIDE_NAMES = ("You", "Them")
FIGHTER_KEYS = ("rating", "weapon", "armour", "count")
_MODIFIERS, _LIMITS = (-NET_LIMIT, NET_LIMIT), {"count": (1, 1000)}
# Work is counted in moves from state to state. Planning a roll, or changing a sheet, is as many.
MOST_WORK, PLAN_WORK, FALL_WORK, SHEET_WORK = 2_000_000, 1500, 500, 100
MOST_ROLLS_COUNTED = 100


class Fighter(Model):
    rating: int = 0
    weapon: int = 0
    armour: int = 0
    count: int = 1
    # Tracks that do not start as usual, by name, and as /pc and /npc take them.
    tracks: dict[str, str] = Field(default_factory=dict)

    @classmethod
    def read(cls, text: str, ruleset: Ruleset) -> "Fighter":
        """From words such as "weapon=2 count=4"."""
        pairs = (word.partition("=") for word in text.replace(",", " ").split())
        return cls().with_typed(((key, value) for key, _, value in pairs), ruleset)

    def with_typed(self, values: Iterable[tuple[str, str]], ruleset: Ruleset) -> "Fighter":
        given: dict[str, str] = {}
        for typed, text in values:
            key = sheet_key(typed, ruleset)
            if key.key in given:
                raise Refusal(f"{key.key}= is given twice.")
            if key.key not in FIGHTER_KEYS and key.kind != "track":
                raise Refusal(f"A side takes {listed((*FIGHTER_KEYS, 'tracks'))}, not {key.key}.")
            given[key.key] = text
        numbers = {
            key: whole_number(given.pop(key), key.capitalize(), *_LIMITS.get(key, _MODIFIERS))
            for key in FIGHTER_KEYS
            if key in given
        }
        return self.but(**numbers, tracks=self.tracks | given)

    def sheet(self, side: int, ruleset: Ruleset) -> Character:
        name, npc = SIDE_NAMES[side], bool(side)
        sheet = Character(id=name, name=name, npc=npc, **self.model_dump(exclude={"tracks"}))
        for key in sheet_keys(ruleset):
            if isinstance(key, TrackKey) and (text := self.tracks.get(key.key)):
                if not key.is_on(npc):
                    raise Refusal(f"{name}: only {'PCs' if npc else 'NPCs'} have {key.key}.")
                sheet = key.put(sheet, key.first_text(text, npc))
        if not sheet.standing:
            raise Refusal(f"{name}: that is out of the fight before it starts.")
        return sheet


class SideOdds(Model):
    # The chance that it is left standing when the other is not.
    standing: Fraction
    # A group has none: its members are put out of the fight, and their fate is the GM's to tell.
    death: Fraction | None
    # How many are out of the fight at the end, on average.
    lost: Fraction


class FightOdds(Model):
    you: SideOdds
    them: SideOdds
    # The chances that both fall, that the fight never ends, and that anyone who stands alone dies.
    neither: Fraction
    endless: Fraction
    death: Fraction
    mean_rolls: Fraction | None
    # Nine fights in ten take no more.
    most_rolls: int | None
    # If not, every way that it can go was still counted, but to about 12 decimal places.
    exact: bool


# How a fight stands: the number of each side's sheet, and the name of any side that is beaten.
Standing = tuple[int, int, str]
START: Standing = (0, 1, "")


@dataclass(frozen=True)
class _Arena(View):
    """A table that has two fighters, and a ruleset that no campaign need hold."""

    rules: Ruleset = field(kw_only=True)

    def ruleset(self, name: str = "") -> Ruleset:
        return self.rules


class _Roll(NamedTuple):
    """All that one roll can do, in columns. Each side's effects are known by their number."""

    yours: tuple[int, ...]
    theirs: tuple[int, ...]
    beaten: tuple[str, ...]
    ways: tuple[int, ...]


class _Fight:
    """Sheets, effects and rolls are numbered as they turn up: numbers are quick to look up."""

    def __init__(
        self, ruleset: Ruleset, fighters: tuple[Fighter, Fighter], wanted: Callable[[], bool]
    ) -> None:
        self._ruleset, self._wanted = ruleset, wanted
        self._sheets = Numbered(*(it.sheet(side, ruleset) for side, it in enumerate(fighters)))
        self._effects: Numbered[tuple[Effect, ...]] = Numbered()
        self._rolls: dict[Hashable, _Roll] = {}
        self._first_with_terms: dict[str, int] = {}
        # A track with no levels cannot sway a fight.
        self._telling = {track.name for track in ruleset.tracks if track.levels}
        self._work = 0
        self._stands = cache(lambda sheet: self._sheets.things[sheet].standing)
        self._like, self._roll = cache(self._first_alike), cache(self._roll_between)
        after = cache(self._suffered)
        self._after_each = cache(lambda sheet, effects: [after(sheet, it) for it in effects])

    def spend(self, work: int) -> None:
        self._work += work
        if not self._wanted():
            raise Refusal("")
        if self._work > MOST_WORK:
            raise Refusal("This fight can go too many ways to count. Try smaller groups or tracks.")

    def sheet(self, state: Standing, side: int) -> Character:
        return self._sheets.things[state[1] if side else state[0]]

    def stands(self, state: Standing, side: int) -> bool:
        return self.sheet(state, side).standing and state[2] != SIDE_NAMES[side]

    def following(self, state: Standing) -> Iterable[tuple[Standing, int]]:
        you, them, beaten = state
        if beaten or not (self._stands(you) and self._stands(them)):
            return ()
        roll = self._roll(self._like(you), self._like(them))
        self.spend(len(roll.ways))
        yours, theirs = self._after_each(you, roll.yours), self._after_each(them, roll.theirs)
        return zip(zip(yours, theirs, roll.beaten, strict=True), roll.ways, strict=True)

    def _set_up(self, you: int, them: int) -> Setup:
        self.spend(SHEET_WORK)
        sheets = (self._sheets.things[you], self._sheets.things[them])
        view = _Arena(GM, State().updated((key_of(it), it) for it in sheets), rules=self._ruleset)
        return set_up(Draft(actor=sheets[0].id, opponents=(sheets[1].id,), fight=True), view)

    def _first_alike(self, sheet: int) -> int:
        """Most of a track's values leave the terms as they are.

        Two sheets that give the same terms against a fresh enemy give the same against any.
        """
        npc = self._sheets.things[sheet].npc
        terms = (self._set_up(START[0], sheet) if npc else self._set_up(sheet, START[1])).terms
        return self._first_with_terms.setdefault(f"{npc} {terms}", sheet)

    def _roll_between(self, you: int, them: int) -> _Roll:
        setup = self._set_up(you, them)
        terms, harm = setup.terms, self._ruleset.harm
        # Beyond the net and the severity, heads count only where harm takes members of a group.
        gist = (
            sum(factor.value for factor in terms.factors),
            *(harm.severity(terms, role) for role in OTHER),
            *(terms.side(role).heads for role in OTHER if harm.mode != "none"),
        )
        if gist not in self._rolls:
            self._rolls[gist] = self._planned(setup)
        return self._rolls[gist]

    def _planned(self, setup: Setup) -> _Roll:
        plan = self._ruleset.plan(setup.terms)
        # Each fall of the attrition dice is followed up by itself.
        self.spend(
            PLAN_WORK + FALL_WORK * prod(it.sides for it in plan.dice if it.label in ATTRITION)
        )
        odds = consequences(Planned(setup, plan, Entry(kind="check")))
        self.spend(SHEET_WORK * len(odds))
        throws = lcm(*(chance.denominator for chance in odds.values()))
        rows = (
            (
                *(
                    self._effects[tuple(it for it in effects if it.target == name)]
                    for name in SIDE_NAMES
                ),
                "".join(it.beaten for it in effects),
                int(chance * throws),
            )
            for effects, chance in odds.items()
            if chance
        )
        return _Roll(*zip(*rows, strict=True))

    def _suffered(self, number: int, effects: int) -> int:
        self.spend(SHEET_WORK)
        sheet = self._sheets.things[number]
        for effect in self._effects.things[effects]:
            sheet = suffer(sheet, effect, self._ruleset)
        telling = tuple(it for it in sheet.tracks if it.name in self._telling)
        return self._sheets[sheet.but(tracks=telling)]


def fight_odds(
    ruleset: Ruleset, you: Fighter, them: Fighter, wanted: Callable[[], bool] = lambda: True
) -> FightOdds:
    """You are PCs, they are NPCs, and every choice takes its default.

    It gives up, with an empty refusal, once the answer is no longer `wanted`.
    """
    fight = _Fight(ruleset, (you, them), wanted)
    chain = MarkovChain(START, fight.following, fight.spend)
    ends, mean_rolls, exact = chain.solved()

    def mean(worth: Callable[[Standing], int]) -> Fraction:
        return sum((chance * n for end, chance in ends.items() if (n := worth(end))), Fraction(0))

    def dies(end: Standing, side: int) -> bool:
        return (you, them)[side].count == 1 and fight.sheet(end, side).harm == "dead"

    def side_odds(side: int, count: int) -> SideOdds:
        def lost(end: Standing) -> int:
            return count - fight.sheet(end, side).count * fight.stands(end, side)

        return SideOdds(
            standing=mean(lambda end: fight.stands(end, side)),
            death=mean(lambda end: dies(end, side)) if count == 1 else None,
            lost=mean(lost),
        )

    return FightOdds(
        you=side_odds(0, you.count),
        them=side_odds(1, them.count),
        neither=mean(lambda end: not (fight.stands(end, 0) or fight.stands(end, 1))),
        endless=1 - mean(lambda end: 1),
        death=mean(lambda end: dies(end, 0) or dies(end, 1)),
        mean_rolls=mean_rolls,
        most_rolls=chain.steps_until(0.9, MOST_ROLLS_COUNTED) if mean_rolls else None,
        exact=exact,
    )
