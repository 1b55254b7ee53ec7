"""A roll as the player who defends in it reads it. It is saved from the actor's side."""

import re
from collections import defaultdict
from fractions import Fraction

from nkr_tui.common.plurals import possessive
from nkr_tui.game.characters import Character
from nkr_tui.game.entries import Entry, Roll
from nkr_tui.game.view import View
from nkr_tui.rules.check import GRADES, Chance, Factor, Grade

_OPPOSITE: dict[Grade, Grade] = dict(zip(GRADES, reversed(GRADES), strict=True))
_LABELS: dict[Grade, str] = {
    "crit_failure": "You lose badly",
    "failure": "You lose",
    "mixed": "Mixed",
    "success": "You win",
    "crit_success": "You win outright",
}


def own_side(entry: Entry, view: View) -> Character | None:
    """The seat's own character who makes that roll, or else who opposes it."""
    if not entry.roll:
        return None
    own = view.own_characters
    acting = next((character for character in own if character.id == entry.actor), None)
    return acting or next((c for c in own if opposes(c, entry.roll, view)), None)


def opposes(character: Character, roll: Roll, view: View) -> bool:
    """A roll keeps only its opponents' names, as a list in words."""
    if character.name not in roll.against:
        return False
    if any(other.name == roll.against for other in view.characters):
        return character.name == roll.against  # "Salt and Pepper" may be one NPC
    return bool(re.search(rf"(^|, | and ){re.escape(character.name)}($|, | and )", roll.against))


def as_seen_by(entry: Entry, view: View) -> Entry:
    """A call or a check from the side of the seat that defends in it, else the entry itself."""
    roll = entry.roll
    if not roll or not roll.against or entry.kind == "harm":
        return entry
    own = own_side(entry, view)
    # The outcomes of a table have no grades, and so no other side.
    if not own or own.id == entry.actor or not any(chance.grade for chance in roll.odds):
        return entry
    actor = entry.who or "The actor"
    odds: dict[Grade, Fraction] = defaultdict(Fraction)
    for chance in reversed(roll.odds):
        odds[_OPPOSITE[chance.grade or "mixed"]] += chance.probability
    turned = any(factor.value and not factor.worth for factor in roll.factors)
    whose = f"{possessive(actor)} roll{', where your + is their −' if turned else ''}"
    grade = _OPPOSITE[roll.grade] if roll.grade else None
    return entry.but(
        roll=roll.but(
            factors=tuple(_opposite(factor, actor) for factor in roll.factors),
            summary=f"{whose}. {roll.summary}",
            odds=tuple(Chance(grade=g, label=_LABELS[g], probability=p) for g, p in odds.items()),
            grade=grade,
            label=_LABELS[grade] if grade else roll.label,
        )
    )


def _opposite(factor: Factor, actor: str) -> Factor:
    if factor.worth and factor.value:
        # Dice are added to the actor's throw, and not taken from the defender's.
        return factor.but(value=-factor.value, label=f"for {actor}: {factor.label}")
    label = re.sub(r"^their (?=\w+ affinity$)", "your ", factor.label)
    return factor.but(value=-factor.value, label=label)
