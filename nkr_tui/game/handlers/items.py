"""Gaining, giving and using items."""

from collections.abc import Iterable

from nkr_tui.common.plurals import possessive
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import listed, required_name, signed
from nkr_tui.game.characters import Character, Holder, Stash, Trait
from nkr_tui.game.commands.sheets import GiveItems, UseItems
from nkr_tui.game.entries import Detail
from nkr_tui.game.handlers.transaction import Transaction, handle
from nkr_tui.game.item_text import write_item
from nkr_tui.game.items import (
    Items,
    held_of,
    require_spender,
    restated,
    stacked,
    stash_of,
    with_items,
    without_items,
)
from nkr_tui.game.seats import GM_ONLY

_FROM_STASH = " from the party's stash"


def _holder(transaction: Transaction, id: str) -> Holder:
    stash = stash_of(transaction.gm_view)
    return stash if id == stash.id else transaction.find(Character, id)


def _is_private(holder: Holder) -> bool:
    return isinstance(holder, Character) and holder.npc


def _is_unseen(holder: Holder) -> bool:
    return isinstance(holder, Character) and holder.secret


def _words(items: Iterable[Trait]) -> str:
    return listed(map(write_item, items))


def _take(transaction: Transaction, holder: Holder, items: Items) -> tuple[Items, Items]:
    """What is taken, as the holder spells it, and what they have left."""
    require_spender(transaction.view, holder)
    left = without_items(holder, items)
    transaction.put(holder.but(items=left))
    held = ((held_of(item, holder.items), item.count) for item in items)
    return tuple(it.but(count=count or (it.count and 1)) for it, count in held if it), left


def _spender(transaction: Transaction, holder: Holder) -> Holder:
    """A player who reaches into the stash does it as their character."""
    own = transaction.view.own_characters
    return own[0] if own and isinstance(holder, Stash) else holder


def _log(
    transaction: Transaction,
    text: str,
    holder: Holder,
    public: bool,
    gain: bool = False,
    details: tuple[Detail, ...] = (),
) -> None:
    who = {"who": holder.name, "actor": holder.id} if isinstance(holder, Character) else {}
    audience = None if public else GM_ONLY
    transaction.log_line("item", text, audience, details=details, milestone="gain" * gain, **who)


def gain_items(transaction: Transaction, id: str, items: Items) -> None:
    holder = _holder(transaction, id)
    gained, marked, had, totals = [], [], [], []
    after = with_items(holder.items, items)
    for item in items:
        required_name(item.name)
        held = held_of(item, holder.items)
        if not restated(item, holder.items):
            gained.append(item)
            totals += [total] if held and (total := held_of(item, after)) else []
        elif held:
            had.append(held)
        else:
            bonus = signed(item.value) if item.value else "ordinary"
            marked.append(f"{possessive(holder.subject)} {item.name} is now {bonus}")
    if had:
        another = write_item(had[0].but(count=1))
        transaction.notice = (
            f"{holder.subject} already has {_words(had)}. For another, write {another}."
        )
    if after != holder.items:
        transaction.put(holder.but(items=after))
        text = ". ".join([f"{holder.does('gain')} {_words(gained)}"] * bool(gained) + marked)
        details = (Detail(text=f"Now {_words(totals)}"),) if totals else ()
        _log(transaction, text, holder, not _is_private(holder), bool(gained), details)


@handle.register
def use_items(command: UseItems, transaction: Transaction) -> None:
    def with_rest(item: Trait) -> str:
        rest = held_of(item, left)
        remains = f" ({f'{rest.count or 1:,}' if rest else 'none'} left)" if item.count else ""
        return write_item(item) + remains

    holder = _holder(transaction, command.holder)
    if command.dropped and not transaction.seat.is_gm:
        raise Refusal("Only the GM can take an item off a sheet. You can /use or /give it.")
    taken, left = _take(transaction, holder, command.items)
    spender = _spender(transaction, holder)
    if command.dropped:
        text = f"{holder.does('lose')} {_words(taken)}"
    else:
        uses = spender.does("use") + ("" if taken[0].count else " up")
        text = f"{uses} {listed(map(with_rest, taken))}"
        text += _FROM_STASH * (spender is not holder)
    _log(transaction, text, spender, not _is_private(holder))


def _gift_words(giver: Holder, spender: Holder, receiver: Holder, words: str) -> str:
    if isinstance(receiver, Stash):
        return f"{giver.does('put')} {words} in the party's stash"
    if isinstance(giver, Stash) and spender.id in (giver.id, receiver.id) and not receiver.npc:
        return f"{receiver.name} takes {words}{_FROM_STASH}"
    source = _FROM_STASH * (spender is not giver)
    return f"{spender.does('give')} {receiver.name} {words}{source}"


@handle.register
def give_items(command: GiveItems, transaction: Transaction) -> None:
    giver, receiver = (_holder(transaction, id) for id in (command.giver, command.receiver))
    if giver.id == receiver.id:
        raise Refusal(f"{giver.subject} cannot be both the one who gives and the one who gets.")
    taken = _take(transaction, giver, command.items)[0]
    transaction.put(receiver.but(items=stacked(receiver.items, taken)))
    spender, words = _spender(transaction, giver), _words(taken)
    text = _gift_words(giver, spender, receiver, words)
    public = not (_is_private(giver) and _is_private(receiver))
    # Moving things about within the party is no part of the story.
    gain = _is_private(giver) and not _is_private(receiver)
    whole = (Detail.for_gm(text),)
    if public and _is_unseen(giver):
        _log(transaction, f"{receiver.does('gain')} {words}", receiver, True, gain, whole)
    elif public and _is_unseen(receiver):
        _log(transaction, f"{giver.does('lose')} {words}", giver, True, gain, whole)
    else:
        _log(transaction, text, receiver if isinstance(spender, Stash) else spender, public, gain)
