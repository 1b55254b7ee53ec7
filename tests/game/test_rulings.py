"""The rulings on fights, groups and clashes, and the settings that bring back those of 0.1.0."""

import json
import re
import tomllib
from fractions import Fraction
from pathlib import Path

import pytest
import tomlkit

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.commands.campaign import UseRuleset
from nkr_tui.game.entities import RulesetCopy
from nkr_tui.game.grammar.terms import parse_draft
from nkr_tui.game.planning import plan_check
from nkr_tui.game.ruleset_copies import copy_notes, named_ruleset
from nkr_tui.game.view import View
from nkr_tui.rules.check import percent
from nkr_tui.rules.loading import bundled_sources
from tests.rules.bare import bare

MANUAL = Path(__file__).parents[2] / "CHANGELOG.md"
# Random scenes, and what nkr 0.1.0 made of them. Each setting in the manual changes at least one.
RECORD = Path(__file__).with_name("played_in_0.1.0.jsonl")
PLAYED = [json.loads(line) for line in RECORD.read_text(encoding="utf-8").splitlines()]
FIVE = ("Ash", "Bo", "Cy", "Di", "Ed")


def planned(gm, terms, purpose="check"):
    draft = parse_draft(terms, gm.view, parse_draft("", gm.view).but(purpose=purpose))
    return plan_check(draft, gm.view)


def net(gm, terms, purpose="check"):
    return planned(gm, terms, purpose).plan.number


def risks(gm, terms, purpose="check"):
    details = planned(gm, terms, purpose).entry.details
    return {it.text: percent(it.probability) for it in details if it.probability}


def of(name, risks):
    return {text.split()[-1]: chance for text, chance in risks.items() if text.startswith(name)}


def with_old_rulings(name):
    """A bundled ruleset with the manual's settings for 0.1.0 added, as the manual says."""
    section = MANUAL.read_text(encoding="utf-8").split("## The rulings of 0.1.0")[1]
    common, one_roll, scale = re.findall(r"```toml\n(.*?)```", section, re.DOTALL)
    data = tomllib.loads(bundled_sources()[name].replace(", spares_unhurt = true", ""))
    added = tomllib.loads({"one-roll": one_roll, "scale": scale}.get(name, "") + common)
    return tomlkit.dumps(data | added | {"harm": data.get("harm", {}) | added["harm"]})


@pytest.fixture
def cast(new_game):
    def start(rules="nkr-d20", old=False):
        gm = new_game(rules).gm
        if old:
            gm.request(UseRuleset(name="old", source=with_old_rulings(rules)))
        gm.do(*(f"/pc {name} skills={name}craft" for name in FIVE), "/scene Ford")
        return gm

    return start


def test_what_each_weapon_does_to_someone_unhurt_at_net_0(cast):
    gm = cast()
    gm.do(*(f"/npc Foe{weapon} weapon={weapon}" for weapon in range(5)))
    assert [of("Ash", risks(gm, f"Ash fight=Foe{weapon}")) for weapon in range(5)] == [
        *[{"injured": "40%", "downed": "5%"}] * 2,
        {"downed": "45%"},
        *[{"downed": "40%", "dead": "5%"}] * 2,
    ]


def test_rolled_harm_is_thrown_with_the_fight(cast):
    gm = cast()
    gm.do("/npc Ogre weapon=1")
    assert of("Ogre", risks(gm, "Ash fight=Ogre harm=rolled")) == {
        "injured": "22%",
        "downed": "27.5%",
        "dead": "2.8%",
    }
    gm.do("/check Ash fight=Ogre harm=rolled dice=5,20,3,12")
    assert [(die.label, die.kept) for die in gm.last.roll.dice] == [
        ("", True),
        ("blow", False),
        ("their blow", False),
        ("their blow", True),
    ]
    assert (gm.last.roll.total, gm.sheet("Ash").harm, gm.sheet("Ogre").harm) == (
        5,
        "downed",
        "unharmed",
    )


def test_helpers_count_as_a_group(cast):
    gm = cast()
    gm.do("/npc Gang count=4", "/npc Crew count=3")
    helped = [net(gm, f"Ash help={','.join(FIVE[1:end])}") for end in range(2, 6)]
    assert helped == [1, 2, 2, 3]
    assert net(gm, "Ash help=Bo,Cy,Di,Ed,Crew") == 3
    assert net(gm, "Ash help=Bo,Cy,Di vs=Gang") == 0


def test_a_blow_puts_out_only_so_many_for_each_striker(cast):
    gm = cast()
    gm.do("/npc Rats count=100")
    left = []
    for terms in ("harm=+0", "harm=+2", "harm=+5", "harm=+0 help=Bo -1"):
        gm.do(f"/check Ash vs=Rats +7 {terms} dice=10")
        left.append(gm.sheet("Rats").count)
    assert left == [97, 91, 79, 73]
    gm.do("/harm Rats dice=5")
    assert gm.sheet("Rats").count == 36


def test_a_groups_blow_is_worse_by_half_its_size_bonus(cast):
    gm = cast()
    gm.do("/npc Rats count=100", "/npc Gang count=4")
    assert of("Ash", risks(gm, "Ash fight=Rats +7")) == {"downed": "40%", "dead": "5%"}
    assert (net(gm, "Ash vs=Rats", "harm"), net(gm, "Ash vs=Gang", "harm")) == (3, 1)


def test_an_injured_opponent_is_easier_to_beat(cast):
    gm = cast()
    gm.do("/npc Ogre harm=injured")
    assert (net(gm, "Ash fight=Ogre"), net(gm, "Ash fight=Ogre without=Ogre")) == (1, 0)


def test_an_opponents_heart_shot_kills_only_the_hurt(cast):
    gm = cast("nkr-cowboy")
    gm.do("/npc Jed", "/set Bo harm=injured")
    assert "dead" not in of("Ash", risks(gm, "Ash fight=Jed -2"))
    assert of("Bo", risks(gm, "Bo fight=Jed -1"))["dead"] == "13.2%"
    gm.do("/check Ash fight=Jed dice=6,6")
    assert gm.sheet("Jed").harm == "dead"


def test_a_clash_counts_the_best_skill_and_the_usual_rating(cast):
    gm = cast()
    gm.do("/npc Mob count=12", "/skill Bo Sword 2")
    skills = " ".join(f"+{name}craft" for name in FIVE)
    assert [net(gm, terms, "clash") for terms in ("", skills, f"{skills} +Sword")] == [-1, 0, 1]
    gm.do("/npc Boss rating=3")
    assert net(gm, "", "clash") == -2
    gm.do("/set Mob rating=4")
    assert net(gm, "", "clash") == -5


def test_a_clash_kills_no_one_until_the_winner_chooses(cast):
    gm = cast()
    gm.do("/npc Troll weapon=9", "/clash -3 dice=1")
    assert {it.harm for it in gm.view.party} == {"downed"}
    gm.do("/accept")
    assert ({it.harm for it in gm.view.party}, gm.view.pending) == ({"downed"}, [])
    gm.do("/void", "/clash -3 dice=1", "/fate dead")
    assert {it.harm for it in gm.view.party} == {"dead"}


def test_a_clash_leaves_the_last_of_a_group_alive(cast):
    gm = cast()
    gm.do("/set Ash weapon=9", "/npc Pair count=2", "/clash -2 dice=20")
    assert (gm.sheet("Pair").harm, gm.sheet("Pair").standing) == ("downed", False)


def test_a_one_roll_clash_has_a_spend_and_then_a_fate(new_game):
    game = new_game("one-roll")
    game.gm.do("/pc Ash tally=14", "/scene Ford", "/npc Troll", "/clash dice=1,6,1", "/accept")
    game.restart()
    assert game.gm.sheet("Ash").harm == "downed"
    game.gm.do("/fate dead")
    assert game.gm.sheet("Ash").harm == "dead"
    game.gm.do("/void")
    assert (game.gm.sheet("Ash").harm, game.gm.sheet("Ash").tally) == ("unharmed", 14)


def test_a_one_roll_margin_can_pass_the_faces_and_the_loser_is_beaten(cast):
    gm = cast("one-roll")
    gm.do("/npc Thug", "/check Ash fight=Thug dice=10,2,6", "/accept")
    assert (gm.sheet("Ash").tally, gm.sheet("Thug").tally) == (0, 8)
    assert gm.view.encounter.beaten == ("Opponents",)


def test_one_beaten_member_does_not_beat_a_side(cast):
    gm = cast("one-roll")
    gm.do("/npc Thug", "/check Ash fight=Thug dice=5,1,1")
    assert ("Beaten: Ash" in gm.log, gm.view.encounter.beaten) == (True, ())


def test_in_one_roll_twice_as_many_is_one_step(cast):
    gm = cast("one-roll")
    gm.do("/npc Rats count=100", "/npc Trio count=3")
    sides = ("vs=Rats", "vs=Trio", "vs=Trio help=Bo", "help=Bo", "help=Bo,Cy,Di,Ed")
    assert [net(gm, f"Ash {terms}") for terms in sides] == [7, 7, 6, 5, 5]


def test_the_old_numbers_for_the_nkr(cast):
    gm = cast(old=True)
    gm.do("/npc Sword weapon=1", "/npc Cannon weapon=3 harm=injured", "/npc Rats count=100")
    assert of("Ash", risks(gm, "Ash fight=Sword")) == {"downed": "40%", "dead": "5%"}
    assert of("Ash", risks(gm, "Ash fight=Cannon")) == {"dead": "45%"}
    assert net(gm, "Ash help=Bo,Cy,Di,Ed") == 4
    assert risks(gm, "Ash fight=Rats +7") == {
        "Ash is downed": "5%",
        "Ash is injured": "40%",
        "Rats: 50 of 100 lost": "50%",
        "Rats: 75 of 100 lost": "5%",
    }


def test_the_old_numbers_for_a_clash(cast):
    gm = cast(old=True)
    gm.do("/npc Mob count=12")
    skills = " ".join(f"+{name}craft" for name in FIVE)
    skilled = planned(gm, skills, "clash").plan.odds
    assert percent(sum(it.probability for it in skilled[2:])) == "98.2%"
    gm.do("/npc Boss rating=3 weapon=1")
    clash = planned(gm, "", "clash")
    assert sum(it.probability for it in clash.plan.odds[2:]) == Fraction(11, 20) ** 5
    assert of("Ash", risks(gm, "", "clash"))["dead"] == "22.6%"
    assert net(gm, skills, "clash") == 1
    gm.do("/clash +4 dice=1")
    assert ({it.harm for it in gm.view.party}, gm.view.pending) == ({"dead"}, [])


def test_the_old_numbers_for_cowboys(cast):
    gm = cast("nkr-cowboy", old=True)
    gm.do("/npc Jed")
    assert of("Ash", risks(gm, "Ash fight=Jed -2"))["dead"] == "13.2%"


def test_the_old_numbers_for_one_roll(cast):
    gm = cast("one-roll", old=True)
    gm.do("/npc Rats count=100", "/npc Thug")
    assert net(gm, "Ash vs=Rats help=Bo,Cy") == 11
    gm.do("/check Ash fight=Thug dice=10,2,4", "/accept")
    assert (gm.sheet("Ash").tally, gm.sheet("Thug").tally) == (1, 4)
    assert "Beaten" not in gm.log


@pytest.mark.parametrize("scene", PLAYED, ids=lambda scene: scene["lines"][-1])
def test_the_old_numbers_give_what_the_old_release_gave(scene, new_game):
    gm = new_game().gm
    gm.request(UseRuleset(name="old", source=with_old_rulings(scene["game"])))
    gm.do(*scene["lines"])
    roll = gm.last.roll
    while gm.view.pending:
        gm.do("/accept")
    assert scene["outcome"] == {
        "odds": [str(it.probability) for it in roll.odds],
        "dice": [die.sides for die in roll.dice],
        "grade": roll.grade,
        "sheets": {it.name: f"{it.harm} {it.count} {it.tally}" for it in gm.view.characters},
        "beaten": list(gm.view.encounter.beaten),
    }


def test_the_old_words_for_the_scale(cast):
    assert "routine" in planned(cast("scale", old=True), "diff=4").plan.summary


def test_a_campaign_keeps_its_copy_until_the_gm_updates_it(new_game):
    gm = new_game("nkr-cowboy").gm
    old = bundled_sources()["nkr-cowboy"].replace(", spares_unhurt = true", "")
    gm.request(UseRuleset(name="nkr-cowboy", source=old))
    gm.do("/pc Ash", "/npc Jed", "/check Ash fight=Jed dice=1,1")
    rolled = gm.last
    assert "/rules update" in list(copy_notes(gm.view))[-1]
    gm.request(named_ruleset("update", gm.view))
    assert "/rules update" not in list(copy_notes(gm.view))[-1]
    assert (rolled in gm.entries, gm.sheet("Ash").harm) == (True, "dead")
    gm.do("/set Ash harm=none", "/check Ash fight=Jed dice=1,1")
    assert gm.sheet("Ash").harm == "downed"


def test_a_campaign_can_take_a_bundled_ruleset_that_it_lacks():
    view = bare()
    older = View(view.seat, view.state.updated([((RulesetCopy.kind, "scale"), None)]))
    assert named_ruleset("scale", older).source == bundled_sources()["scale"]
    assert named_ruleset("scale", view).source == ""
    with pytest.raises(Refusal, match="No ruleset comes with nkr as “own”"):
        named_ruleset("update", view)


def test_those_who_are_out_of_the_fight_add_nothing_to_it(cast):
    gm = cast()
    gm.do("/npc Cultists count=4", "/npc Ogre rating=2")
    helper = FIVE[1]
    terms = f"{FIVE[0]} hit help={helper} {{}}=Cultists, Ogre"
    assert net(gm, terms.format("fight")) == 1 - 3 - 2
    gm.do("/set Ogre harm=downed", f"/set {helper} harm=downed")
    assert net(gm, terms.format("fight")) == net(gm, f"{FIVE[0]} hit fight=Cultists") == -2
    assert net(gm, terms.format("vs")) == 1 - 3 - 2
