"""Reading what is still whole in a page, whatever has happened to the rest of it."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from nkr_tui.game.events import Event
from nkr_tui.rules.refusal import Refusal
from nkr_tui.storage.archive import read_page
from nkr_tui.storage.files import read_file
from nkr_tui.storage.layout import MALFORMED, Damage, Layout, inner_name, is_full

DOCTOR = "nkr doctor"

# Quotes inside text are escaped, so nothing that a user typed can look like a row.
_ROW = re.compile(r'"([0-9]{1,6})"\s*:\s*(?=\{)')
_END = re.compile(r"\s*\}\s*\}")


@dataclass
class Remains:
    number: int
    # None stands for one or more events that are gone.
    events: list[Event | None]
    # What is wrong with the file, if anything.
    finding: str = ""

    @property
    def first_id(self) -> int:
        return next((event.entry.id for event in self.events if event), 0)


def bytes_of(path: Path) -> bytes:
    """A file that is there but cannot be read may be whole, so it must not be replaced."""
    try:
        return read_file(path)
    except FileNotFoundError:
        return b""
    except OSError as error:
        raise Refusal(
            f"{path} cannot be read: {error.strerror}. Nothing was changed. "
            "Mend that, or move the file away, and run nkr doctor again."
        ) from None


def salvage(layout: Layout, number: int, newest: bool) -> Remains:
    path = layout.page(number)
    data = bytes_of(path)
    remains = Remains(number, [*_scan(data.decode("utf-8", "replace"))])
    # Only the doctor leaves a page unfilled. Any other has been put back from an older copy.
    mended = any(event and event.entry.author == DOCTOR for event in remains.events)
    if not (newest or mended or is_full(len(remains.events), len(data))) and all(remains.events):
        remains.events.append(None)
        remains.finding = f"{inner_name(path)} ends too soon"
    try:
        read_page(layout, number)
    except Damage as damage:
        remains.finding = damage.finding
    return remains


def _scan(text: str) -> Iterator[Event | None]:
    """TinyDB numbers a page's rows from 1, which shows where some are gone."""
    decoder = json.JSONDecoder()
    position = end = previous = 0
    while found := _ROW.search(text, position):
        position = found.end()
        try:
            row, row_end = decoder.raw_decode(text, position)
            event = Event.model_validate(row)
        except (*MALFORMED, Refusal):
            continue
        if "\N{REPLACEMENT CHARACTER}" in text[position:row_end]:
            continue
        if int(found[1]) > previous + 1:
            yield None
        yield event
        previous = int(found[1])
        position = end = row_end
    if not (end and _END.match(text, end)):
        yield None
