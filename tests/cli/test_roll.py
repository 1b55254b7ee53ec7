"""`nkr roll`, `nkr odds` and `nkr rules`, through the real program."""

import json

import pytest

from tests.rules.bare import GRIM
from tests.support import run_nkr


def answer(line):
    done = run_nkr(*line.split())
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout) if "--json" in line else done.stdout


def test_odds_as_json():
    assert answer("odds +1 --json")["outcomes"][0] == {
        "grade": "crit_failure",
        "label": "Critical failure",
        "probability": "1/400",
    }


def test_a_cowboy_roll_as_json():
    rolled = answer("roll -r nkr-cowboy +1 dice=2,6,6 --json")
    assert (rolled["grade"], rolled["label"], rolled["total"]) == ("crit_success", "Bullseye", 12)
    assert rolled["readings"] == {"damage": 6, "location": "heart"}


def test_one_roll_as_json():
    rolled = answer("roll -r one-roll +2 time=10m impact=+1 attrition=d6 dice=8,2,9,3,5 --json")
    assert (rolled["grade"], rolled["total"]) == ("success", 8)
    assert rolled["readings"] == {
        "margin": 4,
        "seconds": 300,
        "impact": "absurd",
        "attrition": [3, 5],
    }


def test_terms_and_free_dice_need_no_quotes():
    assert answer("roll +2 aim -1 wind -rain").startswith("−1 rain, +2 aim, −1 wind\nNet 0")
    assert 3 <= answer("roll 3d6 --json")["total"] <= 18


def test_whatever_looks_like_dice_is_not_a_check():
    fate = answer("roll 4dF dice=+,+,0,- --json")
    assert (fate["total"], [die["fate"] for die in fate["dice"]]) == (1, [1, 1, 0, -1])
    odds = answer("odds 2*(1d2+1) --json")
    assert [(c["label"], c["probability"]) for c in odds["outcomes"]] == [
        ("4", "1/2"),
        ("6", "1/2"),
    ]
    for words in ("4cod", "wng 4d6"):
        done = run_nkr("roll", *words.split())
        assert done.returncode and "dice" in done.stderr and not done.stdout


def test_rules_lists_the_rulesets_and_shows_a_file(tmp_path):
    listing = answer("rules").splitlines()
    assert len(listing) == 10 and "Experimental" in listing[4]
    (tmp_path / "grim.toml").write_text(GRIM)
    rows = [line.split() for line in run_nkr("rules", tmp_path / "grim.toml").stdout.splitlines()]
    assert (rows[-11][0], rows[-5], rows[-1][0]) == ("−5", ["+1", "25%", "75%"], "+5")


@pytest.mark.parametrize(
    "line, cause",
    [("roll +1 --jsno", "--json"), ("odds 9999999d999999999", "1,000 sides"), ("odds -r x", "“x”")],
)
def test_a_mistake_is_one_line(line, cause):
    done = run_nkr(*line.split())
    assert done.returncode and not done.stdout
    assert cause in done.stderr and len(done.stderr.splitlines()) == 1


def test_an_option_typed_another_way_is_never_taken_for_a_term():
    for spelling in ("-r=scale", "-rscale"):
        assert "Difficulty 6" in run_nkr("roll", spelling).stdout
    assert "Did you mean --json?" in run_nkr("roll", "-json").stderr
