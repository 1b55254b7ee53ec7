"""The effects of an outcome, a reading's row or a stunt."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import listed, plain_signs
from nkr_tui.journal.rulebook import dashed
from nkr_tui.present.dialogs import Form, Option, Picker
from nkr_tui.present.workshop.parts import SWITCH, GamePart, Setting, named, table_form
from nkr_tui.rules.effects import Effects, TrackEffect
from nkr_tui.rules.systems.nkr import Nkr
from nkr_tui.rules.tracks import Track
from nkr_tui.workshop.design import Design, KeyPath
from nkr_tui.workshop.toml_writing import Data


def with_effects(design: Design, part: GamePart, effects: Effects) -> Iterator[GamePart]:
    """A row that can have effects, and then those that it has."""
    place = (*part.place, "effects")
    yield replace(part, add_effect=partial(_form, design, place, None))
    for at, effect in enumerate(effects):
        change = effect.change
        yield GamePart(
            (*place, at),
            f"{effect.who}'s {effect.track}",
            effect.amount,
            partial(_form, design, place, at),
            partial(_turn, design, (*place, at), change) if isinstance(change, int) else None,
            partial(design.change, ((*place, at), None)),
            partial(_form, design, place, None),
            f"The roll changes {effect.words()}.",
            kind="effect",
            depth=part.depth + 1,
        )


def _turn(design: Design, place: KeyPath, change: int, steps: int) -> None:
    design.change(((*place, "change"), change + steps or steps), place=place)


def _change(text: str, label: str) -> int | str:
    text = plain_signs(text)
    return int(text) if text.lstrip("+-").isdecimal() and text[1:2] not in ("+", "-") else text


def effect_picker(design: Design, game: Nkr, track: Track) -> Picker:
    """A new effect on this track, for any outcome."""
    options = [
        Option(
            it.title,
            partial(_form, design, ("outcomes", at, "effects"), None, track),
            dashed(it.range),
        )
        for at, it in sorted(enumerate(game.outcomes), key=lambda pair: pair[1].low)
    ]
    return Picker(f"Which outcome changes {track.name}?", options)


def _form(design: Design, place: KeyPath, at: int | None, track: Track | None = None) -> Form:
    tracks, readings = design.ruleset.tracks, design.ruleset.reading_names
    if not tracks:
        raise Refusal("An effect changes a track. Add one first, under Tracks.")
    read = f", or a reading: {listed((f'-{name}' for name in readings), 'or')}" * bool(readings)
    settings = [
        Setting("track", "Track", choices=named([track.name for track in tracks])),
        Setting("change", "Change", f"A number, as in +1 or -2{read}.", _change),
        Setting("who", "Whose", choices={"the actor's": "actor", "the opponent's": "opponent"}),
        Setting("when", "When", choices={"on any check": "always", "only in a fight": "fight"}),
        Setting(
            "weapons", "Weapons", "A weapon adds to it, and armour takes away.", choices=SWITCH
        ),
    ]
    effects = design.rows(place)

    def save(effect: Data) -> None:
        to = len(effects) if at is None else at
        design.change((place, [*effects[:to], effect, *effects[to + 1 :]]), place=(*place, to))

    track = track or tracks[-1]
    blank = {"who": "actor", "track": track.name, "change": -1 if track.counts_down else 1}
    title = "Add an effect" if at is None else "Change an effect"
    return table_form(
        title, TrackEffect, settings, blank if at is None else effects[at], save, new=at is None
    )
