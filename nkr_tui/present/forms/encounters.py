"""Forms for encounters."""

from collections.abc import Sequence

from nkr_tui.common.text import listed, required_name, whole_number
from nkr_tui.game.characters import Character, Trait
from nkr_tui.game.commands.command import Command
from nkr_tui.game.commands.encounters import (
    EndEncounter,
    Intend,
    PrepareEncounter,
    PutClock,
    PutModifier,
    StartEncounter,
)
from nkr_tui.game.entities import Clock, Encounter, EncounterModifier
from nkr_tui.game.grammar.encounter_verbs import place_named
from nkr_tui.game.grammar.terms import character_ids
from nkr_tui.game.sheets import parse_traits, write_trait
from nkr_tui.game.view import View
from nkr_tui.present.dialogs import NO_YES, Dialog, Field, Form, Values, text_form
from nkr_tui.present.forms.characters import character_picker, living
from nkr_tui.present.pieces import Text


def party_fields() -> list[Field]:
    return [
        Field("prepare", "Only prepare it", options=NO_YES, hint="unseen until you open it"),
        Field("party", "Who goes", hint="everyone; or names, to split the party"),
        Field("private", "Private", options=NO_YES, hint="only those who go hear it"),
    ]


def opening(view: View, values: Values, title: str, page: str = "") -> Command:
    """From a form with `party_fields`."""
    if values["prepare"] == "yes":
        return PrepareEncounter(title=title, page=page)
    party = character_ids(values["party"], view) if values["party"] else ()
    private = values["private"] == "yes" or None
    return StartEncounter(title=title, party=party, page=page, private=private)


def what_ends(view: View, values: Values) -> Sequence[Text]:
    ending = [encounter.title for encounter in view.encounters if not encounter.prepared]
    if not ending or values["prepare"] == "yes" or values["party"]:
        return ()
    return [Text(f"The whole party moves on, which ends {listed(ending)}.", "warning")]


def encounter_form(view: View) -> Form:
    def submit(values: Values) -> Command:
        page, title = place_named(required_name(values["title"], "encounter's title"), view)
        return opening(view, values, title, page)

    fields = [Field("title", "Title", hint="Ambush at the ford"), *party_fields()]
    return Form("New encounter", fields, submit, "start", lambda it, _: what_ends(view, it))


def ending_form(encounter: Encounter) -> Form:
    return text_form(
        f"{'Discard' if encounter.prepared else 'End'} {encounter.title}",
        "Outcome",
        lambda text: EndEncounter(scene=encounter.id, outcome=text),
        hint="optional",
    )


def modifier_form(modifier: EncounterModifier | None = None) -> Form:
    def submit(text: str) -> PutModifier:
        replacing = modifier.name if modifier else ""
        return PutModifier(modifiers=parse_traits(text, "conditions"), replacing=replacing)

    trait = modifier and Trait(name=modifier.name, value=modifier.value)
    written = write_trait(trait, "conditions") if trait else ""
    return text_form("On every check in this encounter", "Modifier", submit, written, "-1 Rain")


def clock_form(clock: Clock | None = None) -> Form:
    def submit(values: Values) -> PutClock:
        return PutClock(
            name=values["name"],
            size=whole_number(values["size"] or "4", "A clock's size", 1, 24),
            hidden=values["hidden"] == "yes",
            replacing=clock.id if clock else "",
        )

    fields = [
        Field("name", "Name", clock.name if clock else "", "Alarm"),
        Field("size", "Steps", str(clock.size) if clock else "", "4"),
        Field("hidden", "Hidden", "yes" if clock and clock.hidden else "no", options=NO_YES),
    ]
    return Form(f"The clock {clock.name}" if clock else "New clock", fields, submit)


def intent_dialog(view: View, chosen: object) -> Dialog:
    def form(character: Character) -> Form:
        return text_form(
            f"What does {character.name} want to do?",
            "Intent",
            lambda text: Intend(character=character.id, text=text),
            character.intent,
            "cut the rope",
        )

    allowed = living(view) if view.seat.is_gm else view.own_characters
    if isinstance(chosen, Character) and chosen in allowed:
        return form(chosen)
    if len(allowed) == 1:
        return form(allowed[0])
    return character_picker("Who wants to act?", view, allowed, form)
