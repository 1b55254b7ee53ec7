"""Inviting, listing, kicking and revoking, for a running table and the command line alike."""

from collections.abc import Callable
from pathlib import Path

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import fold
from nkr_tui.game.seats import GM, Presence
from nkr_tui.game.state import State
from nkr_tui.game.view import View
from nkr_tui.hosting.address import join_address, web_address
from nkr_tui.hosting.remembered import Remembered
from nkr_tui.hosting.status import Status
from nkr_tui.link.hosting_queries import (
    Guest,
    HostingStatus,
    Invitation,
    InviteGuest,
    KickGuest,
    RevokeGuest,
    join_link,
)
from nkr_tui.storage.invites import GuestList


class InviteService:
    def __init__(self, folder: Path, hosting: Callable[[], tuple[Status, Remembered]]) -> None:
        self.guests = GuestList(folder)
        self._folder = folder
        self._hosting = hosting

    def status(self) -> HostingStatus:
        status, remembered = self._hosting()
        listening = status.listening
        host, port = join_address(listening)
        address = web_address(listening, status.tunnel_url)
        starting = listening.tunnel and not status.tunnel_url
        served = listening.open and listening.web and not starting
        guests = tuple(
            Guest(
                name=invite.name,
                role=invite.role,
                online=invite.login in status.online,
                login=invite.login,
                has_key=bool(invite.key),
            )
            for invite in sorted(self.guests.read().values(), key=lambda it: fold(it.name))
        )
        return HostingStatus(
            listening=listening,
            host=host,
            port=port,
            web_address=address,
            tunnel_starting=starting,
            table_link=join_link(address, remembered.table_secret) if served else "",
            guests=guests,
            knocks=status.knocks,
        )

    def gm_view(self, state: State) -> View:
        people = (Presence(name=it.name, role=it.role) for it in self.guests.read().values())
        return View(GM, state, tuple(people))

    def invite(self, query: InviteGuest) -> Invitation:
        from nkr_tui.hosting.ssh.host_key import (  # asyncssh is slow to import
            host_key,
            read_public_key,
        )

        if self.status().tunnel_starting:
            raise Refusal("The tunnel has no address yet. Try again in a moment.")
        fingerprint = host_key(self._folder).get_fingerprint()
        key = query.key and read_public_key(query.key)
        invite, code = self.guests.invite(query.name, query.role, key)
        status = self.status()
        guest = next(guest for guest in status.guests if guest.login == invite.login)
        return Invitation(status=status, guest=guest, code=code, fingerprint=fingerprint)

    def disconnect(self, query: KickGuest | RevokeGuest) -> None:
        if isinstance(query, RevokeGuest):
            self.guests.revoke(query.name)
            return
        invite = self.guests.find(query.name)
        if invite.login not in self._hosting()[0].online:
            raise Refusal(f"{invite.name} is not connected.")
        self.guests.kick(invite.name)
