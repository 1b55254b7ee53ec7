"""Choosing one of many: by its number, by arrows, or by typing part of it."""

from collections.abc import Iterable, Sequence
from functools import partial

from textual.content import Content
from textual.widget import Widget
from textual.widgets import OptionList

from nkr_tui.present.dialogs import Button, Option, Picker
from nkr_tui.present.pieces import Step
from nkr_tui.tui.base_app import Input, typed_text
from nkr_tui.tui.dialogs.dialog import TYPED_IS_BACK, DialogScreen
from nkr_tui.tui.drawing.blocks import block_lines
from nkr_tui.tui.drawing.spans import BLANK, Line, Span, crop, spread
from nkr_tui.tui.keys import Hint, moving_keys
from nkr_tui.tui.widgets.canvas import SelectableLines
from nkr_tui.tui.widgets.line_input import LineInput

# Typing narrows a longer list.
MOST_LISTED = 200
_STYLES = {"": "", "muted": "$text-muted", "key": "bold $accent"}


class PickerScreen(DialogScreen):
    dialog: Picker
    DEFAULT_CSS = """
    PickerScreen LineInput { margin-bottom: 1; background: $surface; }
    PickerScreen LineInput:focus { background: $surface; }
    PickerScreen OptionList { text-wrap: nowrap; }
    PickerScreen OptionList > .option-list--option-highlighted {
        background: $accent 25%; color: $foreground; text-style: bold;
    }
    PickerScreen OptionList:ansi > .option-list--option-highlighted { text-style: reverse; }
    """
    BINDINGS = moving_keys(
        ("enter,ctrl+j", "choose"),
        ("up,shift+tab", "move(-1)"),
        ("down,tab", "move(1)"),
        ("pageup", "move(-10)"),
        ("pagedown", "move(10)"),
    )

    def __init__(self, picker: Picker, left_at: tuple[str, int] | None = None) -> None:
        """`left_at` is the text and the cursor's place, for a picker that a false Esc closed."""
        super().__init__(picker)
        self._identity = (picker.title, picker.text)
        self._left_at = left_at
        self.widest = 96 if picker.wide else self.widest
        self._field = LineInput(partial(self._fill, 0))
        self._above = SelectableLines(self._above_lines)
        self._list = OptionList(id="body")
        self._list.can_focus = False
        self._options: Sequence[Option] = ()
        if not callable(picker.options) and any(option.preview for option in picker.options):
            self.add_class("clear")  # the screen behind it is the preview

    def content(self) -> Iterable[Widget]:
        self._field.placeholder = (
            "" if callable(self.dialog.options) else "a number, or type to narrow"
        )
        self._field.display = not self.dialog.reload
        return self._above, self._field, self._list

    def on_mount(self) -> None:
        text, place = self._left_at or (self.dialog.text, self.dialog.start)
        kept = self.app.unfinished_forms.pop(self._identity, None)
        if kept and not self._left_at:
            self._field.show(kept["text"], selected_from=0)
            self._fill(0)
            self.say(TYPED_IS_BACK)
        else:
            self._field.show(text)
            self._fill(place)
        if not self.dialog.reload:
            self.set_focus(self._field)

    def on_screen_resume(self) -> None:
        self.app.soon(self.reload)

    async def reload(self) -> None:
        if self.dialog.reload and self.is_attached:
            self.dialog = await self.dialog.reload()
            self._above.redraw()
            self._fill(self._list.highlighted or 0)

    def fit(self) -> None:
        self.around_body = 9 + len(self._above_lines(self.inner_width))
        super().fit()

    def _above_lines(self, width: int) -> Sequence[Line]:
        lines = block_lines(self.dialog.above, width)[: self.app.size.height // 3]
        return [*lines, BLANK] if lines else ()

    def _fill(self, place: int) -> None:
        text = self._field.text
        self._options = self.dialog.matching(text)[:MOST_LISTED]
        keys = {id(it): key for key, it in self.dialog.shortcuts() if it.shortcut or not text}
        self._list.set_options([self._drawn(it, keys.get(id(it), "")) for it in self._options])
        self._list.highlighted = min(place, len(self._options) - 1) if self._options else None
        self.say("" if self._options else "Nothing matches.", trouble=True)

    def _drawn(self, option: Option, key: str) -> Content:
        width, label = self.inner_width - 2, option.label.removeprefix(f"{key} " * bool(key))
        lines = [
            spread((Span(f"{key:>2} ", "key"), Span(label)), (Span(option.note, "muted"),), width)
        ]
        lines += [crop((Span(f"   {option.detail}", "muted"),), width)] if option.detail else []
        drawn = (Content.assemble(*((s.text, _STYLES[s.style]) for s in line)) for line in lines)
        return Content("\n").join(drawn)

    @property
    def _current(self) -> Option | None:
        place = self._list.highlighted
        return None if place is None else self._options[place]

    def buttons(self) -> Sequence[Button]:
        return self._current.buttons if self._current else ()

    def hints(self) -> list[Hint]:
        return [Hint("enter", "Choose", "screen.choose"), *super().hints()]

    async def take(self, event: Input) -> bool:
        if not (text := typed_text(event)):
            return False
        if option := self.dialog.chosen_by(self._field.text + text):
            await self._choose(option)
        elif self.dialog.reload:
            await self.action_press(text)
        else:
            self._field.type_in(text)
        return True

    async def _choose(self, option: Option) -> None:
        if not self.dialog.reload:
            self.close()
        await self.run_button(option.step)

    async def action_choose(self) -> None:
        if self._current:
            await self._choose(self._current)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.app.soon(partial(self._choose, self._options[event.option_index]))

    def action_move(self, steps: int) -> None:
        if self._list.highlighted is not None:
            place, count = self._list.highlighted + steps, len(self._options)
            self._list.highlighted = place % count if abs(steps) == 1 else max(place, 0)
            self.say("")
        if self._current and self._current.preview:
            self._current.preview()

    def back(self) -> Step:
        text, place = self._field.text, self._list.highlighted or 0
        # Where the options are made from the text, it is an answer, and not just a search.
        if callable(self.dialog.options) and text not in ("", self.dialog.text):
            self.app.unfinished_forms[self._identity] = {"text": text}
        self.close()
        if self.dialog.cancelled:
            self.dialog.cancelled()
        return lambda: self.app.push_screen(PickerScreen(self.dialog, (text, place)))
