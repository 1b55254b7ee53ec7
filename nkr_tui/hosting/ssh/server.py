"""The ssh server: it listens, and gives each guest who logs in a seat's process."""

import asyncio
import socket
from functools import partial
from pathlib import Path
from typing import Any

import asyncssh

from nkr_tui.hosting.guest_seats import GuestSeats
from nkr_tui.hosting.link_server import LinkServer
from nkr_tui.hosting.listener import Listener
from nkr_tui.hosting.ssh.guest_terminal import ACCEPTED_VARIABLES
from nkr_tui.hosting.ssh.host_key import host_key
from nkr_tui.hosting.ssh.login import Login
from nkr_tui.hosting.ssh.seat_process import HANG_UP_SECONDS, Channel, SeatProcess, hang_up

SSH_OPTIONS: dict[str, Any] = {
    "server_version": "nkr",
    "encoding": None,
    "line_editor": False,
    "agent_forwarding": False,
    "x11_forwarding": False,
    "gss_host": None,
    "accept_env": ACCEPTED_VARIABLES,
    "max_sessions": 1,
    # Room for a ring of keys before the code is asked for. Login counts wrong codes itself.
    "max_auth_tries": 30,
    # Room for a full table at the prompt together.
    "max_startups": "40:30:100",
    "login_timeout": 120,
    "keepalive_interval": 15,
    "keepalive_count_max": 3,
    # The most input that is held for a seat that is busy.
    "window": 65_536,
}


class SshServer:
    def __init__(self, folder: Path, seats: GuestSeats, links: LinkServer) -> None:
        self._key = host_key(folder)
        self._folder = folder
        self._seats = seats
        self._links = links
        self._logins: set[Login] = set()
        self._channels: set[asyncio.Task[Any]] = set()
        self.listener = Listener(self._accept_on)

    async def close(self) -> None:
        """The seats have been ended, and each guest has a moment to read why."""
        self.listener.close()
        if self._channels:
            await asyncio.wait(self._channels, timeout=HANG_UP_SECONDS)
        for login in list(self._logins):
            login.connection.abort()
        if self._channels:
            await asyncio.wait(self._channels)

    async def _accept_on(self, listening: socket.socket) -> asyncssh.SSHAcceptor:
        return await asyncssh.listen(
            sock=listening,
            server_factory=partial(Login, self._seats.guests, self._seats.throttle, self._logins),
            server_host_keys=[self._key],
            process_factory=self._serve,
            **SSH_OPTIONS,
        )

    async def _serve(self, channel: Channel) -> None:
        task = asyncio.current_task()
        assert task
        self._channels.add(task)
        task.add_done_callback(self._channels.discard)
        login = channel.get_extra_info("connection").get_owner()
        if login is None:  # the client has already gone
            return
        login.cancel_idle_timer()
        if refusal := _refusal(channel) or self._seats.refusal(login.invite):
            await hang_up(channel, refusal, 1)
            return
        seat = SeatProcess(channel, login.invite, self._folder)
        with self._seats.seated(seat) as access, self._links.expecting(access) as token:
            ending = await seat.run(self._links.port, token)
        await hang_up(channel, *ending)


def _refusal(channel: Channel) -> str:
    if channel.command is not None or channel.subsystem is not None:
        return "This is a game table, and runs no commands. Join with nothing after the address."
    if channel.term_type == "dumb":
        return "This terminal cannot show the screen. Join with ssh -T for plain mode."
    return ""
