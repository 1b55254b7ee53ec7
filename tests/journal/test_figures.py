import json
from collections import Counter
from fractions import Fraction
from itertools import product
from math import comb, prod

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nkr_tui.journal.luck import rarity
from tests.review.asking import figures, play_with_secrets
from tests.support import run_nkr


@settings(max_examples=40)
@given(st.lists(st.sampled_from([0.05, 0.3025, 0.55, 0.9]), min_size=1, max_size=8), st.data())
def test_rarity_equals_a_count_of_every_possible_run(chances, data):
    wins = data.draw(st.integers(0, len(chances)))
    runs = [
        (sum(run), prod(p if won else 1 - p for p, won in zip(chances, run, strict=True)))
        for run in product((0, 1), repeat=len(chances))
    ]
    at_least, at_most = sum(p for n, p in runs if n >= wins), sum(p for n, p in runs if n <= wins)
    assert rarity(Counter(chances), wins, lucky=True) == pytest.approx(at_least, abs=1e-11)
    assert rarity(Counter(chances), wins, lucky=False) == pytest.approx(at_most, abs=1e-11)


def test_rarity_holds_for_thousands_of_checks():
    exact = Fraction(sum(comb(3000, wins) for wins in range(1441)), 2**3000)
    assert rarity({0.5: 3000}, 1440, lucky=False) == pytest.approx(float(exact))


def test_luck_is_judged_against_each_roll_s_own_odds(gm):
    # A plain d20 succeeds on 11 faces of 20. At +1 it fails only if both dice do: 81 in 400.
    gm.do("/pc Mira", "/check Mira dice=20", "/check Mira dice=2", "/check Mira +1 dice=3,9")
    gm.do("/check Mira dice=1", "/void", "/check Mira +3 dice=none", "/harm Mira dice=1")
    gm.do("/check Mira rules=scale diff=1 dice=5")
    [luck] = figures(gm).luck
    assert (luck.checks, luck.successes, luck.expected) == (3, 1, 0.55 + 0.55 + 0.7975)
    none, one = 0.45**2 * 0.2025, 2 * 0.55 * 0.45 * 0.2025 + 0.45**2 * 0.7975
    assert luck.rarity == pytest.approx(none + one)
    assert luck.verdict == "Too few checks to tell"
    assert [(it.grade, it.rolled, it.expected) for it in luck.grades] == [
        ("crit_success", 1, 0.1975),
        ("success", 0, 1.7),
        ("failure", 2, 1.0),
        ("crit_failure", 0, 0.1025),
    ]


@pytest.mark.parametrize(
    ("wins", "verdict", "evidence"),
    [
        (1, "Really unlucky", "bad or worse happens 0.5% of the time"),
        (3, "About what the odds predict", "bad or worse happens 10.2% of the time"),
        (8, "A little lucky", "good or better happens 10% of the time"),
        (10, "Really lucky", "good or better happens 0.3% of the time"),
    ],
)
def test_the_verdict_is_in_plain_words(gm, wins, verdict, evidence):
    gm.do("/pc Mira", *(f"/check Mira dice={15 if n < wins else 5}" for n in range(10)))
    [luck] = figures(gm).luck
    assert luck.verdict == verdict
    assert evidence in " ".join(luck.evidence)


def test_spotlight_skills_moments_and_faces(gm):
    gm.do("/pc Mira skills=Knife Work, Poetry", "/pc Oskar skills=Teamster", "/pc Idle", "/npc Rat")
    gm.do("/check Mira slip +Knife dice=1,1", "/check Mira haul +Teamster help=Oskar dice=2,3,15")
    gm.do("/session new", "/set Mira name=Myra", "/check Myra soar dice=20", "/roll 3d6")
    gm.do("/check Oskar wait dice=none", "/check Rat bite dice=12")
    whole = figures(gm)
    assert [(it.name, it.share) for it in whole.spotlight] == [
        ("Myra", 0.75),
        ("Oskar", 0.25),
        ("Idle", 0),
    ]
    assert [(it.name, it.used, it.never_used) for it in whole.skills] == [
        ("Myra", {"Knife Work": 1}, ("Poetry",)),
        ("Oskar", {"Teamster": 1}, ()),
    ]
    assert [(e.text, e.roll.chance) for e in whole.least_likely] == [
        ("slip", Fraction(1, 400)),
        ("soar", Fraction(1, 20)),
    ]
    assert [(it.name, it.checks) for it in whole.luck] == [("Myra", 3), ("Everyone else", 1)]
    d6, d20 = whole.faces
    assert (d6.title, sum(d6.counts), d20.title) == ("d6", 3, "d20, real dice")
    assert {face: n for face, n in d20.columns if n} == {
        "1": 2,
        "2": 1,
        "3": 1,
        "12": 1,
        "15": 1,
        "20": 1,
    }
    assert (figures(gm, 1).rolls, figures(gm, 2).rolls) == (2, 4)


def test_nkr_stats_counts_public_rolls_unless_asked(game):
    play_with_secrets(game)
    public = run_nkr("stats", "Test")
    assert "0 of 1 check succeeded" in public.stdout
    assert "Never used: Poetry" in public.stdout
    assert "traitor" not in public.stdout
    assert "left out" in public.stderr
    whole = run_nkr("stats", "Test", "--as", "gm", "--session", 1, "--json")
    assert (json.loads(whole.stdout)["luck"][0]["checks"], whole.stderr) == (2, "")


def test_fate_dice_are_counted_apart_from_d3s(gm):
    gm.do("/roll 4dF dice=++0-", "/roll 2d3 dice=3,3")
    d3, fate = figures(gm).faces
    assert (d3.title, d3.counts) == ("d3, real dice", (0, 0, 2))
    assert (fate.title, fate.columns) == ("dF, real dice", [("−", 1), ("0", 1), ("+", 2)])
    assert fate.caption == "4 dice, average 0.2 (fair: 0)"
