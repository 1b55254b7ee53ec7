"""Defaults that keep a slip from leaking a secret or changing the wrong thing."""

import pytest

from nkr_tui.rules.refusal import Refusal


@pytest.mark.parametrize("line", ["/check Sniper aim", "/harm Sniper", "/call Sniper aim"])
def test_a_roll_among_hidden_npcs_alone_leaves_no_trace(game, line):
    game.gm.do("/scene Street", "/npc Sniper hidden=yes")
    ana = game.seat("Ana")
    before = ana.log, len(ana.updates)
    game.gm.do(line)
    assert (ana.log, len(ana.updates)) == before


def test_the_gm_is_told_when_players_see_a_roll_veiled(game):
    game.gm.do("/pc Mira", "/npc Sniper hidden=yes", "/check Sniper shoot vs=Mira")
    assert "[players see “unseen”] Sniper: shoot vs Mira" in game.gm.log
    assert "\nunseen: shoot vs Mira" in game.seat("Ana").log


def test_a_clash_during_prep_does_not_fall_on_the_scene_in_play(gm):
    gm.do("/pc Mira", "/scene Street", "/npc Thug", "/prep Crypt")
    with pytest.raises(Refusal, match="Crypt is only prepared"):
        gm.do("/clash")


def test_a_player_cannot_raise_their_own_skills_unless_trusted(game):
    ana = game.seat("Ana")
    with pytest.raises(Refusal, match="Only the GM can give a skill a rank"):
        ana.do("/pc Mira skills=Everything 5")
    ana.do("/pc Mira skills=Poetry")
    with pytest.raises(Refusal, match="legendary"):
        ana.do("/skill Poetry*")
    game.gm.do("/option trust=yes")
    ana.do("/skill Poetry 2")
    assert ana.sheet("Mira").skills[0].value == 2
