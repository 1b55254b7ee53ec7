"""Verbs for the party and the cast."""

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import find, fold, matches
from nkr_tui.game.characters import TRAIT_KINDS, Character, TraitKind
from nkr_tui.game.commands.campaign import Remove
from nkr_tui.game.commands.encounters import EndEncounter, PutModifier
from nkr_tui.game.commands.sheets import AddCharacter, DropTrait, EditSheet, PutTraits, Rest, Sheet
from nkr_tui.game.entities import Encounter, SavedTable
from nkr_tui.game.grammar.verb import Context, VerbGroup, character_names
from nkr_tui.game.grammar.words import (
    opening_character,
    require_who,
    split_keys,
    split_who,
    unquoted,
)
from nkr_tui.game.sheets import SHEET_KEYS, added_traits, parse_traits, required_name
from nkr_tui.game.view import View

PARTY_VERBS = VerbGroup("Party and cast")
_NEW_KEYS = (*(key for key in SHEET_KEYS if key not in ("name", "retired")), *TRAIT_KINDS)


def _new(text: str, npc: bool) -> AddCharacter:
    name, values = split_keys(text, _NEW_KEYS)
    traits = {kind: parse_traits(values.pop(kind), kind) for kind in TRAIT_KINDS if kind in values}
    return AddCharacter(
        sheet=Sheet(name=required_name(unquoted(name)), npc=npc, values=values, traits=traits)
    )


@PARTY_VERBS.verb("/pc NAME [player=Ana] [skills=…]", "Add a character", "players", keys=_NEW_KEYS)
def pc(text: str, context: Context) -> AddCharacter:
    return _new(text, npc=False)


@PARTY_VERBS.verb(
    "/npc NAME [count=12] [rating=1] [side=Raiders] [hidden=yes]",
    "Add an NPC or a group, or bring in one of the cast",
    names=lambda view: (character.name for character in view.active if character.npc),
    keys=_NEW_KEYS,
)
def npc(text: str, context: Context) -> AddCharacter:
    return _new(text, npc=True)


def _traits(text: str, context: Context, kind: TraitKind) -> PutTraits:
    character, rest = require_who(text, context.view)
    return PutTraits(character=character.id, kind=kind, traits=added_traits(character, rest, kind))


@PARTY_VERBS.verb(
    "/skill WHO Skill one, Skill two",
    "Add skills; a number after one is its rank, and * makes it legendary",
    "players",
    character_names,
)
def skill(text: str, context: Context) -> PutTraits:
    return _traits(text, context, "skills")


@PARTY_VERBS.verb("/stat WHO Strong, Sly", "Add stats", "players", character_names)
def stat(text: str, context: Context) -> PutTraits:
    return _traits(text, context, "stats")


@PARTY_VERBS.verb("/item WHO +1 Rope", "Add items, which checks can use", names=character_names)
def item(text: str, context: Context) -> PutTraits:
    return _traits(text, context, "items")


@PARTY_VERBS.verb(
    "/mod [WHO] -1 Rain",
    "A standing modifier on a character or the encounter",
    names=character_names,
)
def mod(text: str, context: Context) -> PutTraits | PutModifier:
    character, rest = split_who(text, context.view)
    traits = parse_traits(rest, "conditions")
    if character:
        return PutTraits(character=character.id, kind="conditions", traits=traits)
    return PutModifier(modifiers=traits)


@PARTY_VERBS.verb(
    "/set WHO key=value…",
    "Change a sheet",
    "players",
    lambda view: (character.name for character in view.characters),
    SHEET_KEYS,
)
def set_values(text: str, context: Context) -> EditSheet:
    character, rest = opening_character(text, context.view)
    words, values = split_keys(rest, SHEET_KEYS)
    character = character or require_who(words, context.view)[0]
    if words or not values:
        raise Refusal(f"Say what to change, as in /set {character.name} harm=injured.")
    return EditSheet(character=character.id, values=values)


def _drop_trait(character: Character, name: str, too_broad: bool = False) -> DropTrait:
    held = [(kind, trait.name) for kind in TRAIT_KINDS for trait in character.traits(kind)]
    kind, whole = find(name, held, f"{character.name} has nothing called", lambda pair: pair[1])
    return DropTrait(character=character.id, kind=kind, name=whole, too_broad=too_broad)


def _removable(view: View) -> list[tuple[str, str, str]]:
    """(name, kind, id) of each thing that is on no sheet."""
    return [
        *((m.name, m.kind, m.id) for m in view.modifiers(view.encounter)),
        *((c.name, c.kind, c.id) for c in view.clocks(view.encounter)),
        *((t.table.name, t.kind, t.id) for t in view.state.all(SavedTable)),
        *((s.name, s.kind, s.id) for s in view.saved_checks),
        *((s.title, s.kind, s.id) for s in view.encounters if s.prepared),
    ]


@PARTY_VERBS.verb(
    "/drop [WHO] NAME",
    "Remove a skill, item or condition; or a standing modifier, clock, table, saved check or prep",
    "players",
    lambda view: (*character_names(view), *(name for name, _, _ in _removable(view))),
)
def drop(text: str, context: Context) -> DropTrait | Remove | EndEncounter:
    view = context.view
    things = _removable(view)
    for own in view.own_characters:
        if any(fold(t.name) == fold(text) for kind in TRAIT_KINDS for t in own.traits(kind)):
            return _drop_trait(own, text)
    if view.seat.is_gm and (
        matches(text, things, lambda thing: thing[0]) or not opening_character(text, view)[0]
    ):
        _, kind, id = find(text, things, "There is nothing to drop called", lambda thing: thing[0])
        if kind == Encounter.kind:
            return EndEncounter(scene=id)
        return Remove.model_validate({"kind": kind, "id": id})
    return _drop_trait(*require_who(text, view))


@PARTY_VERBS.verb("/veto WHO SKILL", "Turn a skill down as too broad", names=character_names)
def veto(text: str, context: Context) -> DropTrait:
    return _drop_trait(*require_who(text, context.view), too_broad=True)


@PARTY_VERBS.verb("/rest [WHO]", "Recover from harm and attrition", names=character_names)
def rest(text: str, context: Context) -> Rest:
    return Rest(character=context.view.find_character(text).id if text else "")


PARTY_VERBS.local_verb(
    "/sheet [WHO]", "Show a sheet, or the whole party", "everyone", character_names
)
PARTY_VERBS.local_verb("/who ACTION", "Rank the party's skills for an action, with past rulings")
PARTY_VERBS.local_verb("/examples", "Show example skills for a new character", "everyone")
