"""The log as a spreadsheet, with an entry in each row."""

import csv
import io
from collections.abc import Iterator
from datetime import datetime

from nkr_tui.game.entries import Entry, Marks, Roll
from nkr_tui.game.seats import audience_words
from nkr_tui.journal.exports.source import Source
from nkr_tui.journal.wording import detail_words, die_words, factor_words

_NO_ROLL, _NO_MARKS = Roll(), Marks()


def _cells(entry: Entry) -> dict[str, object]:
    roll, marks = entry.roll or _NO_ROLL, entry.marks or _NO_MARKS
    chance = roll.chance
    fallen = roll.dice if roll.label else ()
    return {
        "time": f"{datetime.fromtimestamp(entry.at):%Y-%m-%d %H:%M:%S}",
        "session": entry.session,
        "scene": entry.scene,
        "kind": entry.kind,
        "author": entry.author,
        "audience": audience_words(entry.audience),
        "who": entry.who,
        "text": entry.text,
        "against": roll.against,
        "stakes": roll.stakes,
        "modifiers": "; ".join(map(factor_words, roll.factors)),
        "roll": roll.summary,
        "dice": "; ".join(map(die_words, fallen)),
        "real_dice": _flag(roll.real),
        "total": roll.total,
        "grade": roll.grade,
        "outcome": roll.label,
        "chance": None if chance is None else float(chance),
        "details": "\n".join(map(detail_words, entry.details)),
        "struck": _flag(marks.struck),
        "starred": _flag(marks.starred),
        "narration": marks.narration,
        "remarks": "\n".join(f"{remark.author}: {remark.text}" for remark in marks.remarks),
    }


def _flag(on: bool) -> str:
    return "yes" if on else ""


def _inert(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith((*"=+-@＝＋－＠",)) else cell


def write(source: Source) -> Iterator[str]:
    line = io.StringIO()
    writer = csv.writer(line, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    yield ",".join(_cells(Entry(kind="say", at=86_400))) + "\n"
    for entry in source.entries:
        writer.writerow(map(_inert, _cells(entry).values()))
        yield line.getvalue()
        line.seek(0)
        line.truncate()
