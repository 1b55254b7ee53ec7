"""Undo and redo."""

from collections.abc import Iterable

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import quoted
from nkr_tui.game.commands.log import Redo, Undo
from nkr_tui.game.entities import Session
from nkr_tui.game.entries import ROLLS, Entry
from nkr_tui.game.events import Change, Event, fits
from nkr_tui.game.handlers.history import (
    as_seen,
    find_entry,
    followers,
    is_own,
    point_at,
    recent_events,
)
from nkr_tui.game.handlers.transaction import Transaction, handle
from nkr_tui.game.veiling import veiled

_FINAL = (*ROLLS, "choice")


# These entries' own words do not say what was done.
_DOING = {
    "void": "voiding ",
    "reveal": "revealing ",
    "handout": "showing ",
    "read": "reading ",
    "scene": "going to ",
}


@handle.register
def undo(command: Undo, transaction: Transaction) -> None:
    if command.entry is None:
        event = _last_undoable(transaction, command.past_rolls)
    else:
        event = find_entry(transaction, command, bool, "")[0]
    entry = event.entry
    if not (transaction.seat.is_gm or is_own(transaction, entry)):
        raise Refusal("You can only take back what is your own.")
    if entry.kind in _FINAL:
        raise Refusal("A roll is final. The GM can /void it.")
    if _starts_session(event) and any(
        as_seen(transaction, e) for e in transaction.log.forwards(entry.id)
    ):
        raise Refusal("That session has been played in. /session title renames it.")
    if entry.kind == "void" and _revealed_since(transaction, entry):
        raise Refusal("That roll has been revealed since. Undo the reveal first.")
    _replay(transaction, (change.inverse() for change in reversed(event.changes)), "undone")
    for withdrawn in (event, *followers(transaction, event)):
        transaction.mark(withdrawn.entry.id, withdrawn=True)
    point_at(transaction, "undo", entry)
    transaction.notice = f"Undid {_quote(transaction, entry)}. /redo puts it back."


def _revealed_since(transaction: Transaction, void: Entry) -> bool:
    """A voided roll is revealed without its held effects, so it cannot simply stand again."""
    roll = transaction.log.event(void.target or 0)
    return bool(roll and any(later.entry.id > void.id for later in followers(transaction, roll)))


def _quote(transaction: Transaction, entry: Entry) -> str:
    return _DOING.get(entry.kind, "") + quoted(
        (entry if transaction.seat.is_gm else veiled(entry)).title
    )


def _starts_session(event: Event) -> bool:
    return any(change.kind == Session.kind and not change.field for change in event.changes)


def _last_undoable(transaction: Transaction, past_rolls: bool) -> Event:
    for event in recent_events(transaction):
        entry, mark = event.entry, transaction.state.mark(event.entry.id)
        if not is_own(transaction, entry) or entry.kind in ("undo", "redo") or mark.withdrawn:
            continue
        if entry.kind not in _FINAL:
            return event
        if not (past_rolls or mark.struck):
            who = "you" if transaction.seat.is_gm else "only the GM"
            raise Refusal(
                f"Your last action was a roll, which {who} can /void. "
                "/undo edit takes back the edit before it."
            )
    raise Refusal("You have nothing to undo.")


def _replay(transaction: Transaction, changes: Iterable[Change], verb: str) -> None:
    changes = list(changes)
    if not all(fits(transaction.state, change) for change in changes):
        raise Refusal(f"That cannot be {verb}: what it touched has changed since.")
    transaction.apply(changes)


@handle.register
def redo(command: Redo, transaction: Transaction) -> None:
    redone = 0
    for event in recent_events(transaction):
        entry = event.entry
        if not is_own(transaction, entry) or entry.kind in _FINAL:
            continue
        if entry.kind not in ("undo", "redo"):
            break
        redone += 1 if entry.kind == "redo" else -1
        if redone < 0:
            _replay(transaction, (change.inverse() for change in reversed(event.changes)), "redone")
            original = transaction.log.event(entry.target or 0)
            if not original:
                raise Refusal("That entry is no longer in the log.")
            point_at(transaction, "redo", original.entry)
            transaction.notice = f"Redid {_quote(transaction, original.entry)}."
            return
    raise Refusal("You have nothing to redo.")
