"""Changes that reach into several parts of a game: its dice, and names that others refer to."""

from collections.abc import Iterator
from fractions import Fraction

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import fold, plain_signs, quoted
from nkr_tui.rules.check import LOSSES, WINS
from nkr_tui.rules.pool import base_roll, total_odds
from nkr_tui.rules.systems.nkr import Nkr
from nkr_tui.workshop.band_edits import refitted
from nkr_tui.workshop.design import Design, KeyPath, Put
from nkr_tui.workshop.toml_writing import Data

STEPS = ("harm", "steps")
BY_STEP = ("automatic", "tally", "group_loss", "most_lost")


def with_base(game: Data, base: str) -> list[Put]:
    """Other base dice for a game, with every table as near to its old chances as they allow."""
    old, new = base_roll(game["base"]), base_roll(base)
    outcomes = refitted(game["outcomes"], total_odds(old, 0), total_odds(new, 0), "The table")
    modifier_die = game.get("modifier_die")
    fits = modifier_die and base_roll(modifier_die).largest <= new.largest
    puts: list[Put] = [
        (("base",), base),
        (("modifier_die",), modifier_die if fits else None),
        (("outcomes",), outcomes),
    ]
    for at, reading in enumerate(game.get("readings", ())):
        if reading.get("rows"):
            faces = _faces(old.largest), _faces(new.largest)
            rows = refitted(reading["rows"], *faces, quoted(reading["name"]))
            puts.append((("readings", at, "rows"), rows))
    return puts


def _faces(sides: int) -> dict[int, Fraction]:
    return dict.fromkeys(range(1, sides + 1), Fraction(1, sides))


def with_harm_dice(design: Design, base: str) -> list[Put]:
    old, new = (total_odds(base_roll(it), 0) for it in (design.ruleset.harm.base, base))
    rows = refitted(design.rows(("harm", "rolled")), old, new, "The harm table")
    return [(("harm", "base"), base), (("harm", "rolled"), rows)]


def _naming(design: Design, key: str, name: str) -> list[tuple[KeyPath, str]]:
    """Each table whose value at this key is the name, and any sign before it. The last is first."""
    found = []
    for place, table in design.tables():
        if isinstance(value := table.get(key), str):
            value = plain_signs(value).strip()
            sign = value[:1] if key == "change" and value[:1] in "+-" else ""
            if fold(value.removeprefix(sign)) == fold(name):
                found.append((place, sign))
    return found[::-1]


def following(design: Design, key: str, old: str, new: str | None) -> list[Put]:
    """Keeps references in step with a new name. With none, whatever made them is taken out."""
    return [
        ((*place, key), sign + new) if new else (place, None)
        for place, sign in _naming(design, key, old)
        if new != old
    ]


def with_track(design: Design, at: int, track: Data) -> list[Put]:
    """A track changed. A start or a level that was at its old size moves to the new one."""
    old, size = design.ruleset.tracks[at], track["size"]
    if track.get("start") == old.start == old.size:
        track = track | {"start": size}
    if levels := track.get("levels"):
        track = track | {
            "levels": [it | {"at": size} if it["at"] == old.size else it for it in levels]
        }
    return [(("tracks", at), track), *following(design, "track", old.name, track["name"])]


def with_step(design: Design, at: int | None, step: Data, numbers: Data) -> list[Put]:
    """A step of the ladder changed or, with no `at`, added. `numbers` are its own, by table."""
    harm, steps, name = design.ruleset.harm, design.rows(STEPS), step["name"]
    stated = {*design.data.get("harm", ()), *numbers}
    if at is None:
        # The mildest first, and of those alike, the one that a weaker blow deals.
        rank = (bool(step.get("dead")), bool(step.get("out")), numbers["automatic"])
        at = sum((it.dead, it.out, harm.severities[it.name]) <= rank for it in harm.ladder[1:])
        numbers = {"tally": harm.tallies[harm.names[max(at, 1)]]} | numbers
        ladder, old = [*steps[:at], step, *steps[at:]], name
    else:
        ladder, old = [*steps[:at], step, *steps[at + 1 :]], harm.names[at + 1]
    puts = _with_ladder(ladder) if ladder != steps else []
    puts += _step_followed(design, old, name)
    for key in BY_STEP:
        if key in stated and (before := design.at(("harm", key))) is not False:
            table = {name if fold(it) == fold(old) else it: n for it, n in (before or {}).items()}
            table |= {name: numbers[key]} if key in numbers else {}
            table = dict.fromkeys(it["name"] for it in ladder) | table
            puts.append(
                (("harm", key), {it: n for it, n in table.items() if n is not None} or None)
            )
    return puts


def without_step(design: Design, at: int) -> list[Put]:
    """Whatever dealt this harm now deals the step before it, or for the first, the one after."""
    steps, name = design.rows(STEPS), design.ruleset.harm.names[at + 1]
    del steps[at]
    if not steps:
        raise Refusal(
            "A ladder needs a step. For a game with no harm, set Blows to “effects only”."
        )
    puts = [*_with_ladder(steps), *_step_followed(design, name, steps[max(at - 1, 0)]["name"])]
    for key in BY_STEP:
        if table := design.data.get("harm", {}).get(key):
            rest = {it: n for it, n in table.items() if fold(it) != fold(name)}
            puts.append((("harm", key), rest or None))
    return puts


def _with_ladder(steps: list[Data]) -> list[Put]:
    # A ladder of one's own has a modifier on each step.
    return [(STEPS, steps), (("harm", "injury_modifier"), None)]


def _step_followed(design: Design, old: str, new: str) -> list[Put]:
    return [*following(design, "harm", old, new), *following(design, "second_injury", old, new)]


def with_hit_points(design: Design, name: str, size: int, damage: str | int) -> Iterator[Put]:
    """A track that blows wear down, in place of harm. `damage` is a number, or which die."""
    ruleset = design.ruleset
    assert isinstance(ruleset, Nkr)
    down = {"at": 0, "label": "Down", "out": True}
    track = {"name": name, "size": size, "start": size, "levels": [down]}
    yield ("tracks",), [*design.rows(("tracks",)), track]
    yield ("harm", "mode"), "none"
    if isinstance(damage, str):
        reading = {"name": "damage", "die": damage, "when": "blow"}
        yield ("readings",), [*design.rows(("readings",)), reading]
        blow = {"track": name, "change": "-damage", "weapons": True}
    else:
        blow = {"track": name, "change": -damage, "when": "fight", "weapons": True}
    for at, outcome in enumerate(ruleset.outcomes):
        hit = [
            who
            for who, spared in (("opponent", LOSSES), ("actor", WINS))
            if outcome.grade not in spared
        ]
        place = ("outcomes", at, "effects")
        yield place, [*design.rows(place), *({"who": who} | blow for who in hit)]
