"""From a command to its events."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from nkr_tui.book.pages import BookEdit
from nkr_tui.game.commands.command import Command, authorise
from nkr_tui.game.commands.sheets import EditSheet
from nkr_tui.game.events import Event, Log
from nkr_tui.game.handlers import (
    book,
    calls,
    campaign,
    choices,
    encounters,
    free_rolls,
    importing,
    items,
    joining,
    marks,
    modifiers_and_clocks,
    party,
    places,
    revealing,
    sessions,
    talk,
    undoing,
    voiding,
)
from nkr_tui.game.handlers.old_ids import update_ids_for
from nkr_tui.game.handlers.revealing import name_the_revealed
from nkr_tui.game.handlers.sessions import opening_event
from nkr_tui.game.handlers.transaction import Transaction, handle
from nkr_tui.game.state import State
from nkr_tui.game.view import GetBook, View

# Importing these registers their handlers.
__all__ = [
    "book",
    "calls",
    "campaign",
    "choices",
    "encounters",
    "free_rolls",
    "importing",
    "items",
    "joining",
    "marks",
    "modifiers_and_clocks",
    "party",
    "places",
    "revealing",
    "sessions",
    "talk",
    "undoing",
    "voiding",
]


@dataclass(frozen=True)
class Decision:
    events: Sequence[Event]
    notice: str = ""
    book_files: Mapping[str, BookEdit] = field(default_factory=dict)


def decide(
    command: Command,
    view: View,
    state: State,
    log: Log,
    random: Random,
    now: float,
    get_book: GetBook | None = None,
) -> Decision:
    """The events that a command makes. `view` is the sender's; `state` and the book are whole."""
    authorise(view.seat, command.for_players)
    transaction = Transaction(view, state, log, random, now, get_book=get_book)
    update_ids_for(command, transaction)
    handle(command, transaction)
    if isinstance(command, EditSheet):
        name_the_revealed(transaction, state)
    event = transaction.event()
    if event is None:
        return Decision((), transaction.notice)
    events: tuple[Event, ...] = (event,)
    before = Transaction(view, state, log, random, now, transaction.id - 1)
    if opening := opening_event(before, event.entry):
        events = opening, event.but(entry=event.entry.but(session=opening.entry.session))
    return Decision(events, transaction.notice, transaction.book_files)
