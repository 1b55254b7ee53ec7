"""The encounter: its modifiers and clocks, and who is on each side."""

from typing import NamedTuple

from nkr_tui.game.characters import Character
from nkr_tui.game.entities import Clock, Encounter, EncounterModifier
from nkr_tui.game.view import View
from nkr_tui.rules.ruleset import Ruleset
from nkr_tui.web.parts import Part
from nkr_tui.web.rendering import SharedDrawings

_drawings = SharedDrawings("encounter.encounter", most=8)


class EncounterShown(NamedTuple):
    here: Encounter | None
    modifiers: list[EncounterModifier]
    clocks: list[Clock]
    # With no encounter open, the party is listed under no side.
    sides: dict[str, list[Character]]
    # The id of whoever has gone longest without acting.
    longest_waiting: str
    others: list[Encounter]
    ruleset: Ruleset


def encounter_part(view: View) -> Part:
    here = view.encounter
    sides, spotlight = view.sides(here) if here else {"": view.party}, view.spotlight(here)
    shown = EncounterShown(
        here,
        view.modifiers(here),
        view.clocks(here),
        # With no one's own notes, it is the same for every seat, and is drawn once.
        {side: [it.but(notes="") for it in members] for side, members in sides.items()},
        spotlight.id if spotlight else "",
        [it for it in view.encounters if it is not here],
        view.ruleset(),
    )
    return Part(html=_drawings.html(here.id if here else "", shown))
