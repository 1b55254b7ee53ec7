"""The log as plain lines, worded as plain mode prints them."""

from collections.abc import Iterable, Iterator
from datetime import date
from itertools import groupby

from nkr_tui.game.entries import Entry
from nkr_tui.game.view import View
from nkr_tui.journal.exports.source import ExportSource
from nkr_tui.journal.outline import day, time_of_day
from nkr_tui.journal.wording import entry_text


def part(session: int, entries: Iterator[Entry], view: View) -> str:
    lines = []
    for _, that_day in groupby(entries, lambda entry: date.fromtimestamp(entry.at)):
        for at, entry in enumerate(that_day):
            if not at:
                lines.append(f"\n-- {view.campaign.name}, session {session}, {day(entry.at)} --\n")
            text = entry_text(entry).replace("\n", "\n      ")
            lines.append(f"{time_of_day(entry.at)} {text}\n")
    return "".join(lines)


def write(source: ExportSource, parts: Iterable[str]) -> Iterator[str]:
    for at, text in enumerate(parts):
        yield text if at else text.removeprefix("\n")
