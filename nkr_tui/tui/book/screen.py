"""The whole book: type to search, move in the outline, and use the page beside it."""

from collections.abc import Iterable, Sequence
from functools import partial
from threading import Thread
from typing import Any

from textual.app import ComposeResult
from textual.containers import Container, Horizontal
from textual.geometry import Region

from nkr_tui.book.blocks import PageBlock
from nkr_tui.book.pages import BookPage
from nkr_tui.common.text import counted, fold_text
from nkr_tui.game.book_entities import Handout
from nkr_tui.journal.outline import in_a_line
from nkr_tui.link.messages import Update
from nkr_tui.present.action import Action
from nkr_tui.present.book.finding import BookFinder, Found, block_text
from nkr_tui.present.book.page_row import Subject
from nkr_tui.present.book_commands import find_in_log
from nkr_tui.present.panes import page
from nkr_tui.present.panes.anywhere import ANYWHERE
from nkr_tui.present.pieces import Step
from nkr_tui.present.session import SeatSession
from nkr_tui.tui.book.contents_pane import ContentsPane
from nkr_tui.tui.book.page_pane import PagePane
from nkr_tui.tui.drawing.spans import Line, Span, spread, styled
from nkr_tui.tui.keys import Hint, moving_keys
from nkr_tui.tui.latest_job import LatestJob
from nkr_tui.tui.pane_screen import TWO_COLUMNS, PaneScreen
from nkr_tui.tui.widgets.canvas import Lines
from nkr_tui.tui.widgets.line_input import LineInput

_FROM_THE_TABLE = ("undo", "redo", "help")


class BookScreen(PaneScreen):
    DEFAULT_CSS = """
    BookScreen > Horizontal { height: 1; }
    BookScreen #prompt { width: 3; }
    """
    BINDINGS = moving_keys(
        ("up", "move(-1)"),
        ("down", "move(1)"),
        ("pageup", "move(-10)"),
        ("pagedown", "move(10)"),
        ("left", "fold(False)"),
        ("right", "fold(True)"),
        ("enter,ctrl+j", "read"),
        ("tab,shift+tab", "switch"),
    )

    def __init__(
        self, session: SeatSession, search: str = "", subject: Subject | None = None
    ) -> None:
        super().__init__()
        self.session = session
        self._opening = search, subject
        self.field = LineInput(self._search)
        self.field.placeholder = "Type to search pages, sheets, tables and the log"
        self.contents = ContentsPane(lambda: session.view, self._pointed)
        self.reader = PagePane("Page", session)
        self.panes, self.front = {"place": self.reader}, "place"
        self._heading = Lines(self._heading_lines)
        self._finder = BookFinder(session.view)
        self._found: list[Found] = []
        self._log_search = LatestJob(self.app, self, self._search_log)
        self._seen, self._draft = session.view, session.check.draft

    def compose(self) -> ComposeResult:
        prompt = Lines(lambda _: [(Span(" / ", "accent bold"),)], "prompt")
        yield from (self._heading, Horizontal(prompt, self.field))
        yield Container(self.contents, self.reader, id="panes")
        yield from (self.message, self.footer)

    def on_mount(self) -> None:
        search, subject = self._opening
        self.listener = self._hear
        self.field.show(search)
        self._search(subject if isinstance(subject, BookPage) else self.session.view.place)
        if subject:
            self.reader.opened.show(subject, self.session.view)
        self._give_keys(reading=bool(subject))
        self.call_after_refresh(self._warm_search)

    def _warm_search(self) -> None:
        Thread(target=self.session.view.book.warm_search, name="book search", daemon=True).start()

    def _hear(self, update: Update) -> None:
        was, view = self._seen, self.session.view
        self._seen, self._finder = view, BookFinder(view)
        mine = any(it.author == view.seat.name for it in update.entries)
        moved = (was.campaign.scene, was.campaign.prep) != (view.campaign.scene, view.campaign.prep)
        if mine and moved:
            self.app.soon(self.close)
        elif was.book is not view.book:
            self._book_changed({*view.book.pages} - {*was.book.pages})
        if mine and (last := update.entries[-1]).kind != "edit":
            self.say(in_a_line(last))
        self.contents.redraw()
        self.reader.redraw()
        self._heading.redraw()

    def _book_changed(self, new: set[str]) -> None:
        """The cursor goes to a new page, and else stays with the page that it had."""
        pages, opened = self.session.view.book.pages, self.reader.opened
        id, row = getattr(opened.subject, "id", ""), opened.row
        shown = pages.get(id) if not new else next(it for it in pages.values() if it.id in new)
        self._warm_search()
        self.field.show("")
        self.contents.show_outline(shown)
        opened.row = row if shown and shown.id == id else 0

    def close(self) -> None:
        if self.app.screen is self:
            self.app.pop_screen()

    def on_screen_resume(self) -> None:
        if self.session.check.draft is not self._draft:
            self.close()

    def _search(self, start: BookPage | None = None) -> None:
        text = self.field.text
        if text.strip():
            self._found = self._finder.find(text)
            self.contents.show_found(text, self._found)
            # Its thread would hold up the paint.
            self.call_after_refresh(self._log_search.request)
        else:
            chosen = self.reader.opened.subject
            self.contents.show_outline(start or (chosen if isinstance(chosen, BookPage) else None))
        self.say("")

    async def _search_log(self) -> None:
        if not (text := self.field.text).strip():
            return
        shown: list[Found] = []
        async for entries in find_in_log(self.session, text):
            if text != self.field.text:
                return
            if entries != shown:
                self.contents.show_found(text, [*self._found, *entries], self.contents.cursor)
                shown = entries

    def _pointed(self) -> None:
        found, opened = self.contents.chosen, self.reader.opened
        subject = found.subject if found else None
        assert not isinstance(subject, Handout)
        if subject is not opened.subject:
            opened.show(subject, self.session.view)
        self.reader.sought = self.contents.sought
        if found and found.excerpt and not self._reading:
            opened.row = self._first_match()
        self.reader.redraw()

    def _first_match(self) -> int:
        words = fold_text(self.field.text).split()
        blocks = (row.block for row in self.reader.opened.rows)
        texts = (fold_text(block_text(it)) if isinstance(it, PageBlock) else "" for it in blocks)
        return next((n for n, text in enumerate(texts) if any(it in text for it in words)), 0)

    @property
    def _reading(self) -> bool:
        return self.focused is self.reader

    def _give_keys(self, reading: bool) -> None:
        self.set_focus(self.reader if reading else self.field, scroll_visible=False)
        self.on_descendant_focus()

    def on_descendant_focus(self) -> None:
        self.contents.has_keys = not self._reading
        self.arrange_panes()

    def arrange_panes(self) -> None:
        width, height = self.app.size
        height = max(height - 3 - max(self.message.size.height, 1), 3)
        left = (
            min(max(width // 3, 30), 56) if width >= TWO_COLUMNS else 0 if self._reading else width
        )
        self.contents.place(Region(0, 0, left, height) if left else None)
        self.reader.place(Region(left, 0, width - left, height) if left < width else None)
        self.redraw_hints()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """The page has its own arrows, and so has text in the search field."""
        if action == "fold":
            return not (self._reading or self.field.text)
        return not (self._reading and action in ("move", "read"))

    def action_move(self, steps: int) -> None:
        self.contents.move(steps)

    def action_fold(self, unfold: bool) -> None:
        self.contents.fold(unfold)

    def action_read(self) -> None:
        self.reader.display = True
        self._give_keys(reading=True)

    def action_switch(self) -> None:
        self._give_keys(reading=False) if self._reading else self.action_read()

    async def run_key(self, key: str, character: str) -> bool:
        if character == "/":
            self.field.show(self.field.text, selected_from=0)
            self._give_keys(reading=False)
            return True
        return await super().run_key(key, character)

    def back(self) -> Step | None:
        if self._reading and (undo := self.reader.back()):
            return undo
        text = self.field.text
        if self._reading and not self._opening[1]:
            self._give_keys(reading=False)
            return self.action_read
        subject = self.reader.opened.subject if self._reading else None
        self.close()
        return partial(self.app.push_screen, BookScreen(self.session, text, subject))

    @property
    def target(self) -> SeatSession:
        return self.session

    def actions(self) -> Iterable[Action[Any]]:
        return [*page.PAGE.actions, *(ANYWHERE[name] for name in _FROM_THE_TABLE)]

    def hints(self) -> tuple[Iterable[Hint], Iterable[Hint]]:
        if self._reading:
            last = [Hint("/", "Search", "screen.switch"), Hint("esc", "Back", "screen.back")]
            return self.hints_for(page.PAGE.actions), last
        hints = [Hint("↑↓", "Choose"), Hint("enter", "Use this page", "screen.read")]
        hints += [] if self.field.text else [Hint("←→", "Fold")]
        return hints, [Hint("esc", "Back to the table", "screen.back")]

    def advice_lines(self, width: int) -> Sequence[Line]:
        if awaited := self.session.view.first_awaited:
            return [
                (Span(f" {awaited.entry.title} is waiting for you at the table.", "accent bold"),)
            ]
        return [(Span(f" {page.advice(self.session)}", "muted"),)] if self._reading else ()

    def _heading_lines(self, width: int) -> Sequence[Line]:
        view = self.session.view
        left = (
            Span(f" {view.campaign.name}", "accent bold"),
            Span(f" · The book · {counted(len(view.book.pages), 'page')}", "muted"),
        )
        return [styled(spread(left, (Span("GM only ", "secret bold"),), width), "surface")]
