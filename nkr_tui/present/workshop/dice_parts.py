"""The dice of each system, its outcomes, and the NKR's readings."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import fold
from nkr_tui.present.dialogs import Form, text_form
from nkr_tui.present.workshop.effect_parts import with_effects
from nkr_tui.present.workshop.parts import (
    SWITCH,
    Bands,
    GamePart,
    Setting,
    adding,
    decimal,
    form_at,
    heading,
    named,
    number,
    numbers,
    setting_part,
    table_form,
    words,
)
from nkr_tui.rules.bands import Band, write_range
from nkr_tui.rules.check import GRADE_LABELS
from nkr_tui.rules.pool import base_roll
from nkr_tui.rules.readings import Reading, ReadingRow
from nkr_tui.rules.systems.nkr import Nkr, Outcome
from nkr_tui.rules.systems.one_roll import OneRoll, Pace
from nkr_tui.rules.systems.scale import Scale
from nkr_tui.workshop.design import Design
from nkr_tui.workshop.edits import following, with_base
from nkr_tui.workshop.odds import USUAL_BASES
from nkr_tui.workshop.toml_writing import Data

USUAL_DICE = (2, 3, 4, 6, 8, 10, 12, 20, 100)
_LABEL = Setting("label", "Name", "What the table is told.")
_GRADE = Setting(
    "grade",
    "Grade",
    "In a fight, a success lands your blow, a failure lands theirs, and mixed lands both.",
    choices={label.lower(): grade for grade, label in GRADE_LABELS.items()},
)
_READING = (
    Setting("name", "Name", "Such as damage, or location."),
    Setting("die", "Die", choices={"the highest kept": "highest", "the lowest kept": "lowest"}),
    Setting(
        "when",
        "Read",
        "An opponent's blow reads the dice upside down.",
        choices={"unless it fails": "hit", "when a blow lands": "blow", "always": "always"},
    ),
)


def turn_base(base: str, steps: int, use: Callable[[str], object]) -> None:
    """On to the next of the usual dice that the game's tables fit on."""

    def size(dice: str) -> tuple[int, ...]:
        roll = base_roll(dice)
        return *roll.span, -roll.largest

    further = (
        it for it in USUAL_BASES if (size(it) > size(base) if steps > 0 else size(it) < size(base))
    )
    for other in sorted(further, key=size, reverse=steps < 0):
        with suppress(Refusal):
            use(other)
            return
    raise Refusal("No more of the usual dice fit this game's tables. Enter takes any others.")


def nkr_parts(design: Design, game: Nkr) -> Iterator[GamePart]:
    def use(base: str) -> None:
        design.change(*with_base(design.before_changes_to(("base",)), base))

    def turn_modifier(steps: int) -> None:
        largest, now = game.roll.largest, game.roll.modifier_size
        sizes = sorted({now, largest, *(size for size in USUAL_DICE if size < largest)})
        size = sizes[min(max(sizes.index(now) + steps, 0), len(sizes) - 1)]
        if size == now == largest:
            raise Refusal(f"The modifier die can be no larger than the base's d{largest}.")
        design.change((("modifier_die",), None if size == largest else f"d{size}"))

    yield heading("Dice")
    yield GamePart(
        ("base",),
        "Base",
        game.base,
        partial(text_form, "Base dice", "Dice", use, hint=f"now {game.base}; any, such as 1d4+1d8"),
        partial(turn_base, game.base, use=use),
        hint="Always rolled. The outcomes keep their chances as nearly as the new dice allow.",
    )
    modifier = Setting(
        "modifier_die", "Modifier die", "One more is rolled for each point of the net."
    )
    part = setting_part(design, (), game, modifier)
    yield replace(part, value=f"d{game.roll.modifier_size}", turn=turn_modifier)
    yield heading("Outcomes")
    bands = Bands(
        design, ("outcomes",), "an outcome", Outcome, (_LABEL, _GRADE), {"grade": "mixed"}
    )
    for at, part in bands.parts(lambda at: game.outcomes[at].title):
        outcome = game.outcomes[at]
        yield from with_effects(design, replace(part, grade=outcome.grade), outcome.effects)
    yield bands.adding("It takes its totals from the others.")
    yield heading("Readings")
    for at, reading in enumerate(game.readings):
        yield from _reading_parts(design, game, at, reading)
    hint = "Something more to read from the same dice, such as damage or where a shot lands."
    yield adding(("readings",), "Add a reading", partial(_reading_form, design, None), hint)


def _reading_parts(design: Design, game: Nkr, at: int, reading: Reading) -> Iterator[GamePart]:
    def remove() -> str:
        effects = following(design, "change", reading.name, None)
        design.change(*effects, (place, None), place=place)
        return f"Removed {reading.name}{', and the effects that read it' * bool(effects)}."

    def label(row: int) -> str:
        return (
            ", ".join(filter(None, (reading.rows[row].label, reading.rows[row].harm))) or "the face"
        )

    place = ("readings", at)
    edit = partial(_reading_form, design, at)
    yield GamePart(place, reading.name, f"{reading.die} die", edit, remove=remove)
    harms = {"none": None} | named(game.harm.names)
    settings = (
        replace(_LABEL, hint="With none, the reading is the face."),
        Setting(
            "harm", "Harm", "If any row has one, readings decide what blows do.", choices=harms
        ),
        Setting("spares_unhurt", "Spares", "An opponent's cannot kill the unhurt.", choices=SWITCH),
    )
    whole = write_range(1, game.roll.largest)
    bands = Bands(design, (*place, "rows"), "a row", ReadingRow, settings, {}, whole)
    for row, part in bands.parts(label, depth=1):
        yield from with_effects(design, part, reading.rows[row].effects)
    yield bands.adding("Give some faces a name, a harm or effects.", depth=1)


def _reading_form(design: Design, at: int | None) -> Form:
    rows = design.rows(("readings",))
    to = len(rows) if at is None else at

    def save(reading: Data) -> None:
        others = [*rows[:to], *rows[to + 1 :]]
        if any(fold(it["name"]) == fold(reading["name"]) for it in others):
            raise Refusal(f"There is already a reading called {reading['name']}.")
        renamed = (
            [] if at is None else following(design, "change", rows[at]["name"], reading["name"])
        )
        put = (("readings",), [*others[:to], reading, *others[to:]])
        design.change(put, *renamed, place=("readings", to))

    title = "Add a reading" if at is None else "Change a reading"
    return table_form(
        title, Reading, _READING, {"die": "highest"} if at is None else rows[at], save
    )


def scale_parts(design: Design, game: Scale) -> Iterator[GamePart]:
    yield heading("Dice")
    for setting in (
        Setting("difficulty", "Difficulty", "What a d10 must reach, unless the GM says.", number),
        Setting("most_dice", "Most dice", "However skilled someone is.", number),
        Setting("risks", "Its words", "Ten of them, from 1 to 10, with commas between.", words),
    ):
        yield setting_part(design, (), game, setting)
    yield heading("Extra dice")
    extras = {
        "loose": "A loose skill",
        "extreme": "An apt skill",
        "legendary": "A legend",
        "stat": "A stat",
    }
    for key, label in extras.items():
        setting = Setting(key, label, "The dice that it adds. The chart is for no skill.", number)
        yield setting_part(design, ("extra_dice",), game.extra_dice, setting)


def one_roll_parts(design: Design, game: OneRoll) -> Iterator[GamePart]:
    yield heading("Dice")
    for setting in (
        Setting("target", "Usual target", "What the d10 must reach, unless the GM says.", number),
        Setting("most_competences", "Most skills", "How many count on each side.", number),
        Setting(
            "attrition_dice", "Attrition dice", "The sizes that the ante climbs through.", numbers
        ),
    ):
        yield setting_part(design, (), game, setting)
    fights = (
        Setting("fight_die", "First die", "Its size. Empty for a d6, or the next above.", number),
        Setting(
            "spend_past_faces",
            "Past faces",
            "A margin can move a die past its faces.",
            choices=SWITCH,
        ),
        Setting("loser_beaten", "Loser beaten", "One roll is the whole fight.", choices=SWITCH),
        Setting(
            "numbers", "Numbers", choices={"+1 for twice as many": "double", "as a group": "group"}
        ),
    )
    yield GamePart(
        ("fight_die",), "Fights…", edit=partial(form_at, design, (), "Fights", OneRoll, fights)
    )
    factor = Setting("factor", "Times", "The time planned is multiplied by this.", decimal)
    yield heading("Time")
    time = Bands(design, ("time",), "a pace", Pace, (_LABEL, factor), {"factor": 1})
    yield from (part for _, part in time.parts(lambda at: game.time[at].label))
    yield time.adding()
    yield heading("Impact")
    impact = Bands(design, ("impact",), "an impact", Band, (_LABEL,), {})
    yield from (part for _, part in impact.parts(lambda at: game.impact[at].label))
    yield impact.adding()
