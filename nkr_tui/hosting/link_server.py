"""The table's end of the links from seats' processes, and from its owner's shell."""

import asyncio
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.seats import GM, Seat
from nkr_tui.hosting.rate_limits import RateLimit
from nkr_tui.link.hosting_queries import LOOPBACK
from nkr_tui.link.messages import Goodbye, Message, Reply
from nkr_tui.link.wire import read_request, write_message
from nkr_tui.table.table import Table

LONGEST_REQUEST = 1_000_000
# Room for the largest file that can be imported, however it grows as JSON.
LONGEST_OWNERS_REQUEST = 256_000_000
MOST_UNREAD = 32_000_000
TOKEN_SECONDS = 10
FELL_BEHIND = "Your screen fell too far behind. Join again to catch up."


@dataclass(frozen=True)
class SeatAccess:
    """What a link's token gives its holder."""

    seat: Seat
    # Asked before each message either way, so that a revoked seat neither acts nor hears.
    valid: Callable[[], bool]
    dismiss: Callable[[str], None]
    longest_request: int = LONGEST_REQUEST


OWNER = SeatAccess(GM, lambda: True, lambda reason: None, LONGEST_OWNERS_REQUEST)


class LinkServer:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._expected: dict[str, SeatAccess] = {}
        # Unlike a seat's, it is good for as long as this server is open.
        self.owners_token = secrets.token_hex(32)

    async def open(self) -> None:
        self._server = await asyncio.start_server(self._accept, LOOPBACK, 0, limit=LONGEST_REQUEST)
        self.port: int = self._server.sockets[0].getsockname()[1]

    def close(self) -> None:
        self._server.close()

    @contextmanager
    def expecting(self, access: SeatAccess) -> Iterator[str]:
        """A token that seats whoever shows it first."""
        token = secrets.token_hex(32)
        self._expected[token] = access
        try:
            yield token
        finally:
            self._expected.pop(token, None)

    async def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        # Python 3.11 reports a cancelled handler as a fault.
        with suppress(OSError, ValueError, asyncio.CancelledError):
            token = await asyncio.wait_for(reader.readline(), TOKEN_SECONDS)
            if access := self._redeem(token.strip()):
                await _SeatLink(access, writer).serve(self._table, reader)
        writer.transport.abort()

    def _redeem(self, token: bytes) -> SeatAccess | None:
        if secrets.compare_digest(token, self.owners_token.encode()):
            return OWNER
        return self._expected.pop(token.decode(), None)


async def _read_line(reader: asyncio.StreamReader, longest: int) -> bytes:
    """Empty at the end of the stream, and for a line that is too long."""
    line = bytearray()
    while len(line) < longest:
        try:
            return bytes(line + await reader.readuntil())
        except asyncio.LimitOverrunError as overrun:
            line += await reader.readexactly(overrun.consumed)
        except asyncio.IncompleteReadError:
            break
    return b""


class _SeatLink:
    def __init__(self, access: SeatAccess, writer: asyncio.StreamWriter) -> None:
        self._access = access
        self._writer = writer
        self._loop = asyncio.get_running_loop()
        # One command and one query at a time, so that no seat can queue work ahead of the others.
        self._in_flight = {"command": asyncio.Lock(), "query": asyncio.Lock()}
        self._unanswered: dict[int, asyncio.Lock] = {}

    async def serve(self, table: Table, reader: asyncio.StreamReader) -> None:
        link, rate_limit = table.link(self._access.seat), RateLimit()
        link.open(self._deliver)
        try:
            while line := await _read_line(reader, self._access.longest_request):
                raw = read_request(line)
                if raw.family == "command" and not self._access.seat.is_gm:
                    await asyncio.sleep(rate_limit.wait(time.monotonic()))
                await self._in_flight[raw.family].acquire()
                if not self._access.valid() or raw.number in self._unanswered:
                    return
                self._unanswered[raw.number] = self._in_flight[raw.family]
                try:
                    link.post(raw.checked())
                except Refusal as refusal:
                    self._send(Reply(raw.number, refusal=str(refusal)))
        finally:
            link.close()

    def _deliver(self, message: Message) -> None:
        with suppress(RuntimeError):  # the table's servers have closed
            self._loop.call_soon_threadsafe(self._send, message)

    def _send(self, message: Message) -> None:
        if isinstance(message, Reply):
            self._unanswered.pop(message.number).release()
        transport = self._writer.transport
        if transport.is_closing() or not self._access.valid():
            return
        if isinstance(message, Goodbye):
            self._access.dismiss(message.reason)
        elif transport.get_write_buffer_size() > MOST_UNREAD:
            self._access.dismiss(FELL_BEHIND)
        else:
            self._writer.write(write_message(message))
