"""Verbs for the party and the cast."""

import re

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import (
    choose,
    find,
    fold,
    matches,
    plain_signs,
    quoted,
    required_name,
    whole_number,
    words_in,
)
from nkr_tui.game.characters import TRAIT_KINDS, Character, Holder, Stash, TraitKind
from nkr_tui.game.commands.campaign import Remove
from nkr_tui.game.commands.encounters import EndEncounter, PutModifier
from nkr_tui.game.commands.sheets import (
    AddCharacter,
    DropTrait,
    EditSheet,
    GiveItems,
    MoveTrack,
    PutTraits,
    Rest,
    Sheet,
    UseItems,
)
from nkr_tui.game.entities import Encounter, SavedTable
from nkr_tui.game.grammar.item_words import give_from, holder_names, items_of, opening_holder
from nkr_tui.game.grammar.verb import Context, VerbGroup, character_names
from nkr_tui.game.grammar.words import (
    opening_character,
    require_who,
    split_keys,
    split_who,
    unquoted,
)
from nkr_tui.game.item_text import has_signed_number
from nkr_tui.game.items import find_items, parse_items, require_spender
from nkr_tui.game.sheet_keys import sheet_keys
from nkr_tui.game.sheets import added_traits, parse_traits
from nkr_tui.game.tracks import gauges
from nkr_tui.game.view import View
from nkr_tui.rules.tracks import LARGEST_TRACK, SHEET_KEYS, key_form

PARTY_VERBS = VerbGroup("Party and cast")
_NEW_KEYS = (*(key for key in SHEET_KEYS if key not in ("name", "retired")), *TRAIT_KINDS)
_COUNT_AFTER = re.compile(r"(?P<name>.+?)(?: |(?=×))\(?(?P<times>[xX×]) ?(?P<count>[0-9]+)\)?")
_COUNT_BEFORE = re.compile(r"(?P<count>[0-9]+) ?(?P<times>[xX×]?) (?P<name>.+)")


def added_keys(view: View) -> list[str]:
    """What the ruleset adds to the keys of /pc, /npc and /set."""
    return [key.key for key in sheet_keys(view.ruleset()) if key.added]


def _without_count(name: str, values: dict[str, str]) -> str:
    """The name in "Kobolds x4" or "4x Kobolds". Its count goes into `values`."""
    found = _COUNT_AFTER.fullmatch(name) or _COUNT_BEFORE.fullmatch(name)
    if not found:
        return name
    if found["times"] not in ("x", "×") or "count" in values:
        raise Refusal(
            f"For a group, write /npc {found['name']} count={values.get('count', found['count'])}. "
            "If the number is part of the name, put the name in quotes."
        )
    values["count"] = found["count"]
    return found["name"]


def _new(text: str, view: View, npc: bool) -> AddCharacter:
    name, values = split_keys(text, (*_NEW_KEYS, *added_keys(view)))
    if has_signed_number(name) and unquoted(name) == name:
        meant = "rating=1" if npc else "skills=Climbing 2"
        raise Refusal(
            f"{quoted(name)} has a signed number. A number goes after a key, as in {meant}. "
            "If it is part of the name, put the name in quotes."
        )
    if npc and unquoted(name) == name and fold(name) not in view.by_name:
        name = _without_count(name, values)
    traits = {kind: parse_traits(values.pop(kind), kind) for kind in TRAIT_KINDS if kind in values}
    return AddCharacter(
        sheet=Sheet(name=required_name(unquoted(name)), npc=npc, values=values, traits=traits)
    )


@PARTY_VERBS.verb("/pc NAME [player=Ana] [skills=…]", "Add a character", "players", keys=_NEW_KEYS)
def pc(text: str, context: Context) -> AddCharacter:
    return _new(text, context.view, npc=False)


@PARTY_VERBS.verb(
    "/npc NAME [count=12] [rating=1] [side=Raiders] [hidden=yes]",
    "Add an NPC or a group, or bring in one of the cast",
    names=lambda view: (character.name for character in view.active if character.npc),
    keys=_NEW_KEYS,
)
def npc(text: str, context: Context) -> AddCharacter:
    return _new(text, context.view, npc=True)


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


@PARTY_VERBS.verb(
    "/item WHO 20 arrows, +1 Rope",
    "Add items; a signed number is a bonus in checks, and party is the shared stash",
    names=holder_names,
)
def item(text: str, context: Context) -> PutTraits:
    holder, rest = opening_holder(text, context.view)
    holder = holder or require_who(text, context.view)[0]
    return PutTraits(character=holder.id, kind="items", traits=parse_items(rest, holder.items))


@PARTY_VERBS.verb(
    "/give FROM TO 10 gold",
    "Hand items over; either can be party, and players can leave out FROM",
    "players",
    holder_names,
)
def give(text: str, context: Context) -> GiveItems:
    return give_from(text, context.view)


@PARTY_VERBS.verb("/use WHO 3 arrows", "Use items up; with no count, one", "players", holder_names)
def use(text: str, context: Context) -> UseItems:
    holder, items = items_of(text, context.view)
    return UseItems(holder=holder.id, items=items)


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
    words, values = split_keys(rest, (*SHEET_KEYS, *added_keys(context.view)))
    character = character or require_who(words, context.view)[0]
    if words or not values:
        raise Refusal(f"Say what to change, as in /set {character.name} weapon=1.")
    return EditSheet(character=character.id, values=values)


@PARTY_VERBS.verb(
    "/track WHO Stress +1",
    "Move a track; =3 sets it, and =3/8 also gives them a size of their own",
    "players",
    character_names,
)
def track(text: str, context: Context) -> MoveTrack | EditSheet:
    ruleset = context.view.ruleset()
    if not ruleset.tracks:
        raise Refusal(f"{ruleset.name} has no tracks. nkr workshop adds them to a ruleset.")
    character, rest = require_who(text, context.view)
    names = [gauge.name for gauge in gauges(character, ruleset)]
    if not names:
        raise Refusal(f"{character.name} has no track that you can change.")
    found = re.search(r"(?<!\S)[-+] ?[0-9]\S*|[-+][0-9]+$|[-+]?=.*", plain_signs(rest))
    typed = (rest[: found.start()] + rest[found.end() :]).strip() if found else ""
    if not (found and (typed or len(names) == 1)):
        raise Refusal(
            f"Name a track and its change: /track {character.name} {names[0]} +1, or =1 to set it."
        )
    alike = [name for name in names if key_form(name) == key_form(typed) or not typed]
    name = alike[0] if len(alike) == 1 else choose(typed, names, "/track")
    return track_command(character, name, found[0])


def track_command(character: Character, name: str, change: str) -> MoveTrack | EditSheet:
    """`change` is +1, -1 or +=1 to move it, or =3 to set it."""
    change = re.sub(r"(?<![0-9])\s+|(?<=[-+])=", "", plain_signs(change).strip())
    if re.match("=[0-9]", change):
        return EditSheet(character=character.id, values={name: change[1:]})
    if not re.match("[-+]", change):
        raise Refusal(f"+2 or -2 moves {name}, and =2 sets it.")
    by = whole_number(change, "The change", -LARGEST_TRACK, LARGEST_TRACK)
    return MoveTrack(character=character.id, track=name, by=by)


def _held(character: Character) -> list[tuple[TraitKind, str]]:
    return [(kind, trait.name) for kind in TRAIT_KINDS for trait in character.traits(kind)]


def _drop_trait(character: Character, name: str, too_broad: bool = False) -> DropTrait:
    missing = f"{character.name} has nothing called"
    kind, whole = find(name, _held(character), missing, lambda pair: pair[1])
    return DropTrait(character=character.id, kind=kind, name=whole, too_broad=too_broad)


def _drop_from(holder: Holder, name: str, view: View) -> DropTrait | UseItems:
    require_spender(view, holder)
    if isinstance(holder, Character):
        found = matches(name, _held(holder), lambda pair: pair[1])
        if not holder.items or any(kind != "items" for kind, _ in found):
            return _drop_trait(holder, name)
        # Part of a word is short for any item. A whole word must be its noun, as in /use.
        if len(found) == 1 and not {*words_in(fold(name))} <= {*words_in(fold(found[0][1]))}:
            name = found[0][1]
    return UseItems(holder=holder.id, items=find_items(name, holder, whole=True), dropped=True)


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
def drop(text: str, context: Context) -> DropTrait | UseItems | Remove | EndEncounter:
    view = context.view
    things = _removable(view)
    for own in view.own_characters:
        if any(fold(name) == fold(text) for _, name in _held(own)):
            return _drop_from(own, text, view)
    if view.seat.is_gm and (
        matches(text, things, lambda thing: thing[0]) or not opening_holder(text, view)[0]
    ):
        _, kind, id = find(text, things, "There is nothing to drop called", lambda thing: thing[0])
        if kind == Encounter.kind:
            return EndEncounter(scene=id)
        return Remove.model_validate({"kind": kind, "id": id})
    holder, rest = opening_holder(text, view)
    if isinstance(holder, Stash):
        return _drop_from(holder, rest, view)
    return _drop_from(*require_who(text, view), view)


@PARTY_VERBS.verb("/veto WHO SKILL", "Turn a skill down as too broad", names=character_names)
def veto(text: str, context: Context) -> DropTrait:
    return _drop_trait(*require_who(text, context.view), too_broad=True)


@PARTY_VERBS.verb(
    "/rest [WHO]",
    "Recover from harm and attrition, and on tracks as the ruleset says",
    names=character_names,
)
def rest(text: str, context: Context) -> Rest:
    return Rest(character=context.view.find_character(text).id if text else "")


PARTY_VERBS.local_verb(
    "/sheet [WHO]", "Show a sheet, the stash, or the whole party", "everyone", holder_names
)
PARTY_VERBS.local_verb("/who ACTION", "Rank the party's skills for an action, with past rulings")
PARTY_VERBS.local_verb("/examples", "Show example skills for a new character", "everyone")
