"""Which guests are seated, however they came in. Only the hosting thread changes this."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from nkr_tui.hosting.link_server import SeatAccess
from nkr_tui.hosting.rate_limits import Throttle
from nkr_tui.link.hosting_queries import MOST_SEATS
from nkr_tui.storage.invites import GuestList, Invite


class GuestSeat:
    """One guest's stay, from joining until they leave or are disconnected."""

    def __init__(self, invite: Invite) -> None:
        # As it stood when the guest's code or key was checked.
        self.invite = invite
        # The guest's last line, and an exit status.
        self.ending: asyncio.Future[tuple[str, int]] = asyncio.get_running_loop().create_future()

    def end(self, words: str, status: int = 1) -> None:
        """The first reason given is the one that the guest is told."""
        if not self.ending.done():
            self.ending.set_result((words, status))


class GuestSeats:
    def __init__(self, guests: GuestList) -> None:
        self.guests = guests
        self.throttle = Throttle()
        self._seated: dict[str, GuestSeat] = {}
        self._closing = ""

    @property
    def online(self) -> tuple[str, ...]:
        """Their logins. Any thread may ask."""
        seated = self._seated.copy()
        return tuple(sorted(login for login, seat in seated.items() if not seat.ending.done()))

    def refusal(self, invite: Invite) -> str:
        """Why someone who has shown their code or key cannot be seated, if they cannot."""
        if invite.login not in self.online and len(self.online) >= MOST_SEATS:
            return f"The table is full: it seats {MOST_SEATS} remote guests at once."
        return self._closing or self.lapse(invite)

    @contextmanager
    def seated(self, seat: GuestSeat) -> Iterator[SeatAccess]:
        """A guest has one seat. An earlier one may be frozen, so nothing waits for it to close."""
        login = seat.invite.login
        if earlier := self._seated.get(login):
            earlier.end("You have joined from somewhere else, so this screen has closed.")
        self._seated[login] = seat
        try:
            yield SeatAccess(seat.invite.seat, partial(self._still_seated, seat), seat.end)
        finally:
            if self._seated.get(login) is seat:
                del self._seated[login]

    def check_invites(self) -> None:
        for seat in self._seated.values():
            self._still_seated(seat)

    def open(self) -> None:
        self._closing = ""

    def close(self, reason: str) -> None:
        self._closing = reason
        for seat in self._seated.values():
            seat.end(reason, 0)

    def _still_seated(self, seat: GuestSeat) -> bool:
        if reason := self.lapse(seat.invite):
            seat.end(reason)
        return not seat.ending.done()

    def lapse(self, invite: Invite) -> str:
        """Why the invite that someone came in with no longer holds, if it does not."""
        now = self.guests.current().get(invite.login)
        if now is None:
            return "The GM has withdrawn your invite."
        if now.code_hash != invite.code_hash:
            return "The GM has made you a new invite. Join again with its code or link."
        if now.but(browsers=invite.browsers) != invite:
            return "The GM has disconnected you. You can join again."
        return ""
