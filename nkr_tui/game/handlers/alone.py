"""A roll that belongs to no campaign, and so has no log behind it."""

from random import Random

from nkr_tui.game.commands.rolls import Check, RollDice
from nkr_tui.game.entries import Entry
from nkr_tui.game.events import NoLog
from nkr_tui.game.handlers import calls, free_rolls
from nkr_tui.game.handlers.transaction import Transaction, handle
from nkr_tui.game.view import View

# Importing these registers their handlers.
__all__ = ["calls", "free_rolls", "handle_alone"]


def handle_alone(command: Check | RollDice, view: View, random: Random, now: float) -> Entry:
    transaction = Transaction(view, view.state, NoLog(), random, now)
    handle(command, transaction)
    event = transaction.event()
    assert event
    return event.entry
