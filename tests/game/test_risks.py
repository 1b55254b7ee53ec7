"""The harm that is shown before a roll, against what every possible throw does to the sheets."""

import re
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import product
from pathlib import Path
from random import Random

import pytest

from nkr_tui.common.text import signed
from nkr_tui.game.characters import Character
from nkr_tui.game.commands.answers import Accept, Spend
from nkr_tui.game.commands.campaign import UseRuleset
from nkr_tui.game.commands.rolls import Check
from nkr_tui.game.consequences import consequences
from nkr_tui.game.effects import suffer, wounds
from nkr_tui.game.events import NoLog, apply
from nkr_tui.game.grammar.parse import parse
from nkr_tui.game.grammar.verb import Context
from nkr_tui.game.handlers.deciding import decide
from nkr_tui.game.pending import Pending
from nkr_tui.game.planning import plan_check
from nkr_tui.game.seats import GM
from nkr_tui.game.tracks import moved_gauges, track_news
from nkr_tui.game.view import View

MOVE = re.compile(r"[+−]\d$")


def after(command, state):
    events = decide(command, View(GM, state), state, NoLog(), Random(1), 1).events
    return apply(state, (change for event in events for change in event.changes))


CAST = (
    "/pc Mira skills=Knife tally=3 weapon=1",
    "/pc Oskar armour=1 tally=8",
    "/scene Ford",
    "/npc Goblins count=5 tally=2",
    "/npc Ogre weapon=2 armour=1 rating=1 tally=3",
)
TRACKED = Path(__file__).with_name("tracked.toml")
ROLLED = TRACKED.read_text().replace(
    'mode = "none"',
    'mode = "rolled"\nbase = "1d3"\nrolled = [{range = "1", harm = "unharmed"},'
    ' {range = "2", harm = "grazed"}, {range = "3", harm = "slain"}]',
)


def every_throw(new_game, rules, line):
    """The plan, the sheets before it, and the state after each way that its dice can fall."""
    gm = new_game(TRACKED if rules in ("tracked", "rolled") else rules).gm
    if rules == "rolled":
        gm.request(UseRuleset(name="rolled", source=ROLLED))
    gm.do(*CAST, f"/set Mira harm={gm.view.ruleset().harm.names[1]}")
    if rules in ("tracked", "rolled"):
        gm.do("/track Mira Stress =3", "/track Mira HP =4", "/track Ogre HP =4")
        gm.do("/track Goblins HP =4")
    view = gm.view
    draft = parse(line, Context(view)).draft
    planned = plan_check(draft, view)
    throws = product(*(range(1, die.sides + 1) for die in planned.plan.dice))
    checks = (Check(draft=draft.but(dice=",".join(map(str, faces)))) for faces in throws)
    return planned, view, [after(check, view.state) for check in checks]


def shares(things, out_of):
    return {thing: Fraction(count, out_of) for thing, count in Counter(things).items()}


@pytest.mark.parametrize(
    "rules, line",
    [
        ("nkr-d20", "/check Mira +4 fight=Goblins"),
        ("nkr-d20", "/harm Mira vs=Ogre -1"),
        ("nkr-story", "/check Oskar fight=Ogre +1"),
        ("nkr-d6", "/clash +1"),
        ("nkr-cowboy", "/check Mira fight=Ogre +2"),
        ("nkr-cowboy", "/check Oskar fight=Ogre +1"),
        ("nkr-d8", "/check Mira vs=Ogre harm=+1 +3"),
        ("nkr-d4d8", "/check Oskar fight=Goblins +2"),
        ("scale", "/check Mira +Knife fight=Goblins"),
        ("one-roll", "/check Mira fight=Ogre help=Oskar attrition=d4"),
        ("one-roll", "/check Mira fight=Ogre vs=Goblins harm=+0 attrition=d4"),
        ("tracked", "/check Mira fight=Ogre"),
        ("tracked", "/check Mira fight=Goblins stunt=push +3"),
        ("tracked", "/check Mira vs=Ogre stunt=rally +2"),
        ("tracked", "/clash +2"),
        ("rolled", "/check Oskar fight=Goblins +3"),
    ],
)
def test_risks_are_exact(new_game, rules, line):
    planned, view, states = every_throw(new_game, rules, line)
    seen, ruleset = [], view.ruleset()
    for state in states:
        for waiting in (it for it in state.all(Pending) if it.choice.kind == "spend"):
            unspent = Spend(pending=waiting.id, revision=waiting.revision, own=0, theirs=0)
            state = after(unspent, state)
        for before in view.characters:
            now = state.get(Character, before.id)
            seen += filter(None, [wounds(before, now), *track_news(before, now, ruleset)[0]])
    risks = (it for it in planned.entry.details if it.probability and not MOVE.search(it.text))
    shown = {it.text.removeprefix("GM only: "): it.probability for it in risks}
    assert shown
    assert shown == shares(seen, len(states))


def test_the_chance_that_a_track_moves_is_exact(new_game):
    planned, view, states = every_throw(new_game, "tracked", "/check Oskar fight=Ogre +2")
    moves = defaultdict(list)
    before = view.find_character("Oskar")
    for state in states:
        for old, new in moved_gauges(before, state.get(Character, before.id), view.ruleset()):
            moves[old.name].append(new.value - old.value)
    shown = {it.text: it.probability for it in planned.entry.details}
    for track, changes in moves.items():
        least, most = (signed(pick(changes, key=abs)) for pick in (min, max))
        assert shown[f"Oskar: {track} {least} to {most}"] == Fraction(len(changes), len(states))
    assert len(moves) == 2


@pytest.mark.parametrize(
    "rules, line",
    [
        ("nkr-story", "/check Mira fight=Goblins +4"),
        ("nkr-cowboy", "/check Oskar fight=Ogre +1"),
        ("nkr-d6", "/check Mira fight=Ogre harm=chosen"),
        ("one-roll", "/clash attrition=d4"),
        ("rolled", "/check Oskar fight=Goblins +3"),
    ],
)
def test_consequences_are_what_happens_when_every_default_is_taken(new_game, rules, line):
    planned, view, states = every_throw(new_game, rules, line)
    happened = []
    for state in states:
        while waiting := next(iter(state.all(Pending)), None):
            state = after(Accept(pending=waiting.id, revision=waiting.revision), state)
        happened.append(tuple(state.get(Character, c.id).but(acted=0) for c in view.characters))
    promised = defaultdict(Fraction)
    for effects, chance in consequences(planned).items():
        sheets = {character.id: character for character in view.characters}
        for effect in (it for it in effects if it.target in sheets):
            sheets[effect.target] = suffer(sheets[effect.target], effect, view.ruleset())
        promised[tuple(sheets.values())] += chance
    assert promised == shares(happened, len(states))
