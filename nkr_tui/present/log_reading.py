"""/review, /log, /figures and /more: the log as lines, a part at a time."""

from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import NamedTuple

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import counted, fold, whole_number
from nkr_tui.game.entries import Entry
from nkr_tui.journal.charts import plain_chart_lines
from nkr_tui.journal.figures import Figures
from nkr_tui.journal.filters import Filters, known_session, last_session, parse_filters
from nkr_tui.journal.outline import day, in_a_line, outline_lines, time_of_day
from nkr_tui.link.queries import History
from nkr_tui.link.review_queries import Read, Search
from nkr_tui.present.dialogs import Button, Page, page_of
from nkr_tui.present.pieces import Block, Step, Text
from nkr_tui.present.review_jobs import count_figures, list_sessions, search_log
from nkr_tui.present.session import SeatSession

AT_ONCE = 20
CHART_WIDTH = 72


class LogHit(NamedTuple):
    line: str
    where: str
    entry: Entry


@dataclass(frozen=True, eq=False, kw_only=True)
class FiguresPage(Page):
    """After its first block come charts in characters, for a front end that cannot draw them."""

    figures: Figures


def page_with_more(
    session: SeatSession,
    title: str,
    blocks: Sequence[Block],
    more: Step | None,
    label: str = "More",
) -> Page:
    """A part of something long. Its button goes on, and so does /more."""
    session.more = more
    return Page(title, blocks, [Button("m", label, more)] if more else [])


def session_number(session: SeatSession, typed: str) -> int:
    return known_session(whole_number(typed, "A session", 1, 10**6), session.view.state)


async def entry_with_id(session: SeatSession, id: int) -> Entry:
    entries = (await session.client.ask(History(before=id + 1, limit=1))).entries
    if not entries or entries[0].id != id:
        raise Refusal("That entry has been taken back.")
    return entries[0]


def entry_heading(entry: Entry) -> str:
    return f"{entry.author}, {day(entry.at)}, {time_of_day(entry.at)}"


async def review(session: SeatSession, typed: str) -> Page:
    if typed.strip():
        return await _hits(
            session, Search(filters=parse_filters(typed, session.view), limit=AT_ONCE)
        )
    outlines = [it async for listed in list_sessions(session.client) for it in listed.outlines]
    lines = [line for outline in reversed(outlines) for line in outline_lines(outline)]
    return page_of("Sessions", lines or ["Nothing has been played yet."])


async def _hits(session: SeatSession, query: Search) -> Page:
    def dated(entries: Iterable[Entry]) -> Iterator[Block]:
        for when, then in groupby(entries, lambda it: f"Session {it.session}, {day(it.at)}:"):
            yield Text(when, "heading")
            yield from then

    hits = [it async for it in search_log(session.client, query, session.front_end.progress)][-1]
    count = f"{hits.words}{f'; these are the newest {AT_ONCE}' if hits.more else ''}."
    blocks = [*dated(reversed(hits.entries)), *([] if query.before else [Text(count)])]
    older = partial(_hits, session, query.but(before=hits.entries[-1].id)) if hits.more else None
    return page_with_more(session, "Search", blocks, older)


async def log_hits(session: SeatSession, text: str, limit: int) -> AsyncIterator[list[LogHit]]:
    """The newest entries that hold these words, each in a line: those so far, and at last all."""
    query = Search(filters=Filters(text=text), limit=limit, count_all=False)
    async for hits in search_log(session.client, query, session.front_end.progress):
        yield [
            LogHit(in_a_line(it), " · ".join(filter(None, (f"Session {it.session}", it.scene))), it)
            for it in hits.entries
        ]
        if len(hits.entries) == limit:
            return


async def log(session: SeatSession, typed: str) -> Page:
    """A session from its start; or with none named, the newest entries and then older ones."""
    if typed:
        return await _read(session, Read(session=session_number(session, typed), limit=AT_ONCE))
    return await _read(session, History(limit=AT_ONCE))


async def _read(session: SeatSession, query: Read | History) -> Page:
    page = await session.client.ask(query)
    if not page.entries:
        return page_with_more(session, "Log", [Text("There is nothing there yet.")], None)
    first, last = page.entries[0].id, page.entries[-1].id
    following = query.but(after=last) if isinstance(query, Read) else query.but(before=first)
    more = partial(_read, session, following) if page.more else None
    return page_with_more(session, "Log", page.entries, more)


def more(session: SeatSession, typed: str) -> object:
    if typed or not session.more:
        raise Refusal(
            "/more, with nothing after it, goes on from a /log, a /replay, a /story or a search "
            "that has more."
        )
    return session.more()


async def figures(session: SeatSession, typed: str) -> Page:
    number: int | None = last_session(session.view.state)
    if typed:
        number = None if fold(typed) == "all" else session_number(session, typed)
    counts = await count_figures(session.client, number)
    title = f"Session {number}" if number else "All sessions"
    heading = f"{title}: {counted(counts.rolls, 'roll')}"
    blocks = page_of("", [heading, *plain_chart_lines(counts, CHART_WIDTH)]).blocks
    return FiguresPage("Figures", blocks, figures=counts)
