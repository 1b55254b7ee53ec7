"""The harm that is shown before a roll, against what every possible throw does to the sheets."""

from collections import Counter
from fractions import Fraction
from itertools import product
from random import Random

import pytest

from nkr_tui.game.characters import Character
from nkr_tui.game.commands.answers import Spend
from nkr_tui.game.commands.rolls import Check
from nkr_tui.game.effects import wounds
from nkr_tui.game.events import NoLog, apply
from nkr_tui.game.grammar.parse import parse
from nkr_tui.game.grammar.verb import Context
from nkr_tui.game.handlers import decide
from nkr_tui.game.pending import Pending
from nkr_tui.game.planning import plan_check
from nkr_tui.game.seats import GM
from nkr_tui.game.view import View


def after(command, state):
    events = decide(command, View(GM, state), state, NoLog(), Random(1), 1).events
    return apply(state, (change for event in events for change in event.changes))


@pytest.mark.parametrize(
    "rules, line",
    [
        ("nkr-d20", "/check Mira +5 fight=Goblins"),
        ("nkr-d20", "/harm Mira vs=Ogre -1"),
        ("nkr-story", "/check Oskar fight=Ogre +1"),
        ("nkr-d6", "/clash +1"),
        ("nkr-cowboy", "/check Mira fight=Ogre +2"),
        ("nkr-d8", "/check Mira vs=Ogre harm=+1 +3"),
        ("nkr-d4d8", "/check Oskar fight=Goblins +2"),
        ("scale", "/check Mira +Knife fight=Goblins"),
        ("one-roll", "/check Mira fight=Ogre help=Oskar"),
        ("one-roll", "/check Mira fight=Ogre vs=Goblins harm=+0 +3"),
    ],
)
def test_risks_are_exact(new_game, rules, line):
    gm = new_game(rules).gm
    gm.do(
        "/pc Mira skills=Knife harm=injured tally=3 weapon=1",
        "/pc Oskar armour=1 tally=8",
        "/scene Ford",
        "/npc Goblins count=5 tally=2",
        "/npc Ogre weapon=2 armour=1 rating=1 tally=3",
    )
    view = gm.view
    draft = parse(line, Context(view)).draft
    planned = plan_check(draft, view)
    throws = list(product(*(range(1, die.sides + 1) for die in planned.plan.dice)))
    seen = Counter()
    for faces in throws:
        state = after(Check(draft=draft.but(dice=",".join(map(str, faces)))), view.state)
        for waiting in (it for it in state.all(Pending) if it.choice.kind == "spend"):
            unspent = Spend(pending=waiting.id, revision=waiting.revision, own=0, theirs=0)
            state = after(unspent, state)
        seen.update(wounds(c, state.get(Character, c.id)) for c in view.characters)
    shown = {d.text: d.probability for d in planned.entry.details if d.probability}
    assert shown
    assert shown == {text: Fraction(n, len(throws)) for text, n in seen.items() if text}
