"""The review jobs that take many queries, as any front end runs them."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from threading import Event

from nkr_tui.game.entries import Entry
from nkr_tui.game.seats import PUBLIC
from nkr_tui.game.view import View
from nkr_tui.game.visibility import state_for
from nkr_tui.journal.exports import Story, export, format_of
from nkr_tui.journal.figures import Figures, figures_of
from nkr_tui.journal.files import WriteFile
from nkr_tui.journal.filters import last_session
from nkr_tui.journal.tally import Tallier
from nkr_tui.link.client import Client
from nkr_tui.link.review import CountRolls, ListSessions, Read, Sessions
from nkr_tui.rules.refusal import Refusal

# Told how many sessions are done, and how many there are.
Progress = Callable[[int, int], None]

NO_FILES = "A remote seat cannot write files. The host can export with nkr log."


def unwatched(done: int, total: int) -> None:
    """For a job whose progress no one is shown."""


async def list_sessions(client: Client) -> AsyncIterator[Sessions]:
    listed = await client.ask(ListSessions())
    yield listed
    while listed.rest:
        listed = await client.ask(ListSessions(start=listed.rest))
        yield listed


async def count_figures(
    client: Client, session: int | None, progress: Progress = unwatched
) -> Figures:
    first, last = session or 1, session or last_session(client.view.state)
    tallier = Tallier(client.view)
    start = first
    while start:
        progress(start - first, last - first + 1)
        counted = await client.ask(CountRolls(first=start, last=last))
        tallier.absorb(counted.tally)
        start = counted.rest
    return await asyncio.to_thread(figures_of, tallier)


async def export_file(
    client: Client,
    write_file: WriteFile,
    path: str,
    session: int | None = None,
    secrets: bool = False,
    progress: Progress = unwatched,
) -> str:
    """Write the log in the format that the path's ending names. Returns words that say so."""
    form = format_of(path)
    loop, cancelled = asyncio.get_running_loop(), Event()
    secrets = secrets and not client.players_view
    view = client.view if secrets else View(PUBLIC, state_for(PUBLIC, client.view.state))
    total = last_session(view.state)

    def entries() -> Iterator[Entry]:
        query = Read(session=session, public=not secrets)
        while True:
            if cancelled.is_set():
                raise Refusal("The export was stopped.")
            page = asyncio.run_coroutine_threadsafe(client.ask(query), loop).result()
            yield from page.entries
            if not page.more:
                return
            query = query.but(after=page.entries[-1].id)
            if not session:
                loop.call_soon_threadsafe(progress, page.entries[-1].session - 1, total)

    try:
        story = Story(view, session, entries())
        written = await asyncio.to_thread(lambda: write_file(path, export(story, form)))
    finally:
        cancelled.set()
    return f"Wrote {written}, {'secrets included' if secrets else 'with public entries only'}."
