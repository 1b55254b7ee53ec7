"""Forms for making and editing characters. Each sends one command."""

from collections.abc import Iterator, Sequence

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import counted, fold
from nkr_tui.game import example_skills
from nkr_tui.game.characters import TRAIT_KINDS, Character, Trait, TraitKind
from nkr_tui.game.commands.sheets import AddCharacter, EditSheet, Sheet
from nkr_tui.game.entities import OPPONENTS
from nkr_tui.game.handlers.party import PLAYERS_KEYS, PLAYERS_TRAITS
from nkr_tui.game.sheets import added_traits, parse_traits, required_name, with_traits, write_trait
from nkr_tui.game.view import View
from nkr_tui.journal.sheet_wording import SHEET_NUMBERS
from nkr_tui.present.dialogs import NO_YES, Field, Form, Values
from nkr_tui.present.items import Text
from nkr_tui.present.session import SeatSession
from nkr_tui.rules.check import HARMS

_HINTS: dict[TraitKind, str] = {
    "skills": "Knife Work 2, Poetry*  (a rank; * is legendary)",
    "stats": "Quick, Stubborn",
    "items": "+1 Rope",
    "conditions": "-1 Sprained ankle",
}
_SHOWN_EXAMPLES = 14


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
    # A different handful after each skill, from all over the alphabet.
    ideas = (alike or example_skills.SKILLS[len(done) % 5 :: 5])[:_SHOWN_EXAMPLES]
    return [
        Text(f"{so_far} so far. Aim for 4 to 6. Enter after each, and once more to go on."),
        *warnings,
        Text(f"Ideas: {', '.join(ideas)}", "quiet"),
    ]


def creation_form(view: View) -> Form:
    fields = [
        Field("name", "Name"),
        Field("skills", "Skills", hint="Lockpicking, Lullabies, …", kind="list"),
        Field("stats", "Stats", hint="optional", kind="list"),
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
        *([Field("side", "Side", hint=OPPONENTS)] if encounter else []),
        Field("hidden", "Hidden", options=NO_YES),
        Field("skills", "Skills", hint="optional"),
    ]
    return Form("Add an NPC or a group", fields, submit, "add", guide)


def traits_form(session: SeatSession, character: Character) -> Form:
    def submit(values: Values) -> EditSheet:
        now = session.view.character(character.id)
        traits = {
            kind: with_traits(now, kind, added_traits(now, values[kind], kind)).traits(kind)
            for kind in kinds
            if values[kind]
        }
        return EditSheet(character=character.id, values={}, traits=traits)

    _require_whole_sheet(session, character)
    kinds = TRAIT_KINDS if session.is_gm else PLAYERS_TRAITS
    fields = [Field(kind, kind.capitalize(), hint=_HINTS[kind]) for kind in kinds]
    return Form(f"Add to {character.name}", fields, submit, "add")


def _require_whole_sheet(session: SeatSession, character: Character) -> None:
    """Saving a list would lose whatever of it is out of sight."""
    if character.npc and session.client.players_view:
        raise Refusal("The players' view hides part of that sheet. Leave it to edit an NPC.")


def _sheet_fields(view: View, character: Character) -> Iterator[Field]:
    def field(key: str, label: str = "") -> Field:
        value, label = getattr(character, key), label or key.capitalize()
        if isinstance(value, bool):
            return Field(key, label, NO_YES[value], options=NO_YES)
        return Field(key, label, str(value or ""), "0" if value == 0 else "")

    yield field("name")
    for kind in TRAIT_KINDS:
        written = ", ".join(write_trait(trait, kind) for trait in character.traits(kind))
        yield Field(kind, kind.capitalize(), written, f"none; as in {_HINTS[kind]}")
    yield Field("notes", "Notes", character.notes, kind="text")
    yield Field("harm", "Harm", character.harm, options=HARMS)
    yield field("tally", "Attrition")
    yield from (field(key) for key in SHEET_NUMBERS if character.npc or key != "rating")
    yield from (field("count", "How many"), field("hidden")) if character.npc else [field("player")]
    if encounter := view.encounter:
        yield Field("side", "Side", encounter.side_of(character.id), "not in this encounter")
    yield field("retired")


def _merged(was: Character, now: Character, kind: TraitKind, typed: str) -> tuple[Trait, ...]:
    """The typed list, with what someone else has added, changed or dropped meanwhile."""
    before, current = ({fold(it.name): it for it in sheet.traits(kind)} for sheet in (was, now))
    wanted = {fold(trait.name): trait for trait in parse_traits(typed, kind)}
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
    fields = [
        field
        for field in _sheet_fields(session.view, character)
        if session.is_gm or field.key in (*PLAYERS_KEYS, *PLAYERS_TRAITS)
        if not (field.key == "notes" and session.client.players_view)
    ]
    form = Form(character.name, fields, submit, "save")
    return form
