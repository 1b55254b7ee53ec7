"""Each browser's socket, joined to the front end that draws its seat."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable
from contextlib import suppress
from typing import Any

from starlette.websockets import WebSocket, WebSocketDisconnect

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.commands.command import Command
from nkr_tui.hosting.guest_seats import GuestSeat, GuestSeats
from nkr_tui.hosting.http.connections import CLOSING_SECONDS, Connections
from nkr_tui.hosting.http.entrance import NO_SEAT, TOO_OFTEN, Entrance
from nkr_tui.hosting.link_server import FELL_BEHIND, SeatAccess
from nkr_tui.hosting.rate_limits import JoinLimits, RateLimit
from nkr_tui.link.messages import Deliver, Goodbye, Link, Message, Request
from nkr_tui.storage.invites import Invite
from nkr_tui.table.table import Table
from nkr_tui.web.seat import BrowserSeat

LONGEST_FRAME = 65_536
MOST_WAITING_FRAMES = 200
MOST_UNSENT = 4_000_000
# Close codes. The page offers to join again, says that it has no seat, or keeps on trying.
ENDED, NO_SEAT_NOW, NOT_HOSTING, TRY_AGAIN = 4000, 4001, 4002, 1013
LONGEST_REASON = 123  # bytes, by the WebSocket standard
CRASHED = "Your page stopped because of a fault in nkr. Nothing is lost: join again."
FLOOD = "This page sent too much at once. Join again."
NOT_UNDERSTOOD = "This page sent something that the table does not understand. Join again."


class _GuardedLink:
    """As an ssh seat's: its commands are paced, and it is dead once its invite has lapsed."""

    def __init__(self, link: Link, access: SeatAccess, rate_limit: RateLimit) -> None:
        self._link = link
        self._rate_limit = rate_limit
        self._access = access

    def open(self, deliver: Deliver) -> None:
        loop = asyncio.get_running_loop()

        def pass_on(message: Message) -> None:
            if isinstance(message, Goodbye):
                self._access.dismiss(message.reason)
            elif self._access.valid():
                deliver(message)

        def from_table(message: Message) -> None:
            with suppress(RuntimeError):  # the table's servers have closed
                loop.call_soon_threadsafe(pass_on, message)

        self._link.open(from_table)

    def post(self, request: Request) -> None:
        if isinstance(request.body, Command) and (wait := self._rate_limit.wait(time.monotonic())):
            asyncio.get_running_loop().call_later(wait, self._post, request)
        else:
            self._post(request)

    def _post(self, request: Request) -> None:
        if self._access.valid():
            self._link.post(request)

    def close(self) -> None:
        self._link.close()


class _Visit(GuestSeat):
    """One socket. Whichever of its three jobs stops first ends it."""

    def __init__(self, invite: Invite, socket: WebSocket, rate_limit: RateLimit) -> None:
        super().__init__(invite)
        self._socket = socket
        self._rate_limit = rate_limit
        self._received: asyncio.Queue[str] = asyncio.Queue(MOST_WAITING_FRAMES)
        self._outbox: asyncio.Queue[str] = asyncio.Queue()
        self._unsent = 0

    def send(self, frame: str) -> None:
        if self._unsent > MOST_UNSENT:
            self.end(FELL_BEHIND)
        elif not self.ending.done():
            self._unsent += len(frame)
            self._outbox.put_nowait(frame)

    async def run(self, page: BrowserSeat, opening: Awaitable[None]) -> None:
        work = (self._play(page, opening), self._read(), self._write())
        jobs = [asyncio.create_task(it) for it in work]
        endings: list[asyncio.Future[Any]] = [self.ending, *jobs]
        try:
            await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for job in jobs:
                job.cancel()
            await asyncio.wait(jobs)
        for job in jobs:
            if not job.cancelled():
                job.result()

    async def _play(self, page: BrowserSeat, opening: Awaitable[None]) -> None:
        try:
            await opening
            while True:
                frame = await self._received.get()
                await asyncio.sleep(self._rate_limit.wait(time.monotonic()))
                try:
                    await page.receive(frame)
                except ValueError:
                    raise Refusal(NOT_UNDERSTOOD) from None
        except Refusal as refusal:
            self.end(str(refusal))

    async def _read(self) -> None:
        while (message := await self._socket.receive())["type"] == "websocket.receive":
            if self._received.full() or message.get("text") is None:
                self.end(FLOOD if self._received.full() else NOT_UNDERSTOOD)
                return
            self._received.put_nowait(message["text"])

    async def _write(self) -> None:
        # uvicorn raises RuntimeError once it has itself closed the socket, as for a long frame.
        with suppress(WebSocketDisconnect, RuntimeError):
            while True:
                frame = await self._outbox.get()
                await self._socket.send_text(frame)
                self._unsent -= len(frame)


class Sockets:
    def __init__(
        self,
        table: Table,
        seats: GuestSeats,
        entrance: Entrance,
        connections: Connections,
    ) -> None:
        self._table = table
        self._seats = seats
        self._entrance = entrance
        self._connections = connections
        self._visits: dict[_Visit, asyncio.Event] = {}
        # All by login, since a phone that sleeps comes back on a new socket to the same page.
        self._pages: dict[str, tuple[Invite, BrowserSeat]] = {}
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        # A tap can be many commands, or none and yet cost a redrawing.
        self._tap_limits: defaultdict[str, RateLimit] = defaultdict(RateLimit)
        self._command_limits: defaultdict[str, RateLimit] = defaultdict(RateLimit)
        self._join_limits = JoinLimits()

    async def serve(self, socket: WebSocket) -> None:
        """A page cannot read why a handshake failed, so a refusal comes as a close."""
        await socket.accept()
        invite = self._entrance.invite_of(socket)
        if not invite:
            await _close(socket, NO_SEAT_NOW, NO_SEAT)
        elif self._join_limits.refuses(invite.login, time.monotonic()):
            await _close(socket, TRY_AGAIN, TOO_OFTEN)
        elif refusal := self._seats.refusal(invite):
            await _close(socket, ENDED, refusal)
        else:
            await self._seat(socket, _Visit(invite, socket, self._tap_limits[invite.login]))

    async def close(self, reason: str) -> None:
        for visit in self._visits:
            visit.end(reason, 0)
        for over in list(self._visits.values()):
            await over.wait()
        self._pages.clear()

    async def _seat(self, socket: WebSocket, visit: _Visit) -> None:
        self._visits[visit] = asyncio.Event()
        try:
            with self._connections.lasting(socket):
                with self._seats.seated(visit) as access:
                    async with self._turns[visit.invite.login]:
                        await self._show_page(visit, access)
                if visit.ending.done():
                    words, failed = visit.ending.result()
                    code = ENDED if self._entrance.invite_of(socket) else NO_SEAT_NOW
                    await _close(socket, code if failed else NOT_HOSTING, words)
        finally:
            self._visits.pop(visit).set()

    async def _show_page(self, visit: _Visit, access: SeatAccess) -> None:
        if visit.ending.done():  # while it waited for an earlier socket to close
            return
        login = visit.invite.login
        link = _GuardedLink(self._table.link(access.seat), access, self._command_limits[login])
        self._pages = {k: it for k, it in self._pages.items() if not self._seats.lapse(it[0])}
        kept = self._pages.pop(login, None)
        page = kept[1] if kept else BrowserSeat(link, visit.send)
        try:
            await visit.run(page, page.reopen(link, visit.send) if kept else page.open())
            self._pages[login] = visit.invite, page
        except Exception as error:
            self._table.log_fault(error)
            visit.end(CRASHED)
        finally:
            page.close()


async def _close(socket: WebSocket, code: int, words: str) -> None:
    reason = words.encode()[:LONGEST_REASON].decode(errors="ignore")
    with suppress(WebSocketDisconnect, RuntimeError, TimeoutError):
        await asyncio.wait_for(socket.close(code, reason), CLOSING_SECONDS)
