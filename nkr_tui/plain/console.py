"""Standard input as a stream of lines."""

import asyncio
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from threading import Semaphore, Thread
from typing import TextIO

from nkr_tui.game.grammar.parse import LINE_LIMIT

READ_AHEAD = 16


def _bounded_lines(file: TextIO) -> Iterator[str]:
    """Of a line past the limit, just enough is kept for it to be refused."""
    while line := file.readline(LINE_LIMIT + 1):
        rest = line
        while len(rest) > LINE_LIMIT and not rest.endswith("\n"):
            rest = file.readline(LINE_LIMIT + 1)
        yield line


async def input_lines() -> AsyncIterator[str]:
    loop = asyncio.get_running_loop()
    lines: asyncio.Queue[str | None] = asyncio.Queue()
    room = Semaphore(READ_AHEAD)

    def read() -> None:
        # Its own file object: a daemon thread must not hold the lock of sys.stdin at exit.
        stdin = open(sys.stdin.fileno(), encoding="utf-8-sig", errors="replace", closefd=False)  # noqa: SIM115
        with suppress(RuntimeError):  # /quit has closed the loop
            for line in _bounded_lines(stdin):
                room.acquire()
                loop.call_soon_threadsafe(lines.put_nowait, line)
            loop.call_soon_threadsafe(lines.put_nowait, None)

    Thread(target=read, daemon=True).start()
    while (line := await lines.get()) is not None:
        room.release()
        yield line
