"""Drawing from tables: dice and links in rows, columns, secrets, modifiers and counts."""

from fractions import Fraction
from random import Random

import pytest

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.commands.campaign import SaveTable
from nkr_tui.game.grammar.roll_preview import preview_roll
from nkr_tui.journal.exports import ENDINGS
from nkr_tui.rules.table_draws import draw
from nkr_tui.rules.table_reading import parse_table
from nkr_tui.rules.tables import RandomTable, TableRow
from tests.support import run_nkr

TIDE = "/table Tide: 1-2 Ebb; 3-4 Slack; 5-6 Flood"
COINS = """/table Coins
| d2 | Copper | Silver | GM notes |
|---|---|---|---|
| 1 | 2d6 | 1d4 | zzforged |
| 2 | | 3 %%zzcursed%% | |"""


@pytest.fixture
def gm(new_game):
    return new_game().gm


def result(gm, *lines):
    gm.do(*lines)
    return gm.last.roll.label


def always(text, name="T"):
    rows = (TableRow(range="1", label=text),)
    return RandomTable(name=name, dice="1d1", rows=rows)


@pytest.mark.parametrize(
    "row, faces, shown",
    [
        ("1d4 goblins", "3", "3 (1d4) goblins"),
        ("d4+1 wolves and 2W6 rats", "3,1,2", "4 (1d4+1) wolves and 3 (2d6) rats"),
        ("2d6 x 10 gp", "1,2", "30 (2d6*10) gp"),
        ("(1d4 + 1) × 1,000 cp", "1", "2000 ((1d4+1)*1000) cp"),
        ("10+1d6 feet", "2", "12 (1d6+10) feet"),
        ("3d6gp", "1,1,1", "3 (3d6) gp"),
        ("1d4rounds", "2", "2 (1d4) rounds"),
        ("1d4 +1 arrows", "2", "2 (1d4) +1 arrows"),
        ("1d6*1.5 miles", "2", "2 (1d6)*1.5 miles"),
        ("1d6/day", "2", "2 (1d6)/day"),
        ("1d6 - and more", "2", "2 (1d6) - and more"),
        ("Wolves (1d4 of them)", "2", "Wolves (2 (1d4) of them)"),
        ("Take 1d6! Then run.", "6", "Take 6 (1d6)! Then run."),
        ("1d6! rats", "6,2", "8 (1d6!) rats"),
        ("`dice: 1d4` bats, [[1d6]] owls", "1,2", "1 (1d4) bats, 2 (1d6) owls"),
        ("R2D2 in 3D, at https://x.example/d20", "", "R2D2 in 3D, at https://x.example/d20"),
    ],
)
def test_a_rows_dice_are_rolled(row, faces, shown):
    drawn = draw(always(row), [], Random(1), f"1,{faces}")
    assert (drawn.results, drawn.gm_notes) == ((shown,), ())


@pytest.mark.parametrize("row", ["9000d6 ants", "3d6e6 rats"])
def test_dice_that_cannot_be_rolled_stay_as_written_and_the_gm_is_told(row):
    drawn = draw(always(row), [], Random(1))
    assert drawn.results == (row,) and drawn.gm_notes[0].startswith("Not rolled")


@pytest.mark.parametrize(
    "link",
    ["[[Loot]]", "[[loot|the hoard]]", "![[Hoards#Loot]]", "[[Hoards#^loot]]",
     "[it](../Lists/Hoards.md#loot)", "[it](<../Lists/Hoards.md#^loot>)", "[it](Hoards.md#Loot)",
     "`dice: [[Hoards#^loot]]`", "`dice: [[Lists/Hoards^loot]]`"],
)  # fmt: skip
def test_a_row_draws_from_an_imported_table(gm, tmp_path, link):
    vault = tmp_path / "vault"
    for folder in ("Lists", "Wild"):
        (vault / folder).mkdir(parents=True)
    table = "# {}\n\n| d2 | Result |\n|---|---|\n| 1 | {} |\n| 2 | nothing |\n{}\n\n"
    hoards = table.format("Junk", "a boot", "^junk") + table.format("Loot", "1d4 gems", "^loot")
    (vault / "Lists/Hoards.md").write_text(hoards)
    (vault / "Wild/Road.md").write_text(table.format("Road", f"A cart with {link}.", ""))
    assert result(gm, f"/import {vault}", "/table Road dice=1,1,3") == "A cart with 3 (1d4) gems."
    assert [detail.text for detail in gm.last.details] == ["GM only: Loot rolled 1 on 1d2"]


def test_a_link_never_draws_from_another_files_table():
    def table(name, file, text):
        return always(text, name).but(file=file, heading="Loot", block_id="loot")

    tables = [table("A", "Sea/Hoards.md", "pearl"), table("B", "Hill/Hoards.md", "coal")]
    tables.append(table("C", "Alone.md", "bell"))
    road = table("Road", "Hill/Road.md", "[[Hoards#Loot]] [[Sea/Hoards]] [[Far/Alone#^loot]]")
    assert draw(road, tables, Random(1)).results == ("coal pearl bell",)
    lost = draw(always("[[Inn#Loot]] [[Hoards]]"), tables, Random(1))
    assert lost.results == ("Loot Hoards",) and "could be A or B" in lost.gm_notes[1]


def test_obsidians_count_and_column(gm):
    gm.do(COINS, "/table Purse: `dice: 2[[Coins]]|Silver` in all; empty")
    assert result(gm, "/table Purse dice=1,1,4,2") == "4 (1d4), 3 in all"


def test_a_link_to_something_else_is_its_words(gm):
    gm.do("/table Looters: a; b", "/table Road: [[Loot|A sack]] and [map](https://x.example); b")
    assert result(gm, "/table Road dice=1") == "A sack and [map](https://x.example)"
    assert "is not a table here" in gm.last.details[0].text
    with pytest.raises(Refusal, match=r"In Pit, .* is not a table here"):
        gm.do("/table Pit: `dice: [[Gone#^x]]`; b", "/table Pit dice=1")


def test_a_table_may_draw_from_itself_if_that_ends(gm):
    gm.do("/table Again: gold; [[Again]] and [[Again]]")
    assert result(gm, "/table Again dice=2,1,1") == "gold and gold"


def test_a_loop_is_named_and_nothing_is_logged(gm):
    gm.do("/table A: [[B]]; x [[B]]", "/table B: [[A]] [[A]]; [[A]]")
    with pytest.raises(Refusal, match="loop: A → B → A"):
        gm.do("/table A")
    assert gm.last.kind == "edit"


@pytest.mark.parametrize(
    "row, limit",
    [
        ("[[{}]]", "20 tables"),
        ("`dice: 999999[[T30]]`", "200 rows"),
        ("500d6 " * 11, "5,000 dice"),
        ("x" * 9000 + "[[{}]]", "20,000 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_a_draw_that_would_explode_is_refused(row, limit):
    tables = [always(row.format(f"T{n + 1}"), f"T{n}") for n in range(30)] + [always("end", "T30")]
    with pytest.raises(Refusal, match=limit):
        draw(tables[0], tables, Random(1))


def test_a_checks_outcome_rolls_its_dice_and_keeps_a_loop_from_players(new_game):
    game = new_game("scale")
    gm, ana = game.gm, game.seat("Ana")
    gm.do("/pc Mira player=Ana", "/table Haul: 3d1 eels %%rotten%%; none", "/call Mira table=Haul")
    gm.do("/accept dice=1")
    assert [detail.text for detail in gm.last.details] == ["3 (3d1) eels", "GM only: rotten"]
    assert [detail.text for detail in ana.last.details] == ["3 (3d1) eels"]
    gm.do("/table zz: [[zz]]; [[zz]]", "/table Pit: a %%[[zz]]%%; b %%[[zz]]%%")
    gm.do("/call Mira table=Pit")
    ana.do("/accept")
    assert "loop: zz → zz" in gm.log and "zz" not in ana.log


def test_columns(gm):
    assert result(gm, COINS, "/table Coins dice=1,2,3,4") == "Copper: 5 (2d6); Silver: 4 (1d4)"
    assert result(gm, "/table Coins column=sil dice=1,2") == "Silver: 2 (1d4)"
    assert result(gm, "/table Coins column=Copper dice=2") == "Copper: –"


def test_the_gms_text_reaches_no_player(new_game):
    game = new_game("scale")
    gm, ana = game.gm, game.seat("Ana")
    gm.do(COINS, "/table zzplot: 1d4 zzspies; b", "/table Road: a cart %%[[zzplot]]%%; [[Coins]]")
    for line in ("Coins dice=1", "Coins dice=2", "Coins column=GM dice=1", "Road dice=1,1",
                 "Road dice=2,1", "Coins count=2"):  # fmt: skip
        gm.do(f"/table {line}", "/star", "/void", f"/table {line} to=gm", "/reveal")
        gm.do(f"/table {line} to=Ana")
    gm.do("/pc Mira player=Ana", "/check Mira table=Coins dice=1", "/call Mira table=Road")
    ana.do("/accept")
    gm.do("/session end", "/session new")
    assert all(secret in gm.log for secret in ("zzforged", "zzcursed", "(1d4) zzspies"))
    assert "Copper" in ana.log and "zz" not in ana.log + repr(ana.updates)

    def logged(*options):
        done = run_nkr("log", "Test", "--saves", game.folder.parent, *options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert "zzforged" in logged("--as", "gm", "--search", "zzforged")
    assert "Coins" not in logged("--as", "Ana", "--search", "zzforged")
    for form in ENDINGS:
        text = logged("--as", "Ana", "--format", form)
        assert "Copper" in text and "zz" not in text


@pytest.mark.parametrize(
    "terms, label",
    [("+1 dice=2", "Slack"), ("dice=2 +1", "Slack"), ("−1 dice=3", "Ebb"),
     ("+3 -1 dice=3", "Flood"), ("+9 dice=6", "Flood"), ("- 9 dice=1", "Ebb")],
)  # fmt: skip
def test_a_modifier_is_held_to_the_ends(gm, terms, label):
    assert result(gm, TIDE, f"/table Tide {terms}") == label


def test_the_log_shows_the_modifier(gm):
    gm.do(TIDE, "/table Tide +2 dice=5")
    assert (gm.last.roll.summary, gm.last.roll.total) == ("1d6 +2", 7)
    assert "Rolled 5, +2 makes 7, which counts as 6" in gm.log


def test_a_name_may_end_like_a_modifier_or_hold_a_colon(gm):
    gm.do("/table Swords: a; b", "/table Swords +1: c; d")
    gm.request(SaveTable(table=parse_table("Day 1: Dawn", "e; f")))
    assert result(gm, "/table Swords +1 dice=1") == "c"
    assert result(gm, "/table Swords +1 +1 dice=1") == "d"
    assert result(gm, "/table Day 1: Dawn +1 dice=1") == "f"


def test_a_table_on_other_dice(gm):
    gm.do("/table Finds: 11-16 low; 21-66 high roll=d66")
    assert result(gm, "/table Finds dice=1,6") == "low"
    assert result(gm, "/table Finds +1 dice=16") == "high"
    assert result(gm, "/table Finds -1 dice=2,1") == "low"
    assert result(gm, "/table Luck: ill; even; good roll=1dF", "/table Luck dice=-1") == "ill"
    gm.do("/table Wave: 1-5 calm; 7+ storm roll=1d6!")
    assert result(gm, "/table Wave dice=6,2") == "storm"


def test_a_saved_1d66_still_has_66_sides():
    rows = tuple(TableRow(range=str(face), label=f"row {face}") for face in range(1, 67))
    table = RandomTable(name="Old", dice="1d66", rows=rows)
    assert draw(table, [], Random(1), "7").results == ("row 7",)


def test_a_count_draws_different_rows(gm):
    gm.do(TIDE, "/table Rare: 1-999 dull; 1000 gem")
    for _ in range(5):
        assert sorted(result(gm, "/table Tide count=3").split(" | ")) == ["Ebb", "Flood", "Slack"]
    assert result(gm, "/table Rare count=2") in ("dull | gem", "gem | dull")
    assert result(gm, "/table Tide count=2 dice=6,1") == "Flood | Ebb"


@pytest.mark.parametrize(
    "line, cause",
    [
        ("Tide count=4", "only 3 different rows"),
        ("Tide +2 count=3", "only 2 different rows"),
        ("Tide count=2 dice=1,2", "already drawn"),
        ("Tide count=0", "from 1 to 20"),
        ("Tide +5000", "modifier must be"),
        ("Tide +1d4", "There is no table"),
        ("Tide roll=d8", "roll= has no use"),
        ("Tide column=x", "only one column"),
        ("Tide dice=1,2", "takes 1 die"),
        ("Coins column=Gold", "takes Copper, Silver or GM notes"),
        ("New: a; b count=2", "count= has no use"),
        ("New: a; b to=gm", "to= has no use"),
        ("count=2", "count= has no use"),
    ],
)
def test_what_cannot_be_used_is_refused(gm, line, cause):
    gm.do(TIDE, COINS)
    with pytest.raises(Refusal, match=cause):
        gm.do(f"/table {line}")


def test_the_preview_of_a_draw(gm):
    gm.do(TIDE)
    preview = preview_roll("/table ti +1", gm.view)
    assert preview.reading == "Draw from Tide: 1d6 +1"
    assert {chance.label: chance.probability for chance in preview.odds} == {
        "Ebb": Fraction(1, 6),
        "Slack": Fraction(1, 3),
        "Flood": Fraction(1, 2),
    }
    assert preview_roll("/table Sky: sun; rain", gm.view).reading.endswith("Sky: 2 rows on 1d2")
    with pytest.raises(Refusal, match="only 3"):
        preview_roll("/table Tide count=4", gm.view)
