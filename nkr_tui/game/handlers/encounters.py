"""Encounters, their modifiers and their clocks."""

from collections.abc import Iterator

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import clean_name, fold, listed, signed
from nkr_tui.game.book_entities import Appearance
from nkr_tui.game.characters import Character
from nkr_tui.game.commands.encounters import (
    EndEncounter,
    Leave,
    MakePrivate,
    PrepareEncounter,
    PutClock,
    PutModifier,
    StartEncounter,
    Tick,
)
from nkr_tui.game.entities import OPPONENTS, PARTY, Clock, Encounter, EncounterModifier, Member
from nkr_tui.game.entries import Detail
from nkr_tui.game.handlers.places import remember_place, set_out_place
from nkr_tui.game.handlers.transaction import Transaction, handle
from nkr_tui.game.private_encounters import insiders
from nkr_tui.game.seats import GM_ONLY, PUBLIC
from nkr_tui.game.sheets import required_name, write_trait
from nkr_tui.game.state import key_of
from nkr_tui.game.view import View
from nkr_tui.game.visibility import state_for
from nkr_tui.rules.durations import write_duration


def join_encounter(
    transaction: Transaction, character: Character, encounter: Encounter, side: str = ""
) -> Character:
    """Put someone on a side. No one is in two open encounters at once."""
    seen = transaction.state.get(Appearance, character.id)
    encounter = _current(transaction, encounter)
    sides = {fold(name): name for name in (PARTY, *(member.side for member in encounter.members))}
    side = clean_name(side) or (seen and encounter.page and seen.side) or ""
    side = side or (OPPONENTS if character.npc else PARTY)
    if not encounter.prepared:
        for other in transaction.gm_view.encounters:
            if other.id != encounter.id and not other.prepared:
                _leave(transaction, other, character.id)
                if other.private and other.side_of(character.id):
                    character = character.but(intent="")
        character = character.but(unmet=False)
        if character.npc:
            session = transaction.gm_view.session
            transaction.put(
                Appearance(
                    id=character.id,
                    encounter=encounter.id,
                    title=encounter.title,
                    side=side,
                    session=session.number if session else 1,
                )
            )
    joined = Member(id=character.id, side=sides.get(fold(side), side))
    members = {member.id: member for member in (*encounter.members, joined)}
    # Someone new on a beaten side puts it back in the fight.
    beaten = tuple(name for name in encounter.beaten if name != joined.side or character.secret)
    transaction.put(character, encounter.but(members=tuple(members.values()), beaten=beaten))
    return character


def _current(transaction: Transaction, encounter: Encounter) -> Encounter:
    return transaction.state.get(Encounter, encounter.id) or encounter


def _keep_from_outsiders(transaction: Transaction, encounter: Encounter, id: str) -> None:
    """Leaving a private encounter must not show an NPC or an intent to those outside it."""
    character = transaction.state.get(Character, id)
    if character and encounter.private and not encounter.prepared and encounter.side_of(id):
        transaction.put(character.but(unmet=character.npc, intent=""))


def _leave(transaction: Transaction, encounter: Encounter, character: str) -> None:
    _keep_from_outsiders(transaction, encounter, character)
    transaction.put(encounter.but(members=tuple(m for m in encounter.members if m.id != character)))


def _known(transaction: Transaction, title: str, page: str) -> Encounter | None:
    encounters = transaction.view.encounters
    known = (
        it for it in encounters if (it.page == page if page else fold(it.title) == fold(title))
    )
    return next((transaction.find(Encounter, it.id) for it in known), None)


def _new(transaction: Transaction, title: str, page: str) -> tuple[Encounter, list[Detail]]:
    if page:
        return set_out_place(transaction, page, title)
    return Encounter(id=transaction.new_id(), title=title, prepared=True), []


@handle.register
def start_encounter(command: StartEncounter, transaction: Transaction) -> None:
    title = required_name(command.title, "encounter's title")
    known = _known(transaction, title, command.page)
    going = [transaction.find(Character, id) for id in command.party] or transaction.gm_view.party
    turning = bool(known and not known.prepared and not command.party)
    details = [] if turning else _close_abandoned(transaction, going, known)
    encounter, failures = (known, []) if known else _new(transaction, title, command.page)
    encounter = encounter.but(
        title=title if command.page else encounter.title,
        prepared=False,
        private=encounter.private if command.private is None else command.private,
    )
    was_live = encounter.id == transaction.view.campaign.scene
    transaction.put(encounter, transaction.state.campaign.but(scene=encounter.id, prep=""))
    if turning:
        public = not (encounter.private or (was_live and encounter == known))
        transaction.log_change(f"Turning to {encounter.title}", public)
        return
    transaction.remove(*transaction.gm_view.modifiers(None))
    waiting = [c for members in transaction.gm_view.sides(encounter).values() for c in members]
    for character in {c.id: c for c in (*going, *waiting)}.values():
        join_encounter(transaction, character, encounter, encounter.side_of(character.id))
    # Joining puts a beaten side back in the fight, but these were here all along.
    transaction.put(_current(transaction, encounter).but(beaten=encounter.beaten))
    if command.party and (seen := [c.name for c in going if not c.hidden]):
        details.append(Detail(text=f"With {listed(seen)}", milestone="cast"))
    details += [*_what_is_there(transaction, encounter), *failures]
    transaction.log_line("scene", encounter.title, details=tuple(details))


def _close_abandoned(
    transaction: Transaction, going: list[Character], destination: Encounter | None
) -> list[Detail]:
    staying = {it.id for it in transaction.gm_view.party} - {it.id for it in going}
    details: list[Detail] = []
    for other in transaction.gm_view.encounters:
        abandoned = not any(member.id in staying for member in other.members)
        if abandoned and not other.prepared and other != destination:
            over = _close(transaction, other)
            if over or not other.page:
                over.insert(
                    0,
                    Detail(
                        text=f"Leaving {other.title}" if other.page else f"{other.title} is over"
                    ),
                )
            details += (Detail.for_gm(it.text) if other.private else it for it in over)
    return details


def _as_players_see(
    transaction: Transaction, encounter: Encounter
) -> tuple[View, Encounter | None]:
    """For a private encounter, as those who are in it do."""
    state = transaction.state
    opened = _current(transaction, encounter).but(private=False)
    view = View(PUBLIC, state_for(PUBLIC, state.updated([(key_of(opened), opened)])))
    return view, view.state.get(Encounter, encounter.id)


def _what_is_there(transaction: Transaction, encounter: Encounter) -> Iterator[Detail]:
    view, seen = _as_players_see(transaction, encounter)
    npcs = [it for members in view.sides(seen).values() for it in members if it.npc]
    if npcs:
        names = (it.title + (f" ({it.harm_word})" if it.harm != "unharmed" else "") for it in npcs)
        yield Detail(text=f"Here: {listed(names)}", milestone="cast")
    modifiers = (f"{signed(it.value)} {it.name}" for it in view.modifiers(seen))
    if things := [*modifiers, *_clock_words(view, seen)]:
        yield Detail(text=", ".join(things))


def _clock_words(view: View, encounter: Encounter | None) -> list[str]:
    return [f"{it.name} {it.filled}/{it.size}" for it in view.clocks(encounter) if it.scene]


@handle.register
def prepare_encounter(command: PrepareEncounter, transaction: Transaction) -> None:
    if not command.title:
        transaction.put(transaction.state.campaign.but(prep=""))
        transaction.log_change("Back from prep", public=False)
        return
    title = required_name(command.title)
    known = _known(transaction, title, command.page)
    if known and not known.prepared:
        raise Refusal(f"{known.title} is already open, so the players have seen it.")
    encounter, failures = (known, []) if known else _new(transaction, title, command.page)
    transaction.put(encounter, transaction.state.campaign.but(prep=encounter.id))
    transaction.log_line("edit", f"Preparing {encounter.title}", GM_ONLY, details=tuple(failures))


@handle.register
def make_private(command: MakePrivate, transaction: Transaction) -> None:
    encounter = transaction.find(Encounter, command.scene).but(private=command.private)
    transaction.put(encounter)
    words = "private: only those in it hear it" if command.private else "in the open again"
    audience = GM_ONLY if encounter.prepared else insiders(encounter, transaction.state)
    transaction.log_line("edit", f"{encounter.title} is {words}", audience)


@handle.register
def end_encounter(command: EndEncounter, transaction: Transaction) -> None:
    encounter = transaction.find(Encounter, command.scene)
    audience = insiders(encounter, transaction.state)
    details = _close(transaction, encounter)
    if encounter.prepared:
        transaction.log_line(
            "edit", f"The prepared encounter {encounter.title} is discarded", GM_ONLY
        )
        return
    outcome = [Detail(text=command.outcome, milestone="ending")] if command.outcome else []
    transaction.log_line(
        "ending",
        f"{encounter.title} is over",
        audience,
        scene=encounter.title,
        details=(*outcome, *details),
    )


def _close(transaction: Transaction, encounter: Encounter) -> list[Detail]:
    """Clear an encounter away, and say how it stood as far as the players know."""
    public, seen = _as_players_see(transaction, encounter)
    details = list(_outcome(public, seen)) if seen else []
    if encounter.page:
        remember_place(transaction, encounter)
    for member in encounter.members:
        _keep_from_outsiders(transaction, encounter, member.id)
    view = transaction.gm_view
    transaction.remove(
        encounter, *view.modifiers(encounter), *(c for c in view.clocks(encounter) if c.scene)
    )
    campaign = transaction.state.campaign
    still_open = next(
        (other.id for other in transaction.gm_view.encounters if not other.prepared), ""
    )
    transaction.put(
        campaign.but(
            scene=still_open if campaign.scene == encounter.id else campaign.scene,
            prep="" if campaign.prep == encounter.id else campaign.prep,
            elapsed=campaign.elapsed + encounter.elapsed,
        )
    )
    return details


def _outcome(view: View, encounter: Encounter) -> Iterator[Detail]:
    if encounter.beaten:
        yield Detail(text=f"Beaten: {listed(encounter.beaten)}", milestone="ending")
    present = [character for members in view.sides(encounter).values() for character in members]
    if hurt := [f"{c.name} {c.harm_word}" for c in present if c.harm != "unharmed"]:
        yield Detail(text=", ".join(hurt))
    if clocks := _clock_words(view, encounter):
        yield Detail(text=", ".join(clocks))
    if encounter.elapsed:
        yield Detail(text=f"It took {write_duration(encounter.elapsed)}")


@handle.register
def leave(command: Leave, transaction: Transaction) -> None:
    character = transaction.find(Character, command.character)
    encounter = transaction.view.encounter
    if not encounter or not encounter.side_of(character.id):
        raise Refusal(f"{character.name} is not in this encounter.")
    _leave(transaction, transaction.find(Encounter, encounter.id), character.id)
    unseen = encounter.prepared or character.secret
    audience = GM_ONLY if unseen else insiders(encounter, transaction.view.state)
    transaction.log_line("edit", f"{character.name} leaves {encounter.title}", audience)


def is_public(transaction: Transaction, entity: EncounterModifier | Clock) -> bool:
    """Whether those in its encounter can see it."""
    encounter = transaction.state.get(Encounter, entity.scene)
    return not (getattr(entity, "hidden", False) or (encounter and encounter.prepared))


@handle.register
def put_modifier(command: PutModifier, transaction: Transaction) -> None:
    if not command.modifiers:
        raise Refusal("Name the modifier with its number, as in -1 Rain.")
    encounter = transaction.view.encounter
    for trait in command.modifiers:
        names = (fold(trait.name), fold(command.replacing))
        transaction.remove(
            *(m for m in transaction.gm_view.modifiers(encounter) if fold(m.name) in names)
        )
        modifier = EncounterModifier(
            id=transaction.new_id(),
            scene=encounter.id if encounter else "",
            name=required_name(trait.name),
            value=trait.value,
        )
        transaction.put(modifier)
    words = ", ".join(write_trait(trait, "conditions") for trait in command.modifiers)
    transaction.log_change(f"In this encounter: {words}", is_public(transaction, modifier))


@handle.register
def put_clock(command: PutClock, transaction: Transaction) -> None:
    name, encounter = required_name(command.name, "clock's name"), transaction.view.encounter
    namesakes = (c for c in transaction.view.clocks(encounter) if fold(c.name) == fold(name))
    clock = next(namesakes, None)
    if command.replacing:
        if clock and clock.id != command.replacing:
            raise Refusal(f"There is already a clock called {clock.name}.")
        clock = transaction.find(Clock, command.replacing)
    clock = clock or Clock(
        id=transaction.new_id(), scene=encounter.id if encounter else "", name=name, size=1
    )
    hidden = clock.hidden if command.hidden is None else command.hidden
    filled = min(clock.filled, command.size)
    _save_clock(transaction, clock.but(name=name, size=command.size, filled=filled, hidden=hidden))


@handle.register
def tick(command: Tick, transaction: Transaction) -> None:
    clock = transaction.find(Clock, command.clock)
    filled = min(max(clock.filled + command.steps, 0), clock.size)
    if filled == clock.filled:
        raise Refusal(f"{clock.name} is already at {clock.filled} of {clock.size}.")
    _save_clock(transaction, clock.but(filled=filled))


def _save_clock(transaction: Transaction, clock: Clock) -> None:
    transaction.put(clock)
    full = clock.filled == clock.size
    transaction.log_line(
        "edit",
        f"{clock.name} {clock.filled}/{clock.size}{': it is full' * full}",
        None if is_public(transaction, clock) else GM_ONLY,
        milestone="ending" if full else "",
    )
