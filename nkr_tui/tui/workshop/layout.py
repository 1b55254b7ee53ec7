"""Where the workshop's panes go at each size of terminal."""

from collections.abc import Mapping

from textual.geometry import Region

from nkr_tui.tui.drawing.spans import Span, joined
from nkr_tui.tui.pane_screen import THREE_COLUMNS, TWO_COLUMNS
from nkr_tui.tui.widgets.pane import Pane

# With their frames: the bars and a legend, and a fight with its answer.
CHART_HEIGHT, FIGHT_HEIGHT = 16, 12


def place_panes(panes: Mapping[str, Pane], width: int, height: int, front: str) -> None:
    """The top pane on the right names those that are out of sight."""
    places = _arrange(width, height, front)
    host = max(places, key=lambda name: (places[name].x, -places[name].y))
    tabs = [
        (Span(pane.heading, "bold" if name == host else "muted", f"screen.go_to({name!r})"),)
        for name, pane in panes.items()
        if name == host or name not in places
    ]
    for name, pane in panes.items():
        pane.tabs = joined(tabs, Span("  ")) if name == host and len(tabs) > 1 else ()
        pane.place(places.get(name))


def _arrange(width: int, height: int, front: str) -> dict[str, Region]:
    if width < TWO_COLUMNS:
        if front != "game" or height < CHART_HEIGHT + 8:
            return {front: Region(0, 0, width, height)}
        upper = height - CHART_HEIGHT
        return {"game": Region(0, 0, width, upper), "odds": Region(0, upper, width, CHART_HEIGHT)}
    left = min(max(width * 30 // 100, 32), 50)
    right = width - left
    places = {"game": Region(0, 0, left, height)}
    if width >= THREE_COLUMNS and height >= CHART_HEIGHT + FIGHT_HEIGHT:
        lower = FIGHT_HEIGHT + 3 * (height > 44)
        upper, fight = height - lower, min(right * 45 // 100, 52)
        return places | {
            "odds": Region(left, 0, right, upper),
            "fight": Region(left, upper, fight, lower),
            "advice": Region(left + fight, upper, right - fight, lower),
        }
    if front == "game":
        return places | {"odds": Region(left, 0, right, height)}
    if front == "odds":
        return {"odds": Region(0, 0, width, height)}
    if height < FIGHT_HEIGHT + 5:
        return places | {front: Region(left, 0, right, height)}
    return places | {
        "fight": Region(left, 0, right, FIGHT_HEIGHT),
        "advice": Region(left, FIGHT_HEIGHT, right, height - FIGHT_HEIGHT),
    }
