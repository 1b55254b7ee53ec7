"""Remote play for one table. Until it is started, only its owner's shell can reach the table."""

import time
from collections.abc import Callable
from functools import partial
from threading import Event, RLock, Thread
from typing import Any, Self

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.seats import GM, Knock
from nkr_tui.hosting.invite_service import InviteService
from nkr_tui.hosting.remembered import last_hosting, new_table_secret
from nkr_tui.hosting.servers import Servers
from nkr_tui.hosting.status import Status, StatusFile
from nkr_tui.link.hosting_queries import (
    AnswerKnock,
    HostingStatus,
    InviteGuest,
    KickGuest,
    ListSeats,
    ReplaceTableLink,
    RevokeGuest,
    StartHosting,
    StopHosting,
)
from nkr_tui.link.queries import Query, Response
from nkr_tui.present.knocks import handover, numbered
from nkr_tui.storage.invites import Invites
from nkr_tui.table.services import QueryContext
from nkr_tui.table.table import Table

QUERIES = (
    *(ListSeats, StartHosting, StopHosting),
    *(InviteGuest, KickGuest, RevokeGuest, AnswerKnock, ReplaceTableLink),
)
# How often to look for what `nkr invite` has changed. A seat's every message is checked as well.
WATCH_SECONDS = 0.2


class Hosting:
    def __init__(self, table: Table, resumable: bool = False) -> None:
        """With `resumable`, a table that is closed while it hosts is remembered as hosting."""
        self.invite_service = InviteService(
            table.folder, lambda: (self._status(), self._remembered)
        )
        self.stopped = Event()
        # Why the tunnel last ended by itself.
        self.tunnel_trouble = ""
        self._table = table
        self._resumable = resumable
        self._status_file = StatusFile(table.folder)
        last, self._remembered = last_hosting(table.folder)
        self._published = last.closed()
        self._invites: Invites = {}
        self._lock = RLock()
        self._closing = Event()
        self._servers = Servers(
            table, self.invite_service.guests, self._remembered, self._tunnel_changed
        )
        for kind in QUERIES:
            table.offer(kind, self._answer)
        self._refresh()
        self._watcher = Thread(target=self._watch, name="guest-list", daemon=True)
        self._watcher.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._closing.set()
        self._watcher.join()
        with self._lock:
            self._stop("The table has closed.")
            self._servers.close()

    def resume(self) -> str:
        """Host as this user left the table hosting, if they did. Returns words for the GM.

        A tunnel is not started again, since none of its links would work.
        """
        if not (self._resumable and self._remembered.resume):
            return ""
        try:
            self.start(StartHosting(public=self._remembered.public))
        except Refusal as refusal:
            return f"Not hosting as last time. {refusal}"
        status = self.invite_service.status()
        return " ".join(filter(None, ("As last time:", status.summary, status.web_summary)))

    def resume_in_background(self) -> None:
        def resume() -> None:
            if words := self.resume():
                self._table.notify_gms(words)

        Thread(target=resume, name="resume-hosting", daemon=True).start()

    @property
    def knocks(self) -> tuple[Knock, ...]:
        return self._servers.knocks.all

    def start(self, query: StartHosting) -> None:
        """While hosting, this changes where it listens, and disconnects no one."""
        with self._lock:
            self._require_open()
            listening = query.applied_to(self._status().listening)
            self.tunnel_trouble = ""
            self._servers.run(self._servers.listen(listening))
            resume = {"resume": True, "public": listening.public} if self._resumable else {}
            self._remember(web_url=listening.web_url, **resume)
            self.stopped.clear()
            self._refresh()

    def await_tunnel(self, interrupted: Callable[[], bool] = bool) -> HostingStatus:
        """For what is printed only once, and so should have any tunnel's address."""
        while (status := self.invite_service.status()).tunnel_starting and not interrupted():
            time.sleep(WATCH_SECONDS)
        if self.tunnel_trouble:
            raise Refusal(self.tunnel_trouble)
        return status

    def _stop(self, reason: str) -> None:
        if self._servers.listening.open:
            self._servers.run(self._servers.stop(reason))
            self._refresh()
            self.stopped.set()

    def _require_open(self) -> None:
        if self._closing.is_set():
            raise Refusal("The table has closed.")

    def _remember(self, **changes: object) -> None:
        self._remembered = self._remembered.but(**changes)
        self._remembered.save(self._table.folder)

    def _status(self) -> Status:
        servers = self._servers
        if not servers.listening.open:
            return self._published.closed()
        return self._published.but(
            listening=servers.listening,
            tunnel_url=servers.tunnel_url,
            online=servers.seats.online,
            knocks=servers.knocks.all,
        )

    def _answer(self, query: Query[Any], context: QueryContext) -> Response:
        if not context.seat.is_gm:
            raise Refusal("Only the GM can do that.")
        with self._lock:
            self._require_open()
            try:
                return self._carry_out(query, context) or self.invite_service.status()
            finally:
                self._refresh()

    def _carry_out(self, query: Query[Any], context: QueryContext) -> Response | None:
        servers = self._servers
        match query:
            case InviteGuest() if not context.viewer.is_gm:
                raise Refusal("An invite code is a secret. Leave the players' view first.")
            case InviteGuest():
                return self.invite_service.invite(query)
            # Only the host's own front end holds this very seat. A guest's is made from an invite.
            case StartHosting() if context.seat is not GM and self._opens_further(query):
                raise Refusal(
                    "Only the machine that holds the campaign can make it public. "
                    f"Start nkr there with {'--tunnel' if query.tunnel else '--public'}."
                )
            case StartHosting():
                self.start(query)
            case StopHosting():
                self._stop("The GM has stopped hosting.")
                if self._remembered.resume:
                    self._remember(resume=False)
            case KickGuest() | RevokeGuest():
                self.invite_service.disconnect(query)
            case AnswerKnock():
                self._answer_knock(query, context)
            case ReplaceTableLink():
                self._remember(table_secret=(secret := new_table_secret()))
                servers.call(partial(servers.knocks.replace_secret, secret))
        return None

    def _opens_further(self, query: StartHosting) -> bool:
        now = self._servers.listening
        return bool((query.public and not now.public) or (query.tunnel and not now.tunnel))

    def _answer_knock(self, query: AnswerKnock, context: QueryContext) -> None:
        servers, guests = self._servers, self.invite_service.guests
        knock, browser = servers.call(partial(self._find_knock, query.id))
        if query.admit:
            owned = handover(knock, self.invite_service.gm_view(context.archive.state))
            if owned and not query.hand_over:
                what = f"that would hand over {owned}" if context.viewer.is_gm else "it is taken"
                raise Refusal(
                    f"{knock.name} was not admitted under that name: {what}. To agree, type "
                    f"/admit {knock.id} handover=yes, or in a shell add --handover."
                )
            guests.admit(knock, browser)
        servers.call(partial(servers.knocks.remove, browser, denied=not query.admit))

    def _find_knock(self, id: int) -> tuple[Knock, str]:
        knock = numbered(self.knocks, id)
        return knock, self._servers.knocks.browser_of(knock)

    def _tunnel_changed(self, trouble: str) -> None:
        """It is called on the hosting thread, so it must not wait for the lock."""
        self.tunnel_trouble = trouble and f"The tunnel is closed: {trouble}"
        opened = f"The tunnel is open, at {self._servers.tunnel_url}. /link shows the table's link."
        self._table.notify_gms(self.tunnel_trouble or opened)

    def _watch(self) -> None:
        while not self._closing.wait(WATCH_SECONDS):
            self._refresh()

    def _refresh(self) -> None:
        with self._lock:
            if (invites := self.invite_service.guests.current()) != self._invites:
                self._invites = invites
                self._table.set_invited(invite.seat for invite in invites.values())
                self._servers.call(self._servers.seats.check_invites)
            if (status := self._status()) != self._published:
                self._published = status
                self._status_file.write(status)
