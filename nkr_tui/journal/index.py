"""The index of a stretch of the log. Every seat shares it, and it is kept as parts of bytes."""

import marshal
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from hashlib import sha256
from itertools import repeat
from operator import contains
from sys import intern
from typing import Any, Literal, NamedTuple

import orjson

from nkr_tui.common.text import fold_text
from nkr_tui.game.entities import Mark
from nkr_tui.game.entries import UNLISTED, Entry
from nkr_tui.game.seats import GM
from nkr_tui.game.state import State
from nkr_tui.game.veiling import veiled
from nkr_tui.game.visibility import entry_for
from nkr_tui.journal.filters import MOST_WORDS
from nkr_tui.journal.roll_counts import Fact, facts_of, is_surprise
from nkr_tui.journal.row_sets import RowSet, has_row, rows_where
from nkr_tui.journal.saved_entries import Saved, as_saved, chance_of, mark_of

IndexColumn = Literal[
    "session",
    "readers",
    "open",
    "scene",
    "kind",
    "author",
    "actor",
    "grade",
    "starred",
    "old_terms",
]
ReadParts = Callable[[Sequence[int]], list[bytes]]
# In an entry's words, what follows this may be private: the terms of a roll saved by 0.1.0.
OLD_TERMS = "\t"
ENTRIES_IN_A_PART = 4
# The entries take all the parts from the last on.
HEAD, _WORDS, _IDS, _TIMES, _NOTABLE, _FACTS, _ENTRIES = range(7)


class _Row(NamedTuple):
    saved: Saved
    # With its marks, and as its readers have it.
    shown: Saved
    # An entry that hides something has two rows: one for the GM, and one for the rest.
    for_gm: bool | None


class Notable(NamedTuple):
    """A starred entry, or a check that was unlikely to end as it did. The best sorts first."""

    unstarred: bool
    chance: float
    id: int
    row: int
    surprise: bool


def _rows_of(entries: Iterable[Saved], marks: Sequence[Saved]) -> Iterator[_Row]:
    state = State.load({Mark.kind: map(dict, marks)})
    marked = {int(mark["id"]) for mark in marks}
    for saved in entries:
        parts = (*saved.get("details", ()), *saved.get("roll", {}).get("factors", ()))
        hides = saved.get("unseen") or saved.get("blind") or any(p.get("hidden") for p in parts)
        if not (hides or saved["id"] in marked):
            if saved["kind"] not in UNLISTED:
                yield _Row(saved, saved, None)
        elif entry := entry_for(GM, Entry.model_validate(saved), state):
            yield _Row(saved, as_saved(entry), entry.has_secrets or None)
            if entry.has_secrets:
                yield _Row(saved, as_saved(veiled(entry)), False)


def one_byte_wide(text: str) -> str:
    """UTF-8 read as Latin-1, which is the quickest to decode and to search."""
    return text.encode().decode("latin-1")


def words_of(shown: Saved) -> str:
    """What people wrote and what came of it, without the words that every roll repeats."""
    spoken = shown["kind"] in ("say", "whisper", "note", "dice")
    parts = [shown.get("author" if spoken else "who", ""), shown.get("text", "")]
    old_terms: list[str] = []
    if roll := shown.get("roll"):
        parts += [roll.get("against", ""), roll.get("stakes", ""), roll.get("label", "")]
        labels = [factor.get("label", "") for factor in roll.get("factors", ())]
        (parts if roll.get("private_marked") else old_terms).extend(labels)
        if shown["kind"] == "dice":
            parts.append(roll.get("summary", ""))
    parts += [detail["text"] for detail in shown.get("details", ())]
    if marks := shown.get("marks"):
        parts += [marks.get("narration", ""), *(it["text"] for it in marks.get("remarks", ()))]
    words = fold_text(" ".join(parts))
    return words + OLD_TERMS + fold_text(" ".join(old_terms)) if old_terms else words


def _columns(rows: Sequence[_Row], words: Sequence[str]) -> dict[IndexColumn, list[Any]]:
    entries = [row.shown for row in rows]
    audiences = (it.get("audience") for it in entries)
    return {
        "session": [it.get("session", 1) for it in entries],
        "readers": [
            (None if audience is None else tuple(audience), row.for_gm)
            for audience, row in zip(audiences, rows, strict=True)
        ],
        "open": ["audience" not in row.saved for row in rows],
        "scene": [it.get("scene", "") for it in entries],
        "kind": [it["kind"] for it in entries],
        "author": [it.get("author", "") for it in entries],
        "actor": [it.get("actor", "") for it in entries],
        "grade": [it.get("roll", {}).get("grade") for it in entries],
        "starred": [bool(mark_of(it, "starred")) for it in entries],
        "old_terms": [OLD_TERMS in line for line in words],
    }


def _rows_by_value(column: Iterable[Any]) -> dict[Any, RowSet]:
    found: dict[Any, RowSet] = defaultdict(int)
    for row, value in enumerate(column):
        found[value] |= 1 << row
    # marshal keeps a string interned, so that every segment in memory shares it.
    return {intern(it) if isinstance(it, str) else it: rows for it, rows in found.items()}


def _notable(rows: Sequence[_Row]) -> Iterator[tuple[Any, ...]]:
    for row, (saved, shown, _) in enumerate(rows):
        chance = chance_of(shown)
        starred = bool(mark_of(shown, "starred")) and not mark_of(shown, "struck")
        if (surprise := is_surprise(shown, chance)) or starred:
            yield not starred, chance, saved["id"], row, surprise


def _facts(rows: Sequence[_Row], groups: Iterable[object]) -> dict[int, dict[Fact, int]]:
    """Counted for each group of rows, and kept under the first row of the group."""
    firsts: dict[object, int] = {}
    facts: dict[int, list[Fact]] = defaultdict(list)
    for number, (row, group) in enumerate(zip(rows, groups, strict=True)):
        if "roll" in row.shown:
            facts[firsts.setdefault(group, number)] += facts_of(row.shown)
    return {first: dict(Counter(them)) for first, them in facts.items()}


def _digest(marks: Sequence[Saved]) -> bytes:
    return sha256(orjson.dumps(marks, option=orjson.OPT_SORT_KEYS)).digest()


def index_parts(entries: Sequence[Saved], marks: Sequence[Saved]) -> list[bytes]:
    """The parts of a `Segment`. They depend on nothing but these entries and the marks on them."""
    rows = list(_rows_of(entries, marks))
    words = [words_of(row.shown) for row in rows]
    columns = _columns(rows, words)
    by_value = {name: _rows_by_value(column) for name, column in columns.items()}
    lines = [orjson.dumps(row.saved) for row in rows]
    starts = range(0, len(lines), ENTRIES_IN_A_PART)
    return [
        marshal.dumps((entries[0]["id"], entries[-1]["id"], _digest(marks), by_value)),
        "\n".join(words).encode(),
        array("q", [row.saved["id"] for row in rows]).tobytes(),
        array("d", [row.saved.get("at", 0) for row in rows]).tobytes(),
        marshal.dumps(sorted(_notable(rows))),
        marshal.dumps(_facts(rows, zip(columns["session"], columns["readers"], strict=True))),
        *(b"\n".join(lines[start : start + ENTRIES_IN_A_PART]) for start in starts),
    ]


def reader_of(parts: Sequence[bytes]) -> ReadParts:
    return lambda numbers: [parts[number] for number in numbers]


class Segment:
    """Only the columns stay in memory. Every other part is read when it is needed."""

    def __init__(self, head: bytes, read_parts: ReadParts) -> None:
        self._read_parts = read_parts
        fields = marshal.loads(head)
        self.first_id: int = fields[0]
        self.last_id: int = fields[1]
        self._marks_digest: bytes = fields[2]
        self.columns: dict[IndexColumn, dict[Any, RowSet]] = fields[3]
        self._sought: dict[str, RowSet] = {}

    @classmethod
    def in_memory(cls, parts: Sequence[bytes]) -> "Segment":
        return cls(parts[HEAD], reader_of(parts))

    def _read_part(self, part: int) -> bytes:
        return self._read_parts([part])[0]

    def was_made_with(self, marks: Sequence[Saved]) -> bool:
        return self._marks_digest == _digest(marks)

    def where(self, column: IndexColumn, test: Callable[[Any], object]) -> RowSet:
        return sum(rows for value, rows in self.columns[column].items() if test(value))

    def among(self, column: IndexColumn, values: Iterable[object]) -> RowSet:
        return sum(self.columns[column].get(value, 0) for value in {*values})

    def values(self, column: IndexColumn, rows: RowSet) -> list[Any]:
        return [value for value, its_rows in self.columns[column].items() if its_rows & rows]

    def words(self) -> str:
        """A line for each row."""
        return self._read_part(_WORDS).decode("latin-1")

    def holding(self, word: str) -> RowSet:
        """The last few words are remembered, since each key of a search only adds to them."""
        sought = self._sought
        if word in sought:
            return sought[word]
        if any(not rows and piece in word for piece, rows in sought.items()):
            return 0
        words = self.words()
        rows = rows_where(map(contains, words.split("\n"), repeat(word))) if word in words else 0
        # Replaced and not changed, as two threads may be searching.
        self._sought = dict([*sought.items(), (word, rows)][-MOST_WORDS:])
        return rows

    def ids(self) -> Sequence[int]:
        return array("q", self._read_part(_IDS))

    def times(self) -> Sequence[float]:
        return array("d", self._read_part(_TIMES))

    def notable(self, rows: RowSet) -> Iterator[Notable]:
        """In order."""
        found = map(Notable._make, marshal.loads(self._read_part(_NOTABLE)))
        return (it for it in found if has_row(rows, it.row))

    def facts(self, rows: RowSet) -> Iterator[dict[Fact, int]]:
        """Of rows that were chosen by their session and their readers alone."""
        groups = marshal.loads(self._read_part(_FACTS))
        return (facts for first, facts in groups.items() if has_row(rows, first))

    def entries(self, rows: Sequence[int]) -> Iterator[Entry]:
        """As they were saved, with all their secrets."""
        parts = self._read_parts([_ENTRIES + row // ENTRIES_IN_A_PART for row in rows])
        for row, part in zip(rows, parts, strict=True):
            yield Entry.model_validate_json(part.split(b"\n")[row % ENTRIES_IN_A_PART])
