"""The two sides of the fight calculator."""

from collections.abc import Callable

from nkr_tui.present.dialogs import Field, Form, Values
from nkr_tui.rules.ruleset import Ruleset
from nkr_tui.workshop.fights import FIGHTER_KEYS, SIDE_NAMES, Fighter


def fitted_to(ruleset: Ruleset, sides: list[Fighter]) -> list[Fighter]:
    """The sides forget any track that the game no longer has."""
    names = {track.name for track in ruleset.tracks}
    return [
        side.but(tracks={name: text for name, text in side.tracks.items() if name in names})
        for side in sides
    ]


def fighter_form(
    ruleset: Ruleset, sides: list[Fighter], side: int, changed: Callable[[], object]
) -> Form:
    """It puts its answer in `sides`."""
    fighter = sides[side]

    def submit(values: Values) -> object:
        edited = fighter.with_typed(values.items(), ruleset)
        edited.sheet(side, ruleset)  # which refuses a track that cannot be
        sides[side] = edited
        return changed()

    fields = [Field(key, key.capitalize(), str(getattr(fighter, key))) for key in FIGHTER_KEYS]
    fields += (
        Field(it.name, it.name, fighter.tracks.get(it.name, ""), f"{it.start}/{it.size}")
        for it in ruleset.tracks
        if it.is_on(npc=bool(side))
    )
    return Form(SIDE_NAMES[side], fields, submit, selected=True)
