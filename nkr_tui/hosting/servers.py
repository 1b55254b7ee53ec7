"""The thread that runs the servers, so that a stuck screen on the host stalls no guest."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from functools import cached_property
from threading import Thread
from typing import TYPE_CHECKING, Any, TypeVar

from nkr_tui.common.refusal import Refusal
from nkr_tui.hosting.guest_seats import GuestSeats
from nkr_tui.hosting.knocks import Knocks
from nkr_tui.hosting.link_server import LinkServer
from nkr_tui.hosting.owner_link import OwnerFile
from nkr_tui.hosting.remembered import Remembered
from nkr_tui.link.hosting_queries import ListenAddress
from nkr_tui.storage.invites import GuestList
from nkr_tui.table.table import Table

if TYPE_CHECKING:
    from nkr_tui.hosting.http.server import WebServer
    from nkr_tui.hosting.ssh.server import SshServer

T = TypeVar("T")


class Servers:
    """The owner's link is served from the start. The rest is imported when it is first needed."""

    def __init__(
        self,
        table: Table,
        guests: GuestList,
        remembered: Remembered,
        tunnel_changed: Callable[[str], None],
    ) -> None:
        """`tunnel_changed` is told why the tunnel has ended, or nothing when it has opened."""
        self.seats = GuestSeats(guests)
        self.knocks = Knocks(remembered.table_secret, table.set_knocks)
        self.listening = ListenAddress()
        self.tunnel_url = ""
        self._table = table
        self._campaign_id = remembered.campaign
        self._tunnel_changed = tunnel_changed
        self._tunnel: asyncio.Task[None] | None = None
        self._links = LinkServer(table)
        # asyncio warns on the host's terminal of each write to a guest who has just hung up.
        logging.getLogger("asyncio").setLevel(logging.ERROR)
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=self._serve, name="hosting", daemon=True)
        self._thread.start()
        self.run(self._links.open())
        self._owner_file = OwnerFile(table.folder)
        self._owner_file.write(self._links.port, self._links.owners_token)

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        """Run a coroutine on the hosting thread, and wait for it."""
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    def call(self, function: Callable[[], T]) -> T:
        """As `run`, for a function."""

        async def work() -> T:
            return function()

        return self.run(work())

    def close(self) -> None:
        self._owner_file.remove()
        self.call(self._links.close)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()

    def _serve(self) -> None:
        # On leaving, the runner cancels what is left and closes the loop.
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.get_loop().run_forever()

    @cached_property
    def _ssh(self) -> "SshServer":
        from nkr_tui.hosting.ssh.server import SshServer

        return SshServer(self._table.folder, self.seats, self._links)

    @cached_property
    def _web(self) -> "WebServer":
        from nkr_tui.hosting.http.server import WebServer

        return WebServer(self._table, self.seats, self.knocks, self._campaign_id)

    async def listen(self, wanted: ListenAddress) -> None:
        """If it cannot listen there, it goes on as it was."""
        from nkr_tui.hosting.tunnel import find_cloudflared

        before = self.listening
        program = find_cloudflared() if wanted.tunnel else ""
        try:
            await self._bind(wanted)
        except Refusal:
            await self._bind(before)
            raise
        self.seats.open()
        now = self.listening
        if before.web and not now.web:
            await self._close_web("The GM has stopped hosting for browsers.")
        if not now.tunnel or now.web_port != before.web_port:
            await self._stop_tunnel()
        if now.tunnel and not self._tunnel:
            self._tunnel = asyncio.create_task(self._keep_tunnel(program))

    async def stop(self, reason: str) -> None:
        self.seats.close(reason)
        if self.listening.web:
            await self._close_web(reason)
        await self._ssh.close()
        await self._stop_tunnel()
        self.listening = ListenAddress()

    async def _bind(self, wanted: ListenAddress) -> None:
        if not wanted.open:
            self._ssh.listener.close()
            return
        port = await self._ssh.listener.listen(wanted.port, wanted.public)
        web_port = wanted.web_port
        if wanted.web:
            web_port = await self._web.listener.listen(web_port, wanted.public)
            self._web.guard.expect(wanted, self.tunnel_url)
        self.listening = wanted.but(port=port, web_port=web_port)

    async def _close_web(self, reason: str) -> None:
        await self._web.close(reason)
        self.knocks.deny_all()

    async def _keep_tunnel(self, program: str) -> None:
        from nkr_tui.hosting.tunnel import run_tunnel

        def opened(url: str) -> None:
            self._set_tunnel_url(url)
            self._tunnel_changed("")

        trouble = await run_tunnel(program, self.listening.web_port, opened)
        self._tunnel_changed(trouble)
        self.listening, self._tunnel = self.listening.but(tunnel=False), None
        self._set_tunnel_url("")

    async def _stop_tunnel(self) -> None:
        if tunnel := self._tunnel:
            self._tunnel = None
            tunnel.cancel()
            await asyncio.wait([tunnel])
            self._set_tunnel_url("")

    def _set_tunnel_url(self, url: str) -> None:
        self.tunnel_url = url
        self._web.guard.expect(self.listening, url)
