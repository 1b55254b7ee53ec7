"""A few labelled fields. A refusal shows inside the form, and Esc keeps what was typed."""

import os
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

from textual import events, on
from textual.containers import Container, VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Checkbox, Input, Label, Select, TextArea

from nkr_tui.common.paths import list_folder, matching_paths
from nkr_tui.present.dialogs import Form, Values
from nkr_tui.present.pieces import Step
from nkr_tui.tui import base_app
from nkr_tui.tui.dialogs.dialog import TYPED_IS_BACK, DialogScreen
from nkr_tui.tui.dialogs.fields import DropDown, Editor, FieldWidget, field_widget
from nkr_tui.tui.drawing.blocks import block_lines
from nkr_tui.tui.drawing.spans import BLANK, Line
from nkr_tui.tui.keys import Hint, moving_keys
from nkr_tui.tui.widgets.canvas import SelectableLines
from nkr_tui.tui.widgets.line_input import LineInput


class LeftAt(NamedTuple):
    """Exactly where someone had got to in a form."""

    values: Values
    field: int
    selection: Any


class FormScreen(DialogScreen):
    dialog: Form
    DEFAULT_CSS = """
    FormScreen #fields {
        layout: grid; grid-size: 2; grid-columns: auto 1fr; grid-rows: auto; grid-gutter: 0 2;
        height: auto;
    }
    FormScreen Label { color: $text-muted; }
    FormScreen Label.current { color: $accent; text-style: bold; }
    FormScreen #fields > LineInput:focus, FormScreen #fields > Editor { background: $surface; }
    FormScreen #fields > Editor { height: auto; min-height: 2; max-height: 10; padding: 0; }
    FormScreen Editor { scrollbar-size-vertical: 1; }
    FormScreen #fields > YesOrNo { background: $background; }
    FormScreen DropDown > SelectCurrent { background: $background; }
    FormScreen DropDown:focus > SelectCurrent { background: $surface; text-style: bold; }
    """
    BINDINGS = moving_keys(
        ("enter,ctrl+j", "enter"),
        ("ctrl+s", "submit"),
        ("up", "arrow(-1)"),
        ("down", "arrow(1)"),
        ("shift+tab", "move(-1)"),
        ("tab", "tab"),
    )

    def __init__(self, form: Form, left_at: LeftAt | None = None) -> None:
        super().__init__(form)
        first = form.first_values
        self._identity = (form.title, *first.values())
        kept = self.app.unfinished_forms.pop(self._identity, {})
        self._kept, values = ({}, left_at.values) if left_at else (kept, first | kept)
        self._widgets = [field_widget(field, values[field.key]) for field in form.fields]
        self._labels = [Label(Content(field.label)) for field in form.fields]
        self._guide = SelectableLines(self._guide_lines)
        self._left_at = left_at
        self._place = left_at.field if left_at else form.start
        self.widest = 110 if form.large else self.widest

    def content(self) -> Iterable[Widget]:
        cells = (it for pair in zip(self._labels, self._widgets, strict=True) for it in pair)
        body = VerticalScroll(Container(*cells, id="fields"), self._guide, id="body")
        body.can_focus = False
        yield body

    def on_mount(self) -> None:
        for field, widget in zip(self.dialog.fields, self._widgets, strict=True):
            if isinstance(widget, Editor):
                widget.move_cursor((0, 0) if self.dialog.large else widget.document.end)
            elif isinstance(widget, LineInput):
                selected = self.dialog.selected or field.key in self._kept
                widget.show(widget.text, selected_from=0 if selected else None)
        if self._left_at and isinstance(self._widget, Editor | LineInput):
            self._widget.selection = self._left_at.selection
        self._go(self._place)
        self.say(TYPED_IS_BACK if self._kept else "")

    def fit(self) -> None:
        super().fit()
        for editor in self.query(Editor) if self.dialog.large else ():
            lines = self.app.size.height - self.around_body - len(self._widgets) - 1
            editor.styles.min_height = editor.styles.max_height = max(lines, 3)

    @property
    def values(self) -> Values:
        return {f.key: it.text for f, it in zip(self.dialog.fields, self._widgets, strict=True)}

    @property
    def _widget(self) -> FieldWidget:
        return self._widgets[self._place]

    @property
    def _list_is_open(self) -> bool:
        return isinstance(self._widget, DropDown) and self._widget.expanded

    @property
    def _enter_does(self) -> str:
        kind, text = self.dialog.fields[self._place].kind, self._widget.text.strip()
        if kind == "text":
            return "new line"
        if kind == "list" and text and not text.endswith(","):
            return "another"
        steps_on = self.dialog.step_through and self._place < len(self._widgets) - 1
        return "next" if steps_on else self.dialog.submit_label

    def _guide_lines(self, width: int) -> Sequence[Line]:
        guidance = self.dialog.guidance(self.values, self.dialog.fields[self._place].key)
        return [BLANK, *block_lines(guidance, width)] if guidance else ()

    def hints(self) -> list[Hint]:
        field, enter = self.dialog.fields[self._place], self._enter_does
        submit = self.dialog.submit_label
        tab = "Next" * (len(self._widgets) > 1 and enter != "next")
        hints = [
            Hint("enter", enter.capitalize(), "screen.enter"),
            Hint("ctrl+s", submit.capitalize() * (enter != submit), "screen.submit"),
            Hint("←→", "Change" * bool(field.options)),
            Hint("tab", "Complete" if field.kind == "path" else tab),
        ]
        return [hint for hint in hints if hint.word]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """An open list, and an editor that has further to go, keep their own keys."""
        widget = self._widget
        if action == "arrow" and isinstance(widget, Editor):
            edge = widget.navigator.is_first_wrapped_line
            edge = edge if parameters == (-1,) else widget.navigator.is_last_wrapped_line
            return edge(widget.cursor_location)
        return not (self._list_is_open and action in ("arrow", "enter"))

    async def take(self, event: base_app.Input) -> bool:
        text, widget = base_app.typed_text(event), self._widget
        if isinstance(event, events.Key) and event.key == "escape" and self._list_is_open:
            assert isinstance(widget, DropDown)
            widget.expanded = False
            self._go(self._place)
            return True
        if text and isinstance(widget, LineInput | Editor):
            self.set_focus(widget)
            widget.type_in(text)
            return True
        return False

    @on(Input.Changed)
    @on(TextArea.Changed)
    @on(Select.Changed)
    @on(Checkbox.Changed)
    def _changed(self) -> None:
        self._guide.redraw()
        self._hints.redraw()

    def on_descendant_focus(self) -> None:
        if self.focused in self._widgets and self.focused is not self._widget:
            self._go(self._widgets.index(self.focused))

    def on_click(self, event: events.Click) -> None:
        if event.widget in self._labels:
            self._go(self._labels.index(event.widget))

    def _go(self, place: int) -> None:
        self._labels[self._place].remove_class("current")
        self._place = place % len(self._widgets)
        self._labels[self._place].add_class("current")
        self.set_focus(self._widget)
        self._changed()

    def action_move(self, steps: int) -> None:
        self._go(self._place + steps)

    action_arrow = action_move

    def action_tab(self) -> None:
        widget = self._widget
        is_path = self.dialog.fields[self._place].kind == "path"
        if is_path and isinstance(widget, LineInput) and (widget.text or len(self._widgets) == 1):
            folder, names = matching_paths(widget.text, list_folder)
            if len(longer := folder + os.path.commonprefix(names)) > len(widget.text):  # noqa: RUF071
                widget.show(longer)
            self.say("  ".join(names) if len(names) > 1 else "")
        else:
            self.action_move(1)

    async def action_enter(self) -> None:
        does, widget = self._enter_does, self._widget
        if isinstance(widget, Editor):
            widget.type_in("\n")
        elif does == "another" and isinstance(widget, LineInput):
            widget.show(f"{widget.text.rstrip()}, ")
        elif does == "next":
            self.action_move(1)
        else:
            await self.action_submit()

    async def action_submit(self) -> None:
        values = {
            field.key: self.values[field.key].strip().removesuffix("," * (field.kind == "list"))
            for field in self.dialog.fields
        }
        outcome = await self.app.outcome_of(partial(self.dialog.submit, values))
        self.close()
        await self.app.run_step(lambda: outcome)

    def back(self) -> Step:
        values = self.values
        if changed := self.dialog.changed(values):
            self.app.unfinished_forms[self._identity] = changed
        self.close()
        selection = getattr(self._widget, "selection", None)
        return lambda: self.app.push_screen(
            FormScreen(self.dialog, LeftAt(values, self._place, selection))
        )
