"""Encounters, their modifiers and their clocks."""

from collections.abc import Iterator

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import clean_name, fold, listed
from nkr_tui.game.characters import Character
from nkr_tui.game.commands.encounters import (
    EndEncounter,
    Leave,
    PrepareEncounter,
    PutClock,
    PutModifier,
    StartEncounter,
    Tick,
)
from nkr_tui.game.entities import OPPONENTS, PARTY, Clock, Encounter, EncounterModifier, Member
from nkr_tui.game.entries import Detail
from nkr_tui.game.handlers.transaction import Transaction, handle
from nkr_tui.game.seats import GM_ONLY, PUBLIC
from nkr_tui.game.sheets import required_name, write_trait
from nkr_tui.game.view import View
from nkr_tui.game.visibility import entity_for, state_for
from nkr_tui.rules.durations import write_duration


def join_encounter(
    transaction: Transaction, character: Character, encounter: Encounter, side: str = ""
) -> Character:
    """Put someone on a side. No one is in two open encounters at once."""
    if not encounter.prepared:
        for other in transaction.gm_view.encounters:
            if other.id != encounter.id and not other.prepared:
                _leave(transaction, other, character.id)
        character = character.but(unmet=False)
    encounter = transaction.state.get(Encounter, encounter.id) or encounter
    sides = {fold(name): name for name in (PARTY, *(member.side for member in encounter.members))}
    side = clean_name(side) or (OPPONENTS if character.npc else PARTY)
    joined = Member(id=character.id, side=sides.get(fold(side), side))
    members = {member.id: member for member in (*encounter.members, joined)}
    # Someone new on a beaten side puts it back in the fight.
    beaten = tuple(name for name in encounter.beaten if name != joined.side or character.secret)
    transaction.put(character, encounter.but(members=tuple(members.values()), beaten=beaten))
    return character


def _leave(transaction: Transaction, encounter: Encounter, character: str) -> None:
    transaction.put(encounter.but(members=tuple(m for m in encounter.members if m.id != character)))


def _titled(transaction: Transaction, title: str) -> Encounter | None:
    return next(
        (
            encounter
            for encounter in transaction.view.encounters
            if fold(encounter.title) == fold(title)
        ),
        None,
    )


@handle.register
def start_encounter(command: StartEncounter, transaction: Transaction) -> None:
    title = required_name(command.title, "encounter's title")
    known = _titled(transaction, title)
    encounter = (
        transaction.find(Encounter, known.id)
        if known
        else Encounter(id=transaction.new_id(), title=title)
    )
    if known and not known.prepared and not command.party:
        transaction.put(transaction.state.campaign.but(scene=encounter.id, prep=""))
        transaction.log_change(
            f"Turning to {encounter.title}", encounter.id != transaction.view.campaign.scene
        )
        return
    going = [transaction.find(Character, id) for id in command.party] or transaction.gm_view.party
    staying = {character.id for character in transaction.gm_view.party} - {c.id for c in going}
    details: list[Detail] = []
    for other in transaction.gm_view.encounters:
        abandoned = not any(member.id in staying for member in other.members)
        if abandoned and not other.prepared and other.id != encounter.id:
            details += [Detail(text=f"{other.title} is over"), *_close(transaction, other)]
    transaction.remove(*transaction.gm_view.modifiers(None))
    transaction.put(
        encounter.but(prepared=False), transaction.state.campaign.but(scene=encounter.id, prep="")
    )
    waiting = [c for members in transaction.gm_view.sides(encounter).values() for c in members]
    for character in {c.id: c for c in (*going, *waiting)}.values():
        join_encounter(
            transaction, character, encounter.but(prepared=False), encounter.side_of(character.id)
        )
    if command.party and (seen := [c.name for c in going if not c.hidden]):
        details.append(Detail(text=f"With {listed(seen)}"))
    transaction.log_line("scene", encounter.title, details=tuple(details))


@handle.register
def prepare_encounter(command: PrepareEncounter, transaction: Transaction) -> None:
    if not command.title:
        transaction.put(transaction.state.campaign.but(prep=""))
        transaction.log_change("Back from prep", public=False)
        return
    encounter = _titled(transaction, command.title)
    if encounter and not encounter.prepared:
        raise Refusal(f"{encounter.title} is already open, so the players have seen it.")
    encounter = encounter or Encounter(
        id=transaction.new_id(), title=required_name(command.title), prepared=True
    )
    transaction.put(encounter, transaction.state.campaign.but(prep=encounter.id))
    transaction.log_change(f"Preparing {encounter.title}", public=False)


@handle.register
def end_encounter(command: EndEncounter, transaction: Transaction) -> None:
    encounter = transaction.find(Encounter, command.scene)
    details = _close(transaction, encounter)
    if encounter.prepared:
        transaction.log_line(
            "edit", f"The prepared encounter {encounter.title} is discarded", GM_ONLY
        )
        return
    outcome = [Detail(text=command.outcome)] if command.outcome else []
    transaction.log_line(
        "ending", f"{encounter.title} is over", scene=encounter.title, details=(*outcome, *details)
    )


def _close(transaction: Transaction, encounter: Encounter) -> list[Detail]:
    """Clear an encounter away, and say how it stood as far as the players know."""
    public = View(PUBLIC, state_for(PUBLIC, transaction.state))
    seen = public.state.get(Encounter, encounter.id)
    details = [Detail(text=text) for text in _outcome(public, seen)] if seen else []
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


def _outcome(view: View, encounter: Encounter) -> Iterator[str]:
    if encounter.beaten:
        yield f"Beaten: {listed(encounter.beaten)}"
    present = [character for members in view.sides(encounter).values() for character in members]
    if hurt := [f"{c.name} {c.harm_word}" for c in present if c.harm != "unharmed"]:
        yield ", ".join(hurt)
    if clocks := [f"{c.name} {c.filled}/{c.size}" for c in view.clocks(encounter) if c.scene]:
        yield ", ".join(clocks)
    if encounter.elapsed:
        yield f"It took {write_duration(encounter.elapsed)}"


@handle.register
def leave(command: Leave, transaction: Transaction) -> None:
    character = transaction.find(Character, command.character)
    encounter = transaction.view.encounter
    if not encounter or not encounter.side_of(character.id):
        raise Refusal(f"{character.name} is not in this encounter.")
    _leave(transaction, transaction.find(Encounter, encounter.id), character.id)
    transaction.log_change(
        f"{character.name} leaves {encounter.title}", not (encounter.prepared or character.secret)
    )


def is_public(transaction: Transaction, entity: EncounterModifier | Clock) -> bool:
    return entity_for(PUBLIC, entity, transaction.state) is not None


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
    full = ": it is full" if clock.filled == clock.size else ""
    transaction.log_change(
        f"{clock.name} {clock.filled}/{clock.size}{full}", is_public(transaction, clock)
    )
