"""The party pane's actions, on the chosen character or one of their traits."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.characters import TRAIT_KINDS, Character, Trait, TraitKind
from nkr_tui.game.commands.sheets import DropTrait, PutTraits, Rest
from nkr_tui.game.draft import Draft, Pick
from nkr_tui.game.sheets import HIGHEST_RANK
from nkr_tui.present.action import ActionGroup
from nkr_tui.present.check.questions import ask_who_is_good
from nkr_tui.present.dialogs import Option, Picker
from nkr_tui.present.forms import encounters, sheets
from nkr_tui.present.session import SeatSession

PARTY = ActionGroup[SeatSession]("party", "Party")


class Held(NamedTuple):
    character: Character
    kind: TraitKind
    trait: Trait

    def changed(self, **changes: object) -> PutTraits:
        trait = Trait.model_validate(dict(self.trait) | changes)
        return PutTraits(character=self.character.id, kind=self.kind, traits=(trait,))


def held_traits(character: Character) -> list[Held]:
    return [Held(character, kind, it) for kind in TRAIT_KINDS for it in character.traits(kind)]


def characters(session: SeatSession) -> list[Character]:
    view = session.view
    if session.showing_cast:
        return [character for character in view.characters if character.npc or character.retired]
    return sorted(view.party, key=lambda character: character not in view.own_characters)


def chosen(session: SeatSession) -> Character | None:
    return session.view.state.get(Character, session.cursors["party"])


def step(session: SeatSession, steps: int) -> None:
    """Go to the next or the last trait. Past the ends, none is chosen."""
    character = chosen(session)
    places = [None, *range(len(held_traits(character)) if character else 0)]
    here = places.index(session.trait) if session.trait in places else 0
    session.trait = places[(here + steps) % len(places)]


def advice(session: SeatSession) -> str:
    character = chosen(session)
    has_traits = character and held_traits(character)
    return "↑↓ choose a character, ←→ one of their skills." if has_traits else ""


def _character(session: SeatSession) -> Character:
    character = chosen(session)
    if not character:
        raise Refusal("There is no one here yet.")
    if not session.is_gm and character not in session.view.own_characters:
        raise Refusal(f"{character.name} is not your character.")
    return character


def _held(session: SeatSession) -> Held:
    traits = held_traits(_character(session))
    if session.trait is None or session.trait >= len(traits):
        raise Refusal("Choose a skill first, with ← and →.")
    return traits[session.trait]


def _skill(session: SeatSession) -> Held:
    if (held := _held(session)).kind != "skills":
        raise Refusal("That is for skills only.")
    return held


def _ranked(session: SeatSession) -> Held:
    if (held := _held(session)).kind == "stats":
        raise Refusal("A stat has no rank.")
    return held


def _on_sheet(word: str) -> Callable[[SeatSession], str]:
    return lambda session: word if session.trait is None else ""


def _use_footer(session: SeatSession) -> str:
    return "" if PARTY["edit"].why_not(session) else "Build check"


@PARTY.action("enter", "Build a check for the chosen character and skill", _use_footer, "players")
def use(session: SeatSession) -> object:
    if not chosen(session):
        return new(session)
    character, held = _character(session), None if session.trait is None else _held(session)
    picks = (Pick(name=held.trait.name),) if held and held.kind != "conditions" else ()
    session.trait = None
    session.build(Draft(actor=character.id, action=character.intent, picks=picks))
    return None


@PARTY.action("e", "Edit the sheet", _on_sheet("Edit"), "players", _character)
def edit(session: SeatSession, character: Character) -> object:
    return sheets.sheet_form(session, character)


@PARTY.action(
    "a", "Add skills, stats, items or conditions", _on_sheet("Add skill"), "players", _character
)
def add(session: SeatSession, character: Character) -> object:
    return sheets.traits_form(session, character)


@PARTY.action("n", "Make a character", _on_sheet("New character"), "players")
def new(session: SeatSession) -> object:
    return (sheets.npc_form if session.showing_cast else sheets.creation_form)(session.view)


@PARTY.action("+ =", "Raise the chosen skill's rank", "Rank", needs=_ranked)
def more(session: SeatSession, held: Held, steps: int = 1) -> object:
    value = held.trait.value + steps
    return held.changed(value=min(max(value, 1), HIGHEST_RANK) if held.kind == "skills" else value)


@PARTY.action("-", "Lower the chosen skill's rank", needs=_ranked)
def less(session: SeatSession, held: Held) -> object:
    return more(session, held, -1)


@PARTY.action("*", "Make the chosen skill legendary, or ordinary", "Legendary", needs=_skill)
def legend(session: SeatSession, held: Held) -> object:
    return held.changed(legendary=not held.trait.legendary)


@PARTY.action("x delete", "Remove the chosen skill, item or condition", "Remove", "players", _held)
def drop(session: SeatSession, held: Held, too_broad: bool = False) -> object:
    session.trait = None
    return DropTrait(
        character=held.character.id, kind=held.kind, name=held.trait.name, too_broad=too_broad
    )


@PARTY.action("b", "Turn the chosen skill down as too broad", "Too broad", needs=_held)
def veto(session: SeatSession, held: Held) -> object:
    return drop(session, held, too_broad=True)


@PARTY.action(
    "g", "Who is good at this? Rank the party's skills for an action", _on_sheet("Who's good?")
)
def who_is_good(session: SeatSession) -> object:
    return ask_who_is_good(session, Draft())


@PARTY.action("i", "Declare what the character wants to do", users="players")
def intend(session: SeatSession) -> object:
    return encounters.intent_dialog(session.view, chosen(session))


@PARTY.action("d", "Roll harm for the character", needs=_character)
def harm(session: SeatSession, character: Character) -> None:
    session.build(Draft(purpose="harm", actor=character.id))


@PARTY.action(
    "c",
    "Switch between the party and the cast, with the retired",
    lambda session: _on_sheet("Party" if session.showing_cast else "Cast")(session),
)
def cast(session: SeatSession) -> None:
    session.showing_cast, session.trait = not session.showing_cast, None


@PARTY.action("s", "Rest: recover from harm and attrition", _on_sheet("Rest"), needs=_character)
def rest(session: SeatSession, character: Character) -> object:
    options = [
        Option("The whole party", Rest),
        Option(character.name, partial(Rest, character=character.id)),
    ]
    return Picker("Who rests?", options)
