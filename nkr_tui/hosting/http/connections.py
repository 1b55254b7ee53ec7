"""A bound on how many connections can be open, and for how long, so that slow ones stall no one."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from starlette.requests import HTTPConnection

# Every connection carries one request, and only a seat's socket lasts.
REQUEST_SECONDS = 10
MOST_REQUESTS = 100
# For a socket's last words to arrive.
CLOSING_SECONDS = 2

Peer = tuple[str, int]


def _finished(transport: asyncio.Transport) -> bool:
    return transport.is_closing() and not transport.get_write_buffer_size()


class Connections:
    def __init__(self) -> None:
        # Those that are not seats' sockets, the oldest first.
        self._open: dict[Peer, tuple[asyncio.Transport, asyncio.TimerHandle]] = {}

    def add(self, transport: asyncio.Transport, seconds: float | None = None) -> None:
        if not (address := transport.get_extra_info("peername")):  # it has already gone
            return
        peer = address[0], address[1]
        self.drop(peer)
        timer = asyncio.get_running_loop().call_later(seconds or REQUEST_SECONDS, self.drop, peer)
        self._open[peer] = transport, timer
        if len(self._open) > MOST_REQUESTS:
            self.drop(self._most_in_the_way())

    def _most_in_the_way(self) -> Peer:
        """To refuse the newest would let idle connections keep everyone out."""
        finished = (peer for peer, (it, _) in self._open.items() if _finished(it))
        [(busiest, _)] = Counter(host for host, _ in self._open).most_common(1)
        return next(finished, None) or next(peer for peer in self._open if peer[0] == busiest)

    def drop(self, peer: Peer) -> None:
        # Before Python 3.13, aborting one that has finished can raise.
        if (transport := self._take(peer)) and not _finished(transport):
            transport.abort()

    def drop_all(self) -> None:
        for peer in list(self._open):
            self.drop(peer)

    def allow(self, request: HTTPConnection, seconds: float) -> None:
        """Give a request longer than usual."""
        if transport := self._take(request.scope["client"]):
            self.add(transport, seconds)

    @contextmanager
    def lasting(self, request: HTTPConnection) -> Iterator[None]:
        transport = self._take(request.scope["client"])
        try:
            yield
        finally:
            if transport:
                self.add(transport, CLOSING_SECONDS)

    def _take(self, peer: Peer) -> asyncio.Transport | None:
        if peer not in self._open:
            return None
        transport, timer = self._open.pop(peer)
        timer.cancel()
        return transport
