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
from nkr_tui.tui.drawing.spans import Line
from nkr_tui.tui.themes import Palette


@lru_cache(maxsize=256)
def _strip(line: Line, width: int, palette: Palette) -> Strip:
    """A strip remembers its escape codes, so a line that only scrolls costs almost nothing."""
    strip = Strip([Segment(span.text, palette.style(span.style)) for span in line if span.text])
    return strip.adjust_cell_length(width, palette.style("")).simplify()


class Canvas(Widget):
    app: BaseApp
    ALLOW_SELECT = False
    # How many columns at the left and right, and lines at the top and bottom, are not its text.
    margins = (0, 0, 0)

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._drawn: Sequence[Line] | None = None
        # What is on the terminal, while a redraw is due.
        self._stale: Sequence[Line] | None = None
        self._strips: tuple[Sequence[Line], Region, Selection | None, list[Strip]] | None = None

    def draw(self, width: int, height: int) -> Sequence[Line]:
        raise NotImplementedError

    @property
    def size(self) -> Size:
        """Textual would look it up on the screen each time, to take off a border that it lacks."""
        return self.outer_size

    @property
    def lines(self) -> Sequence[Line]:
        if self._drawn is None:
            self._drawn = self.draw(*self.size) if self.size else ()
        return self._drawn

    def redraw(self) -> None:
        """However often it is asked for, the drawing is done once, when the widget falls idle."""
        if self._stale is None:
            self._stale = self._drawn or ()
            self.check_idle()
        self._drawn = None

    def on_idle(self) -> None:
        if self._stale is None or self.app.input.puts_off(self.check_idle):
            return
        old, self._stale = self._stale, None
        if not (old and self.display):
            self.refresh()
            return
        new = self.lines
        changed = [y for y in range(max(len(old), len(new))) if old[y : y + 1] != new[y : y + 1]]
        if changed:
            self.refresh(*(Region(0, y, self.size.width, 1) for y in changed))

    def on_resize(self) -> None:
        self._drawn = self._strips = None
        self.refresh()

    on_repaint = on_resize

    def render_lines(self, crop: Region) -> list[Strip]:
        # A canvas has no CSS border, padding or tint, so Textual's pass for those is skipped.
        selection = self.text_selection if self.ALLOW_SELECT else None
        lines, known = self.lines, self._strips
        # Textual asks for all of a canvas whenever anything beside it has changed.
        if not (known and known[0] is lines and known[1:3] == (crop, selection)):
            strips = [self._painted(y, selection).crop(crop.x, crop.right) for y in crop.line_range]
            known = self._strips = lines, crop, selection, strips
        return known[3]

    def render_line(self, y: int) -> Strip:
        """Textual asks for this to find the character under the pointer."""
        return self._painted(y, None).apply_offsets(0, y)

    def _painted(self, y: int, selection: Selection | None) -> Strip:
        lines = self.lines
        line = lines[y] if y < len(lines) else ()
        strip = _strip(line, self.size.width, self.app.palette)
        if not (selection and (span := self._selected(y, selection))):
            return strip
        start, end = (cell_len(strip.text[:at]) for at in span)
        marked = strip.crop(start, end).apply_style(self.app.palette.style("reverse"))
        return Strip.join([strip.crop(0, start), marked, strip.crop(end)])

    def _selected(self, y: int, selection: Selection) -> tuple[int, int] | None:
        left, right, top = self.margins
        span = selection.get_span(y) if top <= y < len(self.lines) - top else None
        if not span:
            return None
        last = len(self._painted(y, None).text) - right
        return max(span[0], left), last if span[1] < 0 else max(min(span[1], last), left)

    def get_selection(self, selection: Selection) -> tuple[str, str]:
        spans = ((y, self._selected(y, selection)) for y in range(len(self.lines)))
        parts = (self._painted(y, None).text[slice(*span)].rstrip() for y, span in spans if span)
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


class Prose(Lines):
    """Lines that can be selected. Its height is known before it is drawn, and may be nothing."""

    DEFAULT_CSS = "Prose { height: auto; }"
    ALLOW_SELECT = True

    def draw(self, width: int, height: int) -> Sequence[Line]:
        return self._lines_at(width)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._lines_at(width))

    def redraw(self) -> None:
        self._drawn = None
        self.clear_cached_dimensions()
        self.refresh(layout=len(self._lines_at(self.size.width or 60)) != self.size.height)
