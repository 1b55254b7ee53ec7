"""The first screen: go on with a campaign, make one, or try the demo."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.screen import Screen

from nkr_tui.link.lobby import Lobby
from nkr_tui.rules.dice import Die
from nkr_tui.rules.loading import bundled_sources, parse_ruleset
from nkr_tui.ui.dialogs.form import Field, Form, Values
from nkr_tui.ui.dialogs.picker import Step, take
from nkr_tui.ui.drawing import dice_lines
from nkr_tui.ui.forms.rulesets import ruleset_picker
from nkr_tui.ui.keys import keys
from nkr_tui.ui.pane import ListPane, Row
from nkr_tui.ui.spans import BLANK, Line, Span, prose, spread

if TYPE_CHECKING:
    from nkr_tui.ui.app import NkrApp


class Doorway(ListPane):
    BINDINGS = keys(
        "lobby",
        ("enter", "go", ""),
        ("n", "new", ""),
        ("d", "demo", ""),
        ("q,Q,escape", "app.quit", ""),
    )

    def __init__(self, lobby: Lobby) -> None:
        super().__init__("nkr")
        self._lobby = lobby
        self.listings = lobby.listings()
        self.trouble = ""

    def rows(self, width: int) -> Sequence[Row]:
        def row(label: str, note: str, step: Step, key: str) -> Row:
            return Row([spread((Span(label, "bold"),), (Span(note, "muted"),), width)], step, key)

        top, middle, low = dice_lines(
            [Die(sides=20, face=4, kept=False), Die(sides=20, face=17, role="bonus")], width, True
        )
        motto = [
            (*top, Span("  Settle everything first.")),
            (*middle, Span("  Roll once.")),
            (*low, Span("  Do no sums.")),
        ]
        campaigns = [
            row(
                listing.name,
                "damaged"
                if listing.trouble
                else f"{datetime.fromtimestamp(listing.played):%d %b %Y}",
                partial(self._open, listing.folder),
                f"campaign {listing.folder}",
            )
            for listing in self.listings
        ]
        return [
            Row(
                [
                    BLANK,
                    *motto,
                    BLANK,
                    *([*prose(self.trouble, width, "failure"), BLANK] if self.trouble else []),
                ]
            ),
            *campaigns,
            Row([BLANK] if campaigns else []),
            row("Try the demo", "d: a game in mid-scene, ready to roll", self.action_demo, "demo"),
            row("New campaign", "n", self.action_new, "new"),
        ]

    def body(self, width: int, height: int) -> Sequence[Line]:
        lines = super().body(width, height)
        self.foot = (*self.foot, Span(" enter open  q quit", "muted"))
        return lines

    async def clicked(self, again: bool) -> None:
        await self.action_go()

    async def action_go(self) -> None:
        await take(self.chosen)

    async def _open(self, name: str) -> None:
        await self.app.sit_down(self._lobby.open(name))

    async def action_demo(self) -> None:
        await self.app.sit_down(self._lobby.open_demo())

    async def action_new(self) -> None:
        rulesets = {name: parse_ruleset(source) for name, source in bundled_sources().items()}
        title = "Which rules? You can change them later"
        await self.app.push_screen(ruleset_picker(title, rulesets, self._ask_name))

    async def _ask_name(self, ruleset: str) -> None:
        async def submit(values: Values) -> None:
            self._lobby.create(values["name"], ruleset)
            form.action_close()
            await self._open(values["name"])

        form = Form("New campaign", [Field("name", "Name", hint="The Salt Road")], submit)
        await self.app.push_screen(form)


class LobbyScreen(Screen[None]):
    app: "NkrApp"
    DEFAULT_CSS = """
    LobbyScreen { align: center middle; }
    LobbyScreen Doorway { width: 64; max-width: 100%; max-height: 100%; }
    """

    def __init__(self, lobby: Lobby) -> None:
        super().__init__()
        self._doorway = Doorway(lobby)
        self._doorway.styles.height = 13 + len(self._doorway.listings)

    def compose(self) -> ComposeResult:
        yield self._doorway

    def on_mount(self) -> None:
        self.set_focus(self._doorway)

    def say(self, text: str, trouble: bool) -> None:
        self._doorway.trouble = text
        self._doorway.redraw()
