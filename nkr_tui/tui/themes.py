"""Theme files, and the styles that they give to the names used in drawing."""

from functools import cached_property
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator
from rich.style import Style
from textual.theme import BUILTIN_THEMES, Theme

from nkr_tui.common.model import Line, Model
from nkr_tui.common.refusal import placed
from nkr_tui.common.text import clean_name, find
from nkr_tui.common.user_files import parse_toml, read_text, validated


def _hex(text: str) -> str:
    if len(text) != 7 or text[0] != "#" or text[1:].lower().strip("0123456789abcdef"):
        raise ValueError("a colour is written as #rrggbb")
    return text


Colour = Annotated[str, AfterValidator(_hex)]


class ScreenColours(Model):
    background: Colour
    surface: Colour
    text: Colour
    muted: Colour
    border: Colour
    accent: Colour
    secret: Colour


class OutcomeColours(Model):
    crit_failure: Colour
    failure: Colour
    mixed: Colour
    success: Colour
    crit_success: Colour


class DiceColours(Model):
    base: Colour
    bonus: Colour
    penalty: Colour
    success: Colour
    time: Colour
    impact: Colour
    own: Colour
    theirs: Colour


class ThemeFile(Model):
    summary: Line = ""
    dark: bool = True
    screen: ScreenColours
    outcomes: OutcomeColours
    dice: DiceColours


class Themes:
    """The bundled themes, and those in a user's own folder, which win."""

    def __init__(self, own_folder: Path | None) -> None:
        bundled = (files("nkr_tui_data") / "themes").iterdir()
        own = own_folder.glob("*.toml") if own_folder else ()
        self._files: dict[str, Traversable] = {
            clean_name(file.name.removesuffix(".toml")): file for file in (*bundled, *own)
        }
        self._own_folder = own_folder

    @property
    def names(self) -> list[str]:
        return sorted(self._files)

    def load(self, typed: str) -> "Palette":
        name = find(typed, self.names, "There is no theme")
        file = self._files[name]
        own = isinstance(file, Path) and file.parent == self._own_folder
        source = read_text(Path(str(file))) if own else file.read_text(encoding="utf-8")
        with placed(file.name):
            return Palette(name, validated(ThemeFile, parse_toml(source)))


_EMPHASES = {
    name: Style.parse(name) for name in ("bold", "italic", "strike", "reverse", "underline")
}
_COLOURLESS = {
    "muted": Style(dim=True),
    "border": Style(dim=True),
    "accent": Style(bold=True),
    "secret": Style(italic=True),
    "cursor": Style(reverse=True),
}


class Palette:
    """Turns style names, such as "success bold", into styles. With no file, it has no colour."""

    def __init__(self, name: str, file: ThemeFile | None) -> None:
        self.name = name
        self.file = file
        self._styles: dict[str, Style] = {}

    @cached_property
    def _named(self) -> dict[str, Style]:
        if not self.file:
            return _EMPHASES | _COLOURLESS
        screen = self.file.screen
        dice = {f"die-{name}": colour for name, colour in self.file.dice}
        colours = {**dict(screen), **dict(self.file.outcomes), **dice}
        return {
            **{name: Style(color=colour) for name, colour in colours.items()},
            **{f"on-{name}": Style(bgcolor=colour) for name, colour in self.file.outcomes},
            **_EMPHASES,
            "cursor": Style(bgcolor=screen.surface),
            "surface": Style(bgcolor=screen.surface),
            "": Style(color=screen.text, bgcolor=screen.background),
        }

    def style(self, names: str) -> Style:
        if names not in self._styles:
            parts = (self._named.get(name, Style()) for name in ("", *names.split()))
            self._styles[names] = Style.combine(parts)
        return self._styles[names]

    def textual_theme(self) -> Theme:
        if not self.file:
            return BUILTIN_THEMES["ansi-dark"]
        screen, outcomes = self.file.screen, self.file.outcomes
        return Theme(
            name=f"nkr-{self.name}",
            dark=self.file.dark,
            primary=screen.accent,
            secondary=screen.secret,
            accent=screen.accent,
            foreground=screen.text,
            background=screen.background,
            surface=screen.surface,
            panel=screen.surface,
            success=outcomes.success,
            warning=outcomes.mixed,
            error=outcomes.failure,
            variables={"text-muted": screen.muted, "text-disabled": screen.muted},
        )
