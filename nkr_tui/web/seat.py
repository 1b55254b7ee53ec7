"""One browser's seat: it takes taps, and sends the parts of the page that have changed."""

from asyncio import CancelledError
from collections.abc import Callable
from functools import partial
from time import time

import orjson
from pydantic import Field

from nkr_tui.common.model import Model
from nkr_tui.common.refusal import Refusal
from nkr_tui.game.pending import Pending
from nkr_tui.link.client import Client
from nkr_tui.link.messages import Goodbye, Link, Update
from nkr_tui.link.queries import History
from nkr_tui.present.alerts import Alerts
from nkr_tui.present.browser_words import CHANGED, INTERRUPTED
from nkr_tui.present.dialogs import Dialog, Values
from nkr_tui.present.pieces import Step
from nkr_tui.present.rules_page import rules_page
from nkr_tui.present.session import SeatSession, finish
from nkr_tui.present.story import since_last_here
from nkr_tui.web import log, menus
from nkr_tui.web.outbox import Outbox
from nkr_tui.web.parts import NotUnderstood, only
from nkr_tui.web.relay import Relay
from nkr_tui.web.screen import Screen

MOST_TAPS_REMEMBERED = 50
# A phone that slept for less than this has not been away, and gets no account of what it missed.
AWAY_SECONDS = 30 * 60


class Tap(Model):
    """A frame from the browser."""

    do: str
    part: str = ""
    revision: str = ""
    values: Values = Field(default_factory=dict)
    # A tap that is sent again after a dropped socket keeps its id. Typing has none.
    id: str = Field(default="", max_length=32)


class BrowserSeat:
    def __init__(self, link: Link, send: Callable[[str], None]) -> None:
        self._send = send
        self._relay = Relay(link)
        self._client = Client(self._relay)
        self._outbox = Outbox(lambda: self._client.view)
        self._session = SeatSession(self._client, self._outbox, None)
        self._outbox.own_commands = {
            "rules": lambda _: rules_page(self._client.view),
            "menu": lambda _: self._outbox.go_to("more"),
            **dict.fromkeys(("alerts", "theme"), menus.refuse_setting),
        }
        self._screen = Screen(self._session, self._run)
        self._alerts = Alerts()
        self._left_at = 0.0
        # By the id of each recent tap: why it was refused, or "" if it was carried out.
        self._refusals: dict[str, str] = {}
        # The last tap in a part that was carried out, without its id.
        self._last_done: Tap | None = None

    async def open(self) -> None:
        client, session = self._client, self._session
        # The log is read on another thread, so what happens meanwhile may or may not be in it.
        meanwhile: list[Update | Goodbye] = []
        client.listeners[:] = [meanwhile.append]
        await client.open()
        page = await client.ask(History(limit=log.AT_ONCE))
        session.check.start_from(page.entries[-1].id if page.entries else 0)
        self._screen.start_again(page.entries)
        self._outbox.frame = {
            "role": client.view.seat.role,
            "history": log.page_html(page, session),
        }
        self._flush()
        client.listeners[:] = [self._hear]
        for update in meanwhile:
            self._hear(update)
        await self._tell_what_was_missed()

    async def reopen(self, link: Link, send: Callable[[str], None]) -> None:
        """Go on over a new socket, with the draft and the dialog as they were left."""
        self._relay.close()
        self._relay.link, self._send = link, send
        await self.open()

    def close(self) -> None:
        self._left_at = time()
        self._client.listeners.clear()
        self._client.close()

    async def receive(self, frame: str) -> None:
        """Raises ValueError for a frame that is not understood."""
        tap = Tap.model_validate_json(frame)
        refusal = self._refusals.get(tap.id)
        if refusal is None:
            refusal = await self._try(tap)
        if refusal:
            self._outbox.say(refusal, trouble=True)
        if tap.id:
            self._outbox.frame["answer"] = {"id": tap.id, "done": not refusal}
        self._flush()

    async def _try(self, tap: Tap) -> str:
        """Returns why it was refused, if it was."""
        commands = self._relay.commands_posted
        try:
            await self._take(tap)
            return self._remember(tap, "")
        except Refusal as refusal:
            return self._remember(tap, str(refusal))
        except CancelledError:
            # The socket has dropped. A tap that changed nothing is done when it comes again.
            if self._relay.commands_posted != commands:
                self._remember(tap, INTERRUPTED)
            raise
        finally:
            self._session.selected = None

    def _remember(self, tap: Tap, refusal: str) -> str:
        if tap.id:
            self._refusals[tap.id] = refusal
        if len(self._refusals) > MOST_TAPS_REMEMBERED:
            del self._refusals[next(iter(self._refusals))]
        return refusal

    async def _take(self, tap: Tap) -> None:
        match tap.part, tap.do:
            case "", "ping":
                pass
            case "log", "older":
                query = History(before=_entry_id(tap), limit=log.AT_ONCE)
                page = await self._client.ask(query)
                self._outbox.frame["older"] = log.page_html(page, self._session)
            case "log", "about":
                await self._run(partial(log.entry_menu, self._session, _entry_id(tap)))
            case "log", "open":
                await self._run(partial(log.open_handout, self._session, _entry_id(tap)))
            case name, _ if name in self._screen.parts:
                await self._take_in_part(tap)
            case _:
                raise NotUnderstood(tap.part)

    async def _take_in_part(self, tap: Tap) -> None:
        part = self._screen.parts[tap.part]
        if tap.revision == part.revision and tap.do in part.handlers:
            closes = tap.part in ("dialog", "awaited") and tap.do != "typed"
            await self._run(partial(part.handlers[tap.do], tap.values), closes)
            self._last_done = tap.but(id="")
        # Late typing, and the second of a double tap, are nothing to tell anyone of.
        elif tap.do != "typed" and tap.but(id="") != self._last_done:
            raise Refusal(CHANGED)

    async def _run(self, step: Step, closes_dialog: bool = False) -> None:
        outcome = await finish(step, self._client.send)
        if isinstance(outcome, Dialog):
            self._screen.dialogs.open(outcome)
            return
        if outcome:
            self._outbox.say(outcome)
        if closes_dialog:
            self._screen.dialogs.close()

    async def _tell_what_was_missed(self) -> None:
        # No one may be there to close it on the room's screen.
        if self._client.view.seat.role != "player" or time() - self._left_at < AWAY_SECONDS:
            return
        missed = await since_last_here(self._session)
        if missed and not self._screen.dialogs.has_form:
            self._screen.dialogs.open(missed)
            self._outbox.frame["called"] = True
            self._flush()

    def _hear(self, update: Update | Goodbye) -> None:
        if isinstance(update, Goodbye):
            return  # whoever holds the socket says why it has ended
        view, frame = self._client.view, self._outbox.frame
        self._session.check.take(update, busy=False)
        # A result lands in the log, so it is held only to keep an older call from taking its place.
        self._session.check.holding_result &= bool(view.first_awaited)
        self._screen.take(update)
        if update.entries or update.withdrawn:
            gone = [str(id) for id in update.withdrawn]
            frame["news"] = {"entries": log.entries_html(update.entries, view), "gone": gone}
        if any(entry.author != view.seat.name for entry in update.entries):
            frame["unread"] = True
        if any(isinstance(it, Pending) and view.awaited(it) for _, it in update.entities):
            frame["called"] = True
        if alert := self._alerts.take(update, view):
            frame["alert"] = alert._asdict()
        self._flush()

    def _flush(self) -> None:
        parts, frame, self._outbox.frame = self._screen.changes(), self._outbox.frame, {}
        if parts or frame:
            self._send(orjson.dumps({"parts": parts, **frame}).decode())


def _entry_id(tap: Tap) -> int:
    return int(*only(tap.values, "entry"))
