"""A compact index of the log, shared by every seat, and searching it as one seat."""

import marshal
import re
import zlib
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, NamedTuple

from nkr_tui.common.text import fold, fold_text
from nkr_tui.game.characters import Character
from nkr_tui.game.entities import Mark
from nkr_tui.game.entries import Entry, Kind
from nkr_tui.game.seats import Audience, Seat
from nkr_tui.game.state import State
from nkr_tui.game.veiling import name_pattern, veiled
from nkr_tui.game.visibility import entry_for
from nkr_tui.journal.filters import KINDS, OUTCOMES, Filters
from nkr_tui.rules.check import Grade

# An entry as it is saved. Making models of a whole campaign takes several times as long.
Saved = Mapping[str, Any]
# In an entry's words, what follows this may be private: the terms of a roll saved by 0.1.0.
_UNMARKED = "\t"


@dataclass(frozen=True, eq=False, slots=True)
class FilterFields:
    """The fields that filters test. Entries share one copy, so each copy is tested once."""

    kind: Kind
    author: str
    actor: str
    grade: Grade | None
    audience: Audience
    # An entry that names hidden things is filed twice: whole for the GM, and veiled for the rest.
    for_gm: bool | None
    # A blind roll is filed twice for the rest: as they read it before its reveal, and after.
    revealed: bool | None


@dataclass(frozen=True, eq=False, slots=True)
class SessionAndScene:
    session: int
    scene: str


_shared_fields = lru_cache(8192)(FilterFields)
_shared_place = lru_cache(64)(SessionAndScene)


def _as_saved(entry: Entry) -> Saved:
    return entry.model_dump(mode="json", exclude_defaults=True)


def _versions(entries: Iterable[Saved]) -> Iterator[tuple[Saved, bool | None, bool | None]]:
    for saved in entries:
        parts = (*saved.get("details", ()), *saved.get("roll", {}).get("factors", ()))
        if not (saved.get("unseen") or saved.get("blind") or any(p.get("hidden") for p in parts)):
            yield saved, None, None
            continue
        entry = Entry.model_validate(saved)
        yield saved, True, None
        yield _as_saved(veiled(entry)), False, False if entry.blind else None
        if entry.blind:
            yield _as_saved(veiled(entry.but(blind=False))), False, True


def _fields_of(saved: Saved, for_gm: bool | None, revealed: bool | None) -> FilterFields:
    audience = saved.get("audience")
    return _shared_fields(
        saved["kind"],
        saved.get("author", ""),
        saved.get("actor", ""),
        saved.get("roll", {}).get("grade"),
        audience if audience is None else tuple(audience),
        for_gm,
        revealed,
    )


def _one_byte_wide(text: str) -> str:
    """UTF-8 held as Latin-1, since one wide character would double a page's size in memory."""
    return text.encode().decode("latin-1")


def _words_of(saved: Saved) -> str:
    """What people wrote and what came of it, without the words that every roll repeats."""
    spoken = saved["kind"] in ("say", "whisper", "note", "dice")
    parts = [saved.get("author" if spoken else "who", ""), saved.get("text", "")]
    unmarked: list[str] = []
    if roll := saved.get("roll"):
        parts += [roll.get("against", ""), roll.get("stakes", ""), roll.get("label", "")]
        labels = (factor.get("label", "") for factor in roll.get("factors", ()))
        (parts if roll.get("private_marked") else unmarked).extend(labels)
        if saved["kind"] == "dice":
            parts.append(roll.get("summary", ""))
    parts += [detail["text"] for detail in saved.get("details", ())]
    return _one_byte_wide(
        _UNMARKED.join(fold_text(" ".join(them)) for them in (parts, unmarked) if them)
    )


def _chance_of(saved: Saved) -> float:
    roll = saved.get("roll", {})
    if not (roll.get("grade") and roll.get("dice")):
        return 1
    alike = (c for c in roll["odds"] if c["label"] == roll["label"])
    return sum(_as_float(chance["probability"]) for chance in alike) or 1


def _as_float(fraction: str) -> float:
    above, _, below = fraction.partition("/")
    return int(above) / int(below or 1)


class PageIndex:
    """One page of the log, in columns."""

    def __init__(self, entries: Iterable[Saved]) -> None:
        versions = list(_versions(entries))
        saved = [entry for entry, *_ in versions]
        self.ids: Sequence[int] = array("q", [entry["id"] for entry in saved])
        self.times = array("d", [entry.get("at", 0) for entry in saved])
        self.chances = array("d", map(_chance_of, saved))
        self.filter_fields = [_fields_of(*version) for version in versions]
        self.places = [
            _shared_place(entry.get("session", 1), entry.get("scene", "")) for entry in saved
        ]
        self.visited = tuple(set(self.places))
        self.earliest = min(place.session for place in self.visited)
        self.words = "\n".join(map(_words_of, saved))
        # Unpacking a hit from here is ten times as quick as reading its page again.
        self._packed = zlib.compress(marshal.dumps([marshal.dumps(dict(e)) for e in saved]))

    def rows_of(self, ids: Sequence[int]) -> Sequence[int]:
        """Where any of these ids, which are in order, are on this page."""
        here = ids[bisect_left(ids, self.ids[0]) : bisect_right(ids, self.ids[-1])]
        spans = (range(bisect_left(self.ids, id), bisect_right(self.ids, id)) for id in here)
        return [row for span in spans for row in span]

    def entry(self, row: int) -> Entry:
        return Entry.model_validate(marshal.loads(_unpacked(self._packed)[row]))


@lru_cache(2)
def _unpacked(packed: bytes) -> Sequence[bytes]:
    entries: Sequence[bytes] = marshal.loads(zlib.decompress(packed))
    return entries


class EntryRef(NamedTuple):
    page_index: PageIndex
    row: int

    @property
    def id(self) -> int:
        return self.page_index.ids[self.row]


class MarkIndex:
    """What has been marked on entries, which the index leaves out because it changes."""

    def __init__(self, state: State) -> None:
        self._source = state.entities.get(Mark.kind)
        self.marks = {int(mark.id): mark for mark in state.all(Mark)}
        self.starred = sorted(id for id, mark in self.marks.items() if mark.starred)
        written = (
            (id, " ".join([mark.narration, *(remark.text for remark in mark.remarks)]))
            for id, mark in self.marks.items()
            if mark.narration or mark.remarks
        )
        self.words = {id: _one_byte_wide(f" {fold(text)}") for id, text in written}

    def fit(self, state: State) -> bool:
        return self._source is state.entities.get(Mark.kind)


class SeatIndex:
    """The index as one seat may see it now, with whatever has been marked since it was made."""

    def __init__(self, seat: Seat, state: State, mark_index: MarkIndex) -> None:
        self.seat = seat
        self.state = state
        self.marks = mark_index.marks
        self._mark_index = mark_index
        self._sees_unmarked = cache(lambda fields: self._may_see(fields, 0))

    def _may_see(self, fields: FilterFields, entry_id: int) -> bool:
        if fields.for_gm not in (None, self.seat.is_gm):
            return False
        if fields.revealed not in (None, self.state.mark(entry_id).revealed):
            return False
        outline = Entry(id=entry_id, kind=fields.kind, audience=fields.audience)
        return entry_for(self.seat, outline, self.state) is not None

    def sees(self, page_index: PageIndex, row: int) -> bool:
        entry_id, fields = page_index.ids[row], page_index.filter_fields[row]
        return (
            self._may_see(fields, entry_id)
            if entry_id in self.marks
            else self._sees_unmarked(fields)
        )

    def entry(self, ref: EntryRef) -> Entry:
        entry = entry_for(self.seat, ref.page_index.entry(ref.row), self.state)
        assert entry
        return entry

    def _shows(self, ref: EntryRef, line: str, words: Sequence[str]) -> bool:
        """Whether words that are in the index are also in the entry as this seat reads it."""
        certain = line.partition(_UNMARKED)[0]
        if all(word in certain for word in words):
            return True
        if not self.sees(*ref):
            return False
        shown = _words_of(_as_saved(self.entry(ref))) + self._mark_index.words.get(ref.id, "")
        return all(word in shown for word in words)

    def find(
        self, page_indexes: Iterable[PageIndex], filters: Filters, earliest: int = 1
    ) -> Iterator[EntryRef]:
        """The hits from session `earliest` on. The hits and `page_indexes` are newest first."""
        # The longest word is likely to be the rarest, and to leave least for the others to do.
        words = sorted(map(_one_byte_wide, filters.words), key=len, reverse=True)
        added, starred = self._mark_index.words, self._mark_index.starred
        amended = sorted({id for word in words for id, text in added.items() if word in text})
        played = (c.id for c in self.state.all(Character) if fold(c.player) == fold(filters.who))
        actors = {filters.who, *played}
        suits_fields = cache(lambda fields: _suits(fields, filters, actors))
        suits_place = cache(lambda place: place.session >= earliest and _within(place, filters))
        for page_index in page_indexes:
            if not any(map(suits_place, page_index.visited)):
                continue
            extra = page_index.rows_of(amended)
            if not (extra or all(word in page_index.words for word in words)):
                continue
            rows = page_index.rows_of(starred) if filters.starred else range(len(page_index.ids))
            if filters.who or filters.kind or filters.outcome:
                rows = [row for row in rows if suits_fields(page_index.filter_fields[row])]
            if words and rows:
                lines = page_index.words.split("\n")
                for row in extra:
                    lines[row] += added[page_index.ids[row]]
                for word in words:
                    rows = [row for row in rows if word in lines[row]]
                if not self.seat.is_gm:
                    rows = [
                        row
                        for row in rows
                        if self._shows(EntryRef(page_index, row), lines[row], words)
                    ]
            for row in reversed(rows):
                if suits_place(page_index.places[row]) and self.sees(page_index, row):
                    yield EntryRef(page_index, row)


def _suits(fields: FilterFields, filters: Filters, actors: set[str]) -> bool:
    return (
        (not filters.who or fields.actor in actors or fold(fields.author) == fold(filters.who))
        and (not filters.kind or fields.kind in KINDS.get(filters.kind, ()))
        and (not filters.outcome or fields.grade in OUTCOMES.get(filters.outcome, ()))
    )


def _within(place: SessionAndScene, filters: Filters) -> bool:
    return filters.session in (None, place.session) and (
        not filters.scene or bool(re.search(name_pattern(fold(filters.scene)), fold(place.scene)))
    )
