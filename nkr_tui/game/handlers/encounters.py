"""Opening, preparing and ending encounters."""

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import fold, listed, required_name
from nkr_tui.game.book_entities import Place
from nkr_tui.game.characters import Character
from nkr_tui.game.commands.encounters import (
    EndEncounter,
    MakePrivate,
    PrepareEncounter,
    StartEncounter,
)
from nkr_tui.game.encounter_details import how_it_stands, what_is_there
from nkr_tui.game.entities import Encounter
from nkr_tui.game.entries import Detail
from nkr_tui.game.handlers.joining import join_encounter, keep_from_outsiders
from nkr_tui.game.handlers.places import remember_place, set_out_place
from nkr_tui.game.handlers.transaction import Transaction, handle
from nkr_tui.game.private_encounters import insiders
from nkr_tui.game.seats import GM_ONLY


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
    lurking = (it for it in transaction.gm_view.present(encounter) if it.id in encounter.to_hide)
    transaction.put(*(it.but(hidden=True) for it in lurking))
    encounter = encounter.but(
        to_hide=(),
        title=title if command.page else encounter.title,
        prepared=False,
        private=encounter.private if command.private is None else command.private,
    )
    was_live = encounter.id == transaction.view.campaign.scene
    transaction.put(encounter, transaction.state.campaign.but(scene=encounter.id, prep=""))
    if place := transaction.state.get(Place, encounter.page):
        transaction.remove(place)
    if turning:
        public = not (encounter.private or (was_live and encounter == known))
        transaction.log_change(f"Turning to {encounter.title}", public)
        return
    transaction.remove(*transaction.gm_view.modifiers(None))
    waiting = transaction.gm_view.present(encounter)
    for character in map(transaction.latest, {c.id: c for c in (*going, *waiting)}.values()):
        join_encounter(transaction, character, encounter, encounter.side_of(character.id))
    # Joining puts the beaten back in the fight, but these were here all along.
    joined = transaction.latest(encounter)
    transaction.put(joined.but(beaten=encounter.beaten, beaten_members=encounter.beaten_members))
    if command.party and (seen := [c.name for c in going if not c.hidden]):
        details.append(Detail(text=f"With {listed(seen)}", milestone="cast"))
    details += [*what_is_there(transaction.latest(encounter), transaction.state), *failures]
    transaction.log_line("scene", encounter.title, details=tuple(details))


def _ending_words(encounter: Encounter) -> str:
    return f"Leaving {encounter.title}" if encounter.page else f"{encounter.title} is over"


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
                over.insert(0, Detail(text=_ending_words(other)))
            details += (Detail.for_gm(it.text) if other.private else it for it in over)
    return details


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
        _ending_words(encounter),
        audience,
        scene=encounter.title,
        details=(*outcome, *details),
    )


def _close(transaction: Transaction, encounter: Encounter) -> list[Detail]:
    """Clear an encounter away, and say how it stood as far as the players know."""
    details = list(how_it_stands(transaction.latest(encounter), transaction.state))
    if encounter.page and not encounter.prepared:
        remember_place(transaction, encounter)
    for member in encounter.members:
        keep_from_outsiders(transaction, encounter, member.id)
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
