"""One browser's seat: it takes taps, and sends the parts of the page that have changed."""

from collections.abc import Awaitable, Callable
from functools import partial
from secrets import token_hex

import orjson
from pydantic import Field, ValidationError

from nkr_tui.common.model import Model
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.user_files import describe
from nkr_tui.game.entries import ROLLS
from nkr_tui.game.pending import Pending
from nkr_tui.link.client import Client
from nkr_tui.link.messages import Deliver, Goodbye, Link, Message, Request, Update
from nkr_tui.link.queries import History
from nkr_tui.present.alerts import Alerts
from nkr_tui.present.dialogs import Dialog, Values
from nkr_tui.present.items import Step
from nkr_tui.present.pages import rules_page
from nkr_tui.present.session import SeatSession, finish
from nkr_tui.present.story import since_last_here
from nkr_tui.web import encounter, log, menus, move, sheets
from nkr_tui.web.dialogs import Dialogs
from nkr_tui.web.outbox import Outbox
from nkr_tui.web.parts import NotUnderstood, Part, only
from nkr_tui.web.talk import Talk

MOST_TAPS_REMEMBERED = 50
CHANGED = "That has just changed. Look at it again."


class Tap(Model):
    """A frame from the browser."""

    do: str
    part: str = ""
    revision: str = ""
    values: Values = Field(default_factory=dict)
    # A tap that is sent again after a dropped socket keeps its id. Typing has none.
    id: str = Field(default="", max_length=32)


class _Relay:
    """One link after another, so that a session can outlive its socket."""

    def __init__(self, link: Link) -> None:
        self.link = link
        self._open = False

    def open(self, deliver: Deliver) -> None:
        def pass_on(message: Message) -> None:
            # Whoever holds the socket says why it has ended.
            if link is self.link and not isinstance(message, Goodbye):
                deliver(message)

        link, self._open = self.link, True
        link.open(pass_on)

    def post(self, request: Request) -> None:
        self.link.post(request)

    def close(self) -> None:
        if self._open:
            self._open = False
            self.link.close()


class BrowserSeat:
    def __init__(self, link: Link, send: Callable[[str], None]) -> None:
        self._send = send
        self._relay = _Relay(link)
        self._client = Client(self._relay)
        self._outbox = Outbox(lambda: self._client.view)
        self._session = session = SeatSession(self._client, self._outbox, None)
        self._outbox.own_commands = {
            "rules": lambda _: rules_page(session.view),
            "menu": lambda _: self._outbox.go_to("more"),
            **dict.fromkeys(("alerts", "theme"), menus.refuse_setting),
        }
        self._alerts = Alerts()
        self._dialogs = Dialogs(session)
        self._talk = Talk(session, self._run)
        # A line that was sent to an earlier run of the host may have been said, so it is stale.
        self._run_id = token_hex(4)
        # What the browser has, and what each part was drawn from.
        self._parts: dict[str, Part] = {}
        self._drawn_from: dict[str, object] = {}
        # Whether each recent tap was carried out, and the last that was, without its id.
        self._taps: dict[str, bool] = {}
        self._last_done: Tap | None = None

    async def open(self) -> None:
        client, state = self._client, self._session.check
        # The log is read on another thread, so what happens meanwhile may or may not be in it.
        meanwhile: list[Update | Goodbye] = []
        client.listeners[:] = [meanwhile.append]
        await client.open()
        page = await client.ask(History(limit=log.AT_ONCE))
        state.start_from(page.entries[-1].id if page.entries else 0)
        state.result = next((it for it in reversed(page.entries) if it.kind in ROLLS), None)
        self._parts, self._drawn_from = {}, {}
        self._outbox.frame = {
            "role": client.view.seat.role,
            "history": {"entries": log.entries_html(page.entries, client.view), "more": page.more},
        }
        self._flush()
        client.listeners[:] = [self._hear]
        for update in meanwhile:
            self._hear(update)
        missed = await since_last_here(self._session)
        # No one may be there to close it on the room's screen.
        if missed and client.view.seat.role == "player" and not self._dialogs.is_open:
            self._dialogs.open(missed)
            self._outbox.frame["called"] = True
            self._flush()

    async def reopen(self, link: Link, send: Callable[[str], None]) -> None:
        """Go on over a new socket, with the draft and the dialog as they were left."""
        self.close()
        self._relay.link, self._send = link, send
        await self.open()

    def close(self) -> None:
        self._client.listeners.clear()
        self._client.close()

    async def receive(self, frame: str) -> None:
        """Raises ValueError for a frame that is not understood."""
        tap = Tap.model_validate_json(frame)
        if tap.id not in self._taps:
            await self._take(tap)
        if tap.id:
            self._outbox.frame["answer"] = {"id": tap.id, "done": self._taps[tap.id]}
        self._flush()

    async def _take(self, tap: Tap) -> None:
        self._remember(tap, done=False)
        try:
            if step := self._step(tap):
                await step()
        except Refusal as refusal:
            self._outbox.say(str(refusal), trouble=True)
        else:
            self._remember(tap, done=True)
        finally:
            self._session.selected = None

    def _remember(self, tap: Tap, done: bool) -> None:
        if tap.id:
            self._taps[tap.id] = done
            self._last_done = tap.but(id="") if done else self._last_done
        if len(self._taps) > MOST_TAPS_REMEMBERED:
            del self._taps[next(iter(self._taps))]

    def _step(self, tap: Tap) -> Callable[[], Awaitable[None]] | None:
        if (tap.part, tap.do) == ("", "ping"):
            return None
        if (tap.part, tap.do) == ("log", "older"):
            return partial(self._older, _entry_id(tap.values))
        if (tap.part, tap.do) == ("log", "entry"):
            menu = partial(log.entry_menu, self._session, _entry_id(tap.values))
            return partial(self._run, menu)
        if tap.part not in self._parts:
            raise NotUnderstood("The page has no such part.")
        part = self._parts[tap.part]
        handler = part.handlers.get(tap.do) if tap.revision == part.revision else None
        if handler:
            return partial(self._run, partial(handler, tap.values), tap)
        # Late typing, and the second of a double tap, are nothing to tell anyone of.
        if tap.do == "typed" or tap.but(id="") == self._last_done:
            return None
        raise Refusal(CHANGED)

    async def _run(self, step: Step, tap: Tap | None = None) -> None:
        try:
            outcome = await finish(step, self._client.send)
        except ValidationError as error:
            raise Refusal(describe(error)) from None
        if isinstance(outcome, Dialog):
            self._dialogs.open(outcome)
            return
        if outcome:
            self._outbox.say(outcome)
        if tap and tap.part in ("dialog", "awaited") and tap.do != "typed":
            self._dialogs.close()

    async def _older(self, before: int) -> None:
        page = await self._client.ask(History(before=before, limit=log.AT_ONCE))
        entries = log.entries_html(page.entries, self._client.view)
        self._outbox.frame["older"] = {"entries": entries, "more": page.more}

    def _hear(self, update: Update | Goodbye) -> None:
        if isinstance(update, Goodbye):
            return
        view, frame = self._client.view, self._outbox.frame
        self._session.check.take(update, busy=False)
        if update.entries or update.withdrawn:
            frame["news"] = {
                "entries": log.entries_html(update.entries, view),
                "gone": [str(id) for id in update.withdrawn],
            }
        if any(isinstance(it, Pending) and view.awaited(it) for _, it in update.entities):
            frame["called"] = True
        if alert := self._alerts.take(update, view):
            frame["alert"] = alert._asdict()
        self._flush()

    def _flush(self) -> None:
        session, view = self._session, self._session.view
        changed: dict[str, str] = {}

        def draw(name: str, make: Callable[[], Part], depends_on: object = None) -> None:
            if depends_on is not None and self._drawn_from.get(name) == depends_on:
                return
            old, new = self._parts.get(name), make()
            self._parts[name], self._drawn_from[name] = new, depends_on
            if not old or (old.html, old.revision) != (new.html, new.revision):
                changed[name] = new.html

        company = view.campaign, view.session, view.people
        draw("heading", lambda: Part().drawn("menus.heading", view), (company, view.encounter))
        draw("move", partial(move.move_part, session))
        draw("awaited", partial(move.awaited_part, session), view.pending)
        if view.seat.role == "spectator":
            draw("stage", partial(move.stage_part, session))
        draw("talk", partial(self._talk.part, self._run_id), (view.listeners, self._talk.typed))
        draw(
            "encounter",
            partial(encounter.encounter_part, session),
            encounter.encounter_depends_on(session),
        )
        draw("sheets", partial(sheets.sheets_part, session), sheets.sheets_depend_on(session))
        draw("reading", partial(menus.story_part, session), company)
        draw("menu", partial(menus.menu_part, session), company)
        draw("dialog", self._dialogs.part, self._dialogs.depends_on)
        frame, self._outbox.frame = self._outbox.frame, {}
        if frame or changed:
            self._send(orjson.dumps({"parts": changed, **frame}, default=str).decode())


def _entry_id(values: Values) -> int:
    return int(*only(values, "entry"))
