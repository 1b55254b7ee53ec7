from fractions import Fraction

import pytest

from nkr_tui.common.refusal import Refusal
from nkr_tui.rules.harm import HarmRules, group_bonus
from tests.rules.bare import GRIM, bare, entry, odds, planned, roll


def test_terms_sum_to_one_net_that_is_spelled_out():
    result = roll("+1 skill -2 sheer wall +1 help +1 rope dice=4,17")
    assert result.summary == "Net +1: roll 2 dice (1 base + 1 bonus d20), keep the highest"
    assert [(d.role, d.face, d.kept) for d in result.dice] == [
        ("base", 4, False),
        ("bonus", 17, True),
    ]
    assert (result.total, result.grade) == (17, "success")


def test_a_negative_net_keeps_the_lowest():
    result = roll("-2 dice=19,3,20")
    assert [die.role for die in result.dice] == ["base", "penalty", "penalty"]
    assert result.total == 3


@pytest.mark.parametrize(
    "rules, bands",
    [
        ("nkr-d20", "F" + "f" * 8 + "s" * 10 + "S"),
        ("nkr-story", "F" + "f" * 6 + "m" * 6 + "s" * 6 + "S"),
        ("nkr-d6", "FffssS"),
        ("nkr-cowboy", "FffffsssssS"),
        ("nkr-d8", "FfffsssS"),
        ("nkr-d4d8", "FffffsssssS"),
    ],
)
def test_the_bands(rules, bands):
    letters = {"crit_failure": "F", "crit_success": "S"}
    outcomes = bare(rules).ruleset().outcomes
    found = (letters.get(o.grade, o.grade[0]) * (o.high - o.low + 1) for o in outcomes)
    assert "".join(found) == bands


def test_named_outcomes():
    assert roll("dice=10", "nkr-story").label == "Complication"
    assert roll("dice=1,1", "nkr-cowboy").label == "Snake eyes"
    assert roll("dice=6,6", "nkr-cowboy").label == "Bullseye"


def test_smaller_modifier_dice_cannot_reach_the_top():
    assert bare("nkr-d8").ruleset().experimental
    assert [die.sides for die in planned("+2", "nkr-d8").plan.dice] == [8, 6, 6]
    assert odds("+5", "nkr-d8")["crit_success"] == Fraction(1, 8)


def test_modifier_dice_compete_only_with_the_largest_base_dice():
    assert roll("+1 dice=1,5,7", "nkr-d4d8").total == 1 + 7
    assert roll("-1 dice=4,2,3", "nkr-d4d8").total == 4 + 2


def told(terms, rules="nkr-d20"):
    return [detail.text for detail in entry(f"/check {terms}", rules).details]


def test_cowboy_readings():
    places = [roll(f"dice=6,{n}", "nkr-cowboy").readings["location"] for n in range(1, 7)]
    assert places == ["foot", "leg", "arm", "gut", "chest", "heart"]
    assert roll("dice=2,3", "nkr-cowboy").readings == {}


@pytest.mark.parametrize(
    "faces, expected",
    [
        ("5,3", ["damage 5", "location arm", "Jed is injured"]),
        ("6,2", ["damage 6", "location leg", "Jed is downed"]),
        ("6,6", ["damage 6", "location heart", "Jed is dead"]),
        ("2,3", ["damage 5", "location gut", "The actor is injured"]),
        ("1,4", ["damage 6", "location arm", "The actor is downed"]),
        ("1,1", ["damage 6", "location heart", "The actor is downed"]),
    ],
)
def test_a_cowboy_fight_mirrors_the_dice_for_the_opponent(faces, expected):
    assert told(f"fight=Jed dice={faces}", "nkr-cowboy") == expected


def test_stunts_cost_dice_and_happen_only_on_a_success():
    terms = "+3 stunt=trip stunt=shove"
    assert planned(terms).plan.number == 1
    assert told(f"{terms} dice=3,12") == ["Stunt: trip", "Stunt: shove"]
    assert told(f"{terms} dice=3,4") == []
    assert planned("stunt=trip:3").plan.number == -3
    assert planned("stunt=TRIP stunt=x", GRIM + "[stunts]\ntrip = 2").plan.number == -3


def test_a_group_is_worth_the_log_of_its_size():
    sizes = (1, 2, 3, 4, 5, 8, 9, 12, 16, 17)
    assert [group_bonus(size) for size in sizes] == [0, 1, 2, 2, 3, 3, 4, 4, 4, 5]


def test_diceless_goes_by_the_net_alone():
    grades = [roll(f"{net:+d} dice=none").grade for net in range(-4, 5)]
    assert grades == [
        *["crit_failure"] * 2,
        *["failure"] * 2,
        "mixed",
        *["success"] * 2,
        *["crit_success"] * 2,
    ]


def test_a_ruleset_can_default_to_diceless():
    rules = "diceless_by_default = true\n" + GRIM
    assert (roll("+1", rules).dice, roll("+1", rules).label) == ((), "You pull it off")
    assert len(roll("+1 dice=roll", rules).dice) == 2


@pytest.mark.parametrize(
    "terms, expected",
    [
        ("vs=Orc dice=15", []),
        ("fight=Orc dice=15", ["Orc is injured"]),
        ("fight=Orc dice=5", ["The actor is injured"]),
        ("fight=Orc dice=10", ["Orc is injured", "The actor is injured"]),
        ("fight=Orc dice=20", ["Orc is downed"]),
        ("fight=Orc dice=1", ["The actor is downed"]),
        ("fight=Orc harm=+3 dice=20", ["Orc is dead"]),
        ("fight=Orc harm=+3 dice=5", ["The actor is injured"]),
        ("vs=Orc harm=+2 dice=15", ["Orc is downed"]),
        ("vs=Orc harm=+1 dice=5", []),
    ],
)
def test_whose_blow_lands(terms, expected):
    assert told(terms, "nkr-story") == expected


def test_automatic_harm_by_severity():
    harms = [HarmRules().at_severity(severity) for severity in range(-3, 6)]
    assert harms == ["unharmed", *["injured"] * 4, *["downed"] * 3, "dead"]


def test_harm_never_improves_and_a_second_injury_downs():
    after = HarmRules().after
    assert after("injured", "injured") == "downed"
    assert after("downed", "injured") == after("downed", "unharmed") == "downed"
    assert after("dead", "downed") == "dead"


def test_a_group_loses_a_share_rounded_up():
    losses = [HarmRules().losses(5, blow, 1) for blow in ("unharmed", "injured", "downed", "dead")]
    assert losses == [0, 3, 4, 5]


def test_skills_stack_and_extreme_is_nothing_more():
    assert planned("+Climb ++Rope -Watchful help=Bo").plan.number == 2
    assert planned("+Climb +climb").plan.number == 1


def test_diff_is_refused_and_points_to_a_minus():
    with pytest.raises(Refusal, match="-N"):
        planned("diff=7")
