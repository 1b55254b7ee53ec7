"""The web server. It runs on the hosting thread's loop, beside the ssh server."""

import asyncio
import gzip
import logging
import socket
from functools import lru_cache
from hashlib import sha256
from typing import cast

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route, Router, WebSocketRoute
from starlette.types import Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose, WebSocketDisconnect
from uvicorn import Config
from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.server import ServerState

from nkr_tui.common.refusal import Refusal
from nkr_tui.hosting.addressees import Addressees
from nkr_tui.hosting.guest_seats import GuestSeats
from nkr_tui.hosting.http.connections import Connections
from nkr_tui.hosting.http.entrance import Entrance, Refused
from nkr_tui.hosting.http.guard import Guard
from nkr_tui.hosting.http.sockets import LONGEST_FRAME, Sockets
from nkr_tui.hosting.knocks import Knocks
from nkr_tui.hosting.listener import Listener
from nkr_tui.table.table import Table
from nkr_tui.web.views import refusal_page, static_file

# Safari does not count a socket as 'self' before version 15.4, so the sockets are named.
CONTENT_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self' {sockets}; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'"
)
HEADERS = {
    "cache-control": "no-store",
    "connection": "close",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    # With no-referrer, browsers would send the Origin of a POST as null.
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "x-robots-tag": "noindex",
}


class WebServer:
    def __init__(self, table: Table, seats: GuestSeats, knocks: Knocks, campaign_id: str) -> None:
        self.guard = Guard()
        self.listener = Listener(self._accept_on)
        self._table = table
        self._connections = Connections()
        entrance = Entrance(
            seats.guests, knocks, Addressees(table), self.guard, self._connections, campaign_id
        )
        self._sockets = Sockets(table, seats, entrance, self._connections)
        routes = [
            Route("/", entrance.home),
            Route("/join", entrance.joining_page),
            Route("/join", entrance.join, methods=["POST"]),
            Route("/knock", entrance.await_answer),
            Route("/knock", entrance.knock, methods=["POST"]),
            Route("/static/{name}", _static_file),
            WebSocketRoute("/socket", self._sockets.serve),
        ]
        self._router = Router(routes, redirect_slashes=False)
        # uvicorn would print a line on the GM's screen for each bad request.
        logging.getLogger("uvicorn.error").disabled = True
        self._state = ServerState()
        self._config = Config(
            self._serve,
            interface="asgi3",
            http="h11",
            ws="websockets-sansio",
            ws_max_size=LONGEST_FRAME,
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,
        )

    async def close(self, reason: str) -> None:
        self.listener.close()
        await self._sockets.close(reason)
        self._connections.drop_all()

    async def _accept_on(self, listening: socket.socket) -> asyncio.Server:
        """uvicorn's own server could not move to another port and keep its connections."""
        connections = self._connections

        class BoundedProtocol(H11Protocol):
            def connection_made(self, transport: asyncio.BaseTransport) -> None:
                super().connection_made(cast("asyncio.Transport", transport))
                connections.add(self.transport)

        return await asyncio.get_running_loop().create_server(
            lambda: BoundedProtocol(self._config, self._state, {}), sock=listening
        )

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                sockets = " ".join(f"ws{it[4:]}" for it in sorted(self.guard.origins(request)))
                headers = MutableHeaders(scope=message)
                headers["content-security-policy"] = CONTENT_POLICY.format(sockets=sockets)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        status = 403
        try:
            self.guard.check(request)
            status = 400
            await self._router(scope, receive, send_with_headers)
        except Refused as refused:
            await _refusal(scope, refused.status, refused.words)(scope, receive, send_with_headers)
        except Refusal as refusal:
            await _refusal(scope, status, str(refusal))(scope, receive, send_with_headers)
        except (ClientDisconnect, WebSocketDisconnect, OSError):
            pass
        except Exception as error:
            self._table.log_fault(error)


def _refusal(scope: Scope, status: int, words: str) -> Response | WebSocketClose:
    if scope["type"] == "websocket":
        return WebSocketClose()
    if scope["method"] == "POST":
        return JSONResponse({"refusal": words}, status)
    return HTMLResponse(refusal_page(words), status)


async def _static_file(request: Request) -> Response:
    if not (found := static_file(request.path_params["name"])):
        raise Refused(404, "There is no such file.")
    content, media_type = found
    packed, tag = _packed(content)
    headers = {"etag": tag, "cache-control": "no-cache", "vary": "accept-encoding"}
    if request.headers.get("if-none-match") == tag:
        return Response(status_code=304, headers=headers)
    if "gzip" in request.headers.get("accept-encoding", ""):
        content, headers["content-encoding"] = packed, "gzip"
    return Response(content, headers=headers, media_type=media_type)


@lru_cache(maxsize=32)
def _packed(content: bytes) -> tuple[bytes, str]:
    return gzip.compress(content), f'W/"{sha256(content).hexdigest()[:16]}"'
