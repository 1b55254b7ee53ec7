import pytest

from nkr_tui.common.refusal import Refusal
from nkr_tui.rules.check import Choice
from nkr_tui.rules.durations import read_duration, write_duration
from nkr_tui.rules.spend import default_spend, spent_faces
from tests.rules.bare import entry, odds, planned, roll

RULES = "one-roll"


@pytest.mark.parametrize(
    "terms, target",
    [
        ("", 6),
        ("diff=8 +2 rope", 6),
        ("+A ++B", 4),
        ("+A +B +C +D", 3),
        ("+A -A -B -C -D", 8),
        ("+9", -3),
        ("-9", 15),
    ],
)
def test_the_target(terms, target):
    assert planned(terms, RULES).plan.number == target


def test_a_target_off_the_die_is_said_to_be_certain_or_impossible():
    assert (odds("+5", RULES)["success"], odds("-5", RULES)["success"]) == (1, 0)
    assert "certain" in planned("+5", RULES).plan.summary
    assert "impossible" in planned("-5", RULES).plan.summary


def test_a_side_uses_its_best_affinity(new_game):
    gm = new_game(RULES).gm
    gm.do("/pc Mira physical=1 skills=Knife 3", "/pc Oskar physical=3", "/npc Ogre physical=2")
    assert "Target 7" in gm.do("/odds Mira vs=Ogre affinity=physical")
    assert "Target 4" in gm.do("/odds Mira vs=Ogre help=Oskar affinity=physical")
    assert "Target 5" in gm.do("/odds Mira +Knife affinity=mental")


def test_time():
    seconds = [roll(f"time=100s dice=6,{n}", RULES).readings["seconds"] for n in range(1, 11)]
    assert seconds == [10, 50, 75, 75, 100, 100, 125, 125, 200, 1000]


def test_impact_is_shifted_and_held():
    def impact(shift, face):
        return roll(f"impact={shift} dice=6,{face}", RULES).readings["impact"]

    assert [impact(0, face) for face in range(1, 11)] == [
        *["negligible"] * 4,
        *["slight"] * 3,
        *["significant"] * 2,
        "absurd",
    ]
    assert (impact("+5", 9), impact("-5", 2), impact("-1", 10)) == (
        "absurd",
        "negligible",
        "significant",
    )


@pytest.mark.parametrize("face, margin", [(6, 0), (9, 3), (5, 0), (1, 4)])
def test_the_margin(face, margin):
    assert roll(f"dice={face}", RULES).readings == {"margin": margin}


def test_five_labelled_dice_are_told_in_plain_words():
    told = entry("/check +2 time=10m impact=+1 attrition=d6 dice=8,2,9,3,5", RULES)
    assert [die.label for die in told.roll.dice] == ["success", "time", "impact", "own", "theirs"]
    assert [detail.text for detail in told.details] == [
        "It works easily, takes 5m (much faster) and has absurd impact",
        "Attrition: 3 for the actor, 5 for the opponent",
        "The win gives the actor 4 points to change those",
    ]


def test_a_fight_is_attrition_on_a_d6():
    assert [die.sides for die in planned("fight=Orc", RULES).plan.dice] == [10, 6, 6]


def test_dice_that_diceless_would_drop_are_refused():
    with pytest.raises(Refusal, match="need a roll"):
        planned("attrition=d8 dice=none", RULES)


@pytest.mark.parametrize(
    "faces, margin, spent", [((3, 5), 4, (1, 6)), ((6, 1), 2, (4, 1)), ((1, 2), 3, (1, 5))]
)
def test_the_default_spend_lowers_ones_own_die_first(faces, margin, spent):
    choice = Choice(kind="spend", faces=faces, margin=margin, sides=6)
    assert spent_faces(choice, default_spend(choice)) == spent


@pytest.mark.parametrize("steps, cause", [((-2, 2), "margin is 3"), ((-3, 0), "cannot move")])
def test_a_spend_stays_within_the_margin_and_the_faces(steps, cause):
    with pytest.raises(Refusal, match=cause):
        spent_faces(Choice(kind="spend", faces=(3, 2), margin=3, sides=6), steps)


@pytest.mark.parametrize(
    "typed, shown", [("90m", "1h 30m"), ("1h30m", "1h 30m"), ("2 days", "2d"), ("1.5s", "1.5s")]
)
def test_durations(typed, shown):
    assert write_duration(read_duration(typed)) == shown
