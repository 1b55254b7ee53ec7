"""The review jobs that take many queries, as any front end runs them."""

import asyncio
from collections.abc import AsyncIterator, Callable

from nkr_tui.common.progress import ShowProgress, unshown
from nkr_tui.game.story import Paragraph
from nkr_tui.journal.figures import Figures, figures_of
from nkr_tui.journal.filters import last_session, sessions_of
from nkr_tui.journal.roll_counts import RollCounter
from nkr_tui.link.client import Client
from nkr_tui.link.review_queries import (
    CountRolls,
    Hits,
    ListSessions,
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


async def search_log(
    client: Client, query: Search, show: ShowProgress = unshown
) -> AsyncIterator[Hits]:
    """The hits so far, until they are complete. Once the log is indexed, the first are."""
    hits = await client.ask(query)
    yield hits
    while not hits.complete:
        show(f"Searching the log: session {hits.rest} of {last_session(client.view.state)}")
        try:
            hits = await client.ask(query.but(read_on=True))
        finally:
            show("")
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


async def fetch_story(client: Client, query: TellStory) -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    start = query.first
    while start:
        told = await client.ask(query.but(first=start))
        paragraphs += told.paragraphs
        start = told.rest
    return paragraphs
