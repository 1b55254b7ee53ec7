"""A fight's odds in words."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from nkr_tui.journal.rules_text.sections import RulesTable
from nkr_tui.rules.check import percent
from nkr_tui.workshop.fights import FIGHTER_KEYS, SIDE_NAMES, Fighter, FightOdds


def _figure(number: Fraction) -> str:
    return f"{float(number):,.1f}".removesuffix(".0")


def track_rows(sides: Sequence[Fighter]) -> Iterator[tuple[str, ...]]:
    for name in dict.fromkeys(name for it in sides for name, text in it.tracks.items() if text):
        yield name, *(it.tracks.get(name) or "usual" for it in sides)


def side_rows(odds: FightOdds) -> Iterator[tuple[str, ...]]:
    """A label, and a figure for each side."""
    sides = odds.you, odds.them
    yield "Left standing", *(percent(side.standing) for side in sides)
    if any(side.death is not None for side in sides):
        yield "Dead", *("" if side.death is None else percent(side.death) for side in sides)
    if any(side.death is None for side in sides):
        yield "Mean losses", *(_figure(side.lost) * (side.death is None) for side in sides)


def remarks(odds: FightOdds) -> Iterator[str]:
    if odds.endless:
        yield "It never ends." if odds.endless == 1 else f"It never ends: {percent(odds.endless)}."
    if odds.endless == 1:
        yield "No roll can put either side out."
    if odds.mean_rolls == 1:
        yield "It is over in one roll."
    elif odds.mean_rolls:
        most = f"; 9 in 10 end within {odds.most_rolls}" * bool(odds.most_rolls)
        mean = _figure(odds.mean_rolls)
        yield f"{mean} roll{'s' * (mean != '1')} on average{most}."
    if odds.neither:
        yield f"Both fall: {percent(odds.neither)}."
    if odds.you.death is None:
        yield "You fight as one group, not one by one."


def fight_lines(sides: Sequence[Fighter], odds: FightOdds) -> Iterator[str]:
    given = ([key.capitalize(), *(str(getattr(it, key)) for it in sides)] for key in FIGHTER_KEYS)
    yield from RulesTable(
        ("", *SIDE_NAMES), [*given, *track_rows(sides), *side_rows(odds)], figures=2
    ).lines()
    yield from remarks(odds)
