"""The encounter pane's actions, on whichever of its rows is chosen."""

from collections.abc import Callable
from functools import partial

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.characters import Character, Trait
from nkr_tui.game.commands.campaign import Remove
from nkr_tui.game.commands.encounters import (
    Leave,
    MakePrivate,
    PrepareEncounter,
    PutClock,
    PutModifier,
    StartEncounter,
    Tick,
)
from nkr_tui.game.commands.rolls import Check
from nkr_tui.game.commands.sheets import EditSheet, MoveTrack
from nkr_tui.game.draft import Draft
from nkr_tui.game.entities import Clock, Encounter, EncounterModifier
from nkr_tui.game.sides import standing_sides, teams
from nkr_tui.game.tracks import gauges
from nkr_tui.game.view import View
from nkr_tui.journal import labels
from nkr_tui.present.action import ActionGroup
from nkr_tui.present.book_fetching import with_book
from nkr_tui.present.check.draft_edits import against
from nkr_tui.present.dialogs import Option, Picker
from nkr_tui.present.forms import encounters, sheets
from nkr_tui.present.forms.book import going_form
from nkr_tui.present.forms.characters import character_picker, living
from nkr_tui.present.panes import party
from nkr_tui.present.session import SeatSession

ENCOUNTER = ActionGroup[SeatSession]("encounter", "Encounter")
SPOTLIGHT = "◆"

Thing = Encounter | EncounterModifier | Clock | Character


def sides(view: View) -> dict[str, list[Character]]:
    """With no encounter open, those who have an intent are listed under no side."""
    return (
        view.sides(view.encounter) if view.encounter else {"": [c for c in view.party if c.intent]}
    )


def things(view: View) -> list[Thing]:
    """What the pane lists, in order."""
    here = view.encounter
    return [
        *([here] if here else []),
        *view.modifiers(here),
        *view.clocks(here),
        *(member for members in sides(view).values() for member in members),
        *(other for other in view.encounters if other != here),
    ]


def chosen(session: SeatSession) -> Thing | None:
    state, id = session.view.state, session.cursors["encounter"]
    return state.get(Character, id) or (
        state.get(Encounter, id) or state.get(Clock, id) or state.get(EncounterModifier, id)
    )


def next_to_act(view: View) -> Character | None:
    """Whoever has an intent and has waited longest."""
    eager = (it for members in sides(view).values() for it in members if it.intent)
    return min(eager, key=lambda it: it.acted, default=None)


def point_at_intent(session: SeatSession) -> bool:
    if character := next_to_act(session.view):
        session.cursors["encounter"] = character.id
    return bool(character)


def advice(session: SeatSession) -> str:
    thing, encounter = chosen(session), session.view.encounter
    if not session.is_gm:
        return ""
    if isinstance(thing, Character) and thing.intent:
        key = session.front_end.key_for("encounter.use")
        return f"{thing.name} wants to act. Press {key} to build that check."
    if encounter and encounter.prepared:
        return "The players cannot see this encounter. Talk and rolls are still theirs to see."
    if encounter and encounter.private:
        return "This encounter is private: its talk and rolls reach only those who are in it."
    return f"No turn order: {SPOTLIGHT} marks whoever has waited longest." if encounter else ""


def _kind(session: SeatSession) -> str:
    match thing := chosen(session):
        case Character():
            return "npc" if thing.npc else "pc"
        case Encounter() if thing != session.view.encounter:
            return "other"
        case Encounter():
            return "prepared" if thing.prepared else "open"
    return thing.kind if thing else "nothing"


def _footer(**by_kind: str) -> Callable[[SeatSession], str]:
    return lambda session: by_kind.get(_kind(session), "")


def _one_of(words: str, *kinds: str) -> Callable[[SeatSession], Thing]:
    def needs(session: SeatSession) -> Thing:
        thing = chosen(session)
        if not thing or _kind(session) not in kinds:
            raise Refusal(f"Move the cursor to {words} first.")
        return thing

    return needs


def _adding(word: str) -> Callable[[SeatSession], str]:
    return _footer(pc=word, modifier=word, prepared=word, open=word)


_character = _one_of("a character", "pc", "npc")


def _countable(session: SeatSession) -> Clock | EncounterModifier | Character:
    thing = chosen(session)
    if isinstance(thing, Clock | EncounterModifier) or (
        isinstance(thing, Character) and gauges(thing, session.view.ruleset())
    ):
        return thing
    raise Refusal("Move the cursor to a clock, a modifier or someone with a track first.")


@ENCOUNTER.action(
    "enter",
    "Roll for a character or against an NPC; tick a clock; turn to an encounter",
    _footer(
        npc="Roll against",
        pc="Build check",
        clock="Tick",
        other="Turn to it",
        prepared="Open or leave",
    ),
)
def use(session: SeatSession) -> object:
    match thing := chosen(session):
        case Character(npc=True, intent=""):
            return oppose(session, thing, fight=False)
        case Character():
            session.build(Draft(actor=thing.id, action=thing.intent))
        case Clock():
            return more(session, thing)
        case Encounter(prepared=True):
            return _prepared_picker(session.view, thing, working=thing == session.view.encounter)
        case Encounter() if thing != session.view.encounter:
            return _turn_to(thing)
        case EncounterModifier():
            return edit(session, thing)
        case None:
            return new(session)
    return None


def _turn_to(encounter: Encounter) -> StartEncounter:
    return StartEncounter(title=encounter.title, page=encounter.page)


def _prepared_picker(view: View, encounter: Encounter, working: bool) -> Picker:
    prepare = partial(
        PrepareEncounter, title="" if working else encounter.title, page=encounter.page
    )
    page = view.book.pages.get(encounter.page) if encounter.page else None
    start = partial(going_form, view, page) if page else partial(_turn_to, encounter)
    options = [
        Option("Back to play" if working else "Work on it", prepare, "it stays unseen"),
        Option("Open it", start, "the party goes there"),
    ]
    return Picker(encounter.title, options)


def oppose(session: SeatSession, npc: Character, fight: bool) -> Picker | None:
    def build(actor: Character) -> None:
        session.build(Draft(actor=actor.id, action=actor.intent, opponents=(npc.id,), fight=fight))

    draft, view = session.check.draft, session.view
    if draft and draft.actor and draft.actor != npc.id and draft.purpose == "check":
        session.amend(against(draft, npc.id).but(fight=fight))
        return None
    title = f"Who {'fights' if fight else 'rolls against'} {npc.name}?"
    return character_picker(title, view, [it for it in living(view) if it.id != npc.id], build)


@ENCOUNTER.action("f", "Fight the chosen NPC", _footer(npc="Fight"), needs=_character)
def fight(session: SeatSession, npc: Character) -> object:
    return oppose(session, npc, fight=True)


@ENCOUNTER.action(
    "+ =",
    "Advance a clock, or raise a modifier or someone's first track",
    _footer(modifier="Raise", npc="Track"),
    needs=_countable,
)
def more(
    session: SeatSession, thing: Clock | EncounterModifier | Character, steps: int = 1
) -> object:
    if isinstance(thing, Clock):
        return Tick(clock=thing.id, steps=steps)
    if isinstance(thing, Character):
        track = gauges(thing, session.view.ruleset())[0].name
        return MoveTrack(character=thing.id, track=track, by=steps)
    return PutModifier(modifiers=(Trait(name=thing.name, value=thing.value + steps),))


@ENCOUNTER.action(
    "-",
    "Wind a clock back, or lower a modifier or someone's first track",
    _footer(clock="Back", modifier="Lower"),
    needs=_countable,
)
def less(session: SeatSession, thing: Clock | EncounterModifier | Character) -> object:
    return more(session, thing, -1)


@ENCOUNTER.action(
    "n",
    "Start or prepare an encounter",
    _footer(nothing="New encounter", other="New encounter", open="New encounter"),
)
def new(session: SeatSession) -> object:
    return with_book(session, lambda: encounters.encounter_form(session.view))


def _intent_footer(session: SeatSession) -> str:
    return "Intent" if _kind(session) in ("pc", "nothing") or not session.is_gm else ""


@ENCOUNTER.action("i", "Declare what a character wants to do", _intent_footer, "players")
def intend(session: SeatSession) -> object:
    return encounters.intent_dialog(session.view, chosen(session))


@ENCOUNTER.action("a", "Add an NPC or a group, new or from the cast", _adding("NPC"))
def add_npc(session: SeatSession) -> object:
    return sheets.npc_form(session.view)


@ENCOUNTER.action("m", "Add a modifier to the encounter, such as rain", _adding("Modifier"))
def modifier(session: SeatSession) -> object:
    return encounters.modifier_form()


@ENCOUNTER.action("k", "Add a clock", _adding("Clock"))
def clock(session: SeatSession) -> object:
    return encounters.clock_form()


def _clash_draft(session: SeatSession) -> Draft:
    standing = list(standing_sides(session.view, session.view.live_encounter))
    draft = Draft(purpose="clash", against=standing[1] if len(standing) > 1 else "")
    teams(draft, session.view)  # says why, if there can be no clash
    return draft


@ENCOUNTER.action(
    "c",
    "Clash: settle the encounter in one roll",
    _footer(npc="Clash", pc="Clash", open="Clash"),
    needs=_clash_draft,
)
def clash(session: SeatSession, draft: Draft) -> None:
    session.build(draft)


def _hide_footer(session: SeatSession) -> str:
    if isinstance(thing := chosen(session), Encounter):
        return "In the open" if thing.private else "Private" * (len(session.view.encounters) > 1)
    return "Reveal" if getattr(thing, "hidden", False) else "Hide"


@ENCOUNTER.action(
    "h",
    "Hide or reveal an NPC or a clock; make an encounter private, or open again",
    _hide_footer,
    needs=_one_of("an NPC, a clock or an encounter", "npc", "clock", "open", "other", "prepared"),
)
def hide(session: SeatSession, thing: Character | Clock | Encounter) -> object:
    if isinstance(thing, Encounter):
        return MakePrivate(scene=thing.id, private=not thing.private)
    if isinstance(thing, Clock):
        return PutClock(name=thing.name, size=thing.size, hidden=not thing.hidden)
    return EditSheet(character=thing.id, values={"hidden": "no" if thing.hidden else "yes"})


@ENCOUNTER.action(
    "e",
    "Edit the chosen character, clock or modifier",
    _footer(npc="Edit", clock="Edit"),
    needs=_one_of("a character, a clock or a modifier", "pc", "npc", "clock", "modifier"),
)
def edit(session: SeatSession, thing: Character | Clock | EncounterModifier) -> object:
    if isinstance(thing, Character):
        return sheets.sheet_form(session, thing)
    if isinstance(thing, Clock):
        return encounters.clock_form(thing)
    return encounters.modifier_form(thing)


def _rivals(session: SeatSession) -> tuple[Character, list[Character]]:
    npc, here = chosen(session), session.view.encounter
    # The beaten are listed apart from their side, and are still no rivals of it.
    rivals = [
        it
        for it in session.view.present(here)
        if here and npc and it.npc and it.standing and here.side_of(it.id) != here.side_of(npc.id)
    ]
    if not (isinstance(npc, Character) and npc.npc and rivals):
        raise Refusal("Settling takes an NPC, and another who stands on a different side.")
    return npc, rivals


@ENCOUNTER.action("s", "Settle NPC against NPC, without dice", _footer(npc="Settle"), needs=_rivals)
def settle(session: SeatSession, between: tuple[Character, list[Character]]) -> object:
    def check(rival: Character) -> Check:
        draft = Draft(actor=npc.id, action=npc.intent, opponents=(rival.id,), fight=True)
        return Check(draft=draft.but(dice="none"))

    npc, rivals = between
    if len(rivals) == 1:
        return check(rivals[0])
    return character_picker(f"{npc.name} against whom?", session.view, rivals, check)


ENCOUNTER.action("d", "Roll harm for the chosen character", needs=_character)(party.harm)


@ENCOUNTER.action(
    "x delete",
    "Take the chosen thing out of the encounter",
    _footer(clock="Remove", modifier="Remove", other="End"),
    needs=_one_of("something", "pc", "npc", "clock", "modifier", "other", "prepared", "open"),
)
def remove(session: SeatSession, thing: Thing) -> object:
    if isinstance(thing, Character):
        return Leave(character=thing.id)
    if isinstance(thing, Encounter):
        return encounters.ending_form(thing)
    return Remove.model_validate({"kind": thing.kind, "id": thing.id})


def _open_encounter(session: SeatSession) -> Encounter:
    if not session.view.encounter:
        raise Refusal(labels.NO_ENCOUNTER)
    return session.view.encounter


@ENCOUNTER.action(
    "E", "End the encounter", _footer(open="End", prepared="Discard"), needs=_open_encounter
)
def end(session: SeatSession, encounter: Encounter) -> object:
    return encounters.ending_form(encounter)
