"""Validating a page at a time, for jobs that read the whole log.

A log has the same dice, modifiers and odds over and over. Each is validated once, and then shared.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache

import orjson
from pydantic import ConfigDict, TypeAdapter

from nkr_tui.common.model import Model
from nkr_tui.game.entries import Entry
from nkr_tui.game.events import Event
from nkr_tui.rules.check import Chance, Factor
from nkr_tui.rules.dice import Die
from nkr_tui.storage.checksums import content
from nkr_tui.storage.files import Row

_ENTRIES = TypeAdapter(list[Entry], config=ConfigDict(defer_build=True))
_EVENTS = TypeAdapter(list[Event], config=ConfigDict(defer_build=True))


def entries_in(rows: Iterable[Row]) -> list[Entry]:
    return _ENTRIES.validate_python([_sharing(row["entry"]) for row in rows])


def events_in(rows: Iterable[Row]) -> list[Event]:
    events = [content(row) for row in rows]
    for event in events:
        event["entry"] = _sharing(event["entry"])
    return _EVENTS.validate_python(events)


def _reader(kind: type[Model]) -> Callable[[bytes], Model]:
    return lru_cache(1024)(lambda text: kind.model_validate(orjson.loads(text)))


_READERS = (("dice", _reader(Die)), ("factors", _reader(Factor)), ("odds", _reader(Chance)))


def _sharing(entry: Row) -> Row:
    if not (roll := entry.get("roll")):
        return entry
    roll = roll.copy()
    for name, read in _READERS:
        if isinstance(parts := roll.get(name), list):
            roll[name] = tuple(map(read, map(orjson.dumps, parts)))
    return entry | {"roll": roll}
