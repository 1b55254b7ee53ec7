"""Painting the lines that have changed, on all canvases, in one write.

Textual's compositor would cut up every widget beside them, which nearly doubles the cost.
"""

import asyncio
from collections.abc import Callable, Iterable

from nkr_tui.tui.input_queue import InputQueue
from nkr_tui.tui.textual_internals import PlacedStrip, TerminalApp

ChangedStrips = Callable[[], Iterable[PlacedStrip]]

# What a key has half done is not worth painting, unless it takes longer than this.
LONGEST_DELAY = 0.03


class Painter:
    def __init__(self, app: TerminalApp, keys: InputQueue) -> None:
        self._app, self._keys = app, keys
        self._due: dict[ChangedStrips, None] = {}
        self._added = asyncio.Event()

    def add(self, changes: ChangedStrips) -> None:
        """However often it is added, it is called once."""
        self._due[changes] = None
        self._added.set()

    async def run(self) -> None:
        while await self._added.wait():
            await self._keys.finished(LONGEST_DELAY)
            self._added.clear()
            self._paint()

    def _paint(self) -> None:
        due, self._due = self._due, {}
        if strips := [strip for changes in due for strip in changes()]:
            self._app.paint(strips)
