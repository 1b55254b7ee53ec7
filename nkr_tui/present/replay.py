"""The table as it stood at an earlier entry, and /replay, which tells it in lines."""

from functools import partial

from nkr_tui.game.events import apply
from nkr_tui.game.state import State
from nkr_tui.game.view import View
from nkr_tui.journal.filters import last_session
from nkr_tui.journal.reports import standing_lines
from nkr_tui.link.client import Client
from nkr_tui.link.review_queries import Read, Replay
from nkr_tui.present.dialogs import Page, page_of
from nkr_tui.present.log_reading import AT_ONCE, page_with_more, session_number
from nkr_tui.present.pieces import Block, Text
from nkr_tui.present.session import SeatSession


class Past:
    """The state at one entry, which moves to the next by the difference alone."""

    def __init__(self, client: Client) -> None:
        self.view = View(client.view.seat, State())
        self.entry: int | None = None
        self._client = client

    async def move_to(self, entry: int) -> None:
        # If the entry left behind has been taken back, the next move starts from nothing.
        since, self.entry = self.entry, None
        moment = await self._client.ask(Replay(entry=entry, since=since))
        state = apply(State() if since is None else self.view.state, moment.changes)
        # Most of the cast is as it is today, and need not be held twice.
        today = self._client.view.state
        alike = (it.key for it in moment.changes if state.at(it.key) == today.at(it.key))
        state = state.updated((key, today.at(key)) for key in alike)
        self.view, self.entry = View(self.view.seat, state), entry


async def replay(session: SeatSession, typed: str) -> Page:
    number = session_number(session, typed) if typed else last_session(session.view.state)
    return await _step(session, Read(session=number, limit=AT_ONCE), Past(session.client), [])


async def _step(session: SeatSession, query: Read, past: Past, stood: list[str]) -> Page:
    """The entries up to the next roll, and then how things stood, if that has changed."""
    title, page = f"Session {query.session}", await session.client.ask(query)
    rolls = (at for at, it in enumerate(page.entries, 1) if it.roll and it.kind != "call")
    entries = page.entries[: next(rolls, AT_ONCE)]
    if not entries:
        return page_with_more(session, title, [Text("There is nothing there yet.")], None)
    await past.move_to(entries[-1].id)
    stands = list(standing_lines(past.view, past=True))
    blocks: list[Block] = [*entries]
    if stands != stood:
        blocks += [Text("How things then stood:", "heading"), *page_of("", stands).blocks]
    more = page.more or len(entries) < len(page.entries)
    following = partial(_step, session, query.but(after=entries[-1].id), past, stands)
    return page_with_more(session, title, blocks, following if more else None, "Next roll")
