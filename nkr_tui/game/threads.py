"""Open threads: the book's `- [ ]` lines, and those that the GM adds in play."""

from typing import NamedTuple

from nkr_tui.game.book_entities import ThreadTick
from nkr_tui.game.view import View


class PlayedThread(NamedTuple):
    id: str
    # The id of the page that it belongs to, if any.
    page: str
    text: str
    done: bool


def is_done(view: View, thread: str, as_written: bool = False) -> bool:
    tick = view.state.get(ThreadTick, thread)
    return tick.done if tick else as_written


def threads_of(view: View) -> list[PlayedThread]:
    """Those from play, and then the book's in order. The ones that are done are among them."""
    added = ((it.id, it.on, it.text, False) for it in view.pins if it.is_thread)
    written = ((it.id, it.page, it.text, it.done) for it in view.book.threads)
    return [
        PlayedThread(id, page, text, is_done(view, id, done))
        for id, page, text, done in (*added, *written)
    ]
