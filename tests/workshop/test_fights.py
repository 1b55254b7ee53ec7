"""The fight calculator, against every way that the dice can fall at a real table."""

import json
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.grammar.terms import parse_draft
from nkr_tui.game.planning import plan_check
from nkr_tui.journal.wording import entry_text
from nkr_tui.rules.check import percent
from nkr_tui.rules.loading import load_source, parse_ruleset
from nkr_tui.workshop import chains, fights
from nkr_tui.workshop.chains import MarkovChain
from nkr_tui.workshop.fights import Fighter, fight_odds
from tests.support import run_nkr

CHECK = "Ash fight=Foe"
D3 = """
name = "Small"
system = "nkr"
base = "1d3"
outcomes = [
    { range = "1", grade = "crit_failure" },
    { range = "2", grade = "mixed" },
    { range = "3", grade = "success" },
]
"""
LADDER = (
    D3
    + """
[harm]
steps = [{ name = "grazed" }, { name = "bleeding", modifier = -1 }, { name = "slain", dead = true }]
automatic = { grazed = 0, bleeding = 1, slain = 3 }
"""
)
ROLLED = """
name = "Rolled"
system = "nkr"
base = "1d2"
outcomes = [{ range = "1", grade = "failure" }, { range = "2", grade = "success" }]

[harm]
mode = "rolled"
base = "1d2"
rolled = [{ range = "1", harm = "injured" }, { range = "2", harm = "dead" }]
hurt_opponents = false
injury_modifier = 0
"""
HIT_POINTS = """
name = "Points"
system = "nkr"
base = "2d2"
harm = { mode = "none" }
tracks = [{ name = "HP", size = 3, start = 3, levels = [{ at = 0, label = "Down", out = true }] }]
readings = [{ name = "damage", die = "lowest", when = "blow" }]

[[outcomes]]
range = "2"
grade = "failure"
effects = [{ track = "HP", change = "-damage", weapons = true }]

[[outcomes]]
range = "3-4"
grade = "success"
effects = [{ who = "opponent", track = "HP", change = "-damage", weapons = true }]
"""
ONE_ROLL = """
name = "Once"
system = "one-roll"
attrition_dice = [2]
harm = { tally = { injured = 1, downed = 3, dead = 6 } }
"""


def rules(name):
    return parse_ruleset(load_source(name)[1])


def played_out(gm, known, told=""):
    """From here: the chance of each ending, and the mean rolls. Every throw is really rolled."""
    sheets = gm.sheet("Ash"), gm.sheet("Foe")
    beaten = [f"Beaten: {it.name}" in told for it in sheets]
    standing = tuple(it.standing and not lost for it, lost in zip(sheets, beaten, strict=True))
    if not all(standing):
        dead = tuple(it.harm == "dead" for it in sheets)
        return Counter({(standing, dead, sheets[1].count * standing[1]): Fraction(1)}), 0
    here = tuple(it.but(acted=0) for it in sheets)
    if here not in known:
        dice = plan_check(parse_draft(CHECK, gm.view), gm.view).plan.dice
        throws = list(product(*(range(1, die.sides + 1) for die in dice)))
        endings, rolls = Counter(), Fraction(1)
        for faces in throws:
            gm.do(f"/check {CHECK} dice={','.join(map(str, faces))}")
            roll = gm.last
            if gm.view.pending:
                gm.do("/accept")
            later, more = played_out(gm, known, entry_text(roll))
            endings.update({end: chance / len(throws) for end, chance in later.items()})
            rolls += Fraction(more, len(throws))
            gm.do("/void", selected=roll.id)
        known[here] = endings, rolls
    return known[here]


@pytest.mark.parametrize(
    ("source", "you", "them"),
    [
        (D3, "", "weapon=3"),
        (D3, "rating=1 weapon=2", "count=3"),
        (LADDER, "weapon=1", "weapon=2 armour=1"),
        (ROLLED, "", ""),
        (HIT_POINTS, "rating=1", "count=2 weapon=1 HP=4"),
        (HIT_POINTS, "rating=2 armour=1", "count=4 HP=1"),
        (ONE_ROLL, "rating=1", ""),
    ],
    ids=["standard", "a group", "a ladder", "rolled harm", "hit points", "a mob", "one roll"],
)
def test_it_agrees_with_every_throw_at_a_real_table(source, you, them, new_game, tmp_path):
    (tmp_path / "game.toml").write_text(source, encoding="utf-8")
    gm = new_game(tmp_path / "game.toml").gm
    gm.do(f"/pc Ash {you}", f"/npc Foe {them}")
    endings, rolls = played_out(gm, {})

    def mean(worth):
        return sum(chance * worth(*end) for end, chance in endings.items())

    ruleset = parse_ruleset(source)
    foe = Fighter.read(them, ruleset)
    odds = fight_odds(ruleset, Fighter.read(you, ruleset), foe)
    assert odds.exact and 0 < odds.you.standing < 1
    assert odds.you.standing == mean(lambda standing, *_: standing[0])
    assert odds.them.standing == mean(lambda standing, *_: standing[1])
    assert odds.neither == mean(lambda standing, *_: not any(standing))
    assert odds.you.death == mean(lambda _, dead, left: dead[0])
    assert odds.death == mean(lambda _, dead, left: dead[0] or (dead[1] and foe.count == 1))
    assert odds.them.lost == foe.count - mean(lambda *end: end[2])
    assert odds.mean_rolls == rolls


def test_a_process_that_can_go_back_is_solved():
    """A gambler with 1 of 4 coins, at even odds, wins 1 time in 4, and plays 1 × 3 rounds."""

    def bet(coins):
        return [(coins - 1, 1), (coins + 1, 1)] if 0 < coins < 4 else []

    chain = MarkovChain(1, bet, lambda work: None)
    assert chain.solved() == ({0: Fraction(3, 4), 4: Fraction(1, 4)}, 3, True)
    assert [chain.steps_until(sureness, 20) for sureness in (0.5, 0.75, 0.9)] == [1, 3, 7]


def test_a_fight_that_cannot_end_says_so():
    armoured = Fighter(armour=10)
    odds = fight_odds(rules("nkr-d20"), armoured, armoured)
    assert (odds.endless, odds.mean_rolls, odds.you.standing) == (1, None, 0)
    assert fight_odds(rules("nkr-d20"), armoured, Fighter()).you.standing == 1


@pytest.mark.parametrize(
    ("game", "you", "them"),
    [
        ("nkr-horror", "weapon=1 count=2", "count=3"),
        ("nkr-dungeon", "armour=2", "HP=6 count=2"),
        ("nkr-d20", "armour=10", "armour=10"),
    ],
)
def test_floating_point_agrees_with_fractions(game, you, them, monkeypatch):
    def figures(odds):
        return [odds.you.standing, odds.them.lost, odds.death, odds.endless, odds.mean_rolls]

    ruleset = rules(game)
    sides = Fighter.read(you, ruleset), Fighter.read(them, ruleset)
    exact = fight_odds(ruleset, *sides)
    monkeypatch.setattr(chains, "MOST_EXACT_SUMS", 0)
    rounded = fight_odds(ruleset, *sides)
    assert (exact.exact, rounded.exact) == (True, False)
    assert figures(rounded) == pytest.approx(figures(exact), abs=1e-12)
    assert [it in (0, 1) for it in figures(rounded)] == [it in (0, 1) for it in figures(exact)]


def test_a_party_against_a_hundred_rats_is_counted():
    ruleset = rules("nkr-dungeon")
    party, rats = Fighter(count=5, weapon=1), Fighter.read("count=100 HP=1", ruleset)
    odds = fight_odds(ruleset, party, rats)
    assert (percent(odds.you.standing), percent(odds.them.standing)) == ("<0.1%", ">99.9%")


def test_too_many_states_are_refused(monkeypatch):
    monkeypatch.setattr(fights, "MOST_WORK", 50_000)
    huge = parse_ruleset(HIT_POINTS.replace("= 3,", "= 9000,"))
    with pytest.raises(Refusal, match="too many ways"):
        fight_odds(huge, Fighter(), Fighter())


def test_huge_attrition_dice_are_refused_before_their_falls_are_listed(monkeypatch):
    monkeypatch.delattr(fights, "consequences")
    with pytest.raises(Refusal, match="too many ways"):
        fight_odds(parse_ruleset(ONE_ROLL.replace("[2]", "[100]")), Fighter(), Fighter())


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("wepon=1", "Did you mean weapon"),
        ("count=0", "from 1 to"),
        ("weapon", "whole number"),
        ("armor=1 armour=2", "twice"),
    ],
)
def test_a_side_that_is_not_understood_is_refused(typed, cause):
    with pytest.raises(Refusal, match=cause):
        Fighter.read(typed, rules("nkr-d20"))


def test_nkr_odds_counts_a_fight():
    sides = ("--you", "weapon=2", "rating=-1", "--them=weapon=2,rating=-1")
    found = json.loads(run_nkr("odds", *sides, "--json").stdout)
    assert (found["you"]["standing"], found["mean_rolls"]) == ("11/20", "1")
    assert "Left standing  55%   45%" in run_nkr("odds", "-r", "nkr-d20", *sides).stdout
    assert "as one group" in run_nkr("odds", "--you", "count=4").stdout
    assert "no other terms" in run_nkr("odds", "+2", "--them").stderr
