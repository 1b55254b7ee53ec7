"""The names to which anything in the log was ever addressed, such as a whisper or a handout."""

import asyncio

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import fold
from nkr_tui.storage.archive import Archive
from nkr_tui.table.table import Table


class Addressees:
    """The log outlasts invites and characters, so only it can say what a name would read."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._names: set[str] = set()
        # The pages before this one are full, and have been read.
        self._next_page = 1
        self._reading = asyncio.Lock()

    async def include(self, name: str) -> bool:
        async with self._reading:
            try:
                await asyncio.to_thread(self._read, self._table.archive)
            except Refusal:  # a damaged page may hold anything
                return True
        return fold(name) in self._names

    def _read(self, archive: Archive) -> None:
        # Backwards, since a page is checked against the start of the next.
        for page in range(archive.pages, self._next_page - 1, -1):
            for row in archive.rows(page, cached=False):
                self._names.update(map(fold, row["entry"].get("audience") or ()))
        self._next_page = archive.pages
