"""Standard input as a stream of lines."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import suppress
from threading import Thread


async def input_lines() -> AsyncIterator[str]:
    loop = asyncio.get_running_loop()
    lines: asyncio.Queue[str | None] = asyncio.Queue()

    def read() -> None:
        # Its own file object: a daemon thread must not hold the lock of sys.stdin at exit.
        stdin = open(sys.stdin.fileno(), encoding="utf-8-sig", errors="replace", closefd=False)  # noqa: SIM115
        with suppress(RuntimeError):  # /quit has closed the loop
            for line in stdin:
                loop.call_soon_threadsafe(lines.put_nowait, line)
            loop.call_soon_threadsafe(lines.put_nowait, None)

    Thread(target=read, daemon=True).start()
    while (line := await lines.get()) is not None:
        yield line
