"""The frame that every dialog shares."""

from collections.abc import Iterable, Sequence
from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget

from nkr_tui.present.dialogs import Button, Dialog, Page
from nkr_tui.present.pieces import Step
from nkr_tui.tui.base_app import BaseScreen
from nkr_tui.tui.drawing.spans import BLANK, Line, prose
from nkr_tui.tui.keys import Hint, hints_line
from nkr_tui.tui.widgets.canvas import Lines, SelectableLines

TYPED_IS_BACK = "What you had typed is back."
CLOSE = Hint("esc", "Close", "screen.back")


class DialogScreen(BaseScreen, ModalScreen[None]):
    AUTO_FOCUS = ""
    DEFAULT_CSS = """
    DialogScreen { align: center top; background: $background 60%; overflow: hidden; }
    DialogScreen:ansi, DialogScreen.clear { background: transparent; }
    DialogScreen > Vertical {
        margin-top: 1; padding: 0 1; height: auto; background: $background;
        border: heavy $accent; border-title-style: bold;
    }
    DialogScreen #body {
        height: auto; padding: 0; border: none; background: $background;
        background-tint: transparent; scrollbar-size-vertical: 1; scrollbar-background: $surface;
    }
    DialogScreen #hints { margin-top: 1; }
    """
    widest = 72
    # The lines of the terminal that the body cannot have.
    around_body = 7

    def __init__(self, dialog: Dialog) -> None:
        super().__init__()
        self.dialog = dialog
        # With fewer colours, dimming what is behind would change its hues.
        self.set_class(self.app.console.color_system != "truecolor", "clear")
        self._message = SelectableLines(self._message_lines)
        self._hints = Lines(lambda width: [hints_line(self.hints(), [CLOSE], width)], "hints")

    def content(self) -> Iterable[Widget]:
        """One of them, which scrolls, has the id "body"."""
        raise NotImplementedError

    def hints(self) -> list[Hint]:
        return [Hint(it.key, it.label, f"screen.press({it.key!r})") for it in self.buttons()]

    def buttons(self) -> Sequence[Button]:
        return self.dialog.buttons if isinstance(self.dialog, Page) else ()

    async def reload(self) -> None:
        """Bring a dialog that has a `reload` up to date."""

    def compose(self) -> ComposeResult:
        self._box = Vertical(*self.content(), self._message, self._hints)
        self._box.border_title = Content(self.dialog.title)
        self._box.styles.width = self.inner_width + 4
        yield self._box

    @property
    def inner_width(self) -> int:
        return max(min(self.widest, self.app.size.width), 20) - 4

    def on_mount(self) -> None:
        self.fit()
        if getattr(self.dialog, "reload", None):
            self.listener = lambda _: self.app.soon(self.reload)

    def on_resize(self) -> None:
        self.fit()

    def fit(self) -> None:
        self._box.styles.width = self.inner_width + 4
        room = self.app.size.height - self.around_body - len(self._message_lines(self.inner_width))
        self.query_one("#body").styles.max_height = max(room, 3)

    def _message_lines(self, width: int) -> Sequence[Line]:
        style = "failure" if self.trouble else "success"
        return [BLANK, *prose(self.said, width, style)[:5]] if self.said else ()

    def say(self, text: str, trouble: bool = False) -> None:
        if text or self.said:
            super().say(text, trouble)
            self._message.redraw()
            self.fit()
        self._hints.redraw()

    async def action_press(self, key: str) -> bool:
        button = next((button for button in self.buttons() if button.key == key), None)
        if button:
            await self.run_button(button.step)
        return bool(button)

    async def run_button(self, step: Step) -> None:
        await self.app.run_step(step)
        await self.reload()

    def close(self) -> None:
        if self.app.screen is self:
            self.app.pop_screen()

    def back(self) -> Step | None:
        self.close()
        return partial(self.app.show, self.dialog)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self and not getattr(self.dialog, "once_only", False):
            self.app.soon(self.action_back)
