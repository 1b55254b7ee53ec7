"""Going back over the log: undo, redo, void, reveal, and marks on older entries."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import fold, listed, quoted
from nkr_tui.game.characters import Character, Score
from nkr_tui.game.commands.log import AddRemark, Narrate, OnEntry, Redo, Reveal, Star, Undo, Void
from nkr_tui.game.entities import Ruling, Session
from nkr_tui.game.entries import ROLLS, UNLISTED, Detail, Entry, Kind, Remark
from nkr_tui.game.events import Change, Event, fits, list_items
from nkr_tui.game.handlers.consequences import inflict
from nkr_tui.game.handlers.transaction import Transaction, handle
from nkr_tui.game.pending import Pending
from nkr_tui.game.planning import is_unseen
from nkr_tui.game.seats import GM_ONLY, Audience
from nkr_tui.game.veiling import blinded, veiled
from nkr_tui.game.visibility import entry_for

# How far back "your last" looks. Older entries can still be selected in the log.
REACH = 2000
MOST_REMARKS = 50
_FINAL = (*ROLLS, "choice")
# These entries' own words do not say what was done.
_DOING = {
    "void": "voiding ",
    "reveal": "revealing ",
    "handout": "showing ",
    "read": "reading ",
    "scene": "going to ",
}


def _is_own(transaction: Transaction, entry: Entry) -> bool:
    return fold(entry.author) == fold(transaction.seat.name)


def _is_meant(transaction: Transaction, command: OnEntry, entry: Entry) -> bool:
    """For the GM, who calls or allows each check, a player's check is one of their own too."""
    if command.whose:
        return fold(command.whose) in (fold(entry.author), fold(entry.who))
    return _is_own(transaction, entry) or entry.kind == "check"


def _recent(transaction: Transaction) -> Iterator[Event]:
    # A player's reach is not cut short by secrets, which would let them count those.
    heard = (e for e in transaction.log.backwards() if transaction.seat.hears(e.entry.audience))
    return islice(heard, REACH)


def _seen(transaction: Transaction, event: Event) -> Entry | None:
    return entry_for(transaction.seat, event.entry, transaction.state)


def _target(
    transaction: Transaction, command: OnEntry, suits: Callable[[Entry], bool], none: str
) -> tuple[Event, Entry]:
    """The selected event, else the latest that suits, with its entry as the sender sees it."""
    if command.entry is None:
        events: Iterable[Event | None] = _recent(transaction)
    else:
        events, none = [transaction.log.event(command.entry)], "That entry is no longer in the log."
    for event in events:
        seen = event and _seen(transaction, event)
        if event and seen and (command.entry is not None or suits(seen)):
            return event, seen
    raise Refusal(none)


def _followers(transaction: Transaction, event: Event) -> list[Event]:
    """The choice and the reveal that came of an entry, which share its fate."""
    return [
        later
        for later in transaction.log.pointing_at(event.entry.id)
        if later.entry.kind in ("choice", "reveal")
        and not transaction.state.mark(later.entry.id).withdrawn
    ]


def _point_at(transaction: Transaction, kind: Kind, entry: Entry, text: str = "") -> None:
    audience: Audience = GM_ONLY if transaction.seat.is_gm else (transaction.seat.name,)
    transaction.log_line(kind, text, audience, target=entry.id)


@handle.register
def undo(command: Undo, transaction: Transaction) -> None:
    if command.entry is None:
        event = _last_undoable(transaction, command.past_rolls)
    else:
        event = _target(transaction, command, bool, "")[0]
    entry = event.entry
    if not (transaction.seat.is_gm or _is_own(transaction, entry)):
        raise Refusal("You can only take back what is your own.")
    if entry.kind in _FINAL:
        raise Refusal("A roll is final. The GM can /void it.")
    if _starts_session(event) and any(
        _seen(transaction, e) for e in transaction.log.forwards(entry.id)
    ):
        raise Refusal("That session has been played in. /session title renames it.")
    if entry.kind == "void" and _revealed_since(transaction, entry):
        raise Refusal("That roll has been revealed since. Undo the reveal first.")
    _replay(transaction, (change.inverse() for change in reversed(event.changes)), "undone")
    for withdrawn in (event, *_followers(transaction, event)):
        transaction.mark(withdrawn.entry.id, withdrawn=True)
    _point_at(transaction, "undo", entry)
    transaction.notice = f"Undid {_quote(transaction, entry)}. /redo puts it back."


def _revealed_since(transaction: Transaction, void: Entry) -> bool:
    """A voided roll is revealed without its held effects, so it cannot simply stand again."""
    roll = transaction.log.event(void.target or 0)
    return bool(roll and any(later.entry.id > void.id for later in _followers(transaction, roll)))


def _quote(transaction: Transaction, entry: Entry) -> str:
    return _DOING.get(entry.kind, "") + quoted(
        (entry if transaction.seat.is_gm else veiled(entry)).title
    )


def _starts_session(event: Event) -> bool:
    return any(change.kind == Session.kind and not change.field for change in event.changes)


def _last_undoable(transaction: Transaction, past_rolls: bool) -> Event:
    for event in _recent(transaction):
        entry, mark = event.entry, transaction.state.mark(event.entry.id)
        if not _is_own(transaction, entry) or entry.kind in ("undo", "redo") or mark.withdrawn:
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
    for event in _recent(transaction):
        entry = event.entry
        if not _is_own(transaction, entry) or entry.kind in _FINAL:
            continue
        if entry.kind not in ("undo", "redo"):
            break
        redone += 1 if entry.kind == "redo" else -1
        if redone < 0:
            _replay(transaction, (change.inverse() for change in reversed(event.changes)), "redone")
            original = transaction.log.event(entry.target or 0)
            if not original:
                raise Refusal("That entry is no longer in the log.")
            _point_at(transaction, "redo", original.entry)
            transaction.notice = f"Redid {_quote(transaction, original.entry)}."
            return
    raise Refusal("You have nothing to redo.")


@handle.register
def void(command: Void, transaction: Transaction) -> None:
    def suits(entry: Entry) -> bool:
        return entry.kind in ROLLS and not entry.struck and _is_meant(transaction, command, entry)

    event, seen = _target(transaction, command, suits, "There is no such roll to void.")
    if seen.kind not in ROLLS:
        raise Refusal("Only a roll can be voided. /undo takes back an edit or a message.")
    if seen.struck:
        raise Refusal("That roll is already voided.")
    left: list[Change] = []
    family = [event, *_followers(transaction, event)]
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


@handle.register
def reveal(command: Reveal, transaction: Transaction) -> None:
    def revealable(entry: Entry) -> bool:
        secret = entry.audience is not None or entry.still_blind
        return secret and entry.kind in (*ROLLS, "note", "whisper")

    event, seen = _target(
        transaction,
        command,
        lambda e: e.kind in ROLLS and revealable(e) and _is_meant(transaction, command, e),
        "There is no such secret roll. To reveal a note or a whisper, select it in the log.",
    )
    if not revealable(seen):
        raise Refusal("Only a secret roll, a note or a whisper can be revealed.")
    family = [event, *_followers(transaction, event)]
    for member in family:
        transaction.mark(member.entry.id, revealed=True)
    for pending in transaction.state.all(Pending):
        if pending.entry.id == seen.id:
            transaction.put(pending.but(entry=pending.entry.but(audience=None, blind=False)))
    details: tuple[Detail, ...] = ()
    if seen.roll and not seen.struck:
        held = (effect for member in family for effect in member.held)
        details = inflict(transaction, held, seen.roll.ruleset, secret=False)
    transaction.log_line(
        "reveal", seen.headline, details=details, unseen=event.entry.unseen, target=seen.id
    )


def _markable(entry: Entry) -> bool:
    return entry.kind not in ("edit", *UNLISTED)


@handle.register
def star(command: Star, transaction: Transaction) -> None:
    seen = _target(transaction, command, _markable, "There is nothing to star yet.")[1]
    transaction.mark(seen.id, starred=not seen.starred)
    _point_at(transaction, "mark", seen, "a star")


@handle.register
def add_remark(command: AddRemark, transaction: Transaction) -> None:
    seen = _target(transaction, command, _markable, "There is nothing to remark on yet.")[1]
    remarks = transaction.state.mark(seen.id).remarks
    if not command.text:
        raise Refusal("The remark is missing.")
    if len(remarks) >= MOST_REMARKS:
        raise Refusal(f"An entry holds at most {MOST_REMARKS} remarks.")
    transaction.mark(
        seen.id, remarks=(*remarks, Remark(author=transaction.seat.name, text=command.text))
    )
    _point_at(transaction, "mark", seen, "a remark")


@handle.register
def narrate(command: Narrate, transaction: Transaction) -> None:
    def suits(entry: Entry) -> bool:
        own = _is_own(transaction, entry) or entry.actor in (
            c.id for c in transaction.view.own_characters
        )
        return entry.kind in ROLLS and (transaction.seat.is_gm or own)

    seen = _target(transaction, command, suits, "There is no roll of yours to narrate.")[1]
    if not suits(seen):
        raise Refusal("Narration goes on a roll, and a player's on one of their own.")
    transaction.mark(seen.id, narration=command.text)
    _point_at(transaction, "mark", seen, "the narration")
