"""The two bundled games that have tracks, played with real dice."""

import pytest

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
