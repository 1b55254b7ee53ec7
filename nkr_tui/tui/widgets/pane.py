"""A framed part of the screen that scrolls, and one that holds a list with a cursor."""

from collections.abc import Sequence
from functools import lru_cache

from textual import events
from textual.geometry import Region, Size
from textual.message import Message
from textual.widget import Widget

from nkr_tui.present.pieces import Step
from nkr_tui.tui.drawing.rows import ListRow
from nkr_tui.tui.drawing.spans import Line, Span, crop, fit, styled, width_of
from nkr_tui.tui.keys import moving_keys
from nkr_tui.tui.widgets.canvas import Canvas

WHEEL_LINES = 3


@lru_cache(maxsize=512)
def _between(left: Span, line: Line, right: Span, width: int) -> Line:
    return (left, *fit(line, width), right)


@lru_cache(maxsize=512)
def listed_line(line: Line, width: int, chosen: bool, click: str) -> Line:
    """A line of a list: the cursor's mark in its gutter, and its whole width to click on."""
    line = fit((Span("▌" if chosen else " ", "accent"), *line), width)
    return styled(line, "cursor" if chosen else "", click)


class Pane(Canvas, can_focus=True):
    BINDINGS = moving_keys(
        ("up", "slide(-1)"),
        ("down", "slide(1)"),
        ("pageup", "page(-1)"),
        ("pagedown", "page(1)"),
        ("home", "slide(-99999)"),
        ("end", "slide(99999)"),
    )

    class Moved(Message):
        """What is chosen in the pane has changed."""

    def __init__(self, title: str, id: str | None = None) -> None:
        super().__init__(id)
        self.heading = title
        # Shown in place of the title where panes share a place.
        self.tabs: Line = ()
        self.foot: Line = ()
        # For the scrollbar: how much is above, how much is in sight, and how much there is.
        self.scroll: tuple[int, int, int] | None = None
        self.top = 0
        # Within its container. It is drawn there at once, ahead of Textual's layout.
        self._placed: Region | None = None

    @property
    def size(self) -> Size:
        return self._placed.size if self._placed else super().size

    @property
    def area(self) -> Region:
        if self._placed and isinstance(self.parent, Widget):
            return self._placed.translate(self.parent.region.offset)
        return super().area

    @property
    def active(self) -> bool:
        return self.screen.focused is self

    def body(self, width: int, height: int) -> Sequence[Line]:
        """The lines inside the frame. It may set `foot`, which goes in the lower edge."""
        raise NotImplementedError

    def in_sight(self, total: int, height: int) -> range:
        """Which of so many lines are shown."""
        self.top = max(min(self.top, total - height), 0)
        self.scroll = (self.top, height, total) if total > height else None
        return range(self.top, min(self.top + height, total))

    def draw(self, width: int, height: int) -> Sequence[Line]:
        """The active frame is heavier as well as brighter."""
        room = max(height - 2, 1)
        body = self.body(max(width - 2, 8), room)
        active = self.active
        style = "accent" if active else "border"
        corners, across, down = ("┏┓┗┛", "━", "┃") if active else ("╭╮╰╯", "─", "│")

        def edge(left: str, label: Line, right: str, flush_right: bool) -> Line:
            label = crop((Span(" "), *label, Span(" ")), width - 4) if label else ()
            rule = across * (width - 3 - width_of(label))
            before, after = (rule, across) if flush_right else (across, rule)
            return (Span(left + before, style), *label, Span(after + right, style))

        title = self.tabs or (Span(self.heading, "accent bold" if active else "bold"),)
        side, lines = Span(down, style), [*body, *[()] * room]
        return [
            edge(corners[0], title, corners[1], False),
            *(
                _between(side, line, right, width - 2)
                for line, right in zip(lines, self._scrollbar(side, room), strict=False)
            ),
            edge(corners[2], self.foot, corners[3], True),
        ]

    def _scrollbar(self, side: Span, room: int) -> list[Span]:
        if not self.scroll:
            return [side] * room
        above, shown, total = self.scroll
        size = min(max(room * shown // total, 1), room - 1)
        start = round((room - size) * min(above / max(total - shown, 1), 1))
        return [
            *[side._replace(click="page(-1)")] * start,
            *[side._replace(text="█")] * size,
            *[side._replace(click="page(1)")] * (room - start - size),
        ]

    def place(self, region: Region | None) -> None:
        """Put the pane somewhere on its screen, or out of sight."""
        self.display = region is not None
        if region:
            self._placed = region
            self.styles.offset = region.offset
            self.styles.width, self.styles.height = region.size
        self.redraw()

    def settle(self) -> None:
        """Make sure that what is chosen is still there."""

    def moved(self) -> None:
        self.redraw()
        self.post_message(self.Moved())

    def back(self) -> Step | None:
        """Step out of something, if there is anything, and return the step back in."""
        return None

    def on_focus(self, event: events.Focus | events.Blur) -> None:
        event.prevent_default()  # Textual would paint all of it again
        self.has_focus = isinstance(event, events.Focus)
        if self.has_focus and self.parent:
            self.parent.post_message(events.DescendantFocus(self))

    on_blur = on_focus

    def watch_has_focus(self, _has_focus: bool) -> None:
        self.redraw()  # no stylesheet rule depends on focus, so Textual's restyling is skipped

    async def action_slide(self, lines: int) -> None:
        self.top += lines
        self.redraw()

    async def action_page(self, pages: int) -> None:
        await self.action_slide(pages * max(self.size.height - 4, 1))

    def on_mouse_scroll_down(self) -> None:
        self.run_soon(f"slide({WHEEL_LINES})")

    def on_mouse_scroll_up(self) -> None:
        self.run_soon(f"slide({-WHEEL_LINES})")


class ListPane(Pane):
    BINDINGS = moving_keys(
        ("up", "move(-1)"),
        ("down", "move(1)"),
        ("home", "move(-9999)"),
        ("end", "move(9999)"),
    )

    def __init__(self, title: str, id: str, cursors: dict[str, str] | None = None) -> None:
        """`cursors` is where the id of the chosen row is kept, under the pane's own id."""
        super().__init__(title, id)
        self._cursors = {id: ""} if cursors is None else cursors
        self.place_of_cursor = 0
        # The view follows the cursor, except after scrolling.
        self._scrolled_from: str | None = None

    @property
    def cursor(self) -> str:
        return self._cursors[str(self.id)]

    @cursor.setter
    def cursor(self, id: str) -> None:
        self._cursors[str(self.id)] = id

    def rows(self, width: int) -> Sequence[ListRow]:
        """Each line has this width, beside the cursor's gutter."""
        raise NotImplementedError

    def ids(self) -> list[str]:
        """Of the rows that can be chosen."""
        return [row.id for row in self.rows(max(self.size.width - 4, 20)) if row.id]

    def settle(self) -> None:
        """If the cursor's row has gone, it moves to a neighbour."""
        ids = self.ids()
        if self.cursor in ids:
            self.place_of_cursor = ids.index(self.cursor)
        else:
            self.cursor = ids[min(self.place_of_cursor, len(ids) - 1)] if ids else ""

    def body(self, width: int, height: int) -> Sequence[Line]:
        self.settle()
        listed = [(row.id, line) for row in self.rows(width - 2) for line in row.lines]
        cursor, active = self.cursor, self.active
        chosen = [y for y, (id, _) in enumerate(listed) if id and id == cursor]
        if chosen and self._scrolled_from != self.cursor:
            self._scrolled_from = None
            self.top = min(
                max(self.top if self.place_of_cursor else 0, chosen[-1] + 1 - height), chosen[0]
            )
        return [
            listed_line(line, width, id == cursor and active, f"click_row({id!r})")
            if id
            else (Span(" "), *line)
            for id, line in (listed[y] for y in self.in_sight(len(listed), height))
        ]

    def action_move(self, steps: int) -> None:
        self.settle()
        if ids := self.ids():
            place = (ids.index(self.cursor) if self.cursor else -(steps > 0)) + steps
            place = place % len(ids) if abs(steps) == 1 else min(max(place, 0), len(ids) - 1)
            self.cursor, self._scrolled_from = ids[place], None
            self.moved()

    async def action_slide(self, lines: int) -> None:
        self._scrolled_from = self.cursor
        await super().action_slide(lines)

    async def action_click_row(self, id: str) -> None:
        if id in self.ids():
            again, self.cursor = self.cursor == id, id
            self.moved()
            await self.clicked(again)

    async def clicked(self, again: bool) -> None:
        """A row was clicked, perhaps when it already had the cursor."""
