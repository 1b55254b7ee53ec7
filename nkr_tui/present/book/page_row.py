"""What the GM can have open to read, and one row of it."""

from dataclasses import dataclass
from typing import NamedTuple

from nkr_tui.book.blocks import PageBlock, Words
from nkr_tui.book.pages import BookPage
from nkr_tui.game.characters import Character
from nkr_tui.game.entries import Entry
from nkr_tui.present.pieces import Block
from nkr_tui.rules.tables import RandomTable


@dataclass(frozen=True)
class ThreadList:
    pass


Subject = BookPage | Character | RandomTable | Entry | ThreadList


class PageRow(NamedTuple):
    block: Block
    # The ids of the page that it is on, and of the pin that it shows.
    page: str = ""
    pin: str = ""

    @property
    def choices(self) -> list[Words | None]:
        """Its links in order, after None if the block itself can be used."""
        block = self.block
        if not isinstance(block, PageBlock):
            return [None]
        words = (*block.words, *(it for row in block.rows for cell in row for it in cell))
        links: dict[tuple[str, str], Words] = {}
        for it in (it for it in words if it.link):
            links.setdefault((it.link, it.target), it)
        usable = block.kind in ("passage", "thread", "table") or not links
        return [*([None] if usable else []), *links.values()]
