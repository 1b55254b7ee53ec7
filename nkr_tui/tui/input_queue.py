"""Keeping keys in order.

Textual reads the next key while the last is still on its way to a widget. Here each is dealt with
in full first, so that what is typed ahead goes to wherever the keys before it lead.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from textual.dom import DOMNode

Job = Callable[[], Awaitable[object]]
# Sent as a key when the last Esc turns out to have been the start of a sequence.
NOT_ESCAPE = "not_escape"
# A widget that is removed meanwhile never answers.
LONGEST_WAIT = 0.25
# How long drawing is put off while keys are being dealt with.
LONGEST_DELAY = 0.03


class InputQueue:
    def __init__(self) -> None:
        self._jobs: deque[Job] = deque()
        self._added = asyncio.Event()
        self._busy = False
        self._put_off: list[Callable[[], None]] = []
        self._overdue = False
        self._timer: asyncio.TimerHandle | None = None

    def __len__(self) -> int:
        return len(self._jobs) + self._busy

    def add(self, job: Job, first: bool = False) -> None:
        (self._jobs.appendleft if first else self._jobs.append)(job)
        self._added.set()

    def puts_off(self, draw: Callable[[], None]) -> bool:
        """What a key has half done is not worth drawing, unless it takes long."""
        if not self._busy or self._overdue:
            return False
        self._put_off.append(draw)
        loop = asyncio.get_running_loop()
        self._timer = self._timer or loop.call_later(LONGEST_DELAY, self._catch_up)
        return True

    def _catch_up(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer, self._overdue = None, self._busy
        while self._put_off:
            self._put_off.pop()()

    async def run(self) -> None:
        while await self._added.wait():
            self._added.clear()
            self._busy = True
            while self._jobs:
                await self._jobs.popleft()()
            self._busy = False
            self._catch_up()


async def delivered(nodes: Sequence[DOMNode]) -> None:
    """Wait until an event has risen through a widget and its ancestors, and so has its answer."""
    for node in (*nodes, *nodes):
        reached = asyncio.Event()
        if node.call_later(reached.set):
            with suppress(TimeoutError):
                async with asyncio.timeout(LONGEST_WAIT):
                    await reached.wait()
