"""Every throw is listed and resolved, and the counts must be the odds shown beforehand."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from nkr_tui.rules.check import Blow
from nkr_tui.rules.pool import base_roll, total_odds
from tests.rules.bare import planned, with_base

NKR = ("nkr-d20", "nkr-story", "nkr-d6", "nkr-cowboy", "nkr-d8", "nkr-d4d8")
READINGS = """readings = [{name = "wound", die = "lowest", rows = [
    {range = "1-2", harm = "injured"}, {range = "3-4", harm = "downed"},
    {range = "5-6", harm = "dead"}]}]"""
ROLLED_CRITICALS = """
name = "Rolled"
system = "nkr"
base = "1d3"
outcomes = [
    { range = "1", grade = "failure" },
    { range = "2", grade = "success" },
    { range = "3", grade = "crit_success" },
]

[harm]
mode = "rolled"
base = "1d3"
rolled = [{ range = "1-2", harm = "injured" }, { range = "3", harm = "dead" }]
rolled_critical = 2
"""


def throws(dice):
    faces = [[die.but(face=face) for face in range(1, die.sides + 1)] for die in dice]
    return list(product(*faces))


def shares(things, out_of):
    return {thing: Fraction(count, out_of) for thing, count in Counter(things).items()}


def assert_resolver_matches_odds(check):
    results = [check.resolve(fallen) for fallen in throws(check.plan.dice)]
    promised = {(c.grade, c.label): c.probability for c in check.plan.odds if c.probability}
    assert shares(((r.grade, r.label) for r in results), len(results)) == promised
    return results


@pytest.mark.parametrize("rules", NKR)
def test_nkr_outcomes_and_blows(rules):
    reach = 2 if planned("", rules).setup.ruleset.base == "1d20" else 3
    for net in range(-reach, reach + 1):
        if abs(net) < reach or rules in ("nkr-d6", "nkr-d8") or (net, rules) == (-2, "nkr-d20"):
            check = planned(f"{net:+d} fight=Foe", rules)
            results = assert_resolver_matches_odds(check)
            blows = (blow for result in results for blow in result.blows)
            assert shares(blows, len(results)) == check.plan.blows


@pytest.mark.parametrize("net", [-2, -1, 1, 2])
@pytest.mark.parametrize("base, top", [("2d6", 12), ("1d6+1d3", 9)])
def test_harm_from_readings_with_smaller_modifier_dice(base, top, net):
    check = planned(f"{net:+d} fight=Foe", with_base(base, "d4", 2, 5, top, READINGS))
    results = assert_resolver_matches_odds(check)
    assert shares((b for r in results for b in r.blows), len(results)) == check.plan.blows


@pytest.mark.parametrize("harm", [-3, -1, 0, 1])
def test_rolled_harm_with_dice_for_a_critical(harm):
    check = planned(f"vs=Foe harm={harm:+d}", ROLLED_CRITICALS)
    results = assert_resolver_matches_odds(check)
    assert shares((b for r in results for b in r.blows), len(results)) == check.plan.blows
    # Each outcome comes 1 time in 3, and harm kills on the 3 of a d3.
    kills = {net: total_odds(base_roll("1d3"), net)[3] for net in (harm, harm + 2)}
    assert check.plan.blows[Blow("opponent", "dead")] == sum(kills.values()) / 3


@pytest.mark.parametrize(
    "small, large, modifier",
    [((), (6,), 6), ((), (6, 6), 6), ((), (4, 4, 4), 3), ((4,), (8,), 8), ((2, 3), (5, 5), 2)],
)
@pytest.mark.parametrize("net", range(-3, 4))
def test_totals_against_the_rule_as_written(small, large, modifier, net):
    totals = []
    for faces in product(*(range(1, s + 1) for s in (*small, *large, *[modifier] * abs(net)))):
        rivals = sorted(faces[len(small) :], reverse=net > 0)
        totals.append(sum(faces[: len(small)]) + sum(rivals[: len(large)]))
    base = base_roll("+".join(f"d{size}" for size in (*small, *large)), f"d{modifier}")
    assert total_odds(base, net) == shares(totals, len(totals))


def test_the_largest_base_at_the_largest_net():
    assert total_odds(base_roll("10d20", "d19"), 20)[200] == Fraction(1, 20**10)
    assert total_odds(base_roll("1d200", "d199"), -20)[1] == 1 - (
        Fraction(199, 200) * Fraction(198, 199) ** 20
    )


@pytest.mark.parametrize("terms", ["", "diff=1", "diff=10 +A", "diff=4 -2 ++A +B", "diff=9 -5 +A"])
def test_scale(terms):
    check = planned(f"{terms} fight=Foe", "scale")
    results = assert_resolver_matches_odds(check)
    assert shares((b for r in results for b in r.blows), len(results)) == check.plan.blows


@pytest.mark.parametrize("skill", ["", "+A", "++A"])
def test_the_chance_that_an_analogue_outcome_is_on_offer(skill):
    check = planned(f"{skill} table=1-2 bad; 3-7 fair; 8 bad; 9-10 good", "scale")
    results = [check.resolve(fallen) for fallen in throws(check.plan.dice)]
    offers = [set(r.choice.options) if r.choice else {r.label} for r in results]
    assert shares((label for offer in offers for label in offer), len(offers)) == {
        chance.label: chance.probability for chance in check.plan.odds
    }


@pytest.mark.parametrize("terms", ["", "+5", "+9", "-4", "-5", "diff=2 time=1h", "+A impact=+1"])
def test_one_roll(terms):
    assert assert_resolver_matches_odds(planned(terms, "one-roll"))
