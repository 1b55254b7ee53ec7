"""Working out a session's outline from the index."""

from collections.abc import Iterator, Sequence
from heapq import nsmallest
from itertools import islice

from nkr_tui.game.characters import Character
from nkr_tui.game.entries import PLAY, ROLLS
from nkr_tui.game.seats import GM
from nkr_tui.game.visibility import entity_for
from nkr_tui.journal.filters import session_of
from nkr_tui.journal.index import IndexColumn, Segment
from nkr_tui.journal.outline import EncounterOutline, Highlight, SessionOutline, in_a_line
from nkr_tui.journal.row_sets import RowSet, each_row, first_row, last_row, picked, rows_before
from nkr_tui.journal.search import SeatIndex, Selection

MOST_HIGHLIGHTS = 3


def outline(number: int, seat_index: SeatIndex) -> SessionOutline | None:
    """None if the seat can see nothing of the session."""
    if not (selections := seat_index.by_session.get(number)):
        return None
    (opening, early), (closing, late) = selections[0], selections[-1]
    played = [Selection(segment, rows & _open_play(segment)) for segment, rows in selections]
    times = [at for segment, rows in played for at in picked(segment.times(), rows)]
    times = times or [opening.times()[first_row(early)]]
    seat, state = seat_index.seat, seat_index.state
    actors = (state.get(Character, id) for id in _values("actor", played))
    party = (it for it in actors if it and not it.npc and entity_for(seat, it, state))
    session = session_of(number, state)
    return SessionOutline(
        number=number,
        heading=session.heading,
        summary=session.summary,
        started=min(times),
        seconds=max(times) - min(times),
        players=tuple(sorted(_values("author", played) - {"", GM.name})),
        characters=tuple(sorted(character.name for character in party)),
        rolls=sum((rows & it.among("kind", ROLLS)).bit_count() for it, rows in selections),
        first=opening.ids()[first_row(early)],
        last=closing.ids()[last_row(late)],
        scenes=tuple(_encounters(selections)),
        highlights=tuple(_highlights(selections, seat_index)),
    )


def _open_play(segment: Segment) -> RowSet:
    """The GM's prep can come days later, so only play in the open dates a session."""
    return segment.among("kind", PLAY) & segment.among("open", [True])


def _values(column: IndexColumn, selections: Sequence[Selection]) -> set[str]:
    return {value for segment, rows in selections for value in segment.values(column, rows)}


def _encounters(selections: Sequence[Selection]) -> Iterator[EncounterOutline]:
    """An encounter that runs over from the last session opens this one's outline."""
    openings: list[tuple[str, int]] = []
    counts: list[int] = []
    for segment, rows in selections:
        inside = rows & segment.where("scene", bool)
        starts = rows & segment.among("kind", ["scene"])
        if not openings and (begun := starts | inside & segment.among("kind", PLAY)):
            starts |= 1 << first_row(begun)
        rolls, ids = inside & segment.among("kind", ROLLS), segment.ids()
        for row in each_row(starts):
            if counts:
                counts[-1] += (rolls & rows_before(row)).bit_count()
            rolls &= ~rows_before(row)
            openings.append((segment.values("scene", 1 << row)[0], ids[row]))
            counts.append(0)
        if counts:
            counts[-1] += rolls.bit_count()
    for (title, entry), count in zip(openings, counts, strict=True):
        yield EncounterOutline(title=title, entry=entry, rolls=count)


def _highlights(selections: Sequence[Selection], seat_index: SeatIndex) -> Iterator[Highlight]:
    """What was starred, and then the checks that were least likely to end as they did."""
    notable = (
        (it, segment)
        for segment, rows in selections
        for it in islice(segment.notable(rows), MOST_HIGHLIGHTS)
    )
    best = nsmallest(MOST_HIGHLIGHTS, notable, key=lambda pair: pair[0])
    for it, segment in sorted(best, key=lambda pair: pair[0].id):
        [entry] = seat_index.entries(segment, [it.row])
        yield Highlight(entry=it.id, line=in_a_line(entry), grade=entry.roll and entry.roll.grade)
