"""Who has opened the table's link, and waits for the GM. Only the hosting thread changes this."""

import asyncio
import secrets
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import fold
from nkr_tui.game.seats import Knock, Seat
from nkr_tui.storage.invites import hashed

MOST_KNOCKS = 24
# A roomful of phones behind one router shares an address.
MOST_FROM_ONE_ADDRESS = 8
# A phone that sleeps stops asking for its answer.
ABANDONED_SECONDS = 600
MOST_DENIALS_KEPT = 100


class TooManyKnocks(Refusal):
    pass


@dataclass
class _Waiting:
    knock: Knock
    address: str
    last_heard: float = field(default_factory=time.monotonic)
    answered: asyncio.Event = field(default_factory=asyncio.Event)


class Knocks:
    """A browser is known by the hash of its cookie."""

    def __init__(self, table_secret: str, changed: Callable[[tuple[Knock, ...]], None]) -> None:
        self._secret = table_secret
        self._changed = changed
        self._ids = count(1)
        self._waiting: dict[str, _Waiting] = {}
        self._denied: deque[str] = deque(maxlen=MOST_DENIALS_KEPT)
        # The oldest first. Any thread may read it.
        self.all: tuple[Knock, ...] = ()

    def opens_with(self, secret: str) -> bool:
        return secrets.compare_digest(hashed(secret), hashed(self._secret))

    def replace_secret(self, table_secret: str) -> None:
        self._secret = table_secret
        self.deny_all()

    def add(self, browser: str, seat: Seat, address: str, was_addressed: bool) -> None:
        others = self._waiting.values()
        near = sum(it.address == address for it in others)
        if len(others) >= MOST_KNOCKS or near >= MOST_FROM_ONE_ADDRESS:
            raise TooManyKnocks("Too many people are knocking. Try again when the GM has answered.")
        if any(fold(it.knock.name) == fold(seat.name) for it in others):
            raise Refusal(
                "Someone is already knocking under that name. "
                "Give another, or ask the GM to turn that knock away."
            )
        knock = Knock(
            id=next(self._ids), name=seat.name, role=seat.role, was_addressed=was_addressed
        )
        self._waiting[browser] = _Waiting(knock, address)
        self._announce()
        self._drop_if_abandoned(browser)

    def of(self, browser: str) -> Knock | None:
        return self._waiting[browser].knock if browser in self._waiting else None

    def was_denied(self, browser: str) -> bool:
        return browser in self._denied

    def browser_of(self, knock: Knock) -> str:
        return next(browser for browser, it in self._waiting.items() if it.knock == knock)

    async def wait(self, browser: str, seconds: float) -> None:
        """Until its knock is answered."""
        if waiting := self._waiting.get(browser):
            waiting.last_heard = time.monotonic()
            with suppress(TimeoutError):
                await asyncio.wait_for(waiting.answered.wait(), seconds)

    def remove(self, browser: str, denied: bool = False) -> None:
        if waiting := self._waiting.pop(browser, None):
            self._denied += [browser] * denied
            waiting.answered.set()
            self._announce()

    def deny_all(self) -> None:
        for browser in list(self._waiting):
            self.remove(browser, denied=True)

    def _drop_if_abandoned(self, browser: str) -> None:
        if waiting := self._waiting.get(browser):
            left = waiting.last_heard + ABANDONED_SECONDS - time.monotonic()
            if left > 0:
                asyncio.get_running_loop().call_later(left, self._drop_if_abandoned, browser)
            else:
                self.remove(browser)

    def _announce(self) -> None:
        self.all = tuple(it.knock for it in self._waiting.values())
        self._changed(self.all)
