"""A widget that is a list of lines, and repaints only those that change."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.segment import Segment
from textual import events
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from nkr_tui.ui.spans import Line

if TYPE_CHECKING:
    from nkr_tui.ui.app import NkrApp


class Canvas(Widget):
    app: "NkrApp"

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._drawn: Sequence[Line] | None = None

    def draw(self, width: int, height: int) -> Sequence[Line]:
        raise NotImplementedError

    @property
    def lines(self) -> Sequence[Line]:
        if self._drawn is None:
            self._drawn = self.draw(*self.size) if self.size else ()
        return self._drawn

    def redraw(self) -> None:
        old, self._drawn = self._drawn, None
        if old is None or not self.size or not self.display:
            self.refresh()
            return
        new = self.lines
        changed = [y for y in range(max(len(old), len(new))) if old[y : y + 1] != new[y : y + 1]]
        if changed:
            self.refresh(*(Region(0, y, self.size.width, 1) for y in changed))

    def on_resize(self) -> None:
        self._drawn = None
        self.refresh()

    def render_line(self, y: int) -> Strip:
        style = self.app.palette.style
        line = self.lines[y] if y < len(self.lines) else ()
        strip = Strip([Segment(span.text, style(span.style)) for span in line if span.text])
        return strip.adjust_cell_length(self.size.width, style("")).simplify()

    def on_click(self, event: events.Click) -> None:
        x = event.x
        for span in self.lines[event.y] if 0 <= event.y < len(self.lines) else ():
            x -= cell_len(span.text)
            if x < 0:
                if span.click:
                    # On the app's own queue, so that it keeps its place among the keys.
                    self.app.call_later(self.app.run_action, span.click, self)
                return
