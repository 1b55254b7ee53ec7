"""A pane that holds an open page. Only the blocks in sight are drawn, however long the page."""

import re
from collections.abc import Sequence

from textual.geometry import Region

from nkr_tui.book.blocks import PageBlock
from nkr_tui.present.book.open_page import OpenPage
from nkr_tui.present.pieces import Step
from nkr_tui.present.session import SeatSession
from nkr_tui.tui.drawing.blocks import block_lines
from nkr_tui.tui.drawing.pages import is_tight, page_block_lines
from nkr_tui.tui.drawing.spans import BLANK, Line, marked
from nkr_tui.tui.keys import moving_keys
from nkr_tui.tui.widgets.pane import Pane, listed_line
from nkr_tui.tui.widgets.scrolling import scrolled


class PagePane(Pane):
    BINDINGS = moving_keys(
        ("up", "move(-1)"),
        ("down", "move(1)"),
        ("left", "step(-1)"),
        ("right", "step(1)"),
        ("home", "move(-999999)"),
        ("end", "move(999999)"),
    )
    ALLOW_SELECT = True
    margins = (2, 1, 1)

    def __init__(self, title: str, session: SeatSession, at_table: bool = False) -> None:
        super().__init__(title, "place")
        self.session = session
        self.opened = OpenPage(at_table)
        # The words of a search, to be marked.
        self.sought: re.Pattern[str] | None = None
        # The first row in sight, and how many of its lines are above the frame.
        self._first = self._cut = 0
        self._width, self._height = 40, 12
        # What the view was last brought to. It stays where it is scrolled to, until that changes.
        self._followed: object = None
        # The lines of rows that lack the cursor, and what they were drawn from.
        self._unchosen: dict[int, Sequence[Line]] = {}
        self._drawn_rows: object = None
        self._looks: object = None

    def place(self, region: Region | None) -> None:
        super().place(region)
        if region:
            self._width, self._height = max(region.width - 2, 8), max(region.height - 2, 1)

    def settle(self) -> None:
        self.opened.refresh(self.session.view)
        self.session.open_page = self.opened
        if self.opened.rows:
            self._look()

    def _lines(self, place: int) -> Sequence[Line]:
        """With the empty line that goes before the row, if one does."""
        rows, chosen = self.opened.rows, place == self.opened.row and self.active
        looks = self._width, self.sought, self.session.view.ruleset()
        if rows is not self._drawn_rows or looks != self._looks:
            self._drawn_rows, self._looks, self._unchosen = rows, looks, {}
        if chosen:
            return self._draw_row(place, chosen=True)
        if place not in self._unchosen:
            self._unchosen[place] = self._draw_row(place, chosen=False)
        return self._unchosen[place]

    def _draw_row(self, place: int, chosen: bool) -> Sequence[Line]:
        rows, link = self.opened.rows, self.opened.link if chosen else None
        block = rows[place].block
        if isinstance(block, PageBlock):
            cursor = (link.link, link.target) if link else None
            lines = page_block_lines(block, self._width - 2, cursor)
        else:
            lines = block_lines([block], self._width - 2, self.session.view.ruleset())
        if self.sought:
            lines = [marked(line, self.sought) for line in lines]
        listed = [listed_line(line, self._width, False, f"click_row({place})") for line in lines]
        if chosen:
            listed = [(line[0]._replace(text="▌"), *line[1:]) for line in listed]
        return listed if not place or is_tight(rows[place - 1].block, block) else [BLANK, *listed]

    def _scroll(self, lines: int) -> None:
        """It stops with the last line at the foot of the frame."""
        count = len(self.opened.rows)
        self._first, self._cut = scrolled(self._first, self._cut + lines, count, self._lines)
        if (short := self._height - len(self._in_sight())) > 0 and (self._first or self._cut):
            self._scroll(-short)

    def _in_sight(self) -> list[tuple[int, Line]]:
        """From the top of the frame, to the end of the row that crosses its foot."""
        lines: list[tuple[int, Line]] = []
        for place in range(self._first, len(self.opened.rows)):
            if len(lines) - self._cut >= self._height:
                break
            lines += ((place, line) for line in self._lines(place))
        return lines[self._cut :]

    def _follow_cursor(self) -> None:
        opened = self.opened
        subject = getattr(opened.subject, "id", opened.subject)
        was, self._followed = self._followed, (subject, opened.row, opened.choice)
        if was == self._followed:
            return
        if not isinstance(was, tuple) or was[0] != subject:
            self._first = self._cut = 0
        places = [place for place, _ in self._in_sight()]
        size = len(self._lines(opened.row))
        if places[: self._height].count(opened.row) < size:
            below = opened.row > self._first
            self._first, self._cut = opened.row, 0
            self._scroll(min(size - self._height, 0) if below else 0)

    def _look(self) -> list[tuple[int, Line]]:
        """Bring the view up to date with the cursor, which a quick typist is ahead of."""
        self._first = min(self._first, len(self.opened.rows) - 1)
        self._follow_cursor()
        self._scroll(0)
        lines = self._in_sight()
        self.opened.in_sight = {place for place, line in lines[: self._height] if line}
        return lines

    def body(self, width: int, height: int) -> Sequence[Line]:
        self.opened.refresh(self.session.view)
        self._width, self._height, total = width, height, len(self.opened.rows)
        if not total:
            self.scroll = None
            return ()
        lines = self._look()
        shown = lines[:height][-1][0] - self._first + 1
        whole = shown == total and not self._cut and len(lines) <= height
        self.scroll = None if whole else (self._first, shown, max(total, shown + 1))
        return [line for _, line in lines[:height]]

    async def action_slide(self, lines: int) -> None:
        if self.opened.rows:
            self._scroll(lines)
            self.redraw()

    async def action_page(self, pages: int) -> None:
        await super().action_page(pages)
        if places := [place for place, _ in self._in_sight()[: self._height]]:
            self._point_at(min(max(self.opened.row, places[0]), places[-1]))

    def _point_at(self, row: int, choice: int = 0) -> None:
        """Move the cursor, and leave the view as it is."""
        self.opened.row, self.opened.choice = row, choice
        self._followed = (getattr(self.opened.subject, "id", self.opened.subject), row, choice)
        self.moved()

    async def action_move(self, rows: int) -> None:
        """A block that is taller than the frame is scrolled through first."""
        if not self.opened.rows:
            return
        lines = self._look()
        above = self._first == self.opened.row and self._cut > 1
        below = len(lines) > self._height and lines[-1][0] == self.opened.row
        if (rows == -1 and above) or (rows == 1 and below):
            await self.action_slide(rows * 3)
        else:
            self.opened.move(rows)
            self.moved()

    def action_step(self, steps: int) -> None:
        self.opened.step(steps)
        self.moved()

    def action_click_row(self, place: int) -> None:
        self._point_at(place)

    async def action_click_link(self, kind: str, target: str) -> None:
        for place, _ in self._in_sight():
            for choice, it in enumerate(self.opened.rows[place].choices):
                if it and (it.link, it.target) == (kind, target):
                    self._point_at(place, choice)
                    self.settle()
                    await self.app.run_action("do('place.use')", self.screen)
                    return

    def back(self) -> Step | None:
        opened, subject = self.opened, self.opened.subject
        if not opened.trail:
            return None
        opened.go_back(self.session.view)
        self.moved()

        def again() -> None:
            if subject:
                opened.follow(subject, self.session.view)
            self.moved()

        return again
