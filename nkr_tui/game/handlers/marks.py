"""Stars, remarks and narration on older entries."""

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.commands.log import AddRemark, Narrate, Star
from nkr_tui.game.entries import ROLLS, UNLISTED, Entry, Remark
from nkr_tui.game.handlers.history import find_entry, is_own, point_at
from nkr_tui.game.handlers.transaction import Transaction, handle

MOST_REMARKS = 50


def _markable(entry: Entry) -> bool:
    return entry.kind not in ("edit", *UNLISTED)


@handle.register
def star(command: Star, transaction: Transaction) -> None:
    seen = find_entry(transaction, command, _markable, "There is nothing to star yet.")[1]
    transaction.mark(seen.id, starred=not seen.starred)
    point_at(transaction, "mark", seen, "a star")


@handle.register
def add_remark(command: AddRemark, transaction: Transaction) -> None:
    seen = find_entry(transaction, command, _markable, "There is nothing to remark on yet.")[1]
    remarks = transaction.state.mark(seen.id).remarks
    if not command.text:
        raise Refusal("The remark is missing.")
    if len(remarks) >= MOST_REMARKS:
        raise Refusal(f"An entry holds at most {MOST_REMARKS} remarks.")
    transaction.mark(
        seen.id, remarks=(*remarks, Remark(author=transaction.seat.name, text=command.text))
    )
    point_at(transaction, "mark", seen, "a remark")


@handle.register
def narrate(command: Narrate, transaction: Transaction) -> None:
    def suits(entry: Entry) -> bool:
        own = is_own(transaction, entry) or entry.actor in (
            c.id for c in transaction.view.own_characters
        )
        return entry.kind in ROLLS and (transaction.seat.is_gm or own)

    seen = find_entry(transaction, command, suits, "There is no roll of yours to narrate.")[1]
    if not suits(seen):
        raise Refusal("Narration goes on a roll, and a player's on one of their own.")
    transaction.mark(seen.id, narration=command.text)
    point_at(transaction, "mark", seen, "the narration")
