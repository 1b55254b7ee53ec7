"""The open form, picker or page, and the way back to those that led to it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from secrets import token_hex

from nkr_tui.present.dialogs import Dialog, Form, Page, Picker, Values
from nkr_tui.present.pieces import Block
from nkr_tui.present.session import SeatSession
from nkr_tui.web.parts import NotUnderstood, Part, only

MOST_STEPS_BACK = 10
# A picker with more options than this has a box that narrows them.
SHORT_LIST = 12


@dataclass
class _Opened:
    dialog: Dialog
    revision: str = field(default_factory=lambda: token_hex(4))
    # What has been typed into it so far.
    values: Values = field(default_factory=dict)


def _checked(form: Form, values: Values) -> Values:
    only(values, *(it.key for it in form.fields))
    if any(it.options and values[it.key] not in it.options for it in form.fields):
        raise NotUnderstood(values)
    return values


def _guides(form: Form, values: Values) -> dict[str, Sequence[Block]]:
    """What goes under each field. What several would have is said once, under the first."""
    guides: dict[str, Sequence[Block]] = {}
    said: list[Block] = []
    for it in form.fields:
        guides[it.key] = [block for block in form.guidance(values, it.key) if block not in said]
        said += guides[it.key]
    return guides


class Dialogs:
    def __init__(self, session: SeatSession) -> None:
        self._session = session
        self._stack: list[_Opened] = []

    @property
    def has_form(self) -> bool:
        return any(isinstance(it.dialog, Form) for it in self._stack)

    @property
    def depends_on(self) -> object:
        return [(it.revision, it.values) for it in self._stack[-1:]]

    def open(self, dialog: Dialog) -> None:
        """A form that has led on has been sent, so there is no going back to it."""
        earlier = [it for it in self._stack if not isinstance(it.dialog, Form)]
        self._stack = [*earlier[-MOST_STEPS_BACK:], _Opened(dialog)]

    def close(self) -> None:
        self._stack = []

    def part(self) -> Part:
        if not self._stack:
            return Part()
        opened = self._stack[-1]
        part, dialog = Part(opened.revision), opened.dialog
        back = self._back if len(self._stack) > 1 else None
        if isinstance(dialog, Page):
            return part.drawn("dialogs.page", dialog, back, self.close, self._session.view)
        if isinstance(dialog, Picker):
            return self._picker(part, opened, dialog).drawn(
                "dialogs.picker",
                dialog,
                back,
                self.close,
                self._session.view,
                options=dialog.matching(opened.values.get("text", dialog.text)),
                typed=callable(dialog.options) or len(dialog.options) > SHORT_LIST,
            )
        form, values = dialog, opened.values or dialog.first_values
        part.handlers["typed"] = lambda it: setattr(opened, "values", _checked(form, it))
        part.handlers["submit"] = lambda it: form.submit(_checked(form, it))
        guides = _guides(form, values)
        return part.drawn("dialogs.form", form, back, self.close, self._session.view, guides)

    def _picker(self, part: Part, opened: _Opened, picker: Picker) -> Part:
        def narrow(values: Values) -> None:
            only(values, "text")
            opened.values = values

        def take_first(values: Values) -> object:
            return picker.first_matching(*only(values, "text")).step()

        part.handlers.update(typed=narrow, submit=take_first)
        return part

    def _back(self) -> Dialog:
        *self._stack, earlier, _ = self._stack
        return earlier.dialog
