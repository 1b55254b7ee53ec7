"""Revealing a secret entry, and naming a hidden NPC in their rolls once they are revealed."""

from itertools import islice

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.characters import Character
from nkr_tui.game.commands.log import Reveal
from nkr_tui.game.entries import ROLLS, Detail, Entry
from nkr_tui.game.handlers.consequences import inflict
from nkr_tui.game.handlers.history import REACH, find_entry, followers, is_meant
from nkr_tui.game.handlers.transaction import Transaction, handle
from nkr_tui.game.pending import Pending
from nkr_tui.game.private_encounters import private_encounter_of
from nkr_tui.game.state import State


@handle.register
def reveal(command: Reveal, transaction: Transaction) -> None:
    def revealable(entry: Entry) -> bool:
        secret = entry.audience is not None or entry.still_blind
        return secret and entry.kind in (*ROLLS, "note", "whisper")

    event, seen = find_entry(
        transaction,
        command,
        lambda e: e.kind in ROLLS and revealable(e) and is_meant(transaction, command, e),
        "There is no such secret roll. To reveal a note or a whisper, select it in the log.",
    )
    if not revealable(seen):
        raise Refusal("Only a secret roll, a note or a whisper can be revealed.")
    family = [event, *followers(transaction, event)]
    # In a private encounter, a secret is first shown only to those who were there.
    to = seen.insiders if seen.is_secret else None
    for member in family:
        transaction.mark(member.entry.id, revealed=True, revealed_to=to)
    for pending in transaction.state.all(Pending):
        if pending.entry.id == seen.id:
            transaction.put(
                pending.but(entry=pending.entry.shown_to(to).but(audience=None, blind=False))
            )
    details: tuple[Detail, ...] = ()
    if seen.roll and not (seen.struck or (seen.marks and seen.marks.revealed)):
        held = (effect for member in family for effect in member.held)
        details = inflict(transaction, held, seen.roll.ruleset, secret=False)
    transaction.log_line(
        "reveal", seen.headline, to, details=details, unseen=event.entry.unseen, target=seen.id
    )
    if to is not None:
        transaction.notice = "Shown in the private encounter. /reveal again shows everyone."


def name_the_revealed(transaction: Transaction, before: State) -> None:
    """One who is revealed in a private encounter stays unseen in what everyone can read."""
    pairs = ((before.at(key), transaction.state.at(key)) for key in transaction.touched)
    shown = [
        was
        for was, now in pairs
        if isinstance(was, Character) and isinstance(now, Character) and was.hidden > now.secret
    ]
    names = {it.name for it in shown}
    public = {it.name for it in shown if not private_encounter_of(it.id, transaction.state)}
    for event in islice(transaction.log.backwards(), REACH if names else 0):
        entry = event.entry
        if named := (public if entry.insiders is None else names).intersection(entry.unseen):
            known = transaction.state.mark(entry.id).named
            transaction.mark(entry.id, named=tuple(sorted({*known, *named})))
