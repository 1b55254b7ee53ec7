"""Keeping keys in order.

Textual reads the next key while the last is still on its way to a widget. Here each is dealt with
in full first, so that what is typed ahead goes to wherever the keys before it lead.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from textual.dom import DOMNode

InputJob = Callable[[], Awaitable[object]]
# Sent as a key when the last Esc turns out to have been the start of a sequence.
NOT_ESCAPE = "not_escape"
# A widget that is removed meanwhile never answers.
LONGEST_WAIT = 0.25


class InputQueue:
    def __init__(self) -> None:
        self._jobs: deque[InputJob] = deque()
        self._added = asyncio.Event()
        self._busy = False
        self._empty = asyncio.Event()

    def __len__(self) -> int:
        return len(self._jobs) + self._busy

    def add(self, job: InputJob, first: bool = False) -> None:
        (self._jobs.appendleft if first else self._jobs.append)(job)
        self._added.set()
        self._empty.clear()

    async def finished(self, longest_wait: float) -> None:
        if self:
            await _wait(self._empty, longest_wait)

    async def run(self) -> None:
        while await self._added.wait():
            self._added.clear()
            self._busy = True
            while self._jobs:
                await self._jobs.popleft()()
            self._busy = False
            self._empty.set()


async def _wait(event: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()


async def delivered(nodes: Sequence[DOMNode]) -> None:
    """Wait until an event has risen through a widget and its ancestors, and so has its answer."""
    for node in (*nodes, *nodes):
        reached = asyncio.Event()
        if node.call_later(reached.set):
            await _wait(reached, LONGEST_WAIT)
