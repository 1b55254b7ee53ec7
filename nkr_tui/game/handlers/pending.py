"""Who may answer something pending, and when."""

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import listed
from nkr_tui.game.commands.answers import Answer
from nkr_tui.game.handlers.transaction import Transaction
from nkr_tui.game.pending import Pending


def still_waiting(transaction: Transaction, id: str) -> Pending:
    if transaction.view.state.get(Pending, id) is None:
        raise Refusal("That has already been answered.")
    transaction.answering = transaction.find(Pending, id)
    return transaction.answering


def answered(transaction: Transaction, command: Answer) -> Pending:
    pending = still_waiting(transaction, command.pending)
    if not (transaction.seat.is_gm or transaction.seat.is_among(pending.waiting_on)):
        raise Refusal(f"That is for {listed(pending.waiting_on) or 'the GM'} to answer.")
    if pending.revision != command.revision:
        raise Refusal("The terms have just changed. Look again, then answer.")
    return pending
