from fractions import Fraction

import pytest

from nkr_tui.common.refusal import Refusal
from nkr_tui.game import example_skills
from tests.rules.bare import entry, odds, planned, roll


def test_a_d10_meets_or_beats_the_difficulty():
    assert [roll(f"dice={face}", "scale").grade for face in (5, 6)] == ["failure", "success"]
    assert odds("diff=1", "scale")["success"] == 1
    assert odds("diff=10", "scale")["success"] == Fraction(1, 10)


def test_the_question_is_about_an_ordinary_person():
    setup = planned("", "scale").setup
    risk = setup.ruleset.questions(setup.terms)[0]
    assert "ordinary person" in risk.prompt
    assert (len(risk.options), risk.options[3][1]) == (10, "4 likely (70%)")


def test_only_the_best_skill_counts():
    plan = planned("+Running ++Pole Vaulting +Jumping", "scale").plan
    assert len(plan.dice) == 3
    assert [f.worth for f in plan.factors] == ["not counted", "+2 dice", "not counted"]
    assert roll("+Running dice=2,9", "scale").total == 9


@pytest.mark.parametrize(
    "terms, difficulty",
    [("+2", 4), ("-1 help=Bo", 6), ("-Brawling", 7), ("stunt=trip", 7), ("+9", 1), ("-9", 10)],
)
def test_other_terms_are_steps_held_to_the_scale(terms, difficulty):
    assert planned(terms, "scale").plan.number == difficulty


def test_stats_and_legends_add_dice_unless_switched_off(new_game):
    gm = new_game("scale").gm
    gm.do("/pc Mira skills=Vaulting*, Poetry 3 stats=Quick, Strong")
    everything = "/odds Mira ++Vaulting +Quick +Strong"
    assert "roll 5 dice" in gm.do(everything)
    assert "roll 2 dice" in gm.do("/odds Mira +Poetry")
    assert "roll 4 dice" in gm.do("/option stats=no", everything)
    assert "roll 3 dice" in gm.do("/option legendary=no", everything)


def test_the_gradient_runs_from_worst_to_best():
    assert roll("table=gradient dice=1", "scale").label == "The worst case"
    assert roll("table=gradient dice=0", "scale").label == "The best case"


def test_an_analogue_roll_has_no_difficulty():
    with pytest.raises(Refusal, match="table= cannot also have diff="):
        planned("table=gradient diff=4", "scale")


@pytest.mark.parametrize("likely", range(1, 11))
def test_the_oracle_says_yes_in_tenths(likely):
    answers = [entry(f"/oracle rain? likely={likely} dice={n}").roll.label for n in range(1, 11)]
    assert answers.count("Yes") == likely


def test_the_oracle_without_a_likelihood_is_the_gradient():
    assert entry("/oracle how is the road? dice=10").roll.label == "The best case"


def test_there_are_sixty_example_skills():
    assert len(set(example_skills.SKILLS)) >= 60
    assert not set(example_skills.TOO_BROAD) & set(example_skills.SKILLS)
