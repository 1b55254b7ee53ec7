"""The left of the book: its outline, or what a search has found."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from rich.cells import cell_len

from nkr_tui.book.pages import BookPage
from nkr_tui.game.book_entities import Place
from nkr_tui.game.grammar.book_verbs import NO_BOOK
from nkr_tui.game.view import View
from nkr_tui.present.book.finding import Found
from nkr_tui.present.book.page_row import ThreadList
from nkr_tui.tui.drawing.spans import BLANK, Line, Span, crop, marked, prose, spread
from nkr_tui.tui.widgets.pane import Pane, listed_line

# A book with no more pages than this starts with all of them in sight.
MOST_UNFOLDED = 60
THREADS = Found(ThreadList(), "Open threads", "")


class Listed(NamedTuple):
    found: Found
    depth: int = 0


def _remark(words: str, width: int) -> list[Line]:
    return [(Span(" "), *line) for line in prose(words, width - 2, "muted")]


class ContentsPane(Pane, can_focus=False):
    def __init__(self, view: Callable[[], View], pointed: Callable[[], None]) -> None:
        super().__init__("Contents", "contents")
        self._view, self._pointed = view, pointed
        self.listed: Sequence[Listed] = ()
        self.cursor = 0
        self.has_keys = True
        self.sought: re.Pattern[str] | None = None
        pages = view().book.pages
        top = view().book.children("")
        self._unfolded = {*pages} if len(pages) <= MOST_UNFOLDED else {it.id for it in top[:1]}
        self._following = True

    @property
    def active(self) -> bool:
        return self.has_keys

    @property
    def chosen(self) -> Found | None:
        return self.listed[self.cursor].found if self.listed else None

    def show_outline(self, page: BookPage | None) -> None:
        """With the cursor on a page."""
        book = self._view().book
        self._unfolded.update(it.id for it in book.path(page)[:-1]) if page else None
        self.heading, self.sought = "Contents", None
        self.listed = [*self._outline("", 0), Listed(THREADS)]
        ids = [getattr(it.found.subject, "id", "") for it in self.listed]
        self._go(ids.index(page.id) if page and page.id in ids else 0)

    def _outline(self, parent: str, depth: int) -> Iterator[Listed]:
        for page in self._view().book.children(parent):
            yield Listed(Found(page, page.title, ""), depth)
            if page.id in self._unfolded:
                yield from self._outline(page.id, depth + 1)

    def show_found(self, text: str, found: Sequence[Found], place: int = 0) -> None:
        self.heading = "Found"
        self.sought = re.compile(f"({'|'.join(map(re.escape, text.split()))})", re.IGNORECASE)
        self.listed = [Listed(it) for it in found]
        self._go(place)

    def _go(self, place: int) -> None:
        self.cursor, self._following = max(min(place, len(self.listed) - 1), 0), True
        self.redraw()
        self._pointed()

    def move(self, steps: int) -> None:
        self._go(self.cursor + steps)

    def fold(self, unfold: bool) -> None:
        """As in any tree: in to the first page under it, and out to its parent."""
        page, book = self.chosen and self.chosen.subject, self._view().book
        if not isinstance(page, BookPage):
            return
        under = book.children(page.id)
        if under and unfold != (page.id in self._unfolded):
            self._unfolded ^= {page.id}
            self.show_outline(page)
        else:
            self.show_outline(
                next(iter(under), page) if unfold else book.pages.get(page.parent, page)
            )

    def body(self, width: int, height: int) -> Sequence[Line]:
        if not self.listed:
            self.scroll = None
            return _remark("Nothing found.", width)
        each = 2 if self.sought else 1
        room = max(height // each, 1)
        if self._following:
            self.top = min(max(self.top, self.cursor + 1 - room), self.cursor)
        lines = [
            listed_line(line, width, place == self.cursor, f"click_row({place})")
            for place in self.in_sight(len(self.listed), room)
            for line in self._lines(self.listed[place], width - 2)
        ]
        is_empty = not (self.sought or self._view().book.pages)
        return [*lines, BLANK, *_remark(NO_BOOK, width)] if is_empty else lines

    def _lines(self, listed: Listed, width: int) -> list[Line]:
        found, view = listed.found, self._view()
        if self.sought:
            room = width - cell_len(found.title) - 2
            note = (Span(found.note, "muted"),) if found.note else ()
            title = spread(
                self._marked(found.title, "bold"), crop(note, room) if room > 5 else (), width
            )
            return [
                title,
                crop(
                    (Span(" "), *self._marked(self._from_match(found.excerpt, width), "muted")),
                    width,
                ),
            ]
        id = getattr(found.subject, "id", "")
        mark = ("▾" if id in self._unfolded else "▸") if id and view.book.children(id) else " "
        state = ""
        if id and any(it.page == id for it in view.encounters):
            state = "in play" if view.live_encounter and view.live_encounter.page == id else "open"
        elif (left := view.state.get(Place, id)) and left.title:
            state = "visited"
        elif any(it.page == id for it in view.handouts):
            state = "shown"
        title = (Span(f"{'  ' * listed.depth}{mark} ", "muted"), Span(found.title))
        return [spread(title, (Span(state, "accent"),) if state else (), width)]

    def _from_match(self, text: str, width: int) -> str:
        """The part of an excerpt that has the first match in sight."""
        match = self.sought.search(text) if self.sought else None
        if match and match.end() > width - 4:
            text = "…" + text[text.rfind(" ", 0, max(match.start() - width // 4, 0)) + 1 :]
        return text[: width * 2]

    def _marked(self, text: str, style: str) -> Line:
        return marked((Span(text, style),), self.sought) if self.sought else ()

    async def action_slide(self, lines: int) -> None:
        self._following = False
        await super().action_slide(lines)

    async def action_click_row(self, place: int) -> None:
        if place == self.cursor and not self.sought and self.chosen:
            self.fold(getattr(self.chosen.subject, "id", "") not in self._unfolded)
        else:
            self._go(place)
