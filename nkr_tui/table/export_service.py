"""Exporting a saved campaign, a stretch of its pages on each core."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from typing import Any

from nkr_tui.common.progress import ShowProgress, tracked
from nkr_tui.common.workers import in_order
from nkr_tui.game.entries import Entry
from nkr_tui.game.seats import PUBLIC, Seat
from nkr_tui.game.visibility import entry_for
from nkr_tui.journal.exports import Format, Source
from nkr_tui.journal.filters import last_session
from nkr_tui.link.export_queries import Export, Exported
from nkr_tui.storage.archive import Archive
from nkr_tui.storage.files import Row
from nkr_tui.table.services import QueryContext
from nkr_tui.table.session_entries import session_entries, session_in, view_of

PAGES_PER_TASK = 40


def answer_export(query: Export, context: QueryContext) -> Exported:
    view = view_of(PUBLIC if query.public else context.viewer, context.archive)
    source, chosen = Source(view, query.session), Format(query.form, query.story)
    return Exported(
        pieces=partial(export_archive, context.archive, source, chosen, in_background=True)
    )


def export_archive(
    archive: Archive,
    source: Source,
    chosen: Format,
    show: ShowProgress,
    in_background: bool = False,
) -> Generator[str, None, None]:
    view, session = source.view, source.session
    if session:
        entries = session_entries(archive, view.seat, session, session)
        yield from chosen.write(source, chosen.parts(entries, view))
        return
    pages = range(1, archive.pages + 1)
    tasks = [pages[at : at + PAGES_PER_TASK] for at in range(0, len(pages), PAGES_PER_TASK)]
    job = partial(_parts, archive, view.seat, chosen)
    with closing(in_order(job, tasks, in_background)) as parts:
        yield from written(source, chosen, parts, show)


def written(
    source: Source, chosen: Format, parts: Iterable[Any], show: ShowProgress
) -> Generator[str, None, None]:
    with closing(tracked(parts, last_session(source.view.state), "Exporting", show)) as shown:
        yield from chosen.write(source, shown)


def _parts(archive: Archive, seat: Seat, chosen: Format, pages: range) -> Iterator[Any]:
    """Of the sessions that start on these pages, as the seat sees the log."""
    view = view_of(seat, archive)

    def seen(page: int, rows: Iterable[Row]) -> Iterator[Entry]:
        entries = archive.entries(page, rows)
        return filter(None, (entry_for(seat, entry, archive.state) for entry in entries))

    back = range(pages[0] - 1, 0, -1)
    earlier = (it.session for page in back for it in seen(page, reversed(archive.rows(page))))
    # One that runs on into these pages belongs to an earlier task.
    session = next(earlier, None)

    def own_entries() -> Iterator[Entry]:
        nonlocal session
        started = False
        for page in range(pages[0], archive.pages + 1):
            if not (started or page in pages):
                return
            rows = (row for row in archive.rows(page) if started or session_in(row) != session)
            for entry in seen(page, rows):
                if entry.session != session and page not in pages:
                    return
                started, session = True, entry.session
                yield entry

    return chosen.parts(own_entries(), view)
