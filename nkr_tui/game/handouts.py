"""What players are given of a page."""

from nkr_tui.book.blocks import PageBlock
from nkr_tui.book.pages import BookPage
from nkr_tui.book.showing import page_blocks, without_secrets
from nkr_tui.common.text import clean_text
from nkr_tui.game.view import View


def handout_blocks(view: View, page: BookPage) -> tuple[PageBlock, ...]:
    return without_secrets(page_blocks(view.book, page))


def spoken_text(block: PageBlock) -> str:
    """A block as it is read aloud. It is empty if all of it is secret."""
    return clean_text("\n".join(it.text for it in without_secrets((block,))))
