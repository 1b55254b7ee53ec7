"""Voiding a roll, and taking back what it did."""

from collections.abc import Iterator

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import listed
from nkr_tui.game.characters import Character, Score
from nkr_tui.game.commands.log import Void
from nkr_tui.game.entities import Ruling
from nkr_tui.game.entries import ROLLS, Detail, Entry
from nkr_tui.game.events import Change, Event, fits, list_items
from nkr_tui.game.handlers.history import (
    find_entry,
    followers,
    is_meant,
)
from nkr_tui.game.handlers.transaction import Transaction, handle
from nkr_tui.game.pending import Pending
from nkr_tui.game.planning import is_unseen
from nkr_tui.game.veiling import blinded


@handle.register
def void(command: Void, transaction: Transaction) -> None:
    def suits(entry: Entry) -> bool:
        return entry.kind in ROLLS and not entry.struck and is_meant(transaction, command, entry)

    event, seen = find_entry(transaction, command, suits, "There is no such roll to void.")
    if seen.kind not in ROLLS:
        raise Refusal("Only a roll can be voided. /undo takes back an edit or a message.")
    if seen.struck:
        raise Refusal("That roll is already voided.")
    left: list[Change] = []
    family = [event, *followers(transaction, event)]
    for member in reversed(family):
        left += _take_back(transaction, member)
    for member in family:
        transaction.mark(member.entry.id, struck=True)
    transaction.remove(*(p for p in transaction.state.all(Pending) if p.entry.id == seen.id))
    details = [Detail(text=command.reason)] if command.reason else []
    if left:
        details += _left_alone(transaction, left)
    transaction.log_line(
        "void",
        (blinded(seen) if seen.still_blind else seen).headline,
        seen.audience,
        details=tuple(details),
        unseen=event.entry.unseen,
        target=seen.id,
    )


def _take_back(transaction: Transaction, event: Event) -> Iterator[Change]:
    """Undo what a roll changed. It yields the changes that matter and that have been overtaken."""
    changes = [it for it in reversed(event.changes) if it.kind not in (Pending.kind, "mark")]
    overtaken = [it for it in changes if not fits(transaction.state, it.inverse())]
    # These two fields are one fact.
    hurt_since = {it.id for it in overtaken if it.field in ("harm", "step")}
    for change in changes:
        if change.field in ("harm", "step") and change.id in hurt_since:
            yield change._replace(field="harm")
        elif change not in overtaken:
            transaction.apply([change.inverse()])
        elif change.field == "tracks" and _take_back_tracks(transaction, change):
            continue
        elif change.kind != Ruling.kind and change.field not in ("acted", "intent"):
            yield change


def _take_back_tracks(transaction: Transaction, change: Change) -> bool:
    """Restore each track that has not moved since. Returns whether that was all of them."""
    character = transaction.state.get(Character, change.id)
    if not character:
        return False
    before, after = (
        {score.name: score for score in map(Score.model_validate, list_items(scores))}
        for scores in (change.before, change.after)
    )
    moved = {name: score for name, score in after.items() if score != before.get(name)}
    scores = [before.get(it.name) if it == moved.get(it.name) else it for it in character.tracks]
    transaction.put(character.but(tracks=tuple(filter(None, scores))))
    return all(score in character.tracks for score in moved.values())


def _left_alone(transaction: Transaction, changes: list[Change]) -> Iterator[Detail]:
    for id in dict.fromkeys(change.id for change in changes):
        character = transaction.state.get(Character, id)
        fields = listed(dict.fromkeys(str(c.field) for c in changes if c.id == id))
        yield Detail(
            text=f"Left alone, having changed since: "
            f"{character.name if character else 'the encounter'}'s {fields}",
            hidden=bool(character and _is_private(character, fields, transaction)),
        )


def _is_private(character: Character, fields: str, transaction: Transaction) -> bool:
    return is_unseen(character, transaction.gm_view) or (character.npc and "tracks" in fields)
