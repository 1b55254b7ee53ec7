"""Reading the values on a character sheet from what people type."""

import re
from collections.abc import Mapping

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import fold, quoted, required_name, signed
from nkr_tui.game.characters import MOST_TRAITS, Character, Trait, TraitKind
from nkr_tui.game.commands.sheets import Sheet
from nkr_tui.game.item_text import cut_bonus, signed_terms, split_list, write_item
from nkr_tui.game.items import parse_items, with_items
from nkr_tui.game.sheet_keys import TrackKey, sheet_key
from nkr_tui.game.tracks import with_tracks_rested
from nkr_tui.rules.loading import DEFAULT_RULESET, bundled_sources, parse_ruleset
from nkr_tui.rules.ruleset import Ruleset

HIGHEST_RANK = 10
PLAYERS_TRAITS: tuple[TraitKind, ...] = ("skills", "stats")


def default_ruleset() -> Ruleset:
    """For a sheet that is read or shown outside any campaign."""
    return parse_ruleset(bundled_sources()[DEFAULT_RULESET])


def with_values(character: Character, values: Mapping[str, str], ruleset: Ruleset) -> Character:
    def edit(character: Character, added: bool) -> Character:
        for key, text in keys:
            character = key.put(character, text) if key.added == added else character
        return character

    keys = [(sheet_key(typed, ruleset), text) for typed, text in values.items()]
    for key, _ in keys:
        if key.added and not key.is_on(character.npc):
            raise Refusal(f"Only {'the party' if character.npc else 'NPCs'} have {key.key}.")
    edited = edit(character, added=False)
    required_name(edited.name)
    if edited.hidden and not edited.npc:
        raise Refusal("Only an NPC can be hidden.")
    if edited.player and edited.npc:
        raise Refusal("An NPC has no player. Add a player's character with /pc.")
    # A group that was wiped out comes back by either its count or its harm,
    # and the last one's wounds are not those of a new group.
    back = not character.count and (edited.count or edited.harm != "dead")
    if back or character.count == 1 < edited.count:
        fresh = with_tracks_rested(character.unharmed().but(count=1), ruleset, afresh=True)
        edited = edit(fresh, added=False)
    return edit(edited, added=True)


def filled_in(character: Character, sheet: Sheet, ruleset: Ruleset) -> Character:
    values = {key: text for key, text in sheet.values.items() if key != "side"}
    character = with_values(character, values, ruleset)
    for kind, traits in sheet.traits.items():
        character = with_traits(character, kind, traits)
    return character


def character_from(sheet: Sheet, id: str, ruleset: Ruleset | None = None) -> Character:
    ruleset = ruleset or default_ruleset()
    values = dict(sheet.values)
    for typed, text in sheet.values.items():
        if typed != "side" and isinstance(key := sheet_key(typed, ruleset), TrackKey):
            values[typed] = key.first_text(text, sheet.npc)
    blank = Character(id=id, name=required_name(sheet.name), npc=sheet.npc, unmet=sheet.npc)
    return filled_in(blank, sheet.but(values=values), ruleset)


def parse_traits(text: str, kind: TraitKind) -> tuple[Trait, ...]:
    """Read "Knife Work 2, Poetry*" or "+1 Rope, 3 torches". A star marks a legendary skill."""
    if kind == "items":
        return parse_items(text)
    if kind == "conditions":
        return tuple(_condition(term) for part in split_list(text) for term in signed_terms(part))
    return tuple(_skill_or_stat(part, kind) for part in split_list(text))


def added_traits(character: Character, text: str, kind: TraitKind) -> tuple[Trait, ...]:
    """As `parse_traits`, but the bare name of something already held leaves it as it is."""
    if kind == "items":
        return parse_items(text, character.items)
    bare = set(map(fold, split_list(text)))
    held = {fold(trait.name): trait for trait in character.traits(kind) if fold(trait.name) in bare}
    return tuple(held.get(fold(trait.name), trait) for trait in parse_traits(text, kind))


def _condition(text: str) -> Trait:
    name, value = cut_bonus(text)
    if value is None:
        raise Refusal(f"Give {quoted(text)} a number with its sign, as in -1 Rain.")
    return Trait(name=required_name(name, "modifier's name"), value=value)


def _skill_or_stat(text: str, kind: TraitKind) -> Trait:
    name, stars = re.subn(r"\s*(?:[*★]|\(legendary\))(?=\s*\+?[0-9]*$)", "", text, flags=re.I)
    rank = re.search(r"\s(?:\+?([0-9]{1,2})|\(\+?([0-9]{1,2})\))$", name)
    if kind == "skills" and rank and 1 <= (value := int(rank[1] or rank[2])) <= HIGHEST_RANK:
        return Trait(name=required_name(name[: rank.start()]), value=value, legendary=bool(stars))
    return Trait(name=required_name(name), legendary=bool(stars) and kind == "skills")


def write_trait(trait: Trait, kind: TraitKind) -> str:
    """As `parse_traits` reads it."""
    if kind == "items":
        return write_item(trait)
    if kind == "conditions":
        return f"{signed(trait.value) if trait.value else '+0'} {trait.name}"
    rank = f" {trait.value}" if trait.value != 1 else ""
    return f"{trait.name}{rank}{' ★' if trait.legendary else ''}"


def with_traits(character: Character, kind: TraitKind, traits: tuple[Trait, ...]) -> Character:
    """A trait takes the place of the one with its name. Items with a count add up."""
    for trait in traits:
        required_name(trait.name)
    if kind == "items":
        return character.but(items=with_items(character.items, traits))
    held = {fold(trait.name): trait for trait in character.traits(kind)}
    for trait in traits:
        if kind == "skills" and not 1 <= trait.value <= HIGHEST_RANK:
            raise Refusal(f"A skill's rank is from 1 to {HIGHEST_RANK}.")
        held[fold(trait.name)] = trait.but(count=None)
    merged = tuple(held.values())
    if len(merged) > MOST_TRAITS:
        raise Refusal(f"A sheet holds at most {MOST_TRAITS} {kind}.")
    return character.but(**{kind: merged})
