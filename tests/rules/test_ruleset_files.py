from fractions import Fraction

import pytest

from nkr_tui.common.refusal import Refusal
from nkr_tui.rules.loading import load_source
from tests.rules.bare import GRIM, entry, odds, planned, roll, with_base

SCALE = 'name = "S"\nsystem = "scale"\n'
ONE_ROLL = 'name = "O"\nsystem = "one-roll"\n'
OWN_HARM = """
[harm]
base = "1d4"
rolled = [{range = "1-3", harm = "unharmed"}, {range = "4", harm = "dead"}]
"""
LABELLED = OWN_HARM.replace('"dead"', '"dead", label = "Head shot"')
TRACK = GRIM + '[[tracks]]\nname = "Stress"\nsize = 6\n'
READING = '[[readings]]\nname = "damage"\ndie = "highest"\n'


def with_effect(effect, more=""):
    """On the outcome that is a success."""
    return TRACK.replace('it off"', f'it off"\neffects = [{{{effect}}}]') + more


def with_steps(steps, more=""):
    return f"{GRIM}[harm]\nsteps = [{steps}]\n{more}"


def test_the_least_that_it_takes():
    assert odds("+1", GRIM) == {"failure": Fraction(1, 4), "success": Fraction(3, 4)}
    assert roll("dice=7", GRIM).label == "You pull it off"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_notepad_saves_it(tmp_path, encoding):
    path = tmp_path / "grim.toml"
    path.write_bytes(GRIM.replace("badly", "très mal").replace("\n", "\r\n").encode(encoding))
    name, source = load_source(str(path))
    assert (name, roll("dice=1", source).label) == ("grim", "It goes très mal")


def test_each_systems_numbers_can_be_changed():
    assert len(planned("++A", SCALE + "[extra_dice]\nextreme = 4").plan.dice) == 5
    assert planned("", SCALE + "difficulty = 3").plan.number == 3
    assert planned("+A +B", ONE_ROLL + "target = 8\nmost_competences = 1").plan.number == 7
    assert planned("fight=X", ONE_ROLL + "attrition_dice = [6, 12]").plan.dice[1].sides == 6
    gentle = GRIM + "[harm]\nautomatic = {injured = 1, downed = 2, dead = 3}"
    assert entry("/check fight=X dice=9", gentle).details == ()


def test_a_ruleset_can_bring_its_own_harm_roll(new_game, tmp_path):
    (tmp_path / "grim.toml").write_text(GRIM + LABELLED)
    gm = new_game(tmp_path / "grim.toml").gm
    gm.do("/pc Mira", "/harm Mira dice=3")
    assert gm.sheet("Mira").harm == "unharmed"
    gm.do("/harm Mira +1 dice=1,4")
    assert (gm.sheet("Mira").harm, gm.last.roll.label) == ("dead", "Head shot")


def test_a_harm_row_is_called_by_its_label_in_a_fight():
    rules = GRIM + LABELLED
    assert "The blow on X: Head shot" in repr(entry("/check fight=X harm=rolled dice=7,4,1", rules))


def test_a_campaigns_copy_still_works_with_a_key_that_does_nothing():
    assert odds("", SCALE + "[harm]\ncritical = 3")["success"] == Fraction(1, 2)


def test_a_campaign_keeps_its_own_copy(game, tmp_path):
    path = tmp_path / "grim.toml"
    path.write_text(GRIM)
    game.gm.do(f"/rules {path}")
    path.unlink()
    game.restart()
    game.gm.do("/check dice=12", "/check rules=scale dice=5")
    assert [e.roll.label for e in game.gm.entries if e.roll] == ["You pull it off", "Failure"]


@pytest.mark.parametrize(
    "source, cause",
    [
        (GRIM.replace("7-12", "8-12"), "outcomes: there is a gap at 7"),
        (GRIM.replace("7-12", "6-12"), "outcomes: the ranges overlap at 6"),
        (GRIM.replace("7-12", "7-13"), "outcomes: 7-13 is outside"),
        (GRIM.replace("7-12", "seven"), "outcomes 2, range: .* not a range"),
        (GRIM.replace('"success"', '"win"'), "outcomes 2, grade: it should be"),
        (GRIM.replace("base", "bsae"), "unknown key “bsae”. Did you mean base"),
        (GRIM + "colour = 1", "outcomes 2: unknown key “colour”"),
        (GRIM.replace('name = "Grim Alleys"', ""), "the key “name” is missing"),
        (GRIM.replace("Grim Alleys", "x" * 81), "name: A name can be at most 80"),
        (GRIM.replace("It goes badly", "x" * 10_001), "outcomes 1, label: .* 10,000"),
        (GRIM.replace('"nkr"', '"gurps"'), "system: it should be 'nkr', 'scale' or 'one-roll'"),
        (GRIM.replace('"1d12"', "1d12"), "not valid TOML: .*line 3"),
        (with_base("11d2"), "base: .* at most 10 dice"),
        (with_base("3d67"), "base: .* total of 200"),
        (with_base("1d2+1"), "base: A base roll is plain dice"),
        (with_base("1d2", "d4"), "modifier_die: .* no larger"),
        (with_base("1d2", "2d2kh1"), "modifier_die: .* one die"),
        (GRIM + "[diceless]\nmixed = 5", "diceless: the numbers must rise"),
        (GRIM + OWN_HARM.replace("1-3", "1-2"), "harm.rolled: there is a gap at 3"),
        (SCALE + "difficulty = 11", "difficulty: it should be less than or equal to 10"),
        (ONE_ROLL + 'impact = [{range = "1-9", label = "x"}]', "impact: there is a gap at 10"),
        (ONE_ROLL + "attrition_dice = [8, 4]", "attrition_dice: "),
        (
            with_effect('track = "Stres", change = 1'),
            "2, effects 1: .*“Stres”. Did you mean Stress",
        ),
        (with_effect('track = "Stress", change = 0'), "effects 1, change: it should be from 1"),
        (with_effect('track = "Stress", change = 1.5'), "change: it should be a whole number"),
        (with_effect('track = "Stress", change = "-dmg"'), "effects 1: there is no reading “dmg”"),
        (with_effect('track = "Stress", change = 1, who = "foe"'), "effects 1, who: it should"),
        (with_effect('track = "Stress", change = "damage"', READING), "none lands on the actor"),
        (TRACK + 'levels = [{at = 5, label = "A"}, {at = 3, label = "B"}]', "out of order"),
        (TRACK + '[stunts.x]\ncost = {track = "Luck", change = 1}', "x, cost: there is no track"),
        (TRACK + '[stunts.x]\ncost = {track = "Stress"}', "stunts, x, cost.*“change” is missing"),
        (GRIM + "[stunts]\ntrip = 21", "stunts, trip, cost.*less than or equal to 20"),
        (GRIM + "[stunts]\ntrip = 1\nTrip = 2", "stunts: two are called “trip”"),
        (GRIM + READING * 2, "readings: two are called “damage”"),
        (GRIM + READING + 'rows = [{range = "1-12", harm = "hurt"}]', "rows 1, harm: .*“hurt”"),
        (GRIM + READING + 'rows = [{range = "1-12", spares_unhurt = true}]', "a harm that kills"),
        (
            GRIM + READING + 'rows = [{range = "1-12", harm = "dead"}]\n[harm]\nmode = "rolled"',
            "harm.mode: it cannot be",
        ),
        (with_steps(""), "harm.steps: a ladder needs a step"),
        (with_steps('{name = "a"}, {name = "A"}'), "harm.steps: it already has “a”"),
        (with_steps('{name = "a", out = true}, {name = "b"}'), "“b” cannot come after “a”"),
        (with_steps('{name = "a", dead = true, modifier = -1}'), "the dead make no checks"),
        (with_steps('{name = "a"}', "injury_modifier = -2"), "injury_modifier would go unused"),
        (with_steps('{name = "a"}', "automatic = {injured = 1}"), "automatic: .* not “injured”"),
        (with_steps('{name = "a"}', 'second_injury = "b"'), "second_injury: .* or a, not “b”"),
        (GRIM + "[harm]\nautomatic = {injured = 1}", "automatic: the key “downed” is missing"),
        (GRIM + "[harm]\nautomatic = {injured = 3, downed = 2, dead = 4}", "must rise"),
        (GRIM + "[harm]\nmost_lost = 3", "harm, most_lost: "),
        (GRIM + "[harm]\ntally = {injured = 1, downed = 2, dead = 3}", "tally: only a one-roll"),
        (SCALE + "[harm]\ncritical = 3", "harm.critical: only the NKR has criticals"),
        (ONE_ROLL + "fight_die = 12", "fight_die: it should be 4, 6, 8 or 10"),
        (GRIM + "#" * 2_000_000, "at most 2 MB"),
    ],
    ids=lambda text: text[-30:],
)
def test_a_broken_file_is_named_with_the_place(tmp_path, source, cause):
    (tmp_path / "mine.toml").write_text(source)
    with pytest.raises(Refusal, match=f"^mine.toml: .*{cause}"):
        load_source(str(tmp_path / "mine.toml"))


@pytest.mark.parametrize(
    "name, cause", [("scael", "mean scale"), ("~nobody-here/x.toml", "No such")]
)
def test_a_ruleset_that_is_not_there(name, cause):
    with pytest.raises(Refusal, match=cause):
        load_source(name)
