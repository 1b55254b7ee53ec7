"""The pieces that panes and dialogs are made of."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from nkr_tui.book.blocks import PageBlock
from nkr_tui.game.characters import Character
from nkr_tui.game.entries import Entry
from nkr_tui.rules.dice import Dice

# What a piece of text is for. A front end chooses how that looks.
Tone = Literal["", "quiet", "strong", "heading", "warning", "secret", "good", "prompt"]

# What choosing something does. If it returns a command, that is sent; if a dialog, that is shown;
# if a string, that is said to this seat. It may be a coroutine function.
Step = Callable[[], object]


class Text(NamedTuple):
    text: str
    tone: Tone = ""
    # A key or a number that stands in a column before the text.
    lead: str = ""
    # Words in the text that can go into a form's field. A touch screen offers them in its place.
    ideas: tuple[str, ...] = ()


class DiceShown(NamedTuple):
    dice: Dice
    caption: str = ""


# Something to read.
Block = Text | DiceShown | Entry | Character | PageBlock

Ticked = Literal["off", "on", "extreme", "no help"]


@dataclass(frozen=True)
class Item:
    """A row that can be chosen, or with no step, a term that cannot be changed."""

    kind: Literal["button", "field", "dial", "toggle", "add", "term"]
    # The same for as long as the row is offered.
    id: str
    label: str
    press: Step | None = field(default=None, compare=False)
    # Given -1 or 1.
    turn: Callable[[int], None] | None = field(default=None, compare=False)
    press_label: str = "Change"
    # A field's or a dial's setting, or what a term is worth.
    value: str = ""
    # Shown in an empty field, after a dial, or under a toggle.
    note: str = ""
    ticked: Ticked = "off"
    tone: Tone = ""


def button(label: str, step: Step, press_label: str = "Choose", id: str = "") -> Item:
    return Item("button", id or label, label, step, press_label=press_label)
