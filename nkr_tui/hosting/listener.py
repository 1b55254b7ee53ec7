"""Listening on one port, over IPv4 and IPv6, for ssh and for the page alike."""

import errno
import os
import socket
from collections.abc import Awaitable, Callable
from typing import Protocol

from nkr_tui.common.refusal import Refusal
from nkr_tui.link.hosting_queries import LOOPBACK

# An IPv4 address, then an IPv6 one.
THIS_MACHINE = (LOOPBACK, "::1")
EVERY_INTERFACE = ("0.0.0.0", "::")


class Accepting(Protocol):
    def close(self) -> None: ...


class Listener:
    def __init__(self, accept_on: Callable[[socket.socket], Awaitable[Accepting]]) -> None:
        self._accept_on = accept_on
        self._accepting: list[Accepting] = []
        self._bound: tuple[int, bool] | None = None

    async def listen(self, port: int, public: bool) -> int:
        """Returns the port, which the system chooses when given 0. No connection is dropped."""
        if self._bound != (port, public):
            self.close()
            sockets = _bind(port, *(EVERY_INTERFACE if public else THIS_MACHINE))
            port = sockets[0].getsockname()[1]
            self._accepting = [await self._accept_on(it) for it in sockets]
            self._bound = port, public
        return port

    def close(self) -> None:
        self._bound = None
        while self._accepting:
            self._accepting.pop().close()


def _bind(port: int, ipv4: str, ipv6: str) -> list[socket.socket]:
    try:
        first = socket.create_server((ipv4, port))
    except OSError as error:
        raise _cannot_listen(port, error) from None
    try:
        return [first, socket.create_server((ipv6, first.getsockname()[1]), family=socket.AF_INET6)]
    except OSError as error:
        if error.errno != errno.EADDRINUSE:  # this machine has no IPv6
            return [first]
        first.close()
        if port:
            raise _cannot_listen(port, error) from None
        return _bind(port, ipv4, ipv6)


def _cannot_listen(port: int, error: OSError) -> Refusal:
    if error.errno == errno.EADDRINUSE:
        return Refusal(f"Port {port} is already in use. Choose another port.")
    return Refusal(f"Cannot listen on port {port}: {os.strerror(error.errno or 0)}.")
