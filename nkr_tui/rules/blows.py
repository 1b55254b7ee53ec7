"""Whose blows land on a roll, and gathering all that it does to each side into one blow."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction

from nkr_tui.rules.check import LOSSES, OTHER, WINS, Blow, Grade, Role, Terms
from nkr_tui.rules.harm import HarmRules


def winner(grade: Grade | None) -> Role | None:
    return "actor" if grade in WINS else "opponent" if grade in LOSSES else None


def fate_replaces_blows(terms: Terms, grade: Grade | None) -> bool:
    """With harm=chosen, the winner says what becomes of the loser. A draw has no winner."""
    won = winner(grade)
    return terms.mode == "chosen" and (won == "actor" or (won is not None and terms.fight))


def strikers(terms: Terms, grade: Grade | None) -> tuple[Role, ...]:
    """The sides that hit the other on this grade."""
    if not grade or fate_replaces_blows(terms, grade):
        return ()
    landed: dict[Role, bool] = {
        "actor": grade not in LOSSES and (terms.fight or terms.harm is not None),
        "opponent": grade not in WINS and terms.fight,
    }
    return tuple(role for role, lands in landed.items() if lands)


def gathered(blows: Iterable[Blow], rules: HarmRules) -> tuple[Blow, ...]:
    """One blow for each side that has any: the worst harm, and the sum of the rest."""
    sides: dict[Role, Blow] = {}
    for blow in blows:
        sides[blow.on] = _both(sides[blow.on], blow, rules) if blow.on in sides else blow
    return tuple(sides[role] for role in OTHER.values() if role in sides)


def _both(one: Blow, other: Blow, rules: HarmRules) -> Blow:
    worse = max(one, other, key=lambda blow: (rules.rank(blow.harm), not blow.spares_unhurt))
    changes = dict(one.tracks)
    for track, change in other.tracks:
        changes[track] = changes.get(track, 0) + change
    attrition = one.attrition + other.attrition
    return Blow(one.on, worse.harm, attrition, tuple(changes.items()), worse.spares_unhurt)


def blow_odds(cases: Iterable[tuple[Iterable[Blow], Fraction]]) -> Mapping[Blow, Fraction]:
    odds: dict[Blow, Fraction] = defaultdict(Fraction)
    for blows, chance in cases:
        for blow in blows if chance else ():
            odds[blow] += chance
    return odds
