"""A one-line text field that keeps every line of a paste and never blinks."""

from collections.abc import Callable
from dataclasses import replace

from textual.binding import Binding
from textual.geometry import Size
from textual.reactive import Reactive
from textual.widgets import Input
from textual.widgets.input import Selection

from nkr_tui.common.text import printable

LINE_BREAK = "↵"


class LineInput(Input, inherit_bindings=False):
    DEFAULT_CSS = """
    LineInput, LineInput:focus, LineInput:ansi {
        height: 1; width: 1fr; border: none; padding: 0;
        background: $background; background-tint: transparent;
    }
    """
    ALLOW_SELECT = False
    # Its size never follows its text, so a key need not lay the screen out again.
    virtual_size = Reactive(Size(0, 0))
    # With priority, Textual runs these at once.
    BINDINGS = [
        replace(binding, priority=True)
        for binding in Input.BINDINGS
        if isinstance(binding, Binding) and binding.action not in ("submit", "copy")
    ]

    def __init__(self, changed: Callable[[], None] = lambda: None) -> None:
        super().__init__(select_on_focus=False, validate_on=())
        self.cursor_blink = False
        self._changed = changed
        self._quiet = False

    @property
    def text(self) -> str:
        return self.value.replace(LINE_BREAK, "\n")

    def show(self, text: str, selected_from: int | None = None) -> None:
        """Replace the text, without that counting as typing."""
        self._quiet = True
        self.value = text.replace("\n", LINE_BREAK)
        end = len(self.value)
        self.selection = Selection(end if selected_from is None else selected_from, end)
        self._quiet = False

    def type_in(self, text: str) -> None:
        self.replace(printable(text).replace("\n", LINE_BREAK), *self.selection)

    def watch_value(self) -> None:
        # A watcher runs in the same frame as the key. The Changed message comes a frame later.
        if self.is_mounted and not self._quiet:
            self._changed()
