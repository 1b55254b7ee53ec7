"""Pages as places and as people: stocking them, and remembering how a place was left."""

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import fold
from nkr_tui.game.book_entities import Appearance, Place
from nkr_tui.game.characters import Character
from nkr_tui.game.commands.book import CastPage
from nkr_tui.game.entities import Encounter
from nkr_tui.game.entries import Detail
from nkr_tui.game.handlers.stocking import run_stock, stock
from nkr_tui.game.handlers.transaction import Transaction, handle
from nkr_tui.game.sheets import required_name


def set_out_place(
    transaction: Transaction, page: str, title: str
) -> tuple[Encounter, list[Detail]]:
    """A prepared encounter for a page: as it was left, or else freshly stocked."""
    place = transaction.state.get(Place, page)
    id = place.encounter if place else transaction.new_id()
    encounter = Encounter(id=id, title=title, prepared=True, page=page)
    notes: list[Detail] = []
    if place:
        members = tuple(it for it in place.members if _is_still_at(transaction, it.id, id))
        for member in (it for it in place.members if it not in members):
            npc, seen = (
                transaction.state.get(Character, member.id),
                transaction.state.get(Appearance, member.id),
            )
            if npc and seen:
                notes.append(Detail.for_gm(f"{npc.name} has since been at {seen.title}"))
        transaction.remove(place)
        transaction.put(
            encounter.but(members=members, beaten=place.beaten), *place.modifiers, *place.clocks
        )
    else:
        notes = stock(transaction, transaction.view.page(page), encounter)
    return transaction.state.get(Encounter, id) or encounter, notes


def _is_still_at(transaction: Transaction, character: str, encounter: str) -> bool:
    seen = transaction.state.get(Appearance, character)
    return bool(transaction.state.get(Character, character)) and (
        not seen or seen.encounter == encounter
    )


def remember_place(transaction: Transaction, encounter: Encounter) -> None:
    view = transaction.gm_view
    npcs = {it.id for members in view.sides(encounter).values() for it in members if it.npc}
    members = tuple(member for member in encounter.members if member.id in npcs)
    transaction.put(
        Place(
            id=encounter.page,
            encounter=encounter.id,
            title="" if encounter.prepared else encounter.title,
            members=members,
            beaten=tuple(
                side for side in encounter.beaten if any(it.side == side for it in members)
            ),
            modifiers=tuple(view.modifiers(encounter)),
            clocks=tuple(clock for clock in view.clocks(encounter) if clock.scene),
        )
    )


@handle.register
def cast_page(command: CastPage, transaction: Transaction) -> None:
    page = transaction.view.page(command.page)
    name = required_name(page.title)
    if known := transaction.view.by_name.get(fold(name)):
        raise Refusal(f"There is already someone called {known.name}.")
    made, failures = run_stock(transaction, page, Encounter(id="", title=name))
    described = (it for it in made.all(Character) if fold(it.name) == fold(name))
    npc = next(described, Character(id=transaction.new_id(), name=name, npc=True, unmet=True))
    transaction.put(npc)
    transaction.log_line("edit", f"{npc.title} joins the cast", (), details=tuple(failures))
    transaction.notice = f"{name} is in the cast, unseen until you bring them into an encounter."
