"""The review jobs that take many queries, as any front end runs them."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager
from queue import SimpleQueue

from nkr_tui.common.new_files import WriteFile
from nkr_tui.common.refusal import Refusal
from nkr_tui.game.entries import Entry
from nkr_tui.game.seats import PUBLIC
from nkr_tui.game.story import Paragraph
from nkr_tui.game.view import View
from nkr_tui.game.visibility import state_for
from nkr_tui.journal.exports import Source, Story, export, format_of
from nkr_tui.journal.figures import Figures, figures_of
from nkr_tui.journal.filters import last_session, sessions_of
from nkr_tui.journal.roll_counts import RollCounter
from nkr_tui.link.client import Client
from nkr_tui.link.queries import Page
from nkr_tui.link.review_queries import (
    CountRolls,
    Hits,
    ListSessions,
    Read,
    Search,
    Sessions,
    TellStory,
)

# Told how many sessions are done, and how many there are.
Progress = Callable[[int, int], None]


def unwatched(done: int, total: int) -> None:
    """For a job whose progress no one is shown."""


async def list_sessions(client: Client) -> AsyncIterator[Sessions]:
    """The newest comes alone, so that a screen has something to show at once."""
    listed = await client.ask(ListSessions(just_one=True))
    yield listed
    while listed.rest:
        listed = await client.ask(ListSessions(start=listed.rest))
        yield listed


async def search_log(client: Client, query: Search) -> AsyncIterator[Hits]:
    """The hits so far, until they are complete. Once the log is indexed, the first are."""
    hits = await client.ask(query)
    yield hits
    while not hits.complete:
        hits = await client.ask(query.but(read_on=True))
        yield hits


async def count_figures(
    client: Client, session: int | None, progress: Progress = unwatched
) -> Figures:
    first, last = sessions_of(session, client.view.state)
    counter = RollCounter(client.view)
    rest = last
    while rest:
        progress(last - rest, last - first + 1)
        counted = await client.ask(CountRolls(first=first, last=rest))
        counter.absorb(counted.tally)
        rest = counted.rest
    return await asyncio.to_thread(figures_of, counter)


async def fetch_story(
    client: Client, query: TellStory, progress: Progress = unwatched
) -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    start = query.first
    while start:
        progress(start - query.first, query.last - query.first + 1)
        told = await client.ask(query.but(first=start))
        paragraphs += told.paragraphs
        start = told.rest
    return paragraphs


async def export_file(
    client: Client,
    write_file: WriteFile,
    path: str,
    session: int | None = None,
    secrets: bool = False,
    progress: Progress = unwatched,
    story: bool = False,
) -> str:
    """Write the log or the story in the format that the path's ending names. Returns a notice."""
    form = format_of(path)
    secrets = secrets and not client.players_view
    view = client.view if secrets else View(PUBLIC, state_for(PUBLIC, client.view.state))

    async def write(source: Source | Story) -> str:
        written = await asyncio.to_thread(lambda: write_file(path, export(source, form)))
        return f"Wrote {written}, {'secrets included' if secrets else 'with public entries only'}."

    if story:
        last = session or last_session(view.state)
        query = TellStory(first=session or 1, last=last, public=not secrets, with_prep=True)
        return await write(Story(view, await fetch_story(client, query, progress)))
    with _entries(client, Read(session=session, public=not secrets), progress) as entries:
        return await write(Source(view, session, entries))


@contextmanager
def _entries(client: Client, first: Read, progress: Progress) -> Iterator[Iterator[Entry]]:
    # The file is written on a thread, which takes one page at a time and asks for the next.
    pages: SimpleQueue[Page | Refusal] = SimpleQueue()
    loop, taken = asyncio.get_running_loop(), asyncio.Event()

    async def fetch() -> None:
        query = first
        try:
            while (page := await client.ask(query)).more:
                pages.put(page)
                query = query.but(after=page.entries[-1].id)
                await taken.wait()
                taken.clear()
                if not query.session:
                    progress(page.entries[-1].session - 1, last_session(client.view.state))
            pages.put(page)
        except Refusal as refusal:
            pages.put(refusal)

    def entries() -> Iterator[Entry]:
        while not isinstance(page := pages.get(), Refusal):
            loop.call_soon_threadsafe(taken.set)
            yield from page.entries
            if not page.more:
                return
        raise page

    fetching = asyncio.create_task(fetch())
    try:
        yield entries()
    finally:
        fetching.cancel()
        pages.put(Refusal("The export was stopped."))
