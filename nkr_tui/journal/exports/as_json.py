"""The log as a JSON list, with an entry on each line."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from pydantic_core import to_json

from nkr_tui.game.entries import Entry
from nkr_tui.game.view import View
from nkr_tui.journal.exports.source import Source


def _line(entry: Entry) -> bytes:
    moment = datetime.fromtimestamp(entry.at, UTC).astimezone()
    data = {**vars(entry), "time": moment.isoformat(timespec="seconds")}
    if entry.roll:
        chance = entry.roll.chance
        data["roll"] = {**vars(entry.roll), "chance": None if chance is None else str(chance)}
    # It has spaces after colons only when it has line breaks. Python's json takes twice as long.
    return to_json(data, indent=0).replace(b",\n", b", ").replace(b"\n", b"")


def part(session: int, entries: Iterator[Entry], view: View) -> bytes:
    return b",\n".join(map(_line, entries))


def write(source: Source, parts: Iterable[bytes]) -> Iterator[str]:
    yield "["
    for at, lines in enumerate(parts):
        yield from (",\n" if at else "\n", lines.decode())
    yield "\n]\n"
