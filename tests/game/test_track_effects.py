"""Effects on tracks, and a ruleset's own ladder of harm."""

from pathlib import Path

import pytest

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.commands.campaign import UseRuleset
from nkr_tui.game.tracks import gauges
from nkr_tui.present.check.answers import stunt_dialog
from nkr_tui.rules.harm import HarmRules
from tests.game.test_rulings import net, risks
from tests.game.test_secrets import received
from tests.rules.bare import entry

TRACKED = Path(__file__).with_name("tracked.toml")
LADDER = (
    TRACKED.read_text().replace('mode = "none"', "").replace("weapons = true", 'when = "fight"')
)


@pytest.fixture
def game(ford):
    return ford(TRACKED)


def values(seat, name):
    return [it.value for it in gauges(seat.sheet(name), seat.view.ruleset())]


def test_hit_points_come_from_the_one_roll(gm):
    gm.do("/set Mira weapon=2", "/set Ogre armour=1", "/check Mira fight=Ogre dice=3,3")
    assert (values(gm, "Ogre"), gm.sheet("Ogre").harm) == ([2], "unharmed")
    gm.do("/check Oskar fight=Ogre without=Ogre dice=2,2")
    assert values(gm, "Oskar") == [3, 0]
    assert (net(gm, "Oskar"), net(gm, "Mira vs=Ogre")) == (-1, 1)


def test_a_worse_blow_adds_to_the_damage_or_is_refused(gm):
    gm.do("/check Mira vs=Ogre harm=+2 dice=3,3")
    assert values(gm, "Ogre") == [1]
    gm.request(UseRuleset(name="bare", source=TRACKED.read_text().replace(", weapons = true", "")))
    with pytest.raises(Refusal, match="changes nothing here"):
        gm.do("/check Mira vs=Ogre harm=+2")


def test_armour_cannot_heal(gm):
    gm.do("/set Mira armour=9", "/track Mira HP =4", "/check Mira fight=Ogre dice=2,2")
    assert values(gm, "Mira") == [4, 0]


def test_damage_needs_a_blow_and_other_effects_do_not(gm):
    gm.do("/check Mira persuade vs=Ogre dice=1,4")
    assert (values(gm, "Mira"), values(gm, "Ogre")) == ([6, 2], [6])
    assert gm.last.roll.readings == {"nerve": "rattled"}


def test_a_level_is_shown_beforehand_and_puts_someone_out(gm):
    gm.do("/track Mira Stress =5")
    assert risks(gm, "Mira +1") == {"Mira: Stress +1 to +2": "56.3%", "Mira is Broken": "56.3%"}
    gm.do("/check Mira +1 dice=1,1")
    assert not gm.sheet("Mira").standing
    assert [it.text for it in gm.last.details if it.milestone] == ["Mira is Broken"]


def test_a_group_loses_its_front_member(gm):
    gm.do("/npc Imps count=2", "/set Mira weapon=9", "/check Mira fight=Imps +1 dice=4,4")
    assert (gm.sheet("Imps").count, values(gm, "Imps")) == (1, [6])


def test_a_stunt_is_paid_for_whatever_falls_and_works_on_a_success(gm):
    assert (net(gm, "Mira stunt=push"), net(gm, "Mira stunt=rally")) == (1, -1)
    seen = []
    for terms in ("push -1 dice=2,2", "rally +1 dice=2,2", "rally +1 dice=4,4"):
        gm.do(f"/check Mira stunt={terms}")
        seen.append(values(gm, "Mira")[1])
    assert seen == [2, 2, 0]


def test_a_called_player_picks_among_the_games_stunts(game):
    ana = game.seat("Ana")
    game.gm.do("/call Mira leap")
    push = stunt_dialog(ana.view, ana.view.pending[0]).options[0]
    assert (push.label, push.note, push.detail) == ("push", "+1", "costs Stress +2")
    ana.request(push.step())
    assert ana.view.pending[0].entry.roll.summary.startswith("Net +1")


def test_a_stunt_that_cannot_be_paid_for_is_refused(gm):
    gm.do("/track Mira Stress =5")
    for who, cause in (("Mira", "Stress 5/6"), ("Ogre", "no Stress")):
        with pytest.raises(Refusal, match=f"{who} has {cause}, and cannot pay for push"):
            gm.do(f"/check {who} stunt=push")
    with pytest.raises(Refusal, match="push is named twice"):
        gm.do("/check Oskar stunt=push stunt=Push")


@pytest.mark.parametrize("system, faces", [("scale", "9"), ("one-roll", "9")])
def test_stunts_have_effects_in_every_system(system, faces):
    rules = f"""name = "X"\nsystem = "{system}"
        tracks = [{{name = "Ammo", size = 6, start = 6}}, {{name = "Fame", size = 6}}]
        stunts.volley = {{cost = {{track = "ammo", change = -2}}, effects = [
            {{track = "Fame", change = "+1"}}]}}"""
    told = [it.text for it in entry(f"/check stunt=volley dice={faces}", rules).details]
    assert told[-2:] == ["The actor: Ammo 4/6 (−2)", "The actor: Fame 1/6 (+1)"]


def test_a_row_that_an_opponent_reads_is_turned_round():
    rules = TRACKED.read_text().replace(
        'when = "blow"',
        'rows = [{range = "1-4", effects = ['
        '{who = "opponent", track = "Stress", change = "damage"}]}]',
    )
    assert "The actor: Stress 3/6 (+3)" in repr(entry("/check fight=Ogre dice=2,2", rules))
    assert "Stress" not in repr(entry("/check vs=Ogre dice=2,2", rules))


def test_a_secret_roll_holds_its_effects_and_a_void_takes_them_back(game):
    game.gm.do("/check Mira fight=Ogre to=gm dice=1,4")
    game.restart()
    gm = game.gm
    assert (values(gm, "Mira"), values(gm, "Ogre")) == ([6, 0], [6])
    gm.do("/reveal")
    assert (values(gm, "Mira"), values(gm, "Ogre")) == ([5, 2], [2])
    gm.do("/void")
    assert (values(gm, "Mira"), values(gm, "Ogre")) == ([6, 0], [6])


def test_a_void_leaves_only_the_track_that_has_moved_since(gm):
    gm.do("/check Mira fight=Ogre dice=1,4", "/track Mira HP -2", "/void")
    assert (values(gm, "Mira"), "Mira's tracks" in gm.log) == ([3, 0], True)


def test_a_lent_ruleset_leaves_the_sheets_their_own_tracks(gm):
    gm.do("/track Mira Stress =4")
    assert net(gm, "Mira rules=nkr-d20") == -1
    gm.do("/rules nkr-d20")
    assert "sheets have no Stress to change" in gm.do("/odds Mira rules=tracked")
    gm.do("/check Mira rules=tracked dice=1,1", "/rules tracked")
    assert values(gm, "Mira") == [6, 4]


def test_players_learn_nothing_of_where_an_npcs_track_stands(new_game):
    """Two games differ only in that, and a player is sent the same of both."""
    sent = []
    for hit_points in (6, 5):
        game = new_game(TRACKED, f"Game {hit_points}")
        game.gm.do("/pc Mira player=Ana weapon=1", "/scene Ford", "/npc Ogre", "/npc Imps count=2")
        ana = game.seat("Ana")
        game.gm.do(*(f"/track {npc} HP ={hit_points}" for npc in ("Ogre", "Imps")))
        game.gm.do("/call Mira fight=Ogre", "/call Mira fight=Imps")
        assert "GM only: Ogre is Down" in game.gm.log or hit_points == 6
        game.gm.do("/check Mira fight=Ogre dice=2,3", "/track Ogre HP +1", "/void")
        sent.append((ana.log, ana.do("/odds fight=Ogre"), ana.do("/odds fight=Imps")))
        assert "gm only" not in received(ana)
    assert sent[0] == sent[1]


def test_a_game_with_no_ladder_has_no_harm_roll(gm):
    gm.do("/rules nkr-dungeon")
    with pytest.raises(Refusal, match="has no harm roll"):
        gm.do("/harm Mira")


def test_a_ladder_is_fitted_with_numbers():
    steps = [{"name": "grazed"}, {"name": "bleeding"}, {"name": "out cold", "out": True}]
    rules = HarmRules(steps=[*steps, {"name": "slain", "dead": True}])
    assert rules.severities == {"grazed": -2, "bleeding": 0, "out cold": 2, "slain": 5}
    assert list(rules.tallies.values()) == [5, 7, 10, 15]
    assert [row.range for row in rules.rolled_rows] == ["1", "2-5", "6-9", "10-19", "20"]
    assert HarmRules(steps=steps).at_severity(20) == "out cold"


def test_blows_climb_the_ladder(gm):
    gm.request(UseRuleset(name="ladder", source=LADDER))
    seen = []
    for _ in range(4):
        gm.do("/harm Mira -1 dice=none")
        seen.append((gm.sheet("Mira").harm_word, gm.sheet("Mira").standing, net(gm, "Mira")))
    assert seen == [("grazed", True, 0), ("bleeding", True, -1), *[("out cold", False, 0)] * 2]
    gm.do("/harm Mira dice=20")
    with pytest.raises(Refusal, match="Mira is slain"):
        gm.do("/check Mira")


def test_a_fate_is_a_step_of_the_ladder(gm):
    gm.do("/set Ogre harm=grazed", "/check Mira fight=Ogre harm=chosen dice=4,4")
    with pytest.raises(Refusal, match="grazed, bleeding, out cold or slain, not “dead”"):
        gm.do("/fate dead")
    gm.do("/fate grazed")
    assert gm.sheet("Ogre").harm_word == "grazed"
    gm.do("/check Mira fight=Ogre harm=chosen dice=4,4", "/fate out cold and tied up")
    assert (gm.sheet("Ogre").harm_word, gm.sheet("Ogre").harm) == ("out cold", "downed")


def test_harm_keeps_its_meaning_under_another_ladder(gm):
    gm.do("/set Mira harm=bleeding", "/set Oskar harm=slain", "/harm Ogre to=gm dice=12")
    gm.request(UseRuleset(name="tracked", source=LADDER.replace("out cold", "senseless")))
    gm.do(
        "/reveal", "/rules nkr-d20", "/check Mira vs=Ogre harm=+0 without=bleed without=Ogre dice=1"
    )
    words = [gm.sheet(name).harm_word for name in ("Mira", "Oskar", "Ogre")]
    assert (words, net(gm, "Mira")) == (["bleeding", "slain", "senseless"], -1)
    gm.do("/harm Mira dice=5")
    assert gm.sheet("Mira").harm_word == "downed"


def test_a_void_takes_back_all_of_a_step_or_none(gm):
    gm.do("/harm Mira dice=3", "/set Mira harm=bleeding", "/void")
    assert (gm.sheet("Mira").harm, gm.sheet("Mira").step) == ("injured", "bleeding")
