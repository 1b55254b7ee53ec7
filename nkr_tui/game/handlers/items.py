"""Gaining, giving and using items."""

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import listed, signed
from nkr_tui.game.characters import Character, Holder, Stash, Trait
from nkr_tui.game.commands.sheets import GiveItems, UseItems
from nkr_tui.game.entries import Detail
from nkr_tui.game.handlers.transaction import Transaction, handle
from nkr_tui.game.item_text import write_item
from nkr_tui.game.items import (
    Items,
    held_of,
    require_spender,
    same_thing,
    stacked,
    stash_of,
    with_items,
    without_items,
)
from nkr_tui.game.seats import GM_ONLY
from nkr_tui.game.sheets import required_name


def _holder(transaction: Transaction, id: str) -> Holder:
    stash = stash_of(transaction.gm_view)
    return stash if id == stash.id else transaction.find(Character, id)


def _is_private(holder: Holder) -> bool:
    return isinstance(holder, Character) and holder.npc


def _is_unseen(holder: Holder) -> bool:
    return isinstance(holder, Character) and holder.secret


def _words(items: Items) -> str:
    return listed(map(write_item, items))


def _take(transaction: Transaction, holder: Holder, items: Items) -> tuple[Items, Items]:
    """What is taken, as the holder spells it, and what they have left."""
    require_spender(transaction.view, holder)
    left = without_items(holder, items)
    transaction.put(holder.but(items=left))
    held = ((held_of(item, holder.items), item.count) for item in items)
    return tuple(it.but(count=count or (it.count and 1)) for it, count in held if it), left


def _log(
    transaction: Transaction, text: str, holder: Holder, public: bool, gain: bool, *details: Detail
) -> None:
    who = {"who": holder.name, "actor": holder.id} if isinstance(holder, Character) else {}
    audience = None if public else GM_ONLY
    transaction.log_line("item", text, audience, details=details, milestone="gain" * gain, **who)


def gain_items(transaction: Transaction, id: str, items: Items) -> None:
    def held(item: Trait) -> list[Trait]:
        return [it for it in holder.items if item.count is None and same_thing(it.name, item.name)]

    holder = _holder(transaction, id)
    for item in items:
        required_name(item.name)
    after = with_items(holder.items, items)
    if had := [it for item in items if held(item) and (it := held_of(item, holder.items))]:
        transaction.notice = (
            f"{holder.subject} already has {_words(tuple(had))}. "
            f"For another, write {write_item(had[0].but(count=1))}."
        )
    if after == holder.items:
        return
    transaction.put(holder.but(items=after))
    gained = tuple(item for item in items if not held(item))
    sentences = [f"{holder.subject} gains {_words(gained)}"] if gained else []
    sentences += (
        f"{holder.subject}'s {item.name} is now {signed(item.value) if item.value else 'ordinary'}"
        for item in items
        if held(item) and not held_of(item, holder.items)
    )
    totals = tuple(
        it for item in gained if held_of(item, holder.items) and (it := held_of(item, after))
    )
    details = [Detail(text=f"Now {_words(totals)}")] if totals else []
    _log(transaction, ". ".join(sentences), holder, not _is_private(holder), bool(gained), *details)


@handle.register
def use_items(command: UseItems, transaction: Transaction) -> None:
    def with_rest(item: Trait) -> str:
        rest = held_of(item, left)
        return write_item(item) + (
            f" ({rest.count:,} left)" if rest else " (none left)" * bool(item.count)
        )

    holder = _holder(transaction, command.holder)
    if command.dropped and not transaction.seat.is_gm:
        raise Refusal("Only the GM can take an item off a sheet. You can /use or /give it.")
    taken, left = _take(transaction, holder, command.items)
    if command.dropped:
        text = f"{holder.subject} loses {_words(taken)}"
    else:
        uses = "uses" if taken[0].count else "uses up"
        text = f"{holder.subject} {uses} {listed(map(with_rest, taken))}"
    _log(transaction, text, holder, not _is_private(holder), False)


@handle.register
def give_items(command: GiveItems, transaction: Transaction) -> None:
    giver, receiver = (_holder(transaction, id) for id in (command.giver, command.receiver))
    if giver.id == receiver.id:
        raise Refusal(f"{giver.subject} cannot be both the one who gives and the one who gets.")
    taken = _take(transaction, giver, command.items)[0]
    transaction.put(receiver.but(items=stacked(receiver.items, taken)))
    words = _words(taken)
    if isinstance(receiver, Stash):
        text = f"{giver.name} puts {words} in the party's stash"
    elif isinstance(giver, Stash) and not receiver.npc:
        text = f"{receiver.name} takes {words} from the party's stash"
    else:
        text = f"{giver.subject} gives {receiver.name} {words}"
    public = not (_is_private(giver) and _is_private(receiver))
    gain = not _is_private(receiver) and (_is_private(giver) or type(giver) is type(receiver))
    if public and _is_unseen(giver):
        _log(
            transaction,
            f"{receiver.subject} gains {words}",
            receiver,
            True,
            gain,
            Detail.for_gm(text),
        )
    elif public and _is_unseen(receiver):
        _log(transaction, f"{giver.subject} loses {words}", giver, True, gain, Detail.for_gm(text))
    else:
        _log(transaction, text, receiver if isinstance(giver, Stash) else giver, public, gain)
