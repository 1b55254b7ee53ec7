"""Called rolls, proposals, and the choices that come after a roll."""

import pytest

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.commands.rolls import Check
from nkr_tui.game.grammar.parse import parse
from nkr_tui.game.grammar.verb import Context


def rolls(seat):
    return [entry for entry in seat.entries if entry.kind == "check"]


def typed(seat, line):
    return parse(line, Context(seat.view))


def test_a_call_survives_a_restart_and_is_rolled_once(ford):
    game = ford()
    game.gm.do("/call Mira climb +Rope stakes=she falls")
    game.restart()
    ana = game.seat("Ana")
    assert "Stakes: she falls" in ana.log
    press = typed(ana, "/accept")
    ana.request(press)
    with pytest.raises(Refusal, match="already been answered"):
        ana.request(press)
    assert [(e.who, len(e.roll.dice)) for e in rolls(game.gm)] == [("Mira", 2)]


def test_only_its_player_or_the_gm_answers_a_call(ford):
    game = ford()
    game.gm.do("/call Mira climb")
    with pytest.raises(Refusal, match="for Ana to answer"):
        game.seat("Ben").do("/accept")
    with pytest.raises(Refusal, match="Only the GM can type real dice"):
        game.seat("Ana").do("/accept dice=20")
    game.gm.do("/accept Mira dice=12")
    assert game.gm.last.roll.total == 12


def test_a_call_can_be_refused(ford):
    game = ford()
    game.gm.do("/call Mira climb")
    ana = game.seat("Ana")
    press = typed(ana, "/refuse")
    ana.request(press)
    assert not game.gm.view.pending and not rolls(game.gm)
    with pytest.raises(Refusal, match="already been answered"):
        ana.request(press)


def test_no_one_rolls_on_terms_that_they_never_saw(ford):
    game = ford()
    ana = game.seat("Ana")
    game.gm.do("/call Mira climb")
    stale = typed(ana, "/accept")
    game.gm.do("/stunt quietly")
    with pytest.raises(Refusal, match="terms have just changed"):
        ana.request(stale)
    game.gm.do("/mod -1 Rain")
    assert "changed since the call" in ana.do("/accept")
    assert not rolls(ana)
    ana.do("/accept")
    assert [factor.label for factor in ana.last.roll.factors] == ["Rain", "quietly"]


def test_a_call_outlives_a_modifier_that_it_left_out(ford):
    game = ford()
    game.gm.do("/mod -1 Rain", "/call Mira climb without=ra", "/drop Rain", "/accept dice=12")
    assert game.gm.last.roll.factors == ()


def test_a_players_check_is_a_proposal(ford):
    game = ford()
    ana = game.seat("Ana")
    ana.do("/check jump +20", "/check climb +Rope")
    with pytest.raises(Refusal, match="for the GM to answer"):
        ana.do("/accept")
    game.gm.do("/accept")
    assert [entry.text for entry in rolls(ana)] == ["climb"]
    assert not ana.view.pending


def test_the_gm_can_roll_a_proposal_on_other_terms_but_once(ford):
    game = ford()
    game.seat("Ana").do("/check climb +5")
    [proposal] = game.gm.view.pending
    command = Check(draft=proposal.draft.but(modifiers=()), replacing=proposal.id)
    game.gm.request(command)
    with pytest.raises(Refusal, match="already been answered"):
        game.gm.request(command)
    assert [entry.roll.factors for entry in rolls(game.gm)] == [()]


def test_between_two_players_both_confirm_and_again_after_a_change(ford):
    game = ford("one-roll")
    ana, ben = game.seat("Ana"), game.seat("Ben")
    game.gm.do("/call Mira wrestle fight=Oskar")
    ana.do("/accept")
    ben.do("/ante", "/accept")
    assert not rolls(ana)
    ana.do("/accept")
    assert [die.sides for die in rolls(ana)[0].roll.dice] == [10, 8, 8]


def test_even_a_trusted_player_needs_the_others_consent(ford):
    game = ford()
    game.gm.do("/option trust=yes")
    game.seat("Ana").do("/check stab fight=Oskar")
    assert not rolls(game.gm)
    game.seat("Ben").do("/accept")
    assert len(rolls(game.gm)) == 1


def test_the_ante_stops_at_a_d10(ford):
    gm = ford("one-roll").gm
    gm.do("/call Mira fight=Ogre", "/ante", "/ante")
    with pytest.raises(Refusal, match="as high as it goes, d10"):
        gm.do("/ante")


def test_the_gm_rules_on_an_argued_skill(ford):
    game = ford("scale")
    ana = game.seat("Ana")
    game.gm.do("/call Mira cut the rope")
    ana.do("/argue Poetry")
    with pytest.raises(Refusal, match="yet to rule"):
        ana.do("/accept")
    game.gm.do("/refuse")
    ana.do("/argue ++knife")
    game.gm.do("/accept")
    ana.do("/accept")
    assert len(ana.last.roll.dice) == 3
    assert game.gm.do("/who cutting ropes").splitlines() == [
        "Mira: Knife Work (ruled extremely relevant for “cut the rope”, difficulty 6)",
        "Mira: Poetry (ruled no help for “cut the rope”, difficulty 6)",
    ]


def test_who_is_good_goes_by_likeness_until_there_is_a_ruling(ford):
    gm = ford().gm
    gm.do("/skill Oskar Lockpicking")
    assert gm.do("/who pick the lock") == "Oskar: Lockpicking"
    gm.do("/check Mira pick the lock +Knife")
    assert gm.do("/who picking a lock").startswith("Mira: Knife Work (ruled relevant")
    assert "your call" in gm.do("/who bake bread")


def test_a_pick_survives_a_restart(ford):
    game = ford("scale")
    game.gm.do("/table Mood: 1-4 hostile; 5-8 wary; 9-10 needy")
    game.gm.do("/check Mira greet ++Poetry table=Mood dice=2,5,6")
    game.restart()
    ana = game.seat("Ana")
    with pytest.raises(Refusal, match="The dice offer 2 hostile, 5 wary or 6 wary"):
        ana.do("/pick needy")
    ana.do("/pick hostile")
    assert (ana.last.text, ana.view.pending) == ("picks 2, hostile", [])


def test_a_spend_survives_a_restart_and_wears_down_a_whole_side(ford):
    game = ford("one-roll")
    game.gm.do("/check Mira fight=Ogre help=Oskar attrition=d8 dice=8,7,4")
    assert game.gm.sheet("Mira").tally == 0
    game.restart()
    game.seat("Ana").do("/spend -1 +2")
    sheets = [game.gm.sheet(name) for name in ("Mira", "Oskar", "Ogre")]
    assert [(c.tally, c.harm) for c in sheets] == [(6, "injured")] * 3


def test_when_the_opponent_wins_the_gm_spends(ford):
    game = ford("one-roll")
    game.gm.do("/check Mira fight=Ogre dice=2,1,3")
    with pytest.raises(Refusal, match="for the GM to answer"):
        game.seat("Ana").do("/accept")
    game.gm.do("/accept")
    assert (game.gm.sheet("Mira").tally, game.gm.sheet("Ogre").tally) == (1, 0)


def test_a_tally_injures_downs_and_kills_until_rest_clears_it(ford):
    gm = ford("one-roll").gm
    harms = []
    for narrowest_win in (6, 5, 5):
        gm.do(f"/check Mira fight=Ogre dice={narrowest_win},1,5")
        harms.append(gm.sheet("Ogre").harm)
    assert harms == ["injured", "downed", "dead"]
    gm.do("/rest")
    assert gm.sheet("Mira").tally == 0


def test_the_losers_fate_survives_a_restart_and_the_gm_can_choose_it(ford):
    game = ford()
    game.gm.do("/check Mira fight=Ogre harm=chosen dice=15")
    game.restart()
    [waiting] = game.gm.view.pending
    assert (waiting.waiting_on, game.gm.sheet("Ogre").harm) == (("Ana",), "unharmed")
    with pytest.raises(Refusal, match="dice have fallen"):
        game.gm.request(Check(draft=typed(game.gm, "/check").draft, replacing=waiting.id))
    game.gm.do("/fate downed tied to a tree")
    assert game.gm.sheet("Ogre").harm == "downed"
