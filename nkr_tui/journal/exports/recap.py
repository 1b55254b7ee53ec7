"""What the log's Markdown and HTML tell otherwise than the screen does."""

from collections.abc import Iterator
from itertools import chain

from nkr_tui.game.entries import Entry
from nkr_tui.journal.outline import day
from nkr_tui.journal.wording import Wording, wording


def dated(entries: Iterator[Entry]) -> tuple[str, Iterator[Entry]]:
    """A session is dated by its opening, since the first one also holds the setting up."""
    early: list[Entry] = []
    for entry in entries:
        early.append(entry)
        if entry.kind != "edit" and entry.audience is None:
            break
    return day(early[-1].at), chain(early, entries)


def recap_lines(entry: Entry) -> list[Wording]:
    """A call is told in one line, since its roll repeats the terms."""
    lines = list(wording(entry))
    if entry.kind == "call":
        first, *rest = lines
        return [Wording("aside", str(first)), *(line for line in rest if line.part == "remark")]
    return lines


def opens_session(entry: Entry) -> bool:
    """A document has its own heading for a session, and needs only this entry's recap."""
    return entry.kind == "session" and entry.text.startswith("Session")
