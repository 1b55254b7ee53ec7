"""Exporting a saved campaign, a stretch of its pages on each core."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain, dropwhile, takewhile
from typing import Any

from nkr_tui.common.progress import ShowProgress, tracked
from nkr_tui.common.workers import in_order
from nkr_tui.game.entries import Entry
from nkr_tui.game.seats import PUBLIC, Seat
from nkr_tui.game.view import View
from nkr_tui.game.visibility import entry_for
from nkr_tui.journal.exports import ExportFormat, ExportSource
from nkr_tui.journal.filters import last_session
from nkr_tui.link.export_queries import Export, Exported
from nkr_tui.storage.archive import Archive
from nkr_tui.storage.campaign_folder import reading
from nkr_tui.storage.page_models import entries_in
from nkr_tui.storage.stretches import stretches
from nkr_tui.table.services import QueryContext
from nkr_tui.table.session_entries import session_entries, session_in, view_of


def answer_export(query: Export, context: QueryContext) -> Exported:
    view = view_of(PUBLIC if query.public else context.viewer, context.archive)
    source, chosen = ExportSource(view, query.session), ExportFormat(query.form, query.story)
    return Exported(
        pieces=partial(export_archive, context.archive, source, chosen, in_background=True)
    )


def export_archive(
    archive: Archive,
    source: ExportSource,
    chosen: ExportFormat,
    show: ShowProgress,
    in_background: bool = False,
) -> Generator[str, None, None]:
    view, session = source.view, source.session
    if session:
        entries = session_entries(archive, view.seat, session, session)
        yield from chosen.write(source, chosen.parts(entries, view))
        return
    tasks = stretches(archive.pages, range(archive.pages))
    job = partial(_parts, archive, view, chosen)
    with closing(in_order(job, tasks, in_background)) as parts:
        yield from write_with_progress(source, chosen, parts, show)


def write_with_progress(
    source: ExportSource, chosen: ExportFormat, parts: Iterable[Any], show: ShowProgress
) -> Generator[str, None, None]:
    with closing(tracked(parts, last_session(source.view.state), "Exporting", show)) as shown:
        yield from chosen.write(source, shown)


def _parts(archive: Archive, view: View, chosen: ExportFormat, pages: range) -> Iterator[Any]:
    return chosen.parts(chain.from_iterable(_sessions_starting(archive, view.seat, pages)), view)


def _sessions_starting(archive: Archive, seat: Seat, pages: range) -> Iterator[list[Entry]]:
    """The sessions that start on these pages, as the seat sees the log, a page at a time."""

    def seen(page: int) -> list[Entry]:
        with reading(archive.reader.path(page)):
            entries = entries_in(archive.rows(page))
        return [it for entry in entries if (it := entry_for(seat, entry, archive.state))]

    earlier = (entries[-1] for entries in map(seen, range(pages[0] - 1, 0, -1)) if entries)
    # One that runs on into these pages belongs to an earlier task.
    session, started = next((entry.session for entry in earlier), None), False

    def goes_on(entry: Entry) -> bool:
        return entry.session == session

    for page in pages:
        if started or any(session_in(row) != session for row in archive.rows(page)):
            entries = seen(page) if started else list(dropwhile(goes_on, seen(page)))
            if entries:
                session, started = entries[-1].session, True
                yield entries
    if started:
        for entries in map(seen, range(pages.stop, archive.pages + 1)):
            yield list(takewhile(goes_on, entries))
            if not all(map(goes_on, entries)):
                return
