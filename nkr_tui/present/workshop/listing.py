"""Everything in a game that can be changed, as one list."""

from collections.abc import Iterator
from functools import partial

from nkr_tui.present.workshop.dice_parts import nkr_parts, one_roll_parts, scale_parts
from nkr_tui.present.workshop.harm_parts import harm_parts
from nkr_tui.present.workshop.parts import (
    SWITCH,
    GamePart,
    Setting,
    heading,
    number,
    setting_part,
    table_form,
)
from nkr_tui.present.workshop.sheet_parts import stunt_parts, track_parts
from nkr_tui.rules.check import GRADE_LABELS
from nkr_tui.rules.ruleset import Ruleset
from nkr_tui.rules.systems.nkr import Diceless, Nkr
from nkr_tui.rules.systems.one_roll import OneRoll
from nkr_tui.rules.systems.scale import Scale
from nkr_tui.workshop.design import Design

_ABOUT = (
    Setting("name", "Name", "What players see."),
    Setting("summary", "Summary", "One line, for lists and the top of the printed sheet."),
    Setting("experimental", "Experimental", "Adds a warning to the summary.", choices=SWITCH),
)


def parts_of(design: Design) -> Iterator[GamePart]:
    game = design.ruleset

    def rename(table: dict[str, object]) -> None:
        design.change(((), table), place=("name",))

    about = partial(table_form, "The game", Ruleset, _ABOUT, design.data, rename)
    yield GamePart(
        ("name",), "Name", game.name, about, hint="Enter changes the name and the summary."
    )
    match game:
        case Nkr():
            yield from nkr_parts(design, game)
        case Scale():
            yield from scale_parts(design, game)
        case OneRoll():
            yield from one_roll_parts(design, game)
    yield from track_parts(design)
    yield from stunt_parts(design)
    yield from harm_parts(design)
    yield heading("With no dice")
    hint = "Whether checks use no dice unless someone asks for them."
    yield setting_part(
        design, (), game, Setting("diceless_by_default", "By default", hint, choices=SWITCH)
    )
    if isinstance(game, Nkr):
        for grade, label in GRADE_LABELS.items():
            if grade in Diceless.model_fields:
                setting = Setting(
                    grade, label, "The least net that earns it, with no dice.", number
                )
                yield setting_part(design, ("diceless",), game.diceless, setting)
