"""A page as it is shown: blocks of styled words, with no Markdown left in them."""

from typing import Literal

from nkr_tui.common.model import Model

LinkKind = Literal["", "page", "table", "npc", "dice"]


class Words(Model):
    text: str
    style: Literal["", "strong", "emphasis", "code"] = ""
    link: LinkKind = ""
    # A page's id, a table's name, an NPC's name, or a dice formula.
    target: str = ""
    secret: bool = False


class PageBlock(Model):
    kind: Literal[
        "paragraph", "heading", "item", "thread", "passage", "callout", "table", "code", "stock"
    ]
    words: tuple[Words, ...] = ()
    # How deep in a list it is.
    depth: int = 0
    # A list item's bullet or number, or a callout's title.
    label: str = ""
    # A table's cells. The first row holds the headings.
    rows: tuple[tuple[tuple[Words, ...], ...], ...] = ()
    # The name of a table that can be rolled, or the id of a thread.
    target: str = ""
    done: bool = False
    secret: bool = False

    @property
    def text(self) -> str:
        return "".join(words.text for words in self.words)
