"""Reading what is still whole in one file of the log, whatever has happened to the rest of it."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from pydantic_core import from_json, to_json

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.events import Change
from nkr_tui.storage.campaign_folder import MALFORMED, is_full
from nkr_tui.storage.checksums import changes_in, checksum, id_of, is_sound, link, to_event
from nkr_tui.storage.files import Row, decode, json_text, read_if_there
from nkr_tui.storage.pages import by_doctor, could_be_full

# Quotes inside text are escaped, so nothing that a user typed can look like a row.
_ROW = re.compile(r'"([0-9]{1,6})"\s*:\s*(?=\{)')
_GIT_CONFLICT = re.compile(r"^<{7} ", re.MULTILINE)
CONFLICTED = "holds both sides of a git conflict"
_END = re.compile(r"\s*\}\s*\}")

# A row's number in the file, the row, and whether its checksum is right.
_Numbered = tuple[str, Row, bool]


@dataclass(eq=False)
class LogFile:
    path: Path
    page: int
    # Whether it has the page's own name, as against a copy's or a spare's.
    own: bool
    # Of its bytes, to tell whether it changes before it is mended.
    hash: int
    # What is wrong with it as a file, if anything.
    fault: str = ""
    events: list["FoundEvent"] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class FoundEvent:
    file: LogFile
    # The row as JSON, which takes a sixth of the memory.
    data: bytes
    id: int
    changes: tuple[Change, ...]
    # None in a row that has no checksum.
    previous: str | None
    link: str
    sound: bool
    by_doctor: bool
    # The event before it in the file, and whether TinyDB's numbers skip between the two.
    follows: "FoundEvent | None"
    after_hole: bool
    # Whether it is the last of a page that could be full.
    fills_page: bool = False
    # Whether the file stops short after it, and whether it shows a further row.
    cut_after: bool = False
    remains_after: bool = False
    id_restored: bool = False

    @property
    def row(self) -> Row:
        row: Row = from_json(self.data)
        return row


def bytes_of(path: Path) -> bytes:
    """A file that is there but cannot be read may be whole, so it must not be replaced."""
    try:
        return read_if_there(path)
    except OSError as error:
        raise Refusal(
            f"{path} cannot be read: {error.strerror}. Nothing was changed. "
            "Mend that, or move the file away, and run nkr doctor again."
        ) from None


def salvage(path: Path, page: int, own: bool) -> LogFile:
    data = bytes_of(path)
    file = LogFile(path, page, own, hash(data))
    text = json_text(data, "replace")
    for version, end in _versions(text):
        _take(file, version, text[end:])
    try:
        if not len(decode(data, "events")) == len(file.events) > 0:
            raise ValueError
    except MALFORMED:
        file.fault = "is damaged" if data else "is empty"
        if _GIT_CONFLICT.search(text):
            file.fault = CONFLICTED
    return file


def _versions(text: str) -> Iterator[tuple[list[_Numbered], int]]:
    """Each run of numbered rows, and where it ends. git leaves two runs in a conflicted file."""
    decoder = json.JSONDecoder()
    rows: list[_Numbered] = []
    position = end = 0
    while found := _ROW.search(text, position):
        position = found.end()
        try:
            row, row_end = decoder.raw_decode(text, position)
            to_event(row)
            id_of(row)
            sound = is_sound(row)
        except (*MALFORMED, Refusal):
            continue
        if "\N{REPLACEMENT CHARACTER}" in text[position:row_end] and not sound:
            continue
        if found[1] == "1" and rows:
            yield rows, end
            rows = []
        rows.append((found[1], row, sound))
        position = end = row_end
    if rows:
        yield rows, end


def _take(file: LogFile, numbered: list[_Numbered], rest: str) -> None:
    if [key for key, _, _ in numbered] == sorted(key for key, _, _ in numbered):
        numbered = sorted(numbered, key=lambda pair: int(pair[0]))  # a tool has sorted the keys
    event, number = None, 0
    for key, row, sound in numbered:
        restored = not sound and _restore_id(row)
        event = FoundEvent(
            file,
            to_json(row),
            id_of(row),
            tuple(changes_in([row])),
            str(row.get("previous", "")) if "checksum" in row else None,
            link(row),
            sound or restored,
            by_doctor(row),
            follows=event,
            after_hole=int(key) > number + 1,
            id_restored=restored,
        )
        number = int(key)
        file.events.append(event)
    assert event
    event.cut_after = not _END.match(rest)
    event.remains_after = event.cut_after and bool(_ROW.search(rest))
    full = is_full(number, 0) or could_be_full([row for _, row, _ in numbered])
    event.fills_page = full and not event.cut_after


def _restore_id(row: Row) -> bool:
    """An id is nearly always its entry's time, and the checksum says whether it was."""
    at = row["entry"].get("at")
    if "checksum" in row and isinstance(at, float | int) and 0 < at < 1e12:
        for id in (int(at * 1e6), int(at * 1e6) - 1):
            if checksum(row | {"entry": row["entry"] | {"id": id}}) == row["checksum"]:
                row["entry"]["id"] = id
                return True
    return False
