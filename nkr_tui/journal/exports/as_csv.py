"""The log as a spreadsheet, with an entry in each row."""

import csv
import io
from collections.abc import Iterable, Iterator
from datetime import datetime

from nkr_tui.game.entries import Entry, Marks, Roll
from nkr_tui.game.seats import audience_words
from nkr_tui.game.view import View
from nkr_tui.journal.exports.source import ExportSource
from nkr_tui.journal.wording import detail_words, die_words, factor_words

_NO_ROLL, _NO_MARKS = Roll(), Marks()
# A spreadsheet would run text that starts with one of these.
_FORMULA = "=+-@＝＋－＠"


def _cells(entry: Entry) -> dict[str, object]:
    roll, marks = entry.roll or _NO_ROLL, entry.marks or _NO_MARKS
    chance = roll.chance
    fallen = roll.dice if roll.label else ()
    return {
        "time": datetime.fromtimestamp(entry.at).isoformat(" ", "seconds"),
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


def _inert(cells: Iterable[object]) -> list[object]:
    return [f"'{it}" if it and isinstance(it, str) and it[0] in _FORMULA else it for it in cells]


def part(session: int, entries: Iterator[Entry], view: View) -> str:
    lines = io.StringIO()
    writer = csv.writer(lines, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(_inert(_cells(entry).values()) for entry in entries)
    return lines.getvalue()


def write(source: ExportSource, parts: Iterable[str]) -> Iterator[str]:
    yield ",".join(_cells(Entry(kind="say", at=86_400))) + "\n"
    yield from parts
