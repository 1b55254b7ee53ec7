"""Harm: what a blow does, the ladder, and the rulings on groups and clashes."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from nkr_tui.common.text import signed
from nkr_tui.journal.rulebook import fights_by_attrition, penalty_words
from nkr_tui.present.dialogs import Form, text_form
from nkr_tui.present.workshop.dice_parts import turn_base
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
    setting_part,
    table_form,
)
from nkr_tui.rules.harm import HarmBand, HarmStep
from nkr_tui.rules.ruleset import ClashRules
from nkr_tui.rules.systems.one_roll import OneRoll
from nkr_tui.workshop.design import Design
from nkr_tui.workshop.edits import BY_STEP, STEPS, with_harm_dice, with_step, without_step
from nkr_tui.workshop.toml_writing import Data

HARM = ("harm",)
_MODE = Setting(
    "mode",
    "Blows",
    "Severity is weapon less armour. It can pick the harm, or be the net of a harm roll.",
    choices={
        "automatic": "automatic",
        "rolled": "rolled",
        "winner's choice": "chosen",
        "effects only": "none",
    },
)
_CLASH = (
    Setting("skills", "Skills", choices={"each side's best": "best", "all that are named": "all"}),
    Setting("rating", "Rating", choices={"of the most numerous": "most", "the best": "best"}),
    Setting("lethal", "Lethal", "Whether a clash's blow can kill.", choices=SWITCH),
)


def harm_parts(design: Design) -> Iterator[GamePart]:
    ruleset, harm = design.ruleset, design.ruleset.harm
    yield heading("Harm")
    yield setting_part(design, HARM, harm, _MODE)
    if harm.is_used:
        yield from _ladder_parts(design)
    if harm.mode == "rolled":
        yield from _rolled_parts(design)
    yield heading("Groups")
    helpers = {"as a group": "group", "+1 each": "each"}
    hint = "As a group, one helper is +1, two or three are +2, and four to seven are +3."
    yield setting_part(design, (), ruleset, Setting("helpers", "Helpers", hint, choices=helpers))
    hint = "The part of its bonus for size that a group adds to the severity of its blows."
    yield setting_part(design, HARM, harm, Setting("group_blow", "A group's blow", hint, decimal))
    hint = "Whether there is a limit to how many of a group one attacker can put out."
    limit = "no" if harm.most_lost is None else "yes"
    switch = partial(
        design.change, ((*HARM, "most_lost"), None if harm.most_lost is None else False)
    )
    if harm.is_used:
        place = (*HARM, "most_lost")
        yield GamePart(place, "Limited losses", limit, switch, lambda _: switch(), hint=hint)
    clash = partial(form_at, design, ("clash",), "Clashes", ClashRules, _CLASH)
    yield GamePart(("clash",), "Clashes…", edit=clash, hint="A fight between two whole sides.")


def _ladder_parts(design: Design) -> Iterator[GamePart]:
    harm = design.ruleset.harm
    by_tally = fights_by_attrition(design.ruleset)
    key, least = ("tally", harm.tallies) if by_tally else ("automatic", harm.severities)

    def turn(at: int, name: str, steps: int) -> None:
        puts = with_step(design, at, design.at((*STEPS, at)), {key: least[name] + steps})
        design.change(*puts, place=(*STEPS, at))

    for at, step in enumerate(harm.ladder[1:]):
        yield GamePart(
            (*STEPS, at),
            ", ".join(filter(None, (step.name, penalty_words(step)))),
            str(least[step.name]) if by_tally else signed(least[step.name]),
            partial(_step_form, design, at),
            partial(turn, at, step.name),
            partial(_remove_step, design, at),
            hint=f"← and → set the least {'attrition' if by_tally else 'severity'} that does it.",
            around=("from ", ""),
        )
    yield adding(STEPS, "Add a step", partial(_step_form, design, None), "Another way to be hurt.")
    again = {"a step worse": None} | named(harm.names[1:])
    critical = Setting("critical", "A critical adds", "To the severity of its blow.", number)
    if harm.mode == "rolled":
        hint = "To the net of its harm roll. The dice for that are then thrown in every fight."
        critical = replace(critical, key="rolled_critical", hint=hint)
    for setting in (
        critical,
        Setting("second_injury", "Hurt again", "What a blow that is no worse does.", choices=again),
        Setting(
            "hurt_opponents",
            "Hurt opponents",
            "Whether their harm helps the actor.",
            choices=SWITCH,
        ),
    ):
        if setting.key not in design.ruleset.idle_harm_keys:
            yield setting_part(design, HARM, harm, setting)


def _remove_step(design: Design, at: int) -> None:
    design.change(*without_step(design, at), place=(*STEPS, at))


def _step_form(design: Design, at: int | None) -> Form:
    harm = design.ruleset.harm
    settings = [
        Setting("name", "Name", "Such as grazed, or out cold."),
        Setting("modifier", "Modifier", "What it does to every check, as in -1.", number),
        Setting("out", "Out", "Whether it puts them out of the fight.", choices=SWITCH),
        Setting("dead", "Dead", choices=SWITCH),
        Setting(
            "automatic", "From severity", "The least weapon, less armour, that does it.", number
        ),
        Setting("group_loss", "Part of a group", "That it puts out, from 0 to 1.", decimal),
    ]
    if harm.most_lost is not None:
        settings.append(Setting("most_lost", "But at most", "For each attacker.", number))
    if isinstance(design.ruleset, OneRoll):
        settings.append(Setting("tally", "From attrition", "The least tally that does it.", number))
    shown: Data = {"automatic": harm.severities[harm.names[1]] + 1}
    if at is not None:
        step = harm.ladder[at + 1]
        own = harm.severities[step.name], harm.tallies[step.name], harm.share(step), harm.cap(step)
        shown = design.at((*STEPS, at)) | dict(zip(BY_STEP, own, strict=True))

    def save(table: Data) -> None:
        given = {key: table.pop(key, None) for key in BY_STEP}
        changed = {key: it for key, it in given.items() if it != shown.get(key)}
        if at is None:
            changed["automatic"] = given["automatic"]
        puts = with_step(design, at, table, changed)
        ladder = dict(puts).get(STEPS) or design.rows(STEPS)
        design.change(*puts, place=(*STEPS, ladder.index(table)))

    title = "Add a step" if at is None else "Change a step"
    required = ("automatic", *["tally"] * (at is not None))
    return table_form(title, HarmStep, settings, shown, save, required, new=at is None)


def _rolled_parts(design: Design) -> Iterator[GamePart]:
    harm = design.ruleset.harm

    def use(base: str) -> None:
        design.change(*with_harm_dice(design, base))

    def label(at: int) -> str:
        return ", ".join(filter(None, (harm.rolled_rows[at].label, harm.rolled_rows[at].harm)))

    yield heading("The harm roll")
    edit = partial(text_form, "Harm dice", "Dice", use, hint=f"now {harm.base}")
    turn = partial(turn_base, harm.base, use=use)
    yield GamePart(
        (*HARM, "base"), "Dice", harm.base, edit, turn, hint="The severity is their net."
    )
    settings = (Setting("harm", "Harm", choices=named(harm.names)), Setting("label", "Told as"))
    bands = Bands(design, (*HARM, "rolled"), "a row", HarmBand, settings, {"harm": harm.names[1]})
    yield from (part for _, part in bands.parts(label))
    yield bands.adding()
