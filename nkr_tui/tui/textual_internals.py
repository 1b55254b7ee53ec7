"""Every private name of Textual that nkr uses. A test fails when one of them moves."""

from collections.abc import Sequence

from rich.console import Console
from textual._compositor import CompositorUpdate
from textual._xterm_parser import BRACKETED_PASTE_END, BRACKETED_PASTE_START, XTermParser
from textual.app import App
from textual.drivers._byte_stream import ByteStream
from textual.strip import Strip

__all__ = ["BRACKETED_PASTE_END", "BRACKETED_PASTE_START", "ByteStream", "XTermParser"]

# A column and a line of the terminal, and what is written from there.
PlacedStrip = tuple[int, int, Strip]


class _Strips(CompositorUpdate):
    def __init__(self, strips: Sequence[PlacedStrip]) -> None:
        self._strips = strips

    def render_segments(self, console: Console) -> str:
        return "".join(f"\x1b[{y + 1};{x + 1}H{it.render(console)}" for x, y, it in self._strips)


class TerminalApp(App[None]):
    """An app that can write to its terminal itself."""

    def on_load(self) -> None:
        # nkr has neither, and every screen would mount a widget for each.
        self._disable_tooltips = self._disable_notifications = True

    def write(self, data: str) -> None:
        if self._driver:
            self._driver.write(data)

    @property
    def can_paint(self) -> bool:
        """Textual drops what is painted while it holds updates back."""
        return not self._batch_count

    def paint(self, strips: Sequence[PlacedStrip]) -> None:
        self._display(self.screen, _Strips(strips))  # type: ignore[arg-type]

    def _fatal_error(self) -> None:
        self.panic()
