"""What a browser sends, without the browser, so that a test can also send what none would."""

import json
import socket
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from itertools import count
from typing import NamedTuple
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.support import PATIENCE


class Answer(NamedTuple):
    status: int
    headers: object
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    @property
    def json(self):
        return json.loads(self.body)


class Browser(ExitStack):
    """Whatever host its link names, it connects only to this machine, at `port` if given."""

    def __init__(self, link, port=None, tls=None, host="127.0.0.1"):
        super().__init__()
        parts = urlsplit(link)
        self.secret, self.origin = parts.fragment, f"{parts.scheme}://{parts.netloc}"
        self.headers = {"Host": parts.netloc, "Origin": self.origin}
        self.cookies = SimpleCookie()
        self._address, self._name, self._tls = (host, port or parts.port), parts.hostname, tls

    @property
    def cookie(self):
        return "; ".join(f"{name}={it.value}" for name, it in self.cookies.items())

    def _headers(self, changes):
        headers = self.headers | {"Cookie": self.cookie} | changes
        return {name.replace("_", "-"): value for name, value in headers.items() if value}

    def connection(self):
        plain = socket.create_connection(self._address, PATIENCE)
        return self._tls.wrap_socket(plain, server_hostname=self._name) if self._tls else plain

    def request(self, path, body=None, **headers):
        with closing(HTTPConnection(*self._address)) as http:
            http.sock = self.connection()
            data = json.dumps(body).encode() if isinstance(body, dict) else body
            http.request("GET" if body is None else "POST", path, data, self._headers(headers))
            response = http.getresponse()
            self.cookies.load(response.headers.get("Set-Cookie", ""))
            return Answer(response.status, response.headers, response.read())

    def join(self, **headers):
        return self.request("/join", {"secret": self.secret}, **headers)

    def knock(self, name, role="player", **headers):
        return self.request(
            "/knock", {"secret": self.secret, "name": name, "role": role}, **headers
        )

    def socket(self, **changes):
        headers = self._headers(changes)
        address = f"ws://{headers.pop('Host')}/socket"
        opened = connect(
            address,
            sock=self.connection(),
            additional_headers=headers,
            compression=None,
            max_size=None,
            close_timeout=0,
        )
        return Seat(self.enter_context(opened))

    def sit(self):
        """Open a personal link, or come back, and wait for the game."""
        assert self.join().json == {"next": "seat"}
        seat = self.socket()
        seat.expect('"history"')
        return seat


class Seat:
    def __init__(self, socket):
        self.socket = socket
        self.text = ""
        self._ids = count()

    def expect(self, words):
        while words not in self.text:
            self.text += self.socket.recv(PATIENCE)

    def ping(self):
        """Waits until all that was sent before has come."""
        id = f"ping{next(self._ids)}"
        self.socket.send(json.dumps({"do": "ping", "id": id}))
        self.expect(f'"{id}"')

    def ending(self):
        """The code and the words with which the host closes the socket."""
        with pytest.raises(ConnectionClosed) as closed:
            self.expect("\0")
        return closed.value.rcvd and (closed.value.rcvd.code, closed.value.rcvd.reason)
