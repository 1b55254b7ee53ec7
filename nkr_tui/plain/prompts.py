"""Asking a form or a picker line by line."""

from collections.abc import Callable, Iterable, Sequence

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import choose, fold, quoted
from nkr_tui.plain.lines import ENDINGS, TypedLines, Unanswered
from nkr_tui.present.dialogs import Field, Form, Option, Picker, Values
from nkr_tui.present.pieces import Block, Step

EMPTY, ADD = "-", "+"
_HOW_TO_ADD = f"they replace all of it, unless the first is just {ADD}"
_HOW_TO_ANSWER = {
    "text": "several lines, then a full stop alone",
    "list": "an empty line goes on",
}


def _numbered(options: Sequence[Option]) -> dict[str, Option]:
    """An option keeps the number that it has on the screen, such as a difficulty's own."""
    if all(option.shortcut.isdecimal() for option in options):
        return {option.shortcut: option for option in options}
    return {str(number): option for number, option in enumerate(options, 1)}


class Prompts:
    def __init__(
        self,
        lines: TypedLines,
        write: Callable[[str], None],
        show: Callable[[Iterable[Block]], None],
    ) -> None:
        self._lines, self._write, self._show = lines, write, show
        self._guidance: Sequence[Block] = ()

    async def pick(self, picker: Picker) -> Step:
        self._write(picker.title if picker.title.endswith("?") else f"{picker.title}:")
        self._show(picker.above)
        if not (options := picker.matching(picker.text)):
            raise Unanswered
        while True:
            numbered = _numbered(options)
            for number, option in numbered.items():
                has_it = option.shortcut == number and option.label.startswith(f"{number} ")
                lead = "" if has_it else number
                parts = lead, option.label, option.note, option.detail
                self._write(f"  {'. '.join(filter(None, parts))}")
            self._write("Type a number or words. An empty line leaves the list.")
            while not (options := await self._chosen(picker, numbered)):
                pass
            if len(options) == 1:
                return options[0].step

    async def _chosen(self, picker: Picker, numbered: dict[str, Option]) -> Sequence[Option]:
        if not (typed := await self._answer()):
            raise Unanswered
        if typed in numbered:
            return [numbered[typed]]
        # A number that is not listed must not find a label that happens to hold it.
        found = () if typed.isdecimal() and not callable(picker.options) else picker.matching(typed)
        if not found:
            self._write(f"Nothing matches {quoted(typed)}.")
        return [option for option in found if fold(option.label) == fold(typed)] or found

    async def _answer(self) -> str:
        if (typed := await self._lines.answer()) in ENDINGS:
            raise Unanswered
        return typed

    async def fill_in(self, form: Form, values: Values) -> None:
        self._write(form.title)
        self._write(
            f"An empty line keeps a field, {EMPTY} empties it, and a full stop leaves the form."
        )
        self._guidance = ()
        for field in form.fields[form.start :]:
            self._guide(form, values, field)
            now = values[field.key]
            notes = (
                ", ".join(field.options),
                field.hint,
                now and f"now: {quoted(now) if form.large else now}",
            )
            adding = _HOW_TO_ADD if now and field.kind == "text" else ""
            said = "; ".join(filter(None, (*notes, _HOW_TO_ANSWER.get(field.kind), adding)))
            self._write(f"{field.label} ({said}):" if said else f"{field.label}:")
            typed = await self._typed(form, values, field)
            values[field.key] = "" if typed == EMPTY else typed or now

    def _guide(self, form: Form, values: Values, field: Field) -> None:
        before, self._guidance = self._guidance, form.guidance(values, field.key)
        self._show(block for block in self._guidance if block not in before)

    async def _typed(self, form: Form, values: Values, field: Field) -> str:
        if field.options:
            return await self._choice(field)
        if field.kind == "list":
            return await self._items(form, values, field)
        return await (self._text(values[field.key]) if field.kind == "text" else self._answer())

    async def _choice(self, field: Field) -> str:
        while typed := await self._answer():
            try:
                return choose(typed, field.options, field.label)
            except Refusal as refusal:
                self._write(str(refusal))
        return ""

    async def _items(self, form: Form, values: Values, field: Field) -> str:
        items: list[str] = []
        while typed := await self._answer():
            if typed == EMPTY:
                return EMPTY
            items.append(typed)
            self._guide(form, values | {field.key: f"{', '.join(items)},"}, field)
        return ", ".join(items)

    async def _text(self, now: str) -> str:
        """Once it has begun, no line of it is read as a command, since it may be private."""
        if (line := await self._lines.answer()) in ("", EMPTY):
            return line
        lines = []
        while line.strip() not in ENDINGS:
            lines.append(line)
            line = (await self._lines.next()).rstrip()
        return "\n".join([now, "", *lines[1:]] if now and lines[:1] == [ADD] else lines)
