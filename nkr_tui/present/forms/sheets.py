"""Forms for making and editing characters. Each sends one command."""

from collections.abc import Iterator, Sequence
from functools import partial

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import counted, fold, required_name
from nkr_tui.game import example_skills
from nkr_tui.game.characters import TRAIT_KINDS, Character, Trait, TraitKind
from nkr_tui.game.commands.sheets import AddCharacter, EditSheet, PutTraits, Sheet
from nkr_tui.game.entities import OPPONENTS
from nkr_tui.game.grammar.party_verbs import track_command
from nkr_tui.game.item_text import write_item
from nkr_tui.game.items import relisted_items, stacked
from nkr_tui.game.sheet_keys import SheetKey, TrackKey, sheet_keys
from nkr_tui.game.sheets import PLAYERS_TRAITS, added_traits, parse_traits, with_traits, write_trait
from nkr_tui.game.tracks import Gauge
from nkr_tui.game.view import View
from nkr_tui.present.dialogs import NO_YES, Field, Form, Values, text_form
from nkr_tui.present.forms.items import ITEMS_HINT
from nkr_tui.present.pieces import Text
from nkr_tui.present.session import SeatSession

_HINTS: dict[TraitKind, str] = {
    "skills": "Knife Work 2, Poetry*  (a rank; * is legendary)",
    "stats": "Quick, Stubborn",
    "items": ITEMS_HINT,
    "conditions": "-1 Sprained ankle",
}
_SHOWN_EXAMPLES = 14


def _hint(session: SeatSession, kind: TraitKind) -> str:
    """Only the GM gives ranks."""
    return "Knife Work, Poetry" if kind == "skills" and not session.is_gm else _HINTS[kind]


def _add_character(values: Values, npc: bool) -> AddCharacter:
    traits = {kind: parse_traits(values[kind], kind) for kind in TRAIT_KINDS if values.get(kind)}
    rest = {key: text for key, text in values.items() if text and key not in (*TRAIT_KINDS, "name")}
    name = required_name(values["name"])
    return AddCharacter(sheet=Sheet(name=name, npc=npc, values=rest, traits=traits))


def _creation_guide(values: Values, key: str) -> Sequence[Text]:
    if key == "stats":
        return [
            Text(f"1 or 2 very broad traits, such as {', '.join(example_skills.STATS)}.", "quiet")
        ]
    if key != "skills":
        return [Text(example_skills.ADVICE, "quiet")]
    *done, typing = values["skills"].split(",")
    so_far = counted(len(done) + bool(typing.strip()), "skill")
    warnings = [
        Text(f"{broad} may be too broad. Try {better}.", "warning")
        for broad, better in example_skills.TOO_BROAD.items()
        if fold(broad) in map(fold, [*done, typing])
    ]
    alike = [
        skill for skill in example_skills.SKILLS if typing.strip() and fold(typing) in fold(skill)
    ]
    # From all over the alphabet. Taking one leaves the rest, which the player may also want.
    untaken = [it for it in example_skills.SKILLS[::5] if fold(it) not in map(fold, done)]
    ideas = (alike or untaken)[:_SHOWN_EXAMPLES]
    return [
        Text(f"{so_far} so far. Aim for 4 to 6. Enter after each, and once more to go on."),
        *warnings,
        Text(f"Ideas: {', '.join(ideas)}", "quiet", ideas=tuple(ideas)),
    ]


def _added_fields(view: View, npc: bool) -> Iterator[Field]:
    """For a new sheet: the ruleset's fields, and the tracks that start full, which vary in size."""
    blank = Character(id="", name="", npc=npc)
    for key in sheet_keys(view.ruleset()):
        varies = not isinstance(key, TrackKey) or key.track.counts_down
        if key.added and varies and key.is_on(npc) and (view.seat.is_gm or key.players):
            yield Field(key.key, key.label, hint=key.text(blank) or "optional")


def creation_form(view: View) -> Form:
    fields = [
        Field("name", "Name"),
        Field("skills", "Skills", hint="Lockpicking, Lullabies, …", kind="list"),
        Field("stats", "Stats", hint="optional", kind="list"),
        *_added_fields(view, npc=False),
        *([Field("player", "Player", hint="optional")] if view.seat.is_gm else []),
    ]
    return Form(
        "New character",
        fields,
        lambda values: _add_character(values, npc=False),
        "create",
        _creation_guide,
        step_through=True,
    )


def npc_form(view: View) -> Form:
    encounter = view.encounter
    cast = [c.name for c in view.active if c.npc and encounter and not encounter.side_of(c.id)]

    def guide(values: Values, key: str) -> Sequence[Text]:
        alike = [name for name in cast if fold(values["name"]) in fold(name)][:10]
        return [Text(f"In the cast: {', '.join(alike)}", "quiet")] if alike else ()

    def submit(values: Values) -> AddCharacter:
        # "no" must not bring one of the cast out of hiding.
        given = {key: text for key, text in values.items() if (key, text) != ("hidden", "no")}
        return _add_character(given, npc=True)

    fields = [
        Field("name", "Name", hint="Goblins"),
        Field("count", "How many", hint="1"),
        Field("rating", "Rating", hint="0; their all-round modifier"),
        *_added_fields(view, npc=True),
        *([Field("side", "Side", hint=OPPONENTS)] if encounter else []),
        Field("hidden", "Hidden", options=NO_YES),
        Field("skills", "Skills", hint="optional"),
    ]
    return Form("Add an NPC or a group", fields, submit, "add", guide)


def traits_form(session: SeatSession, character: Character) -> Form:
    def submit(values: Values) -> EditSheet | PutTraits:
        now = session.view.character(character.id)
        added = {kind: added_traits(now, values[kind], kind) for kind in kinds if values[kind]}
        if list(added) == ["items"]:
            return PutTraits(character=character.id, kind="items", traits=added["items"])
        traits = {kind: with_traits(now, kind, new).traits(kind) for kind, new in added.items()}
        return EditSheet(character=character.id, values={}, traits=traits)

    _require_whole_sheet(session, character)
    kinds = TRAIT_KINDS if session.is_gm else PLAYERS_TRAITS
    fields = [Field(kind, kind.capitalize(), hint=_hint(session, kind)) for kind in kinds]
    return Form(f"Add to {character.name}", fields, submit, "add")


def track_form(character: Character, gauge: Gauge) -> Form:
    submit = partial(track_command, character, gauge.name)
    return text_form(
        f"{character.name}: {gauge.text}", "Change", submit, hint="+2, -2, or =2 to set it"
    )


def _require_whole_sheet(session: SeatSession, character: Character) -> None:
    """Saving a list would lose whatever of it is out of sight."""
    if character.npc and session.client.players_view:
        raise Refusal("The players' view hides part of that sheet. Leave it to edit an NPC.")


def _key_field(key: SheetKey, character: Character) -> Field:
    text = key.text(character)
    if key.kind == "flag":
        return Field(key.key, key.label, text or "no", options=NO_YES)
    if key.options:
        # A step of another game's ladder stays on offer, so that saving does not change it.
        return Field(key.key, key.label, text, options=tuple(dict.fromkeys((*key.options, text))))
    hint = "0" if key.kind in ("number", "modifier") and not key.added else ""
    return Field(key.key, key.label, text, hint, kind="text" if key.kind == "prose" else "line")


def _sheet_fields(session: SeatSession, character: Character) -> Iterator[Field]:
    view = session.view
    for key in sheet_keys(view.ruleset()):
        if key.key == "retired" and session.is_gm and view.encounter:
            side = view.encounter.side_of(character.id)
            yield Field("side", "Side", side, "not in this encounter")
        # What a check under other rules has left on a sheet can still be mended here.
        wanted = key.is_on(character.npc) or (key.key == "tally" and character.tally)
        unseen = key.key == "notes" and session.client.players_view
        if wanted and not unseen and (session.is_gm or key.players):
            yield _key_field(key, character)
        if key.key == "name":
            for kind in TRAIT_KINDS if session.is_gm else PLAYERS_TRAITS:
                written = ", ".join(write_trait(trait, kind) for trait in character.traits(kind))
                yield Field(kind, kind.capitalize(), written, f"none; as in {_hint(session, kind)}")


def _merged(was: Character, now: Character, kind: TraitKind, typed: str) -> tuple[Trait, ...]:
    """The typed list, with what someone else has added, changed or dropped meanwhile."""

    def keyed(traits: tuple[Trait, ...]) -> dict[str, Trait]:
        if kind == "items":
            return {fold(write_item(it.but(count=1))): it for it in stacked((), traits)}
        return {fold(it.name): it for it in traits}

    before, current = keyed(was.traits(kind)), keyed(now.traits(kind))
    wanted = keyed(
        relisted_items(typed, was.items) if kind == "items" else parse_traits(typed, kind)
    )
    kept = (current.get(name) if it == before.get(name) else it for name, it in wanted.items())
    added = (it for name, it in current.items() if name not in before and name not in wanted)
    return (*filter(None, kept), *added)


def sheet_form(session: SeatSession, character: Character) -> Form:
    def submit(values: Values) -> EditSheet:
        # Only what was changed here is sent, so that someone else's edit meanwhile still holds.
        changed, now = form.changed(values), session.view.character(character.id)
        traits = {
            k: _merged(character, now, k, changed.pop(k)) for k in TRAIT_KINDS if k in changed
        }
        return EditSheet(character=character.id, values=changed, traits=traits)

    _require_whole_sheet(session, character)
    form = Form(character.name, list(_sheet_fields(session, character)), submit, "save")
    return form
