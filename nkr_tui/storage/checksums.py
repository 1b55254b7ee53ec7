"""Events as rows, each with a checksum of its content that is chained to the row before."""

import re
from collections.abc import Iterable
from hashlib import sha256
from typing import Any

import orjson

from nkr_tui.game.events import Change, Event
from nkr_tui.storage.files import Row

_CHAIN_KEYS = ("previous", "was", "checksum")
_WHOLE_FLOAT = re.compile(rb"\.0[,\]}]")


def checksum(row: Row) -> str:
    return digest(canonical(row))


def digest(text: bytes) -> str:
    return sha256(text).hexdigest()[:16]


def canonical(row: Row) -> bytes:
    """The same for any spelling of the row's JSON. The row's own checksum is left out."""
    row = row.copy()
    row.pop("checksum", None)
    text = orjson.dumps(row, option=orjson.OPT_SORT_KEYS)
    if _WHOLE_FLOAT.search(text):
        return orjson.dumps(with_whole_numbers(row), option=orjson.OPT_SORT_KEYS)
    return text


def with_whole_numbers(value: Any) -> Any:
    """With 5.0 as 5, which is how jq and JavaScript write it."""
    if not _WHOLE_FLOAT.search(orjson.dumps([value])):
        return value
    if isinstance(value, dict):
        return {key: with_whole_numbers(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [with_whole_numbers(inner) for inner in value]
    whole = isinstance(value, float) and value.is_integer() and abs(value) < 2**53
    return int(value) if whole else value


def is_sound(row: Row) -> bool:
    return row.get("checksum") == checksum(row)


def chained(row: Row, previous: str, was: str = "") -> Row:
    """`was` is the checksum by which the next row knows a row that the doctor has rewritten."""
    row = content(row) | {"previous": previous}
    if was and was != checksum(row):
        row["was"] = was
    return row | {"checksum": checksum(row)}


def link(row: Row) -> str:
    """What the next row has as its `previous`. It is empty in format 1."""
    return str(row.get("was") or row.get("checksum", ""))


def content(row: Row) -> Row:
    row = row.copy()
    for key in _CHAIN_KEYS:
        row.pop(key, None)
    return row


def to_row(event: Event) -> Row:
    return event.model_dump(mode="json", exclude_defaults=True)


def to_event(row: Row) -> Event:
    return Event.model_validate(content(row))


def changes_in(rows: Iterable[Row]) -> list[Change]:
    return [Change(*change) for row in rows for change in row.get("changes", ())]


def id_of(row: Row) -> int:
    return int(row["entry"]["id"])
