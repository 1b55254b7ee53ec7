"""A page to read."""

from collections.abc import Iterable
from functools import cache, partial

from textual.containers import VerticalScroll
from textual.widget import Widget

from nkr_tui.present.dialogs import Page
from nkr_tui.present.pieces import Step
from nkr_tui.tui.base_app import Input, typed_text
from nkr_tui.tui.dialogs.dialog import DialogScreen
from nkr_tui.tui.drawing.blocks import block_lines
from nkr_tui.tui.keys import moving_keys
from nkr_tui.tui.pane_screen import PaneScreen
from nkr_tui.tui.widgets.canvas import SelectableLines


class PageScreen(DialogScreen):
    dialog: Page
    BINDINGS = moving_keys(("space", "page"))
    widest = 100

    def content(self) -> Iterable[Widget]:
        self._body = VerticalScroll(
            SelectableLines(cache(partial(block_lines, self.dialog.blocks))), id="body"
        )
        yield self._body

    def on_mount(self) -> None:
        self.set_focus(self._body)

    async def take(self, event: Input) -> bool:
        text, behind = typed_text(event), self.app.screen_stack[-2]
        key = text or getattr(event, "key", "")
        if await self.action_press(key):
            return True
        # A player who types a sentence over a page is talking.
        if text.strip() and isinstance(behind, PaneScreen) and behind.waits_for_enter(key):
            self.close()
            return await behind.take(event)
        if key in ("enter", "q") and not self.dialog.once_only:
            self.close()
        return key in ("enter", "q")

    async def run_button(self, step: Step) -> None:
        """The page stays only if it cannot be seen again, and no other has come to replace it."""
        outcome = await self.app.outcome_of(step)
        if not (self.dialog.once_only and isinstance(outcome, str)):
            self.close()
        await self.app.run_step(lambda: outcome)

    def action_page(self) -> None:
        self._body.scroll_page_down(animate=False)
