"""The log as a JSON list, with an entry on each line."""

import json
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from nkr_tui.game.entries import Entry
from nkr_tui.journal.exports.source import Source


def entry_data(entry: Entry) -> dict[str, Any]:
    data = entry.model_dump(mode="json")
    data["time"] = datetime.fromtimestamp(entry.at).astimezone().isoformat(timespec="seconds")
    if entry.roll:
        chance = entry.roll.chance
        data["roll"]["chance"] = None if chance is None else str(chance)
    return data


def write(source: Source) -> Iterator[str]:
    yield "["
    for at, entry in enumerate(source.entries):
        yield f"{',' if at else ''}\n{json.dumps(entry_data(entry), ensure_ascii=False)}"
    yield "\n]\n"
