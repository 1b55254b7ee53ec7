"""Free dice as people type them: rolled as meant, or refused."""

import re
from random import Random

import pytest

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.grammar.parse import parse
from nkr_tui.game.grammar.roll_preview import preview_roll
from nkr_tui.game.grammar.terms import parse_draft, write_draft
from nkr_tui.game.grammar.verb import Context
from nkr_tui.journal.help import DICE_FORMS
from nkr_tui.journal.reports import report
from nkr_tui.journal.wording import entry_text
from nkr_tui.rules.free import parse_formula, split_formula
from nkr_tui.rules.free.rolling import roll_once
from nkr_tui.rules.pool import base_roll
from tests.rules.bare import bare, entry


def odds_text(words):
    return "\n".join(report(parse(f"/odds {words}", Context(bare())), bare()))


@pytest.mark.parametrize(
    "typed, faces, summary, total",
    [
        ("1d8 slashing + 2d6 fire", "5,3,4", "1d8 [slashing] + 2d6 [fire]", 12),
        ("3d6 [fire] + 1d4", "1,2,3,4", "3d6 [fire] + 1d4", 10),
        ("1d20 str + 3", "10", "1d20 [str] + 3", 13),
        ("1d20 str-1", "10", "1d20 [str] - 1", 9),
        ("3d6 x 10", "1,2,3", "3d6*10", 60),
        ("2d6×1,000", "1,2", "2d6*1000", 3000),
        ("2*(1d6+1)", "3", "2*(1d6+1)", 8),
        ("1+2*1d6", "3", "2*1d6+1", 7),
        ("10-(1d4-1d4)", "3,1", "-(1d4-1d4)+10", 8),
        ("4d6/2", "1,2,2,2", "4d6/2", 3),
        ("(1d4-4)/2", "1", "(1d4-4)/2", -2),
        ("1d20+-1", "5", "1d20-1", 4),
        ("4d6 k3", "1,2,3,4", "4d6kh3", 9),
        ("4d6dl1", "1,2,3,4", "4d6dl1", 9),
        ("4d6d1", "1,2,3,4", "4d6dl1", 9),
        ("4d6 dh1", "1,2,3,4", "4d6dh1", 6),
        ("2d20k", "4,17", "2d20kh1", 17),
        ("1d20+5 adv", "4,17", "2d20kh1+5", 22),
        ("1d20 adv+5", "4,17", "2d20kh1+5", 22),
        ("1d20+1d4 (dis)", "4,17,2", "2d20kl1+1d4", 6),
        ("3d6!", "6,2,3,6,1", "3d6!", 18),
        ("2d6!>=5", "5,1,2", "2d6!>=5", 8),
        ("2d6!kh2", "6,1,4", "2d6!kh2", 10),
        ("1d6!", "6," * 11, "1d6!", 66),
        ("4d6r1", "1,2,3,4,1,6", "4d6r1", 15),
        ("4d6r2", "1,2,3,4,6", "4d6r2", 14),
        ("4d6ro1", "1,2,3,4,1", "4d6ro1", 10),
        ("2d6ro<=2", "2,1,1,5", "2d6ro<=2", 6),
        ("1d6r2r4", "2,4,3", "1d6r2r4", 3),
        ("6d10>=7", "1,6,7,8,0,3", "6d10>=7", 3),
        ("2d10 ≤ 3", "3,4", "2d10<=3", 1),
        ("2d10>=8!", "10,2,8", "2d10>=8!", 2),
        ("4dF", "+,+,0,-", "4dF", 1),
        ("4df+2", "--0-", "4dF+2", -1),
        ("4dF", "-1,0,1,+1", "4dF", 1),
        ("d66", "3,5", "d66", 35),
        ("1D66", "35", "d66", 35),
        ("d666", "6,1,2", "d666", 612),
        ("2W6", "3,4", "2d6", 7),
        ("２ｄ６＋１", "3,4", "2d6+1", 8),
    ],
)
def test_what_is_rolled(typed, faces, summary, total):
    rolled = entry(f"/roll {typed} dice={faces}")
    assert (rolled.roll.summary, rolled.roll.total, rolled.text) == (summary, total, "")


@pytest.mark.parametrize(
    "label",
    ["gp", "I listen at the door", "a kobold", "2nd attack", "vs DC 15", "half-orc and/or elf",
     "(fire)", "rounds", "dhampirs", "xp", "search room B12", "dispel it!", "à la porte"],
)  # fmt: skip
def test_words_after_the_dice_are_a_label(label):
    rolled = entry(f"/roll 2d6 {label}")
    assert (rolled.roll.summary, rolled.text) == ("2d6", label)


@pytest.mark.parametrize(
    "typed, advice",
    [
        ("3d6 e6", "3d6!"),
        ("3d6 e", "3d6!"),
        ("1d4 ie - 2", "1d4!"),
        ("4d6 ! Hello", "4d6!"),
        ("3d6!!", "3d6!"),
        ("3d6!>4", "3d6!>=4"),
        ("6d10>7", "6d10>=7"),
        ("6d10 t7", "6d10>=7"),
        ("6d10>=7f1", "no failures"),
        ("2d6ro<3", "2d6ro<=3"),
        ("4d6rr1", "4d6r1"),
        ("4d6 ir2", "4d6r<=2"),
        ("3d10 d1", "3d10dl1"),
        ("4d6 drop lowest", "4d6dl1"),
        ("4d6k>=3", "kh3"),
        ("4d6 str k3", "not dice"),
        ("8d6mi2", "no minimum"),
        ("1d20 with advantage", "adv or dis"),
        ("+d20", "1d20 adv"),
        ("2d6 adv", "needs one d20"),
        ("1d20 adv dis", "only once"),
        ("1d20 enter the City of Dis", "straight after the dice"),
        ("adv", "Give the dice too"),
        ("3d6 · 10", "not dice"),
        ("2 d6", "Write 2d6"),
        ("6 4d6", "6x 4d6"),
        ("6 x 4d6", "6*4d6"),
        ("2d6 1d8", "Join dice with +"),
        ("1d20 [then 2d6]", "Join dice with +"),
        ("1d20 + str", "must come after that sign"),
        ("1d20 str -dex", "must come after that sign"),
        ("2d6 for 1/2 damage", "[square brackets]"),
        ("1d20+5 >= 15", "straight after the dice"),
        ("2d6>=7", "not as a total"),
        ("1d6+2d6>=5", "both count successes and add"),
        ("1d6*1.5", "whole"),
        ("(2d6", "not closed"),
        ("2d66", "2x d66"),
        ("d66!", "only arithmetic"),
        ("1d6/(1d3-1)", "divide by zero"),
        ("1d1!", "never end"),
        ("1d6r<=6", "every face"),
        ("500d6!>=2", "over 1,000 dice"),
        ("100x 6d6", "500 dice"),
        ("101x d6", "1 to 100 times"),
        ("d1000*d1000*d1000*2", "1,000,000,000"),
        ("(" * 2000 + "d6", "10 deep"),
        ("d6" + "+1" * 2000, "100 parts"),
        ("3d6! dice=6,2,3", "needs another d6"),
        ("3d6! dice=1,2,3,4", "takes 3 dice, but you gave 4"),
        ("4dF dice=1,2,3,1", "+, 0 or -"),
        ("d66 dice=3,7", "cannot show 7"),
        ("d6 dice=-1", "faces that you rolled"),
        ("d6 dice=", "needs something after it"),
    ],
    ids=lambda text: text[:24],
)
def test_anything_else_is_refused_with_advice(typed, advice):
    with pytest.raises(Refusal, match=re.escape(advice)):
        entry(f"/roll {typed}")


def test_the_log_says_what_was_done():
    assert entry_text(entry("/roll 3d6r1!kh2 hit dice=1,6,2,4,5")).split("\n    ") == [
        "GM rolls 3d6r1!kh2 hit",
        "Dice: d6 1 (rerolled), d6 6 (exploded), d6 2 (dropped), d6 4 (dropped), d6 5",
        "11 (real dice)",
        "3d6r1!kh2: reroll 1 every time, each 6 adds another die, keep the highest 2",
    ]
    assert "dF +, dF 0, dF −" in entry_text(entry("/roll 3dF dice=+0-"))
    assert "d6 5 (success), d6 1\n    1 success (real" in entry_text(entry("/r 2d6>=5 dice=5,1"))
    assert "5 [cut] + 7 [fire] = 12" in entry_text(entry("/roll d8 cut + 2d6 fire dice=5,3,4"))
    assert "stopped exploding" in entry_text(entry("/roll d6! dice=" + "6," * 11))


def test_each_repeat_has_its_own_total():
    rolled = entry("/roll 2x 3d6kh2+1 dice=1,2,3,4,5,6").roll
    assert (rolled.label, rolled.total, rolled.readings) == ("6, 12", None, {"totals": [6, 12]})


def test_rerolls_end_on_a_face_that_stands():
    rolled = roll_once(parse_formula("50d1000r<=999"), "", Random(1))
    assert rolled.totals == (50_000,) and len(rolled.dice) <= 50 * 11


@pytest.mark.parametrize(
    "line",
    ["/check 2d6", "/check hit for 1d8", "/check +2 1d4", "/check vs=2d6", "/check +aim 4dF",
     "/odds climb 2W6", "/save Hit: d20", "/clash 2d6", "/check 2к6"],
)  # fmt: skip
def test_dice_never_become_a_check(line):
    with pytest.raises(Refusal, match="looks like dice"):
        report(parse(line, Context(bare())), bare())


def test_a_check_may_still_mention_dice():
    draft = parse_draft(r"open door \D6 +1 lucky \d20 stakes=take 2d6", bare())
    assert (draft.action, draft.stakes) == ("open door D6", "take 2d6")
    assert parse_draft(write_draft(draft, bare()), bare()) == draft


def test_odds_of_dice_at_the_table(new_game):
    gm = new_game().gm
    gm.do("/pc Mira", "/pc D20")
    assert re.search(r"^7 +16.7%", gm.do("/odds 2d6"), re.M)
    assert "Success" in gm.do("/odds D20 climb")
    with pytest.raises(Refusal, match="/odds 2d6"):
        gm.do("/odds Mira 2d6")
    with pytest.raises(Refusal, match="to= has no use"):
        gm.do("/odds 2d6 to=gm")


def test_a_hidden_name_in_a_parts_label_is_unseen(new_game):
    game = new_game()
    game.gm.do("/npc Wraith hidden=yes", "/roll 1d8 Wraith + 1d6 cold")
    assert "Wraith" in game.gm.log and "Wraith" not in game.seat("Ana").last.model_dump_json()


def test_the_odds_of_exploding_dice_say_what_is_cut_off():
    text = odds_text("1d6!")
    assert re.search(r"^over 23 +<0.1%", text, re.M) and "cut off after 10" in text


@pytest.mark.parametrize("dice", ["500d1000", "500d6!", "d1000*d1000", "200d1000kh100"])
def test_odds_that_would_take_long_are_refused_and_the_preview_leaves_them_out(dice):
    with pytest.raises(Refusal, match="too many outcomes"):
        odds_text(dice)
    preview = preview_roll(f"/roll {dice}", bare())
    assert preview.reading.startswith("Roll ") and not preview.odds


def test_the_preview_reads_a_line():
    preview = preview_roll("/r 4d6 k3 strength", bare())
    assert preview.reading == "Roll 4d6kh3 strength; keep the highest 3; from 3 to 18"
    assert preview_roll("/odds 4d6k3", bare()).odds == preview.odds
    assert (preview.odds[0].label, str(preview.odds[0].probability)) == ("3", "1/1296")
    assert preview_roll("/odds +1", bare()) is preview_roll("/check", bare()) is None
    for line in ("/roll 4d6 e", "/roll 2d6 dice=7,1"):
        with pytest.raises(Refusal):
            preview_roll(line, bare())


def test_every_example_in_the_help_is_dice():
    for forms, _ in DICE_FORMS:
        assert [
            split_formula(form)[1] for form in forms.split(", ") if split_formula(form)[1]
        ] == []


def test_a_rulesets_base_is_plain_dice_in_any_spelling():
    assert base_roll("1W4 + (1d8)").sizes == (4, 8)
    assert base_roll("d66").sizes == (66,)
    for base in ("2d6!", "4dF", "2d6*2", "2x 1d6", "6d10>=7", "2d6r1"):
        with pytest.raises(Refusal, match="plain dice added together"):
            base_roll(base)
