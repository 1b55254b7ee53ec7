"""Running a page's `nkr` blocks, which may come from a stranger.

They run in an empty campaign with the same rules, where there is nothing of the GM's to change.
Only the NPCs, modifiers, clocks and checks that they make are then brought over.
"""

from collections.abc import Iterator, Mapping
from itertools import count

from pydantic import ValidationError

from nkr_tui.book.pages import BookPage
from nkr_tui.book.stock import STOCK_VERBS
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import NAME_LIMIT, fold, listed, quoted
from nkr_tui.common.user_files import describe
from nkr_tui.game.book_entities import Appearance, Place, Stocked, text_checksum
from nkr_tui.game.characters import Character
from nkr_tui.game.commands.command import Command
from nkr_tui.game.entities import (
    Campaign,
    Clock,
    Encounter,
    EncounterModifier,
    Member,
    RulesetCopy,
    SavedCheck,
    SavedTable,
)
from nkr_tui.game.entries import Detail
from nkr_tui.game.grammar.parse import parse, split_verb
from nkr_tui.game.grammar.verb import Context
from nkr_tui.game.handlers.transaction import Transaction, handle
from nkr_tui.game.seats import GM
from nkr_tui.game.state import State, key_of
from nkr_tui.game.view import View

Stock = Character | EncounterModifier | Clock | SavedCheck

_MADE = (Character, Encounter, EncounterModifier, Clock, SavedCheck)
_BARE = Character(id="", name="", npc=True)


def stock(
    transaction: Transaction, page: BookPage, encounter: Encounter, is_return: bool
) -> list[Detail]:
    """Add to a prepared encounter all that its page makes, and has not made there before.

    Returns words for the GM about what did not go as the page has it.
    """
    stocked = transaction.state.get(Stocked, page.id) or Stocked(id=page.id)
    lines = text_checksum("\n".join(page.stock))
    if lines == stocked.lines:
        return []
    made, notes = run_stock(transaction, page, Encounter(id=encounter.id, title=encounter.title))
    # What the GM has typed in by hand is not doubled either.
    known = {_key(it): it.id for it in _things_in(encounter, transaction.gm_view)}
    known |= dict(stocked.things)
    [filled] = made.all(Encounter)
    things: list[Stock] = [
        *made.all(Character),
        *made.all(EncounterModifier),
        *made.all(Clock),
        *made.all(SavedCheck),
    ]
    new = [it for it in things if _key(it) not in known]
    ids = {it.id: known.get(_key(it), it.id) for it in things}
    for thing in new:
        if isinstance(thing, Character):
            npc = _add_npc(transaction, thing)
            ids[thing.id] = npc.id
            encounter = _joined(encounter, npc, filled.side_of(thing.id), thing.hidden)
            if _numbers(thing) not in (_numbers(npc), _BARE):
                words = f"{npc.name} was already in the cast, and has not taken the page's numbers"
                notes.append(Detail.for_gm(words))
        elif isinstance(thing, SavedCheck):
            transaction.put(_check(transaction, thing, ids))
        else:
            transaction.put(thing)
    all_made = dict(stocked.things) | {_key(it): ids[it.id] for it in things}
    transaction.put(encounter, stocked.but(lines=lines, things=tuple(all_made.items())))
    if is_return:
        added = f" It adds {listed(it.name for it in new)}." if new else ""
        words = f"The page's nkr block has changed.{added} What was here is as play left it"
        notes.append(Detail.for_gm(words))
    return notes


def _key(thing: Stock) -> str:
    return f"{thing.kind} {fold(thing.name)}"


def _things_in(encounter: Encounter, view: View) -> list[Stock]:
    own_clocks = (clock for clock in view.clocks(encounter) if clock.scene)
    npcs = (character for character in view.present(encounter) if character.npc)
    return [*npcs, *view.modifiers(encounter), *own_clocks]


def _joined(encounter: Encounter, npc: Character, side: str, is_to_hide: bool) -> Encounter:
    """Hiding someone whom players know would show them that something is being prepared."""
    return encounter.but(
        members=(*encounter.members, *[Member(id=npc.id, side=side)] * bool(side)),
        to_hide=(*encounter.to_hide, *[npc.id] * (is_to_hide and not npc.hidden)),
    )


def _check(transaction: Transaction, saved: SavedCheck, ids: Mapping[str, str]) -> SavedCheck:
    """With the campaign's ids for its NPCs, and a name that no other check has."""
    draft = saved.draft.but(
        actor=ids.get(saved.draft.actor, ""),
        opponents=tuple(ids[id] for id in saved.draft.opponents),
        helpers=tuple(ids[id] for id in saved.draft.helpers),
    )
    namesakes = ((it, transaction.state.get(SavedCheck, fold(it))) for it in _names(saved.name))
    name = next(name for name, known in namesakes if not known or known.draft == draft)
    return SavedCheck(id=fold(name), name=name, draft=draft)


def _numbers(npc: Character) -> Character:
    """The sheet without who it is, or whether they have been seen."""
    return npc.but(id="", name="", hidden=False, unmet=False, acted=0)


def run_stock(
    transaction: Transaction, page: BookPage, encounter: Encounter
) -> tuple[State, list[Detail]]:
    """What a page's lines make in an empty campaign, and words about those that failed."""
    real = transaction.state
    entities = (
        Campaign(ruleset=real.campaign.ruleset, prep=encounter.id),
        *real.all(RulesetCopy),
        *real.all(SavedTable),
        encounter.but(prepared=True),
    )
    state, failures = State().updated((key_of(it), it) for it in entities), []
    for line in page.stock:
        try:
            state = _after(line, state, transaction)
        except (Refusal, ValidationError) as error:
            cause = error if isinstance(error, Refusal) else describe(error)
            failures.append(Detail.for_gm(f"{quoted(line)} was left out. {cause}"))
    return state, failures


def _after(line: str, state: State, outer: Transaction) -> State:
    view = View(GM, state, get_book=outer.view.get_book)
    command = parse(line, Context(view)) if split_verb(line)[0] in STOCK_VERBS else None
    inner = Transaction(view, state, outer.log, outer.random, outer.now, outer.id)
    if isinstance(command, Command):
        handle(command, inner)
    changed = [inner.state.at(key) for key in inner.touched if inner.state.at(key)]
    if not changed or not all(isinstance(it, _MADE) and getattr(it, "npc", True) for it in changed):
        raise Refusal("A page can only add its own NPCs, modifiers, clocks and checks.")
    return inner.state


def _add_npc(transaction: Transaction, npc: Character) -> Character:
    """Another room's Guard is another guard. Someone with a page, or given no numbers, is not."""
    view = transaction.gm_view
    known = view.by_name.get(fold(npc.name))
    bare = _numbers(npc) == _BARE
    if not (known and known.npc and (bare or (npc.count == 1 and view.book.named(npc.name)))):
        namesakes = ((name, view.by_name.get(fold(name))) for name in _names(npc.name))
        name, known = next(it for it in namesakes if not it[1] or _has_no_place(it[1], view))
        npc = npc.but(name=name)
    transaction.put(known or npc)
    return known or npc


def _has_no_place(npc: Character, view: View) -> bool:
    """Such as one who was imported with the adventure, and waits in the cast."""
    groups = [it.members for it in view.encounters] + [it.members for it in view.state.all(Place)]
    placed = any(member.id == npc.id for members in groups for member in members)
    return npc.npc and npc.unmet and not (placed or view.state.get(Appearance, npc.id))


def _names(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name[: NAME_LIMIT - 5]} {number}" for number in count(2))
