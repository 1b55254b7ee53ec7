"""A session in brief: when it was, who played, its encounters and its highlights."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from heapq import nsmallest

from nkr_tui.common.model import Model
from nkr_tui.common.text import counted
from nkr_tui.game.characters import Character
from nkr_tui.game.entries import PLAY, ROLLS, Entry
from nkr_tui.game.seats import GM
from nkr_tui.game.visibility import entity_for
from nkr_tui.journal.filters import session_of
from nkr_tui.journal.index import EntryRef, SeatIndex
from nkr_tui.journal.roll_counts import UNLIKELY
from nkr_tui.journal.wording import wording
from nkr_tui.rules.check import percent
from nkr_tui.rules.durations import write_duration

MOST_HIGHLIGHTS = 3


class EncounterOutline(Model):
    title: str
    # The id of the entry that opens it.
    entry: int
    rolls: int


class SessionOutline(Model):
    number: int
    heading: str
    summary: str
    started: float
    seconds: float
    players: tuple[str, ...]
    characters: tuple[str, ...]
    rolls: int
    # The ids of its first and last entries.
    first: int
    last: int
    scenes: tuple[EncounterOutline, ...]
    highlights: tuple[Entry, ...]

    @property
    def facts(self) -> str:
        length = write_duration(max(round(self.seconds / 60), 1) * 60)
        return f"{day(self.started)} · {length} · {counted(self.rolls, 'roll')}"

    @property
    def company(self) -> str:
        return " · ".join(", ".join(names) for names in (self.players, self.characters) if names)


def day(at: float) -> str:
    moment = datetime.fromtimestamp(at)
    return f"{moment.day} {moment:%b %Y}"


def time_of_day(at: float) -> str:
    return f"{datetime.fromtimestamp(at):%H:%M}"


def in_a_line(entry: Entry) -> str:
    star = "★ " if entry.starred else ""
    if not (entry.roll and entry.roll.label):
        return star + " ".join(str(next(wording(entry))).split())
    chance = entry.roll.chance
    odds = "" if chance is None else f" ({percent(chance)} chance)"
    return f"{star}{entry.headline}{odds}"


def outline_lines(outline: SessionOutline) -> Iterator[str]:
    yield f"{outline.heading} ({outline.facts})"
    titles = ", ".join(encounter.title for encounter in outline.scenes)
    lines = (outline.company, outline.summary, titles and f"Scenes: {titles}")
    for line in filter(None, (*lines, *map(in_a_line, outline.highlights))):
        yield f"    {' '.join(line.split())}"


def outline(number: int, refs: Sequence[EntryRef], seat_index: SeatIndex) -> SessionOutline:
    """From the session's entries that the seat can see, oldest first."""
    cards = [page_index.filter_fields[row] for page_index, row in refs]
    # The GM's prep can come days later, so only play in the open dates a session.
    played = [
        (ref, fields)
        for ref, fields in zip(refs, cards, strict=True)
        if fields.kind in PLAY and fields.audience is None
    ]
    times = [page_index.times[row] for (page_index, row), _ in played] or [
        refs[0].page_index.times[refs[0].row]
    ]
    actors = (
        seat_index.state.get(Character, id) for id in dict.fromkeys(c.actor for _, c in played)
    )
    party = (
        c for c in actors if c and not c.npc and entity_for(seat_index.seat, c, seat_index.state)
    )
    session = session_of(number, seat_index.state)
    return SessionOutline(
        number=number,
        heading=session.heading,
        summary=session.summary,
        started=min(times),
        seconds=max(times) - min(times),
        players=tuple(sorted({fields.author for _, fields in played} - {"", GM.name})),
        characters=tuple(sorted(character.name for character in party)),
        rolls=sum(fields.kind in ROLLS for fields in cards),
        first=refs[0].id,
        last=refs[-1].id,
        scenes=tuple(_encounters(refs)),
        highlights=tuple(map(seat_index.entry, _highlights(refs, seat_index))),
    )


def _encounters(refs: Sequence[EntryRef]) -> Iterator[EncounterOutline]:
    """An encounter that runs over from the last session opens this one's outline."""
    openings: list[tuple[str, int]] = []
    rolls: list[int] = []
    for page_index, row in refs:
        kind, encounter = page_index.filter_fields[row].kind, page_index.places[row].scene
        if kind == "scene" or (encounter and not openings and kind in PLAY):
            openings.append((encounter, page_index.ids[row]))
            rolls.append(0)
        if rolls and encounter and kind in ROLLS:
            rolls[-1] += 1
    for (title, entry), count in zip(openings, rolls, strict=True):
        yield EncounterOutline(title=title, entry=entry, rolls=count)


def _highlights(refs: Sequence[EntryRef], seat_index: SeatIndex) -> list[EntryRef]:
    """What was starred, and then the checks that were least likely to end as they did."""
    ranked = []
    for at, (page_index, row) in enumerate(refs):
        mark, chance = seat_index.marks.get(page_index.ids[row]), page_index.chances[row]
        starred = bool(mark and mark.starred)
        surprise = chance <= UNLIKELY and page_index.filter_fields[row].kind == "check"
        if (starred or surprise) and not (mark and mark.struck):
            ranked.append((not starred, chance, at))
    return [refs[at] for at in sorted(at for *_, at in nsmallest(MOST_HIGHLIGHTS, ranked))]
