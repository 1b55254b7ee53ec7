"""Tracks, fields and stunts."""

from collections.abc import Iterator
from functools import partial

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import clean_name, counted, fold, signed
from nkr_tui.journal.rulebook import penalty_words
from nkr_tui.present.dialogs import Form
from nkr_tui.present.workshop.effect_parts import effect_picker, with_effects
from nkr_tui.present.workshop.parts import (
    SWITCH,
    GamePart,
    Setting,
    adding,
    form_at,
    heading,
    named,
    number,
    setting_part,
    table_form,
)
from nkr_tui.rules.stunts import StuntRule
from nkr_tui.rules.systems.nkr import Nkr
from nkr_tui.rules.tracks import Level, SheetField, Track
from nkr_tui.workshop.design import Design
from nkr_tui.workshop.edits import following, with_hit_points, with_track
from nkr_tui.workshop.toml_writing import Data


def _rest(text: str, label: str) -> int | str:
    return int(text) if text.isdecimal() else text.lower()


_WHOSE = (
    Setting("on", "On sheets of", choices={"everyone": "everyone", "PCs": "pcs", "NPCs": "npcs"}),
    Setting("players", "Players set it", "Whether players may change their own.", choices=SWITCH),
)
_TRACK = (
    Setting("name", "Name", "Such as Stress, Supply or Ammo."),
    Setting("size", "Size", "The most that it holds.", number),
    Setting("start", "Starts at", "Start at the size for a track that counts down.", number),
    Setting("rest", "A rest", "reset, keep, or how many points come back.", _rest),
    *_WHOSE,
)
_LEVEL = (
    Setting("label", "Name", "Such as Shaken."),
    Setting("at", "At", "The value at which it is reached.", number),
    Setting("modifier", "Modifier", "What it does to every check, as in -1.", number),
    Setting("out", "Out", "Whether it puts them out of the fight.", choices=SWITCH),
)
_FIELD = (
    Setting("name", "Name", "Such as Class, or Level."),
    Setting("kind", "Holds", choices={"text": "text", "a number": "number"}),
    *_WHOSE,
)


def track_parts(design: Design) -> Iterator[GamePart]:
    ruleset = design.ruleset
    yield heading("Tracks")
    for at, track in enumerate(ruleset.tracks):
        yield from _track_parts(design, at, track)
    hint = "A number that rolls can change: stress, supply, ammunition."
    yield adding(("tracks",), "Add a track", partial(_track_form, design, None), hint)
    if isinstance(ruleset, Nkr) and ruleset.harm.mode != "none":
        hint = "Sets up a track, and blows that wear it down in place of harm."
        yield adding(("hit points",), "Add hit points", partial(_hit_points_form, design), hint)
    yield heading("Fields")
    for at, field in enumerate(ruleset.fields):
        remove = partial(design.change, (("fields", at), None))
        yield GamePart(
            ("fields", at), field.name, field.kind, partial(_field_form, design, at), remove=remove
        )
    hint = "Anything else on a sheet: a class, a level, a bond."
    yield adding(("fields",), "Add a field", partial(_field_form, design, None), hint)


def _track_parts(design: Design, at: int, track: Track) -> Iterator[GamePart]:
    place = ("tracks", at)

    def remove() -> str:
        uses = following(design, "track", track.name, None)
        design.change(*uses, (place, None), place=place)
        return f"Removed {track.name}{', and all that changed it' * bool(uses)}."

    def resize(steps: int) -> None:
        design.change(*with_track(design, at, design.at(place) | {"size": track.size + steps}))

    hint = f"It starts at {track.start}, and {track.rest_words}. ← and → change its size."
    edit = partial(_track_form, design, at)
    yield GamePart(place, track.name, str(track.size), edit, resize, remove, hint=hint)
    for row, level in enumerate(track.levels):
        here = (*place, "levels", row)
        yield GamePart(
            here,
            ", ".join(filter(None, (level.label, penalty_words(level)))),
            str(level.at),
            partial(_level_form, design, at, row),
            partial(_move_level, design, at, row),
            partial(design.change, (here, None)),
            depth=1,
            around=("at ", ""),
        )
    add = partial(_level_form, design, at, None)
    yield adding((*place, "levels"), "Add a level", add, "What it means to come this far.", 1)
    if isinstance(design.ruleset, Nkr):
        add_effect = partial(effect_picker, design, design.ruleset, track)
        hint = f"Have an outcome change {track.name}."
        yield adding((*place, "effects"), "Add an effect", add_effect, hint, 1)


def _track_form(design: Design, at: int | None) -> Form:
    if at is not None:
        table = design.at(("tracks", at))
        return table_form(
            "Change a track",
            Track,
            _TRACK,
            table,
            lambda it: design.change(*with_track(design, at, it)),
        )
    return table_form(
        "Add a track", Track, _TRACK, {"size": 6}, partial(design.append, ("tracks",)), new=True
    )


def _put_level(design: Design, track: int, at: int | None, level: Data) -> None:
    place, start = ("tracks", track, "levels"), design.ruleset.tracks[track].start
    others = [it for row, it in enumerate(design.rows(place)) if row != at]
    if any(it["at"] == level["at"] for it in others):
        raise Refusal(f"There is already a level at {level['at']}.")
    levels = [*others, level]
    levels.sort(key=lambda it: it["at"], reverse=all(it["at"] < start for it in levels))
    design.change((place, levels), place=(*place, levels.index(level)))


def _move_level(design: Design, track: int, at: int, steps: int) -> None:
    level = design.at(("tracks", track, "levels", at))
    _put_level(design, track, at, level | {"at": level["at"] + steps})


def _level_form(design: Design, track: int, at: int | None) -> Form:
    save, owner = partial(_put_level, design, track, at), design.ruleset.tracks[track]
    if at is not None:
        return table_form(
            "Change a level", Level, _LEVEL, design.at(("tracks", track, "levels", at)), save
        )
    blank = {"at": 0 if owner.counts_down else owner.size}
    return table_form(f"Add a level to {owner.name}", Level, _LEVEL, blank, save, new=True)


def _hit_points_form(design: Design) -> Form:
    assert isinstance(design.ruleset, Nkr)
    dice = {f"the {die} kept die": die for die in ("lowest", "highest")}
    damages = dice | {counted(points, "point"): points for points in range(1, 7)}
    settings = (
        Setting("name", "Name"),
        Setting("size", "Points", "At 0, someone is out of the fight.", number),
        Setting(
            "damage",
            "A blow does",
            "The weapon adds to it, and armour takes away.",
            choices=damages,
        ),
    )
    # On one die, every hit would read high.
    damage = "lowest" if len(design.ruleset.roll.sizes) > 1 else 3
    return table_form(
        "Add hit points",
        Track,
        settings,
        {"name": "HP", "size": 10, "damage": damage},
        lambda it: design.change(
            *with_hit_points(design, **it), place=("tracks", len(design.ruleset.tracks))
        ),
        new=True,
    )


def _field_form(design: Design, at: int | None) -> Form:
    if at is None:
        return table_form(
            "Add a field", SheetField, _FIELD, {}, partial(design.append, ("fields",))
        )
    return form_at(design, ("fields", at), "Change a field", SheetField, _FIELD)


def stunt_parts(design: Design) -> Iterator[GamePart]:
    ruleset = design.ruleset

    def turn(name: str, stunt: StuntRule, steps: int) -> None:
        cost = ruleset.price_of(name) + stunt.bonus + steps
        _put_stunt(design, name, name, design.at(("stunts", name)) | {"cost": cost})

    yield heading("Stunts")
    usual = Setting("stunt_cost", "Any stunt costs", "What it takes off the net.", number)
    yield setting_part(design, (), ruleset, usual)
    for name, stunt in zip(design.at(("stunts",)) or (), ruleset.stunts.values(), strict=False):
        paid, place = stunt.paid, ("stunts", name)
        part = GamePart(
            place,
            clean_name(name) + f", {signed(stunt.bonus)}" * bool(stunt.bonus),
            paid or str(ruleset.price_of(name) + stunt.bonus),
            partial(_stunt_form, design, name),
            None if paid else partial(turn, name, stunt),
            partial(design.change, (place, None)),
            hint="What it costs. Its effects happen on a success.",
        )
        yield from with_effects(design, part, stunt.effects)
    hint = "A named trick, with a price in dice or on a track."
    yield adding(("stunts",), "Add a stunt", partial(_stunt_form, design, ""), hint)


def _put_stunt(design: Design, old: str, name: str, stunt: Data) -> None:
    stunts = design.at(("stunts",)) or {}
    if any(it != old and fold(it) == fold(name) for it in stunts):
        raise Refusal(f"There is already a stunt called {name}.")
    short = stunt["cost"] if [*stunt] == ["cost"] and isinstance(stunt["cost"], int) else stunt
    renamed = {name if it == old else it: rule for it, rule in stunts.items()}
    design.change((("stunts",), renamed | {name: short}), place=("stunts", name))


def _stunt_form(design: Design, name: str) -> Form:
    ruleset = design.ruleset
    stunt = design.at(("stunts", name)) or {}
    cost = stunt.get("cost", ruleset.stunt_cost)
    purses = {"dice": None} | named([track.name for track in ruleset.tracks])
    settings = (
        Setting("name", "Name", "As typed after stunt=, such as disarm."),
        Setting(
            "change", "Costs", "Dice given up. On a track, the change: +1 Stress, -1 Ammo.", number
        ),
        Setting("track", "Paid in", "A track is paid whatever the dice show.", choices=purses),
        Setting(
            "bonus", "Gains", "What it adds to the net, for a stunt that pushes a roll.", number
        ),
    )

    def save(table: Data) -> None:
        price = {key: table.pop(key) for key in ("track", "change") if key in table}
        table["cost"] = price if "track" in price else price["change"]
        _put_stunt(design, name, table.pop("name"), {"cost": None} | table)

    table = stunt | {"name": name} | (cost if isinstance(cost, dict) else {"change": cost})
    title = "Change a stunt" if name else "Add a stunt"
    return table_form(title, StuntRule, settings, table, save, ("name", "change"), new=not name)
