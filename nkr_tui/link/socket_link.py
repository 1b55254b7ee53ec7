"""A link to a table in another process on the same machine."""

import socket
from contextlib import suppress
from threading import Event, Thread

from nkr_tui.common.refusal import Refusal
from nkr_tui.link.hosting_queries import LOOPBACK
from nkr_tui.link.messages import Deliver, Goodbye, Request
from nkr_tui.link.wire import read_message, write_request


class SocketLink:
    """The token decides whose seat this is."""

    def __init__(self, port: int, token: str) -> None:
        # Set when the link has ended without being closed from this side.
        self.lost = Event()
        self._port = port
        self._token = token
        self._closed = False

    def open(self, deliver: Deliver) -> None:
        try:
            self._socket = socket.create_connection((LOOPBACK, self._port))
        except ConnectionError:
            raise Refusal("The table has closed.") from None
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._socket.sendall(f"{self._token}\n".encode())
        Thread(target=self._listen, args=(deliver,), name="link", daemon=True).start()

    def post(self, request: Request) -> None:
        with suppress(OSError):  # the listener says goodbye
            self._socket.sendall(write_request(request))

    def close(self) -> None:
        self._closed = True
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def _listen(self, deliver: Deliver) -> None:
        try:
            with suppress(OSError), self._socket, self._socket.makefile("rb") as lines:
                while (line := lines.readline()).endswith(b"\n"):
                    deliver(read_message(line))
        finally:
            if not self._closed:
                deliver(Goodbye("The link to the table was lost."))
                self.lost.set()
