"""A widget for each kind of field."""

from textual.content import Content
from textual.widgets import Checkbox, Select, TextArea

from nkr_tui.common.text import printable
from nkr_tui.present.dialogs import NO_YES, Field
from nkr_tui.tui.keys import moving_keys
from nkr_tui.tui.widgets.line_input import LineInput


class DropDown(Select[str]):
    BINDINGS = moving_keys(("left", "turn(-1)"), ("right", "turn(1)"))

    def __init__(self, field: Field, value: str) -> None:
        self._choices = list(dict.fromkeys((*field.options, value)))
        options = [(Content(choice), choice) for choice in self._choices]
        super().__init__(options, value=value, allow_blank=False, compact=True)

    @property
    def text(self) -> str:
        return str(self.value)

    def action_turn(self, steps: int) -> None:
        self.value = self._choices[(self._choices.index(self.text) + steps) % len(self._choices)]


class YesOrNo(Checkbox):
    BINDINGS = moving_keys(("left,right,space", "toggle_button"))

    def __init__(self, field: Field, value: str) -> None:
        self._hint = field.hint
        super().__init__(value=value == NO_YES[1], compact=True)
        self.on_checkbox_changed()

    @property
    def text(self) -> str:
        return NO_YES[self.value]

    def on_checkbox_changed(self) -> None:
        self.BUTTON_INNER = "x" if self.value else " "  # Textual tells them apart by colour alone
        self.label = Content.assemble(self.text, (f"  {self._hint}", "italic $text-muted"))


class Editor(TextArea):
    def __init__(self, field: Field, value: str) -> None:
        super().__init__(value, placeholder=field.hint, compact=True, highlight_cursor_line=False)
        self.cursor_blink = False

    def type_in(self, text: str) -> None:
        # The full stop keeps a line break at the end, which `printable` would drop.
        self.replace(printable(f"{text}.")[:-1], *self.selection, maintain_selection_offset=False)


FieldWidget = DropDown | YesOrNo | Editor | LineInput


def field_widget(field: Field, value: str) -> FieldWidget:
    if field.options:
        return (YesOrNo if tuple(field.options) == NO_YES else DropDown)(field, value)
    if field.kind == "text":
        return Editor(field, value)
    widget = LineInput()
    widget.placeholder = field.hint
    widget.show(value)
    return widget
