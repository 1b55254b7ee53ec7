"""An entry as players read it: hidden names replaced, and hidden modifiers as one sum."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache

from nkr_tui.common.text import counted, listed, signed
from nkr_tui.game.entries import Detail, Entry
from nkr_tui.rules.check import Chance, Factor

UNSEEN = "unseen"

_BLIND_CALL = Detail(text="Only the GM sees the terms and the result")
_BLIND_RESULT = Detail(text="Only the GM sees the result")
_SEVERAL_UNSEEN = rf"{UNSEEN}(?:(?:, | and ){UNSEEN}\b)+"


def veiled(entry: Entry) -> Entry:
    if not entry.has_secrets:
        return entry
    names = entry.unseen
    if entry.still_blind:
        entry = blinded(entry)
    outcomes = _outcomes(entry.roll.odds if entry.roll else (), names)
    roll = entry.roll and entry.roll.but(
        against=_opponents(entry.roll.against, names),
        stakes=hide_names(entry.roll.stakes, names),
        summary=hide_names(entry.roll.summary, names),
        label=outcomes.get(entry.roll.label) or hide_names(entry.roll.label, names),
        odds=tuple(chance.but(label=outcomes[chance.label]) for chance in entry.roll.odds),
        readings={
            key: [hide_names(v, names) if isinstance(v, str) else v for v in value]
            if isinstance(value, list)
            else value
            for key, value in entry.roll.readings.items()
        },
        factors=(
            *(f.but(label=hide_names(f.label, names)) for f in entry.roll.factors if not f.hidden),
            *_summed_factor([factor for factor in entry.roll.factors if factor.hidden]),
        ),
    )
    who = hide_names(entry.who, names)
    return entry.but(
        unseen=(),
        actor=entry.actor if who == entry.who else "",
        who=who,
        text=hide_names(entry.text, names),
        told=hide_names(entry.told, names),
        roll=roll,
        details=tuple(d.but(text=hide_names(d.text, names)) for d in entry.details if not d.hidden),
    )


def blinded(entry: Entry) -> Entry:
    """A blind call or roll without its terms and result. What is left does not depend on them."""
    note, said = ("blind", _BLIND_CALL) if entry.kind == "call" else ("rolled blind", _BLIND_RESULT)
    text = f"{entry.text or 'a check'} ({note})"
    return entry.but(kind="call", text=text, roll=None, details=(said,), milestone="", told="")


def is_blind_result(entry: Entry) -> bool:
    """Whether it is what a player is told in place of a blind roll."""
    return entry.blind and _BLIND_RESULT in entry.details


def _summed_factor(hidden: list[Factor]) -> Iterator[Factor]:
    """The hidden factors as a single one, or as none if they add up to zero."""
    # A factor that has both a worth and a value adds that many dice.
    dice = sum(factor.value for factor in hidden if factor.worth)
    net = sum(factor.value for factor in hidden if not factor.worth)
    if dice:
        worth = f"+{counted(dice, 'die', 'dice')}" + (f" and {signed(net)}" if net else "")
        yield Factor(label=UNSEEN, value=dice, worth=worth)
    elif net:
        yield Factor(label=UNSEEN, value=net)


def _opponents(against: str, names: tuple[str, ...]) -> str:
    shown = hide_names(against, names)
    each = re.split(", | and ", shown)
    if each.count(UNSEEN) < 2:
        return shown
    return listed([*(name for name in each if name != UNSEEN), UNSEEN])


def _outcomes(odds: Iterable[Chance], names: tuple[str, ...]) -> dict[str, str]:
    """Each outcome's veiled label. Two that differ stay apart, or their chances would be added."""
    labels: dict[str, str] = {}
    alike: Counter[str] = Counter()
    for label in dict.fromkeys(chance.label for chance in odds):
        shown = hide_names(label, names)
        alike[shown] += 1
        labels[label] = shown if alike[shown] == 1 else f"{shown} ({alike[shown]})"
    return labels


def hide_names(text: str, names: tuple[str, ...]) -> str:
    if not (names and text):
        return text
    return re.sub(_SEVERAL_UNSEEN, UNSEEN, names_pattern(names).sub(UNSEEN, text))


@lru_cache(256)
def names_pattern(names: tuple[str, ...]) -> re.Pattern[str]:
    """Matches the longest of the names that fits."""
    return re.compile("|".join(map(name_pattern, sorted(names, key=len, reverse=True))), re.I)


def name_pattern(name: str) -> str:
    """Matches the name, but not inside a longer word."""
    return rf"(?<![a-z0-9]){re.escape(name)}(?![a-z0-9])"
