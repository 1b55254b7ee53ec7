"""Once a hidden NPC is revealed, their recent rolls name them."""

from itertools import islice

from nkr_tui.game.characters import Character
from nkr_tui.game.handlers.history import REACH
from nkr_tui.game.handlers.transaction import Transaction
from nkr_tui.game.state import State


def name_the_revealed(transaction: Transaction, before: State) -> None:
    pairs = ((before.at(key), transaction.state.at(key)) for key in transaction.touched)
    names = {
        was.name
        for was, now in pairs
        if isinstance(was, Character) and isinstance(now, Character) and was.hidden > now.secret
    }
    for event in islice(transaction.log.backwards(), REACH if names else 0):
        if named := names.intersection(event.entry.unseen):
            known = transaction.state.mark(event.entry.id).named
            transaction.mark(event.entry.id, named=tuple(sorted({*known, *named})))
