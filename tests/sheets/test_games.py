"""The two bundled games that have tracks, played with real dice."""

from collections import Counter
from dataclasses import replace
from functools import cache, reduce
from itertools import islice
from pathlib import Path

import pytest

from nkr_tui.common.text import signed
from nkr_tui.game.consequences import consequences
from nkr_tui.game.draft import Draft, Modifier
from nkr_tui.game.effects import suffer
from nkr_tui.game.planning import plan_check
from nkr_tui.game.state import key_of
from nkr_tui.game.tracks import gauges


def values(seat, name):
    return [gauge.value for gauge in gauges(seat.sheet(name), seat.view.ruleset())]


@pytest.mark.parametrize(
    ("face", "after"), [(1, [5, 2]), (5, [4, 3]), (8, [4, 3]), (9, [3, 3]), (12, [2, 3])]
)
def test_each_outcome_of_the_horror_game_moves_stress_and_light(new_game, face, after):
    gm = new_game("nkr-horror").gm
    gm.do("/pc Mira Stress=3", f"/check Mira listen dice={face}")
    assert values(gm, "Mira") == after


@pytest.mark.parametrize(
    ("dice", "quill", "ogre"), [("7,5", 12, 17), ("6,2", 8, 20), ("3,1", 5, 23), ("8,8", 12, 14)]
)
def test_the_lower_die_of_the_dungeon_game_is_the_damage(delve, dice, quill, ogre):
    gm = delve.gm
    gm.do("/set Quill weapon=1 armour=1", "/set Ogre weapon=2")
    gm.do(f"/check Quill fight=Ogre dice={dice}")
    assert (values(gm, "Quill")[0], values(gm, "Ogre")[0]) == (quill, ogre)


def stress_odds(gm, net):
    """After each roll, the chances of being at least Shaken, and Broken, who rolls no more."""
    view = gm.view
    rules, mira = view.ruleset(), gm.sheet("Mira")

    @cache
    def following(sheet):
        if not sheet.standing:
            return [(sheet, 1)]
        now = replace(view, state=view.state.updated([(key_of(sheet), sheet)]))
        planned = plan_check(Draft(actor=sheet.id, modifiers=(Modifier(value=net),)), now)
        return [
            (reduce(lambda it, effect: suffer(it, effect, rules), effects, sheet), chance)
            for effects, chance in consequences(planned).items()
        ]

    odds = {mira: 1}
    while True:
        before, odds = odds, Counter()
        for sheet, chance in before.items():
            for after, step in following(sheet):
                odds[after] += chance * step
        stress = [(gauges(it, rules)[0].value, chance) for it, chance in odds.items()]
        yield [sum(chance for value, chance in stress if value >= least) for least in (5, 8)]


@pytest.mark.parametrize("net", [-1, 0, 1])
def test_the_manual_has_the_odds_of_stress_in_the_horror_game(new_game, net):
    gm = new_game("nkr-horror").gm
    gm.do("/pc Mira")
    odds = list(islice(stress_odds(gm, net), 12))
    cells = (", ".join(f"{float(it):.0%}" for it in odds[rolls - 1]) for rolls in (4, 6, 8, 12))
    manual = (Path(__file__).parents[2] / "docs/rules.md").read_text(encoding="utf-8")
    assert f"| {signed(net)} | {' | '.join(cells)} |" in manual
