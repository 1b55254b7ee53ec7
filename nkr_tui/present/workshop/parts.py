"""A row of the workshop's list, and the forms and dials that change one."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal

from nkr_tui.common.model import Model
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import plain_signs, quoted, signed, whole_number
from nkr_tui.journal.rulebook import dashed
from nkr_tui.present.dialogs import NO_YES, Field, Form, Values
from nkr_tui.present.pieces import Step, Text
from nkr_tui.rules.bands import write_range
from nkr_tui.workshop import band_edits
from nkr_tui.workshop.design import Design, KeyPath
from nkr_tui.workshop.toml_writing import Data

SWITCH = dict(zip(NO_YES, (False, True), strict=True))
LARGEST_NUMBER = 9999


@dataclass(frozen=True)
class GamePart:
    place: KeyPath
    label: str
    value: str = ""
    # What Enter, ← and →, the key that removes, and the key that adds an effect each do.
    edit: Step | None = None
    turn: Callable[[int], object] | None = None
    remove: Step | None = None
    add_effect: Step | None = None
    hint: str = ""
    kind: Literal["heading", "row", "effect", "add"] = "row"
    depth: int = 0
    # An outcome's grade, for its colour.
    grade: str = ""
    # What stands before and after the value, and does not turn with it.
    around: tuple[str, str] = ("", "")


def heading(label: str) -> GamePart:
    return GamePart((), label, kind="heading")


def adding(place: KeyPath, label: str, step: Step, hint: str = "", depth: int = 0) -> GamePart:
    return GamePart((*place, "+"), label, edit=step, hint=hint, kind="add", depth=depth)


@dataclass(frozen=True)
class Setting:
    """A key of a ruleset, as a form asks for it."""

    key: str
    label: str
    hint: str = ""
    # Reads what is typed, given that and the label.
    read: Callable[[str, str], Any] = lambda text, label: text
    # The values that it can have, by their words.
    choices: Mapping[str, Any] = field(default_factory=dict)

    def shown(self, value: Any) -> str:
        words = (words for words, choice in self.choices.items() if choice == value)
        if isinstance(value, list | tuple):
            return ", ".join(map(str, value))
        return next(words, "" if value is None else str(value))

    def value(self, text: str) -> Any:
        if self.choices:
            return self.choices.get(text, text)
        return self.read(text, self.label) if text else None


def number(text: str, label: str) -> int:
    return whole_number(text, label, -LARGEST_NUMBER, LARGEST_NUMBER)


def decimal(text: str, label: str) -> float:
    try:
        return float(plain_signs(text).replace(",", "."))
    except ValueError:
        raise Refusal(f"{label} must be a number, such as 0.5, not {quoted(text)}.") from None


def words(text: str, label: str) -> list[str]:
    return [word.strip() for word in text.split(",") if word.strip()]


def numbers(text: str, label: str) -> list[int]:
    return [number(word.lstrip("dD"), label) for word in text.replace(",", " ").split()]


def named(names: Sequence[str]) -> dict[str, str]:
    return {name: name for name in names}


def _default(model: type[Model], key: str) -> Any:
    declared = model.model_fields.get(key)
    return None if not declared or declared.is_required() else declared.default


def table_form(
    title: str,
    model: type[Model],
    settings: Sequence[Setting],
    table: Data,
    save: Callable[[Data], object],
    required: Sequence[str] = (),
    new: bool = False,
) -> Form:
    """Edits some keys of a table. Those left alone stay as written, and defaults go unsaid.

    A default, or any value of a `new` table, is only a hint, and so need not be deleted to type.
    """

    def field_for(setting: Setting) -> Field:
        shown = setting.shown(table.get(setting.key, _default(model, setting.key)))
        if setting.choices or (setting.key in table and not new):
            return Field(setting.key, setting.label, shown, options=[*setting.choices])
        return Field(setting.key, setting.label, hint=shown)

    fields, declared = [*map(field_for, settings)], model.model_fields
    needed = {*required, *(key for key, it in declared.items() if it.is_required())}

    def submit(values: Values) -> object:
        edited = dict(table)
        for setting, shown in zip(settings, fields, strict=True):
            key, text = setting.key, values[setting.key]
            if key in needed and not (text or shown.hint):
                raise Refusal(f"{setting.label} cannot be empty.")
            if text != shown.value:
                edited[key] = setting.value(text)
                if edited[key] in (None, _default(model, key)):
                    del edited[key]
        return save({key: edited[key] for key in declared if key in edited} | edited)

    hints = {it.key: [Text(it.hint, "quiet")] for it in settings if it.hint}
    return Form(title, fields, submit, guide=lambda _, key: hints.get(key, ()), selected=True)


def form_at(
    design: Design, place: KeyPath, title: str, model: type[Model], settings: Sequence[Setting]
) -> Form:
    def save(table: Data) -> None:
        design.change((place, table))

    return table_form(title, model, settings, design.at(place) or {}, save)


def setting_part(design: Design, place: KeyPath, holder: Model, setting: Setting) -> GamePart:
    """One key on a row of its own. A number or a choice is also a dial."""
    value, at = getattr(holder, setting.key), (*place, setting.key)

    def turn(steps: int) -> None:
        choices = list(setting.choices.values())
        turned = (
            choices[(choices.index(value) + steps) % len(choices)] if choices else value + steps
        )
        design.change((at, None if turned == _default(type(holder), setting.key) else turned))

    def edit() -> Form:
        def save(table: Data) -> None:
            design.change((at, table.get(setting.key)))

        return table_form(setting.label, type(holder), [setting], design.at(place) or {}, save)

    turns = setting.choices or setting.read is number
    shown = signed(value) if isinstance(value, int) and value < 0 else setting.shown(value)
    return GamePart(at, setting.label, shown, edit, turn if turns else None, hint=setting.hint)


@dataclass(frozen=True)
class Bands:
    """A table whose rows share out a range of numbers."""

    design: Design
    place: KeyPath
    # As in "an outcome".
    noun: str
    model: type[Model]
    settings: Sequence[Setting]
    # What a new row starts with.
    blank: Data
    # For a table that has no rows yet: the range that the first must cover.
    whole: str = ""

    @property
    def rows(self) -> list[Data]:
        return self.design.rows(self.place)

    def parts(self, label: Callable[[int], str], depth: int = 0) -> Iterator[tuple[int, GamePart]]:
        """Each row from the lowest, with its number in the file."""
        rows = self.rows
        for rank, at in enumerate(band_edits.rising(rows)):
            low, high = band_edits.span_of(rows[at])
            end = "starts" if rank else "ends"
            part = GamePart(
                (*self.place, at),
                label(at),
                str(low if rank else high),
                partial(self._form, at),
                partial(self._move, at),
                partial(self._remove, at),
                hint=f"← and → move where it {end}, and with shift by 5. Enter names it.",
                depth=depth,
            )
            if low < high:
                part = replace(part, around=("", f"–{high}") if rank else (f"{low}–", ""))
            yield at, part

    def adding(self, hint: str = "", depth: int = 0) -> GamePart:
        return adding(self.place, f"Add {self.noun}", self._new_form, hint, depth)

    def _settings(self) -> list[Setting]:
        span = Setting("range", "Range", "As in 7-9, or 12. The rows beside it make room.")
        return [self.settings[0], span, *self.settings[1:]]

    def _move(self, at: int, steps: int) -> None:
        moved = band_edits.move_edge(self.rows, at, steps)
        self.design.change((self.place, moved), place=(*self.place, at))

    def _remove(self, at: int) -> str:
        if len(rows := self.rows) == 1 and not self.whole:
            raise Refusal("The table needs at least one row.")
        self.design.change((self.place, band_edits.remove_row(rows, at)), place=(*self.place, at))
        return f"Removed {dashed(str(rows[at]['range']))}."

    def _form(self, at: int) -> Form:
        def save(row: Data) -> None:
            rows = band_edits.set_range(self.rows, at, str(row["range"]))
            rows[at] = row | {"range": rows[at]["range"]}
            self.design.change((self.place, rows), place=(*self.place, at))

        return table_form(f"Change {self.noun}", self.model, self._settings(), self.rows[at], save)

    def _new_form(self) -> Form:
        rows = self.rows or [{"range": self.whole}]

        def save(row: Data) -> None:
            row = row | {"range": write_range(*band_edits.span_of(row))}
            added = (
                [row]
                if not self.rows and row["range"] == self.whole
                else band_edits.add_row(rows, row)
            )
            self.design.change((self.place, added), place=(*self.place, added.index(row)))

        blank = {"range": band_edits.spare_range(rows)} | self.blank
        return table_form(f"Add {self.noun}", self.model, self._settings(), blank, save, new=True)
