"""The search field, and the filters under it."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from nkr_tui.game.characters import Character
from nkr_tui.journal.filters import KINDS, OUTCOMES, Filters, parse_filters, players_in
from nkr_tui.journal.outline import SessionOutline
from nkr_tui.present.dialogs import Option, Picker
from nkr_tui.present.pieces import Step
from nkr_tui.tui.base_app import BaseApp
from nkr_tui.tui.drawing.spans import Line, Span, crop
from nkr_tui.tui.widgets.canvas import Lines
from nkr_tui.tui.widgets.line_input import LineInput

# Each filter's key and its name on screen.
FILTERS = {
    "who": ("w", "Who"),
    "kind": ("k", "Kind"),
    "outcome": ("o", "Outcome"),
    "scene": ("c", "Encounter"),
    "starred": ("s", "Starred"),
}
WIDEST_CHOICE = 16


class SearchBar(Vertical):
    app: BaseApp
    DEFAULT_CSS = """
    SearchBar { height: 2; }
    SearchBar Horizontal { height: 1; }
    SearchBar #prompt { width: 3; }
    """

    def __init__(self, changed: Callable[[], None], key_for: Callable[[str], str]) -> None:
        super().__init__()
        self.field = LineInput(changed)
        self.field.placeholder = "Search every session"
        self._changed, self._key_for = changed, key_for
        self._chosen = Filters()
        self._chips = Lines(self._chip_lines)

    def compose(self) -> ComposeResult:
        prompt = Lines(
            lambda _: [(Span(" / ", "accent bold", "screen.do('review.search')"),)], "prompt"
        )
        yield from (Horizontal(prompt, self.field), self._chips)

    @property
    def in_use(self) -> bool:
        return bool(self.field.text.strip()) or self._chosen != Filters()

    @property
    def filters(self) -> Filters:
        return parse_filters(self.field.text, self.app.client.view, self._chosen)

    def clear(self) -> Step:
        """Returns the step that puts the search back."""
        restore = partial(self._set, self.field.text, self._chosen)
        self._set("", Filters())
        return restore

    def _set(self, text: str, chosen: Filters) -> None:
        self.field.show(text)
        self._choose(chosen)

    def _choose(self, chosen: Filters) -> None:
        self._chosen = chosen
        self._chips.redraw()
        self._changed()

    def change(self, name: str, outlines: Iterable[SessionOutline]) -> Picker | None:
        if name == "starred":
            self._choose(self._chosen.but(starred=not self._chosen.starred))
            return None
        # (label, value, note)
        choices: Iterable[tuple[str, str, str]]
        if name == "who":
            view = self.app.client.view
            characters = ((c.name, c.id, c.player) for c in view.characters)
            choices = (*characters, *((name, name, "at the table") for name in players_in(view)))
        elif name == "scene":
            scenes = {s.title: f"session {d.number}" for d in outlines for s in d.scenes}
            choices = ((title, title, note) for title, note in scenes.items())
        else:
            choices = ((w.capitalize(), w, "") for w in (KINDS if name == "kind" else OUTCOMES))
        options = [
            Option(label, partial(self._choose, self._chosen.but(**{name: value})), note)
            for label, value, note in (("Any", "", ""), *choices)
        ]
        return Picker(FILTERS[name][1], options)

    def _chip_lines(self, width: int) -> Sequence[Line]:
        who = self.app.client.view.state.get(Character, self._chosen.who)
        starred = "★" * self._chosen.starred
        values = dict(self._chosen) | {"starred": starred} | ({"who": who.name} if who else {})
        spans: list[Span] = []
        for name, (_, label) in FILTERS.items():
            action = f"review.filter('{name}')"
            key, click = self._key_for(action), f"screen.do({action!r})"
            spans += [Span(f" {key} ", "accent bold", click), Span(f"{label} ", "muted", click)]
            if values[name]:
                spans += crop((Span(f" {values[name]} ", "accent reverse", click),), WIDEST_CHOICE)
        return [crop(tuple(spans), width)]
