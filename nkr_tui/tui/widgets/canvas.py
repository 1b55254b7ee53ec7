"""A widget that is a list of lines, and repaints only those that change."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from rich.cells import cell_len
from rich.segment import Segment
from textual import events
from textual.geometry import Region, Size
from textual.selection import Selection
from textual.strip import Strip
from textual.widget import Widget

from nkr_tui.tui.base_app import BaseApp
from nkr_tui.tui.drawing.spans import Line, width_of
from nkr_tui.tui.textual_internals import PlacedStrip
from nkr_tui.tui.themes import Palette


@lru_cache(maxsize=256)
def _strip(line: Line, width: int, palette: Palette) -> Strip:
    """A strip remembers its escape codes, so a line that only scrolls costs almost nothing."""
    segments = [Segment(span.text, palette.style(span.style)) for span in line if span.text]
    if width_of(line) != width:
        segments = Segment.adjust_line_length(segments, width, palette.style(""))
    return Strip(Segment.simplify(segments), width)


class Canvas(Widget):
    app: BaseApp
    ALLOW_SELECT = False
    # How many columns at the left and right, and lines at the top and bottom, are not its text.
    margins = (0, 0, 0)

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._drawn: tuple[Size, Sequence[Line]] | None = None
        # Where it is on the terminal and what it says there, if that is known.
        self._shown: tuple[Region, Sequence[Line]] | None = None
        self._strips: tuple[Sequence[Line], Region, Selection | None, list[Strip]] | None = None

    def draw(self, width: int, height: int) -> Sequence[Line]:
        raise NotImplementedError

    @property
    def size(self) -> Size:
        """Textual would look it up on the screen each time, to take off a border that it lacks."""
        return self.outer_size

    @property
    def area(self) -> Region:
        """Its place on the screen."""
        return self.region

    @property
    def lines(self) -> Sequence[Line]:
        size = self.size
        if not self._drawn or self._drawn[0] != size:
            self._drawn = size, self.draw(*size) if size else ()
        return self._drawn[1]

    def redraw(self) -> None:
        self._drawn = None
        self.app.painter.add(self._changes)

    def _changes(self) -> list[PlacedStrip]:
        """Where something may cover or clip the canvas, Textual is left to paint them."""
        shown, self._shown = self._shown, None
        if not (self.display and self.is_attached and isinstance(self.parent, Widget)):
            return []
        area, new = self.area, self.lines
        changed: Sequence[int] = range(area.height)
        if shown and shown[0] == area:
            changed = [y for y in changed if shown[1][y : y + 1] != new[y : y + 1]]
        self._shown = area, new
        screen = self.screen
        in_front = screen is self.app.screen and not screen.is_modal
        if in_front and self.app.can_paint and self.parent.region.contains_region(area):
            strips = self._painted(changed, self._selection)
            return [(area.x, area.y + y, it) for y, it in zip(changed, strips, strict=True)]
        if changed:
            self.refresh(*(Region(0, y, area.width, 1) for y in changed))
        return []

    def on_repaint(self) -> None:
        self._drawn = self._shown = self._strips = None
        self.refresh()

    @property
    def _selection(self) -> Selection | None:
        return self.text_selection if self.ALLOW_SELECT else None

    def render_lines(self, crop: Region) -> list[Strip]:
        # A canvas has no CSS border, padding or tint, so Textual's pass for those is skipped.
        lines, known, selection = self.lines, self._strips, self._selection
        if self._shown and self._shown[1] is not lines:
            self._shown = None  # Textual may paint only a part of them
        # Textual asks for all of a canvas whenever anything beside it has changed.
        if not (known and known[0] is lines and known[1:3] == (crop, selection)):
            strips = [
                it.crop(crop.x, crop.right) for it in self._painted(crop.line_range, selection)
            ]
            known = self._strips = lines, crop, selection, strips
        return known[3]

    def render_line(self, y: int) -> Strip:
        """Textual asks for this to find the character under the pointer."""
        return self._plain(y).apply_offsets(0, y)

    def _plain(self, y: int) -> Strip:
        return self._painted([y], None)[0]

    def _painted(self, rows: Sequence[int], selection: Selection | None) -> list[Strip]:
        lines, width, palette = self.lines, self.size.width, self.app.palette
        strips = [_strip(lines[y] if y < len(lines) else (), width, palette) for y in rows]
        for place, y in enumerate(rows if selection else ()):
            if selection and (span := self._selected(y, selection)):
                strip = strips[place]
                start, end = (cell_len(strip.text[:at]) for at in span)
                marked = strip.crop(start, end).apply_style(palette.style("reverse"))
                strips[place] = Strip.join([strip.crop(0, start), marked, strip.crop(end)])
        return strips

    def _selected(self, y: int, selection: Selection) -> tuple[int, int] | None:
        left, right, top = self.margins
        span = selection.get_span(y) if top <= y < len(self.lines) - top else None
        if not span:
            return None
        last = len(self._plain(y).text) - right
        return max(span[0], left), last if span[1] < 0 else max(min(span[1], last), left)

    def get_selection(self, selection: Selection) -> tuple[str, str]:
        spans = ((y, self._selected(y, selection)) for y in range(len(self.lines)))
        parts = (self._plain(y).text[slice(*span)].rstrip() for y, span in spans if span)
        return "\n".join(parts), "\n"

    def on_click(self, event: events.Click) -> None:
        x = event.x
        for span in self.lines[event.y] if 0 <= event.y < len(self.lines) else ():
            x -= cell_len(span.text)
            if x < 0:
                if span.click and not self.text_selection:
                    self.run_soon(span.click)
                return

    def run_soon(self, action: str) -> None:
        self.app.soon(lambda: self.app.run_action(action, self))


class Lines(Canvas):
    """Lines made by a function, given the width. It grows to hold them."""

    DEFAULT_CSS = "Lines { height: 1; }"

    def __init__(self, lines: Callable[[int], Sequence[Line]], id: str | None = None) -> None:
        super().__init__(id)
        self._lines_at = lines

    def draw(self, width: int, height: int) -> Sequence[Line]:
        lines = self._lines_at(width)
        if max(len(lines), 1) != height:
            self.styles.height = max(len(lines), 1)
        return lines


class SelectableLines(Lines):
    """Lines that can be selected. Its height is known before it is drawn, and may be nothing."""

    DEFAULT_CSS = "SelectableLines { height: auto; }"
    ALLOW_SELECT = True

    def draw(self, width: int, height: int) -> Sequence[Line]:
        return self._lines_at(width)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._lines_at(width))

    def redraw(self) -> None:
        self._drawn = None
        self.clear_cached_dimensions()
        self.refresh(layout=len(self._lines_at(self.size.width or 60)) != self.size.height)
