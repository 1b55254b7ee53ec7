"""The table's answers to those who ask for the story."""

from itertools import groupby, takewhile
from time import monotonic

from nkr_tui.common.text import fold
from nkr_tui.game.story import Paragraph
from nkr_tui.journal.prep import prep
from nkr_tui.journal.story import chapters, missed
from nkr_tui.link.review_queries import TellStory, Told
from nkr_tui.table.attendance import Absence
from nkr_tui.table.services import QueryContext
from nkr_tui.table.session_entries import session_entries, view_of

# After about this long, a query is answered with the sessions that are finished.
SLICE_SECONDS = 0.2


def tell_story(query: TellStory, context: QueryContext) -> Told:
    view = view_of(context.viewer, context.archive)
    entries = session_entries(context.archive, view.seat, query.first, query.last)
    deadline = monotonic() + SLICE_SECONDS
    told: list[Paragraph] = []
    for number, there in groupby(entries, lambda entry: entry.session):
        if number > query.first and monotonic() >= deadline:
            return Told(paragraphs=tuple(told), rest=number)
        told += chapters(there, view)
    return Told(paragraphs=(*told, *(prep(view) if query.with_prep else ())))


def tell_missed(absence: Absence | None, context: QueryContext) -> Told:
    if not absence or absence.after >= absence.until:
        return Told()
    view = view_of(context.viewer, context.archive)
    later = session_entries(context.archive, view.seat, after=absence.after)
    entries = list(takewhile(lambda entry: entry.id <= absence.until, later))
    # A crash notes no one as leaving, but they were there for as long as they took part.
    own = (at for at, entry in enumerate(entries, 1) if fold(entry.author) == fold(view.seat.name))
    return Told(paragraphs=tuple(missed(entries[max(own, default=0) :], view)))
