"""The largest legal rulesets cost the table little. Work is counted in calls, not in time."""

import cProfile
import pstats

import pytest

from nkr_tui.game.grammar.terms import parse_draft
from nkr_tui.game.planning import plan_check
from nkr_tui.rules.check import Factor, Side, Terms
from nkr_tui.rules.loading import parse_ruleset
from nkr_tui.rules.pool import base_roll, hand_odds, total_odds


def calls_made_by(work):
    hand_odds.cache_clear()
    total_odds.cache_clear()
    with cProfile.Profile() as profile:
        work()
    return pstats.Stats(profile).total_calls


def largest(base, modifier_die, harm):
    """An outcome for every total, and ten readings with a row for every face."""
    roll = base_roll(base, modifier_die)
    low, high = roll.span
    outcomes = ",".join(f'{{range="{n}", grade="mixed"}}' for n in range(low, high + 1))
    lines = ['name="X"', 'system="nkr"', f'base="{base}"', f'modifier_die="{modifier_die}"']
    lines.append(f"outcomes=[{outcomes}]")
    for number in range(10):
        rows = [f'{{range="{face}"}}' for face in range(1, roll.largest + 1)]
        if harm and number == 9:
            rows[-1] = f'{{range="{roll.largest}", harm="dead"}}'
        lines += ["[[readings]]", f'name="r{number}"', 'die="highest"', f"rows=[{','.join(rows)}]"]
    return parse_ruleset("\n".join(lines))


@pytest.mark.parametrize("net", [20, -20])
@pytest.mark.parametrize(
    ("base", "modifier_die", "harm", "most"),
    [
        ("1d200", "d199", True, 300_000),
        ("1d166+2d2", "d165", True, 300_000),
        ("2d31", "d30", True, 300_000),
        ("3d13", "d12", True, 300_000),
        ("10d4", "d3", True, 300_000),
        ("10d20", "d19", False, 1_500_000),
    ],
)
def test_planning_the_largest_roll(base, modifier_die, harm, most, net):
    ruleset = largest(base, modifier_die, harm)
    terms = Terms(factors=(Factor(value=net),), opponent=Side("Ogre"), fight=True)
    assert calls_made_by(lambda: ruleset.plan(terms)) < most


def test_planning_the_largest_rolled_harm():
    outcomes = ",".join(f'{{range="{n}", grade="mixed"}}' for n in range(1, 201))
    steps = ",".join(f'{{name="s{n}"}}' for n in range(10))
    rows = ",".join(f'{{range="{n}", harm="s{n % 10}"}}' for n in range(1, 201))
    ruleset = parse_ruleset(
        f'name="X"\nsystem="nkr"\nbase="1d200"\noutcomes=[{outcomes}]\n'
        f'[harm]\nbase="1d200"\nsteps=[{steps}]\nrolled=[{rows}]'
    )
    terms = Terms(opponent=Side("Ogre", weapon=20), fight=True, mode="rolled")
    assert calls_made_by(lambda: ruleset.plan(terms)) < 300_000


def test_a_proposal_against_a_crowd_with_the_largest_attrition_die(new_game, tmp_path):
    file = tmp_path / "grind.toml"
    file.write_text('name="Grind"\nsystem="one-roll"\nattrition_dice=[100]')
    gm = new_game(file).gm
    names = [f"Guard{number}" for number in range(60)]
    gm.do("/pc Mira", *(f"/npc {name}" for name in names))
    view = gm.view
    draft = parse_draft(f"Mira charge +6 luck harm=1 fight={', '.join(names)}", view)
    assert calls_made_by(lambda: plan_check(draft, view)) < 300_000


def test_a_long_list_of_stunts_is_read_once():
    stunts = "\n".join(f"s{number}=2" for number in range(5000))
    ruleset = parse_ruleset(f'name="X"\nsystem="scale"\n[stunts]\n{stunts}')
    assert ruleset.price_of("S1") == 2
    assert calls_made_by(lambda: [ruleset.price_of(f"s{number}") for number in range(60)]) < 1000
