"""The log as a JSON list, with an entry on each line."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta, timezone
from functools import cache
from time import localtime

from pydantic_core import to_json

from nkr_tui.game.entries import Entry
from nkr_tui.game.view import View
from nkr_tui.journal.exports.source import ExportSource


@cache
def _zone(seconds_east: int) -> timezone:
    """`astimezone` would make a new one for each entry."""
    return timezone(timedelta(seconds=seconds_east))


def _line(entry: Entry) -> bytes:
    moment = datetime.fromtimestamp(entry.at, _zone(localtime(entry.at).tm_gmtoff))
    data = entry.__dict__ | {"time": moment.isoformat("T", "seconds")}
    if entry.roll:
        chance = entry.roll.chance
        data["roll"] = entry.roll.__dict__ | {"chance": None if chance is None else str(chance)}
    # It has spaces after colons only when it has line breaks. Python's json takes twice as long.
    return to_json(data, indent=0).replace(b",\n", b", ").replace(b"\n", b"")


def part(session: int, entries: Iterator[Entry], view: View) -> bytes:
    return b",\n".join(map(_line, entries))


def write(source: ExportSource, parts: Iterable[bytes]) -> Iterator[str]:
    yield "["
    for at, lines in enumerate(parts):
        yield from (",\n" if at else "\n", lines.decode())
    yield "\n]\n"
