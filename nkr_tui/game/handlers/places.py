"""Pages as places and as people: stocking them, and remembering how a place was left."""

from nkr_tui.book.pages import BookEdit
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import fold, required_name
from nkr_tui.game.book_entities import Appearance, Place, Stocked
from nkr_tui.game.characters import Character
from nkr_tui.game.commands.book import CastPage
from nkr_tui.game.entities import Encounter
from nkr_tui.game.entries import Detail
from nkr_tui.game.handlers.stocking import run_stock, stock
from nkr_tui.game.handlers.transaction import Transaction, handle


def set_out_place(
    transaction: Transaction, page: str, title: str
) -> tuple[Encounter, list[Detail]]:
    """A prepared encounter for a page: as it was left, and with what its `nkr` blocks add."""
    place = transaction.state.get(Place, page)
    id = place.encounter if place else transaction.new_id()
    encounter = Encounter(id=id, title=title, prepared=True, page=page)
    # A prep that was discarded has left its own record.
    transaction.remove(*filter(None, [transaction.state.get(Stocked, page)]))
    transaction.put(encounter, *filter(None, [place and place.stocked]))
    notes = _restore(transaction, place, encounter) if place else []
    if not place or page in transaction.view.book.pages:  # a place outlasts its page
        written = transaction.view.page(page)
        notes += stock(transaction, written, transaction.latest(encounter), is_return=bool(place))
    return transaction.latest(encounter), notes


def restock(transaction: Transaction, edit: BookEdit) -> list[str]:
    """Bring prepared places up to their changed `nkr` blocks. Returns words about every place."""
    view = transaction.view
    notes: list[str] = []
    encounters = {it.page: it for it in view.encounters}
    for page in edit.pages:
        old, encounter = view.book.pages.get(page.id), encounters.get(page.id)
        if not old or old.stock == page.stock:
            continue
        if encounter and encounter.prepared:
            said = stock(transaction, page, encounter, is_return=True)
            notes += (f"{page.title}: {it.text.removesuffix('.')}." for it in said)
        elif encounter or view.state.get(Place, page.id):
            notes.append(
                f"{page.title}: its nkr block has changed. New NPCs, modifiers and clocks will be "
                "there when the party next arrives, and the rest stays as play left it."
            )
    return notes


def _restore(transaction: Transaction, place: Place, encounter: Encounter) -> list[Detail]:
    """Put back what was there. Returns words about the NPCs who have moved on."""
    staying, notes = set(), []
    for npc in filter(None, (transaction.state.get(Character, it.id) for it in place.members)):
        seen = transaction.state.get(Appearance, npc.id)
        if seen and seen.encounter != encounter.id:
            notes.append(Detail.for_gm(f"{npc.name} has since been at {seen.title}"))
        else:
            staying.add(npc.id)
    encounter = encounter.but(
        members=place.members, beaten=place.beaten, beaten_members=place.beaten_members
    )
    transaction.put(encounter.with_only(staying), *place.modifiers, *place.clocks)
    return notes


def remember_place(transaction: Transaction, encounter: Encounter) -> None:
    view = transaction.gm_view
    left = encounter.with_only({it.id for it in view.active if it.npc})
    transaction.put(
        Place(
            id=encounter.page,
            encounter=encounter.id,
            title=encounter.title,
            members=left.members,
            beaten=left.beaten,
            beaten_members=left.beaten_members,
            modifiers=tuple(view.modifiers(encounter)),
            clocks=tuple(clock for clock in view.clocks(encounter) if clock.scene),
            stocked=transaction.state.get(Stocked, encounter.page),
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
    transaction.log_line("edit", f"{npc.does('join')} the cast", (), details=tuple(failures))
    transaction.notice = f"{name} is in the cast, unseen until you bring them into an encounter."
