"""The three kinds of dialog: a form to fill in, a picker to choose from, and a page to read."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import fold, quoted
from nkr_tui.present.pieces import Block, Step, Text

Values = dict[str, str]
NO_YES = ("no", "yes")
DIGITS = "1234567890"
# "text" has several lines. In a "list", Enter starts another item. A "path" is completed.
FieldKind = Literal["line", "text", "list", "path"]


class Field(NamedTuple):
    key: str
    label: str
    value: str = ""
    hint: str = ""
    # With options, the field is a choice among them and takes no typing.
    options: Sequence[str] = ()
    kind: FieldKind = "line"

    @property
    def first_value(self) -> str:
        return self.value or next(iter(self.options), "")


@dataclass(frozen=True, eq=False)
class Form:
    title: str
    fields: Sequence[Field]
    # It returns a command, a dialog, a notice or None. After a refusal the form stays open.
    submit: Callable[[Values], object]
    submit_label: str = "done"
    # What to show under the fields, given their values and the key of the current one.
    guide: Callable[[Values, str], Sequence[Block]] | None = None
    # Whether Enter goes on to the next field, and submits only from the last.
    step_through: bool = False
    # Whether its text is long enough to want all the room there is.
    large: bool = False
    # The place of the field that has the cursor first.
    start: int = 0
    # Whether each line starts selected, so that typing replaces it.
    selected: bool = False

    @property
    def first_values(self) -> Values:
        return {field.key: field.first_value for field in self.fields}

    def guidance(self, values: Values, key: str) -> Sequence[Block]:
        try:
            return self.guide(values, key) if self.guide else ()
        except Refusal as refusal:
            return [Text(str(refusal), "quiet")]

    def changed(self, values: Values) -> Values:
        return {f.key: values[f.key] for f in self.fields if values[f.key] != f.first_value}


def text_form(
    title: str,
    label: str,
    submit: Callable[[str], object],
    value: str = "",
    hint: str = "",
    kind: FieldKind = "line",
    submit_label: str = "done",
    selected: bool = False,
) -> Form:
    """A form of one field."""
    field = Field("text", label, value, hint, kind=kind)
    return Form(title, [field], lambda it: submit(it["text"]), submit_label, selected=selected)


class Button(NamedTuple):
    """Something else that a dialog can do, by one key."""

    key: str
    label: str
    step: Step


@dataclass(frozen=True, eq=False)
class Option:
    label: str
    step: Step
    note: str = ""
    # A second line, under the label.
    detail: str = ""
    # What to type for it. Where no option has one, the first ten have the digits.
    shortcut: str = ""
    # Runs when the cursor reaches it.
    preview: Step | None = None
    buttons: Sequence[Button] = ()


def narrowed(options: Iterable[Option], text: str) -> list[Option]:
    """Those that hold all the words. A shortcut comes first, then labels that start with them."""
    words, start = fold(text).split(), fold(text)
    found = (
        option
        for option in options
        if all(word in fold(f"{option.label} {option.note} {option.detail}") for word in words)
        or option.shortcut == text
    )
    return sorted(
        found,
        key=lambda it: (bool(text) and it.shortcut != text, not fold(it.label).startswith(start)),
    )


@dataclass(frozen=True, eq=False)
class Picker:
    title: str
    # A list is narrowed by what is typed. A function makes the options from it.
    options: Sequence[Option] | Callable[[str], Sequence[Option]]
    start: int = 0
    text: str = ""
    above: Sequence[Block] = ()
    cancelled: Step | None = None
    # With this it is a menu: it takes no typing, and stays open, kept up to date by this.
    reload: Callable[[], Awaitable["Picker"]] | None = None
    wide: bool = False

    def matching(self, text: str) -> Sequence[Option]:
        return self.options(text) if callable(self.options) else narrowed(self.options, text)

    def first_matching(self, text: str) -> Option:
        if not (found := self.matching(text)):
            raise Refusal(f"Nothing matches {quoted(text)}.")
        return found[0]

    def shortcuts(self) -> list[tuple[str, Option]]:
        if callable(self.options):
            return []
        given = [(option.shortcut, option) for option in self.options if option.shortcut]
        return given or list(zip(DIGITS, self.options, strict=False))

    def chosen_by(self, text: str) -> Option | None:
        """The option that the text is the shortcut of, unless it could go on to be another's."""
        shortcuts = dict(self.shortcuts())
        if any(other != text and other.startswith(text) for other in shortcuts):
            return None
        return shortcuts.get(text) or (shortcuts.get("10") if text == "0" else None)


def confirmation(title: str, deed: str, step: Step, cost: str = "", refusal: str = "No") -> Picker:
    """Enter alone does nothing."""
    return Picker(title, [Option(refusal, lambda: None), Option(deed, step, cost)])


@dataclass(frozen=True, eq=False)
class Page:
    title: str
    blocks: Sequence[Block]
    buttons: Sequence[Button] = ()
    # Whether only Esc closes it, since what it shows cannot be seen again.
    once_only: bool = False


def page_of(title: str, lines: Sequence[str]) -> Page:
    """A line that has indented ones after it is a heading."""
    following = [*lines[1:], ""][: len(lines)]
    blocks = [
        Text(line, "heading" if after.startswith(" ") and not line.startswith(" ") else "")
        for line, after in zip(lines, following, strict=True)
    ]
    return Page(title, blocks)


Dialog = Form | Picker | Page
