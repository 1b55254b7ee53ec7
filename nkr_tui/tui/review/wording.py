"""What the review screen says about itself: its heading, its footer and its help."""

from collections.abc import Iterable

from nkr_tui.link.client import Client
from nkr_tui.present.dialogs import Page
from nkr_tui.present.pieces import Text
from nkr_tui.tui.drawing.spans import Line, Span, spread, styled
from nkr_tui.tui.keys import Hint
from nkr_tui.tui.pane_screen import PLAYERS_VIEW

MOVING_KEYS = (
    ("↑ ↓", "Move in a list, or step through the replay"),
    ("← →", "Close or open a session's outline; step; switch the figures to the campaign"),
    ("tab", "Go to the next pane"),
    ("esc", "Back out"),
)
# By where the keys are.
MOVING_HINTS = {
    "field": (Hint("↑↓", "Choose"), Hint("tab", "Filters", "screen.cycle(1)")),
    "sessions": (Hint("←→", "Outline"),),
    "log": (Hint("↑↓", "Step"),),
    "figures": (Hint("←→", "Session or campaign"), Hint("↑↓", "Scroll")),
}
_SEARCHING = (
    "A search finds entries that hold all of its words, whatever their case or accents. "
    'Words in "quotes" stay together. Filters can be typed too: who=Mira kind=checks '
    'outcome=failure encounter="the ford" starred=yes session=3'
)


def heading(client: Client, progress: str, width: int) -> Line:
    seat = client.view.seat
    whose = Span("secrets shown" if seat.is_gm else f"you: {seat.name}", "muted")
    left = (Span(f" {client.view.campaign.name}", "accent bold"), Span(" · Review", "muted"))
    right = (Span(f"{progress}  ", "mixed"), PLAYERS_VIEW if client.players_view else whose)
    return styled(spread(left, (*right, Span(" ")), width), "surface")


def help_page(keys: Iterable[tuple[str, str]]) -> Page:
    listed = (Text(words, lead=key) for key, words in (*keys, *MOVING_KEYS))
    return Page("Review", [*listed, Text(""), Text(_SEARCHING, "quiet")])
