"""Putting the table's panes in their places, with tabs where they share one."""

from collections.abc import Mapping

from textual.geometry import Region

from nkr_tui.tui.drawing.spans import Line, Span, joined
from nkr_tui.tui.pane_screen import THREE_COLUMNS
from nkr_tui.tui.widgets.pane import Pane


class Arrangement:
    def __init__(self, panes: Mapping[str, Pane]) -> None:
        self._panes = panes
        # How many entries by others have come while the log was out of sight.
        self.unread = 0
        self._last: dict[str, object] = {}

    def show(self, regions: Mapping[str, Region], names: list[str], width: int) -> None:
        """`names` are the panes in use. Those with no region are out of sight."""
        hidden = [name for name in names if name not in regions]
        self.unread *= "log" in hidden
        gap = Span("  " if width > 56 and len(hidden) < 3 else " ")
        for name, pane in self._panes.items():
            sharing = name != "log" if width < THREE_COLUMNS else name in ("check", "place")
            shares = sharing and not (name in regions and regions[name].y)
            tabs = (self._tab(it, it == name) for it in names if it in (name, *hidden))
            pane.tabs = joined(tabs, gap) if hidden and (shares or len(regions) == 1) else ()
            if (wanted := (regions.get(name), pane.tabs, pane.heading)) != self._last.get(name):
                self._last[name] = wanted
                pane.place(regions.get(name))

    def _tab(self, name: str, shown: bool) -> Line:
        click = f"screen.go_to('{name}')"
        tab = Span(self._panes[name].heading, "accent bold underline" if shown else "muted", click)
        unread = name == "log" and self.unread
        return (tab, Span(f" ●{min(self.unread, 99)}", "mixed bold", click)) if unread else (tab,)
