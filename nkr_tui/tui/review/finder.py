"""Fills the list of sessions and the list of hits, and keeps both up to date."""

import asyncio
from collections.abc import Callable, Sequence
from time import monotonic

from nkr_tui.common.refusal import Refusal
from nkr_tui.journal.filters import Filters, last_session
from nkr_tui.journal.outline import SessionOutline
from nkr_tui.link.messages import Update
from nkr_tui.link.review_queries import ListSessions, Search
from nkr_tui.present.review_jobs import list_sessions
from nkr_tui.tui.base_app import BaseApp
from nkr_tui.tui.latest_job import LatestJob
from nkr_tui.tui.pane_screen import PaneScreen
from nkr_tui.tui.review.contents import Contents
from nkr_tui.tui.review.hits_pane import HitsPane
from nkr_tui.tui.review.search_bar import SearchBar
from nkr_tui.tui.review.sessions_pane import SessionsPane

PROGRESS_SECONDS = 0.3
MOST_REFRESHED = 500


class LogFinder:
    def __init__(
        self,
        app: BaseApp,
        screen: PaneScreen,
        changed: Callable[[], None],
        pointed: Callable[[], None],
    ) -> None:
        """`changed` is called when a list has been refilled, and `pointed` when a cursor moves."""
        self.bar = SearchBar(self.asked, screen.key_for)
        self.sessions = SessionsPane(pointed)
        self.hits = HitsPane(self._hit_pointed)
        self.searching = LatestJob(app, screen, self._search)
        self._listing = LatestJob(app, screen, self._list)
        self._client = app.client
        self._changed, self._pointed = changed, pointed
        # Sessions before this one are still being read.
        self._earliest = last_session(app.client.view.state)
        self._stale: set[int] = set()
        self._outdated = False
        self._first_listed = asyncio.Event()
        self._shown: Filters | None = None

    @property
    def contents(self) -> Contents:
        return self.hits if self.bar.in_use else self.sessions

    @property
    def progress(self) -> str:
        last = last_session(self._client.view.state)
        done = last - self._earliest + 1
        return "" if self.sessions.complete else f"reading {done} of {last} sessions"

    def start(self, text: str) -> None:
        self._listing.request()
        self.bar.field.show(text)
        self.asked()

    async def settled(self) -> None:
        """Wait until the list in use shows what has been asked for, or the start of it."""
        await self._first_listed.wait()
        await self.searching.settled()

    def hear(self, update: Update) -> None:
        self._stale |= {entry.session for entry in update.entries}
        for outline in self.sessions.outlines.values():
            if any(outline.first <= id <= outline.last for id in update.withdrawn):
                self._stale.add(outline.number)
        self._listing.request()
        self._search_again()

    def asked(self) -> None:
        self._search_again()
        self._changed()

    def _search_again(self) -> None:
        self._outdated = True
        self.searching.request()

    def _hit_pointed(self) -> None:
        self.searching.request()
        self._pointed()

    async def _list(self) -> None:
        if not self.sessions.complete:
            try:
                await self._list_all()
            finally:
                self._first_listed.set()
        while self._stale:
            number = self._stale.pop()
            listed = await self._client.ask(ListSessions(start=number, just_one=True))
            if all(outline.number != number for outline in listed.outlines):
                self.sessions.outlines.pop(number, None)
            self.sessions.take(listed.outlines)

    async def _list_all(self) -> None:
        """Reading competes with the screen for the interpreter, so it waits for each search."""
        unshown: list[SessionOutline] = []
        due = 0.0
        async for listed in list_sessions(self._client):
            unshown += listed.outlines
            if monotonic() > due or not listed.rest:
                self._earliest, self.sessions.complete = listed.rest + 1, not listed.rest
                self.sessions.take(unshown)
                self._first_listed.set()
                self.asked()
                unshown, due = [], monotonic() + PROGRESS_SECONDS
            await self.searching.settled()

    async def _search(self) -> None:
        outdated, self._outdated = self._outdated, False
        if not self.bar.in_use:
            self._shown = None
            return
        try:
            filters = self.bar.filters
            words = filters.words
        except Refusal as refusal:
            self._shown = None
            self.hits.refuse(str(refusal))
            return
        # Until every session is listed, it is the listing that indexes the log.
        read_on, limit = self.sessions.complete, self.hits.screenful
        query = Search(filters=filters, read_on=read_on, count_all=False, limit=limit)
        if outdated:
            await self._show_hits(query, words)
        elif self.hits.wants_more:
            self.hits.extend(await self._client.ask(query.but(before=self.hits.entries[-1].id)))

    async def _show_hits(self, query: Search, words: Sequence[str]) -> None:
        """The newest hits are drawn while the rest are counted."""
        afresh = query.filters != self._shown
        held = 0 if afresh else min(len(self.hits.entries), MOST_REFRESHED)
        hits = await self._client.ask(query.but(limit=max(held, query.limit)))
        before = self.hits.bookmark
        self.hits.show(hits, words, afresh)
        self._shown = query.filters
        if afresh or self.hits.bookmark != before:
            self._pointed()
        if query.read_on and not hits.complete:
            self._search_again()
        if hits.more:
            hits = await self._client.ask(query.but(count_all=True, limit=1))
        self.hits.show_count(hits)
