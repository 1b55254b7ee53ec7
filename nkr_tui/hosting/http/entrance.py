"""Getting in: trading a link's secret for a cookie, knocking, and the view that a cookie earns."""

import asyncio
import secrets
import time
from typing import Literal, TypeVar

from pydantic import ValidationError
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, JSONResponse, Response

from nkr_tui.common.model import Model, Name
from nkr_tui.common.refusal import Refusal
from nkr_tui.game.seats import Seat
from nkr_tui.hosting.addressees import Addressees
from nkr_tui.hosting.http.connections import REQUEST_SECONDS, Connections
from nkr_tui.hosting.http.guard import Guard
from nkr_tui.hosting.knocks import Knocks, TooManyKnocks
from nkr_tui.hosting.rate_limits import JoinLimits
from nkr_tui.storage.invites import GuestList, Invite, hashed
from nkr_tui.web.views import joining_page, knocking_page, seat_page

LONGEST_BODY = 4096
POLL_SECONDS = 20
# Browsers keep no cookie for longer.
COOKIE_SECONDS = 400 * 24 * 3600
NO_SEAT = "This browser has no seat at this table. Open the link that your GM sent, or ask for one."
WRONG_LINK = "That link does not open this table, or no longer does. Ask your GM for a new one."
DENIED = "The GM did not let you in. You can open the table's link, and knock again."
NO_GM_SEAT = "There is no GM's seat in a browser. Join with ssh."
TOO_OFTEN = "That was too many tries at once. Wait a moment, and try again."


class Refused(Exception):
    def __init__(self, status: int, words: str) -> None:
        self.status, self.words = status, words


class _Joining(Model):
    secret: str = ""


class _Knocking(_Joining):
    name: Name
    role: Literal["player", "spectator"] = "player"


Body = TypeVar("Body", bound=_Joining)


class Entrance:
    def __init__(
        self,
        guests: GuestList,
        knocks: Knocks,
        addressees: Addressees,
        guard: Guard,
        connections: Connections,
        campaign_id: str,
    ) -> None:
        self._guests = guests
        self._knocks = knocks
        self._addressees = addressees
        self._guard = guard
        self._connections = connections
        self._limits = JoinLimits()
        # A host's cookies go to all of its ports, and so to each of its campaigns.
        self._cookie = f"nkr-{campaign_id}"

    def invite_of(self, request: HTTPConnection) -> Invite | None:
        return self._guests.of_browser(self._browser(request))

    async def home(self, request: Request) -> Response:
        browser = self._browser(request)
        if self.invite_of(request):
            return HTMLResponse(seat_page())
        if knock := self._knocks.of(browser):
            return HTMLResponse(knocking_page(knock.name))
        raise Refused(403, DENIED if self._knocks.was_denied(browser) else NO_SEAT)

    async def joining_page(self, request: Request) -> Response:
        return HTMLResponse(joining_page())

    async def join(self, request: Request) -> Response:
        secret = (await _body(request, _Joining)).secret
        invite = self._guests.opened_by(secret)
        if invite and invite != self.invite_of(request):
            if invite.seat.is_gm:
                raise Refused(403, NO_GM_SEAT)
            if self._limits.refuses(invite.login, time.monotonic()):
                raise Refused(429, TOO_OFTEN)
            token = _new_token()
            await asyncio.to_thread(self._guests.add_browser, invite, hashed(token))
            return self._to_seat(request, token)
        if self._is_known(request):
            return self._to_seat(request, request.cookies[self._cookie])
        if not self._knocks.opens_with(secret):
            raise Refused(403, WRONG_LINK)
        return JSONResponse({"next": "name"})

    async def knock(self, request: Request) -> Response:
        asked = await _body(request, _Knocking)
        if not self._knocks.opens_with(asked.secret):
            raise Refused(403, WRONG_LINK)
        if self._is_known(request):
            return self._to_seat(request, request.cookies[self._cookie])
        self._guests.require_admissible(asked.name)
        token, seat = _new_token(), Seat(name=asked.name, role=asked.role)
        # The first knock has the whole log read.
        self._connections.allow(request, POLL_SECONDS + REQUEST_SECONDS)
        addressed = await self._addressees.include(seat.name)
        if not self._knocks.opens_with(asked.secret):  # it was replaced meanwhile
            raise Refused(403, WRONG_LINK)
        try:
            self._knocks.add(hashed(token), seat, self._guard.visitor(request), addressed)
        except TooManyKnocks as refusal:
            raise Refused(429, str(refusal)) from None
        return self._to_seat(request, token)

    async def await_answer(self, request: Request) -> Response:
        browser = self._browser(request)
        self._connections.allow(request, POLL_SECONDS + REQUEST_SECONDS)
        await self._knocks.wait(browser, POLL_SECONDS)
        return JSONResponse({"waiting": bool(self._knocks.of(browser))})

    def _browser(self, request: HTTPConnection) -> str:
        return hashed(request.cookies.get(self._cookie, ""))

    def _is_known(self, request: Request) -> bool:
        return bool(self.invite_of(request) or self._knocks.of(self._browser(request)))

    def _to_seat(self, request: Request, token: str) -> Response:
        response = JSONResponse({"next": "seat"})
        secure = request.headers["origin"].startswith("https:")
        # A strict cookie would not be sent when the page is opened from a chat or a bookmark app.
        response.set_cookie(
            self._cookie, token, COOKIE_SECONDS, secure=secure, httponly=True, samesite="lax"
        )
        return response


def _new_token() -> str:
    return secrets.token_hex(32)


async def _body(request: Request, kind: type[Body]) -> Body:
    data = b""
    async for piece in request.stream():
        data += piece
        if len(data) > LONGEST_BODY:
            raise Refused(413, "That request is too long.")
    try:
        return kind.model_validate_json(data)
    except ValidationError:
        raise Refusal("That request was not understood.") from None
