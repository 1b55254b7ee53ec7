"""Reading the values on a character sheet from what people type."""

import re
from collections.abc import Callable, Mapping

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import (
    DASHES,
    choose,
    clean_name,
    clean_text,
    did_you_mean,
    fold,
    plain_signs,
    quoted,
    signed,
    whole_number,
    yes_or_no,
)
from nkr_tui.game.characters import Character, Trait, TraitKind
from nkr_tui.game.commands.sheets import Sheet
from nkr_tui.rules.check import HARMS, NET_LIMIT

MOST_TRAITS = 200
LARGEST_GROUP = 100_000
HIGHEST_RANK = 10
_NUMBER = f"[-+{DASHES}][0-9]+"


def required_name(text: str, what: str = "name") -> str:
    name = clean_name(text)
    if not fold(name):
        raise Refusal(f"The {what} is missing.")
    return name


def _modifier(text: str, key: str) -> int:
    return whole_number(text or "0", key, -NET_LIMIT, NET_LIMIT)


# How each key of `/set` is read.
FIELDS: dict[str, Callable[[str, str], object]] = {
    "name": lambda text, _: required_name(text),
    "player": lambda text, _: clean_name(text),
    "harm": lambda text, key: choose(text if fold(text) != "none" else HARMS[0], HARMS, key),
    "tally": lambda text, key: whole_number(text or "0", key, 0, 1000),
    "physical": _modifier,
    "mental": _modifier,
    "spiritual": _modifier,
    "weapon": _modifier,
    "armour": _modifier,
    "rating": _modifier,
    "count": lambda text, key: whole_number(text, key, 1, LARGEST_GROUP),
    "hidden": yes_or_no,
    "retired": yes_or_no,
    "notes": lambda text, _: clean_text(text),
}
SHEET_KEYS = (*FIELDS, "side")
SPELLINGS = {"armor": "armour", "note": "notes"}


def with_values(character: Character, values: Mapping[str, str]) -> Character:
    changes = {}
    for key, text in values.items():
        if key not in FIELDS:
            raise Refusal(f"A sheet has no {quoted(key)}.{did_you_mean(key, SHEET_KEYS)}")
        changes[key] = FIELDS[key](text, f"{key}=")
    edited = character.but(**changes)
    if edited.hidden and not edited.npc:
        raise Refusal("Only an NPC can be hidden.")
    if edited.player and edited.npc:
        raise Refusal("An NPC has no player. Add a player's character with /pc.")
    fresh = {"harm": "unharmed", "tally": 0}
    if not character.count and (edited.count or edited.harm != "dead"):
        # A group that was wiped out comes back by either its count or its harm.
        return edited.but(**{"count": 1, **fresh, **changes})
    if character.count == 1 < edited.count:
        # The last one's wounds are not those of the new group.
        return edited.but(**{**fresh, **changes})
    return edited


def filled_in(character: Character, sheet: Sheet) -> Character:
    character = with_values(character, {k: v for k, v in sheet.values.items() if k != "side"})
    for kind, traits in sheet.traits.items():
        character = with_traits(character, kind, traits)
    return character


def character_from(sheet: Sheet, id: str) -> Character:
    name = required_name(sheet.name)
    return filled_in(Character(id=id, name=name, npc=sheet.npc, unmet=sheet.npc), sheet)


def parse_traits(text: str, kind: TraitKind) -> tuple[Trait, ...]:
    """Read "Knife Work 2, Poetry*" or "+1 Rope, Lantern". A star marks a legendary skill."""
    # A comma inside brackets is part of the name.
    parts = re.findall(r"(?:\([^()\n]*\)|[^,;\n])+", clean_text(text))
    if kind in ("items", "conditions"):
        # As in a check, a term that opens with its number runs up to the next.
        parts = [term for part in parts for term in _terms(part.strip())]
    return tuple(parse_trait(part, kind) for part in parts if part.strip())


def _terms(text: str) -> list[str]:
    return re.split(rf"\s(?={_NUMBER}\s+\S)", text) if re.match(_NUMBER, text) else [text]


def added_traits(character: Character, text: str, kind: TraitKind) -> tuple[Trait, ...]:
    """As `parse_traits`, but the bare name of something already held leaves it as it is."""
    bare = set(map(fold, re.split("[,;\n]", text)))
    held = {fold(trait.name): trait for trait in character.traits(kind) if fold(trait.name) in bare}
    return tuple(held.get(fold(trait.name), trait) for trait in parse_traits(text, kind))


def parse_trait(text: str, kind: TraitKind) -> Trait:
    text = " ".join(text.split())
    if kind in ("items", "conditions"):
        plain = plain_signs(text)
        number = re.search(r"^[+-][0-9]+(?=\s|$)|(?<=\s)\(?[+-][0-9]+\)?$", plain)
        if not number:
            if kind == "conditions":
                raise Refusal(f"Give {quoted(text)} a number with its sign, as in -1 Rain.")
            return Trait(name=required_name(text))
        name = required_name(text[: number.start()] + text[number.end() :], "modifier's name")
        if re.search(rf"\s{_NUMBER}(?!\S)", name):
            raise Refusal(f"{quoted(text)} has two numbers. Put a comma between modifiers.")
        return Trait(name=name, value=_modifier(number[0].strip("()"), "A modifier"))
    name, stars = re.subn(r"\s*(?:[*★]|\(legendary\))(?=\s*\+?[0-9]*$)", "", text, flags=re.I)
    rank = re.search(r"\s(?:\+?([0-9]{1,2})|\(\+?([0-9]{1,2})\))$", name)
    if kind == "skills" and rank and 1 <= (value := int(rank[1] or rank[2])) <= HIGHEST_RANK:
        return Trait(name=required_name(name[: rank.start()]), value=value, legendary=bool(stars))
    return Trait(name=required_name(name), legendary=bool(stars) and kind == "skills")


def write_trait(trait: Trait, kind: TraitKind) -> str:
    """As `parse_trait` reads it."""
    if kind in ("items", "conditions"):
        return f"{signed(trait.value) if trait.value else '+0'} {trait.name}"
    rank = f" {trait.value}" if trait.value != 1 else ""
    return f"{trait.name}{rank}{' ★' if trait.legendary else ''}"


def with_traits(character: Character, kind: TraitKind, traits: tuple[Trait, ...]) -> Character:
    """A trait takes the place of the one with its name."""
    held = {fold(trait.name): trait for trait in character.traits(kind)}
    for trait in traits:
        required_name(trait.name)
        if kind == "skills" and not 1 <= trait.value <= HIGHEST_RANK:
            raise Refusal(f"A skill's rank is from 1 to {HIGHEST_RANK}.")
        held[fold(trait.name)] = trait
    merged = tuple(held.values())
    if len(merged) > MOST_TRAITS:
        raise Refusal(f"A sheet holds at most {MOST_TRAITS} {kind}.")
    return character.but(**{kind: merged})
