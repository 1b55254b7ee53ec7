"""Finding the older entry that a command is about."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import fold
from nkr_tui.game.commands.log import OnEntry
from nkr_tui.game.entries import Entry, Kind
from nkr_tui.game.events import Event
from nkr_tui.game.handlers.transaction import Transaction
from nkr_tui.game.seats import GM_ONLY, Audience
from nkr_tui.game.visibility import entry_for

# How far back "your last" looks. Older entries can still be selected in the log.
REACH = 2000


def is_own(transaction: Transaction, entry: Entry) -> bool:
    return fold(entry.author) == fold(transaction.seat.name)


def is_meant(transaction: Transaction, command: OnEntry, entry: Entry) -> bool:
    """For the GM, who calls or allows each check, a player's check is one of their own too."""
    if command.whose:
        return fold(command.whose) in (fold(entry.author), fold(entry.who))
    return is_own(transaction, entry) or entry.kind == "check"


def recent_events(transaction: Transaction) -> Iterator[Event]:
    # A player's reach is not cut short by secrets, which would let them count those.
    heard = (e for e in transaction.log.backwards() if transaction.seat.hears(e.entry.audience))
    return islice(heard, REACH)


def as_seen(transaction: Transaction, event: Event) -> Entry | None:
    return entry_for(transaction.seat, event.entry, transaction.state)


def find_entry(
    transaction: Transaction, command: OnEntry, suits: Callable[[Entry], bool], none: str
) -> tuple[Event, Entry]:
    """The selected event, else the latest that suits, with its entry as the sender sees it."""
    if command.entry is None:
        events: Iterable[Event | None] = recent_events(transaction)
    else:
        events, none = [transaction.log.event(command.entry)], "That entry is no longer in the log."
    for event in events:
        seen = event and as_seen(transaction, event)
        if event and seen and (command.entry is not None or suits(seen)):
            return event, seen
    raise Refusal(none)


def followers(transaction: Transaction, event: Event) -> list[Event]:
    """The choice and the reveal that came of an entry, which share its fate."""
    return [
        later
        for later in transaction.log.pointing_at(event.entry.id)
        if later.entry.kind in ("choice", "reveal")
        and not transaction.state.mark(later.entry.id).withdrawn
    ]


def point_at(transaction: Transaction, kind: Kind, entry: Entry, text: str = "") -> None:
    audience: Audience = GM_ONLY if transaction.seat.is_gm else (transaction.seat.name,)
    transaction.log_line(kind, text, audience, target=entry.id)
