"""Sessions: starting and ending them, by hand or after a long break."""

from collections.abc import Iterator
from itertools import takewhile

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import clean_name, listed
from nkr_tui.game.commands.campaign import ChangeSession
from nkr_tui.game.entities import Session
from nkr_tui.game.entries import PLAY, Detail, Entry
from nkr_tui.game.events import Event
from nkr_tui.game.handlers.transaction import Transaction, handle
from nkr_tui.game.seats import GM_ONLY, PUBLIC
from nkr_tui.game.visibility import entry_for

QUIET_SECONDS = 8 * 3600


def _is_play(entry: Entry) -> bool:
    return entry.kind in PLAY and entry.audience == entry.insiders != GM_ONLY


def opening_event(transaction: Transaction, entry: Entry) -> Event | None:
    """The start of a new session, if this entry is the first play after an end or a break."""
    if not _is_play(entry):
        return None
    session = transaction.gm_view.session
    if session and not session.ended and not _follows_break(transaction):
        return None
    _begin(transaction, "")
    event = transaction.event()
    # No one asked for it, so it is no one's to undo.
    return event and event.but(entry=event.entry.but(author=""))


def _follows_break(transaction: Transaction) -> bool:
    for event in transaction.log.backwards():
        if _is_play(event.entry):
            return transaction.now - event.entry.at > QUIET_SECONDS
        if event.entry.kind == "session" and not transaction.state.mark(event.entry.id).withdrawn:
            return False  # a session that was started ahead of time waits for its play
    return False


def _begin(transaction: Transaction, title: str) -> None:
    last = transaction.gm_view.session
    recap = tuple(Detail(text=text) for text in _previously(transaction, last)) if last else ()
    session = Session(id=str(last.number + 1 if last else 1), title=clean_name(title))
    if last:
        transaction.put(last.but(ended=True))
    transaction.put(session)
    transaction.log_line("session", session.heading, details=recap)


def _previously(transaction: Transaction, session: Session) -> Iterator[str]:
    from nkr_tui.game.story import tell  # a launch does not need these
    from nkr_tui.game.story_in_brief import in_brief

    events = takewhile(
        lambda event: event.entry.session >= session.number, transaction.log.backwards()
    )
    seen = [entry_for(PUBLIC, event.entry, transaction.state) for event in events]
    brief = list(in_brief(tell(filter(None, reversed(seen)), transaction.state)))
    if session.summary or brief:
        yield f"Previously: {session.summary}".strip()
    yield from brief
    party = (it for it in transaction.gm_view.party if not it.secret)
    if hurt := [f"{it.name} is {it.harm_word}" for it in party if it.harm != "unharmed"]:
        yield listed(hurt)


@handle.register
def change_session(command: ChangeSession, transaction: Transaction) -> None:
    if command.step == "new":
        _begin(transaction, command.text)
        return
    session = transaction.gm_view.session
    if not session or (session.ended and command.step == "end"):
        raise Refusal("No session is running. /session new starts one.")
    if command.step == "title":
        session = session.but(title=clean_name(command.text))
        transaction.put(session)
        transaction.log_change(f"This is {session.heading}", public=True)
        return
    transaction.put(session.but(ended=True, summary=command.text))
    summary = (Detail(text=command.text),) if command.text else ()
    transaction.log_line("session", f"End of {session.heading}", details=summary)
    transaction.notice = "/story tells the session, as a recap that you can post."
