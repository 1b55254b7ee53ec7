"""The log as plain lines, worded as plain mode prints them."""

from collections.abc import Iterator

from nkr_tui.journal.exports.source import Source
from nkr_tui.journal.outline import day, time_of_day
from nkr_tui.journal.wording import entry_text


def write(source: Source) -> Iterator[str]:
    heading = ""
    for entry in source.entries:
        now = f"-- {source.title}, session {entry.session}, {day(entry.at)} --\n"
        if now != heading:
            yield f"\n{now}" if heading else now
            heading = now
        text = entry_text(entry).replace("\n", "\n      ")
        yield f"{time_of_day(entry.at)} {text}\n"
