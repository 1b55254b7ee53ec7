from pathlib import PurePath

import pytest

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.user_files import read_text
from nkr_tui.game.grammar.parse import parse
from nkr_tui.game.grammar.verb import Context
from nkr_tui.game.importing.files import read_import
from nkr_tui.game.importing.report import preview_lines
from nkr_tui.game.sheets import character_from

PARTY = 'Name,Player,Skills,Weapon,NPC\nZoë,Ana,"Knife Work 2, Poetry*",1,no\nOgre,,,-1,yes\n'
TOML = """
[[characters]]
name = "Zoë"
player = "Ana"
skills = ["Knife Work 2", "Poetry*"]
weapon = 1

[[characters]]
name = "Ogre"
weapon = -1
npc = true
"""
MOOD = "1-3 cold, wet; 4 naïve; 5-6 glad"


def imported(gm):
    return [table for table in gm.view.tables if table.file]


def party(name, text):
    return [character_from(sheet, "") for sheet in read_import(PurePath(name), text).sheets]


def test_a_party_is_imported_and_undone_as_one(game, tmp_path):
    (tmp_path / "my party.csv").write_text(PARTY, encoding="utf-8")
    game.gm.do("/scene Ford", f"/import '{tmp_path}/my party.csv'")
    game.restart()
    gm = game.gm
    assert gm.do("/sheet") == "Zoë (Ana)\n  Skills: Knife Work 2, Poetry ★\n  weapon +1\nCast: Ogre"
    assert [c.name for c in game.seat("Ana").view.characters] == ["Zoë"]
    assert "Zoë" in gm.do("/look")
    gm.do("/undo")
    assert gm.view.characters == []


def test_an_import_is_all_or_nothing(gm, tmp_path):
    (tmp_path / "party.csv").write_text(PARTY, encoding="utf-8")
    gm.do("/npc Ogre")
    with pytest.raises(Refusal, match=r"party\.csv: There is already someone called Ogre"):
        gm.do(f"/import {tmp_path}/party.csv")
    assert gm.view.party == []


def test_a_table_can_be_named_and_given_dice(gm, tmp_path):
    (tmp_path / "names.csv").write_text("Name\nAda\nBram\n")
    gm.do(f"/import {tmp_path}/names.csv table=Town folk roll=d6", "/table town dice=4")
    assert gm.last.headline == "Town folk → Bram"


@pytest.mark.parametrize("text", ["1,Place\n2,Character\n", "Place\nThing\nOmen\nCharacter\n"])
def test_an_outcome_is_not_taken_for_a_partys_heading(text):
    assert read_import(PurePath("t.csv"), text).tables[0].rows[-1].label == "Character"


def test_columns_with_no_place_are_named(gm, tmp_path):
    (tmp_path / "party.csv").write_text("Name,Class,Age\nMira,Rogue,31\n")
    gm.do(f"/import {tmp_path}/party.csv")
    assert gm.last.details[0].text == "Left out: party.csv: the columns Class and Age"


def test_a_column_of_secrets_is_not_drawn_in_public(game, tmp_path):
    (tmp_path / "doors.csv").write_text("d4,Door,Truth\n1-2,oak,a mimic\n3-4,iron,safe\n")
    ana = game.seat("Ana")
    game.gm.do(f"/import {tmp_path}/doors.csv", "/table doors dice=1")
    assert ana.last.roll.label == "oak"
    assert "mimic" not in repr((ana.last, ana.view.tables))


def test_a_party_with_its_own_headings():
    found = party("p.csv", "Party Member Name,Dex Score\nBrack,16\nSella,8\nOrm,10\n")
    assert [character.name for character in found] == ["Brack", "Sella", "Orm"]


def test_a_weapon_given_by_name_is_an_item():
    [brack] = party("p.csv", "Name,Weapon,Armor,Gear\nBrack,Cudgel,none,Rope\n")
    assert ([item.name for item in brack.items], brack.weapon) == (["Rope", "Cudgel"], 0)


def test_windows_1252_signs(gm, tmp_path):
    (tmp_path / "coins.txt").write_bytes("5£\n10£\n20€\n½ gp\n".encode("cp1252"))
    gm.do(f"/import {tmp_path}/coins.txt")
    assert [row.label for row in imported(gm)[0].rows] == ["5£", "10£", "20€", "½ gp"]


def test_a_folder_is_one_import_and_names_what_it_skips(gm, tmp_path):
    vault = tmp_path / "vault"
    files = {
        "party.csv": PARTY,
        "Coast/Loot.md": "1. Lamp\n2. Rope\n\n^loot\n",
        "Hills/Loot.md": "- Ore\n- Wool\n",
        "Hills/bad.txt": "d6\n1-2 Rain\n3-4 Sun\n",
        ".obsidian/list.txt": "a\nb\n",
        "map.png": "PNG",
        "../outside.txt": "a\nb\n",
    }
    for name, text in files.items():
        (vault / name).parent.mkdir(parents=True, exist_ok=True)
        (vault / name).write_text(text, encoding="utf-8")
    (vault / "out.txt").symlink_to(tmp_path / "outside.txt")
    (vault / "round").symlink_to(vault)
    gm.do(f"/import {vault}")
    assert {(it.name, it.file, it.block_id) for it in imported(gm)} == {
        ("Loot (Coast)", "Coast/Loot.md", "loot"),
        ("Loot (Hills)", "Hills/Loot.md", ""),
    }
    assert [detail.text.removeprefix("Left out: ") for detail in gm.last.details] == [
        "Hills/bad.txt: The rows do not fit 1d6: there is a gap at 5-6. "
        "If the rows are right, name their dice with roll=1d4.",
        ".obsidian: hidden",
        "map.png: not text that nkr reads",
        "out.txt: a link that leads out of the folder",
        "round: a link to .",
    ]
    gm.do("/undo")
    assert (imported(gm), gm.view.characters) == ([], [])


def test_a_folder_has_a_limit(gm, tmp_path):
    for number in range(11):
        (tmp_path / f"{number}.txt").write_bytes(b"a" * 1_900_000)
    with pytest.raises(Refusal, match="at most 20 MB"):
        gm.do(f"/import {tmp_path}")


def test_links_still_find_an_imported_table_after_an_edit(gm, tmp_path):
    (tmp_path / "Loot.md").write_text("1. Lamp\n2. Rope\n^loot\n")
    gm.do(f"/import {tmp_path}/Loot.md", "/table Loot: Ore, Wool")
    [table] = imported(gm)
    assert (table.rows[0].label, table.file, table.block_id) == ("Ore", "Loot.md", "loot")


def test_the_preview_says_what_was_found_and_left_out():
    text = "Doors\n\n| d2 | Door | Notes |\n|-|-|-|\n| 1 | Oak | a mimic |\n| 2 | Iron | |\n"
    assert preview_lines(read_import(PurePath("doors.md"), text)) == [
        "Found the table doors (2 rows on 1d2) from doors.md.",
        "Table: doors (2 rows on 1d2): 1 Oak … 2 Iron. For the GM alone: Notes",
        "Left out: doors.md: text that is not a table, from “Doors”, on line 1",
    ]


def test_a_switch_that_is_turned_off_says_what_now_holds(gm):
    gm.do("/option trust=yes", "/option trust=no")
    assert gm.last.text.startswith("trust=no: the GM rolls players' checks")


def test_a_remote_seat_cannot_name_a_file(gm):
    with pytest.raises(Refusal, match="only on the machine"):
        parse("/import party.csv", Context(gm.view))


@pytest.mark.parametrize(
    "name, text",
    [
        ("p.toml", TOML),
        ("p.toml.txt", TOML),
        ("p.csv", PARTY.replace("\n", "\r")),
        ("p.csv", "Our party,,,,\n,,,,\n" + PARTY + ",,,,\n"),
        (
            "p.csv",
            "sep=;\nNAME;Player;Skills;Weapon;NPC\n"
            "Zoë;Ana;Knife Work 2, Poetry*;1,00;FALSE\nOgre;;;−1;TRUE",
        ),
        (
            "p.txt",
            "Character\tPlayed by\tSkill 1\tSkill 2\tWeapon\tNPC\n"
            "Zoë\tAna\tKnife Work 2\tPoetry*\t1\nOgre\t\t\t\t-1\ty",
        ),
        ("p.csv", PARTY.replace("2, Poetry", "2\nPoetry").replace(",Ana", ", Ana ")),
    ],
)
def test_a_party_in_other_dress(name, text):
    assert party(name, text) == party("p.csv", PARTY)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(tmp_path, encoding):
    (tmp_path / "p.csv").write_bytes(PARTY.replace("\n", "\r\n").encode(encoding))
    assert party("p.csv", read_text(tmp_path / "p.csv")) == party("p.csv", PARTY)


@pytest.mark.parametrize(
    "text", ["é\nè\n", "🐉\n🐺\n☠★\n", "李雷\n韩梅梅\n", "Иван,Ελένη,محمد", "†‡§¶ ±±± ½½"]
)
def test_any_utf8_is_read_as_it_is(tmp_path, text):
    (tmp_path / "t.txt").write_bytes(text.encode())
    assert read_text(tmp_path / "t.txt") == text


@pytest.mark.parametrize(
    "name, text",
    [
        ("t.txt", MOOD),
        ("t.txt", "Moods (d6)\n\n1–3: cold, wet\n4. naïve\n5 - 6 glad\n"),
        ("t.txt", "d6\tMood\n1-3\tcold, wet\n4\tnaïve\n5-6\tglad\n"),
        ("t.md", "| d6 | Mood |\n|---|---|\n| 1-3 | cold, wet |\n| 4 | naïve |\n| 5-6 | glad |"),
        ("t.csv", '1-3,"cold, wet"\n4,naïve\n5-6,glad\n'),
        ("t.csv", "Moods;\n;\nRoll;Result\n1 to 3;cold, wet\n4;naïve\n'5-6;glad\n;\n"),
        ("t.csv", 'Result,Roll\n"cold, wet","=""1-3"""\nnaïve,4\nglad,5-6\n'),
        ("t.csv", 'From,To,Mood\n1,3,"cold, wet"\n4,4,naïve\n5,6,glad\n'),
        ("t.csv", '"1-3 cold, wet"\n4 naïve\n5-6 glad\n'),
    ],
)
def test_a_table_in_any_dress(name, text):
    [table] = read_import(PurePath(name), text).tables
    assert (table.name, table.dice, table.written("; ")) == ("t", "1d6", MOOD)


@pytest.mark.parametrize(
    "name, text",
    [
        ("t.txt", "3 wolves\nfog, thick\nrain"),
        ("t.txt", "On the road\n\n- 3 wolves\n- fog, thick\n- rain"),
        ("t.csv", 'Result\n3 wolves\n"fog, thick"\nrain'),
        ("t.csv", "3 wolves;;\nfog, thick;;\nrain;;"),
    ],
)
def test_a_plain_list(name, text):
    [table] = read_import(PurePath(name), text).tables
    assert [row.label for row in table.rows] == ["3 wolves", "fog, thick", "rain"]


@pytest.mark.parametrize(
    "date",
    ["3-Jan", "Jan-03", "01. Mär", "03-janv", "1/3/2027", "01.03.27", "2027-01-03", "46390"],
)
def test_a_range_that_became_a_date(date):
    with pytest.raises(Refusal, match=f"t.csv: row 2: “{date}” looks like .* a date"):
        read_import(PurePath("t.csv"), f"Roll,Mood\n{date},cold\n4,glad\n")


@pytest.mark.parametrize(
    "name, text, cause",
    [
        ("p.csv", " \n", "the file is empty"),
        ("p.csv", "Name,Skills\n", "there are no characters"),
        ("p.csv", "Name,Skils\nA,B", "row 1: .* Did you mean skills"),
        ("p.csv", "Who,Player,Skills\nA,B,C", "row 1: .* headed Name"),
        ("p.csv", "Name,Weapon\nA,1\n\nB,1d8", "row 4: weapon= must be a whole number"),
        ("p.csv", "Name,Count\nA,1.000", "row 2: count= must be a whole number"),
        ("p.csv", "Name,Skills\nA,B\n,C", "row 3: The name is missing"),
        ("p.csv", "Name,Skills\nA,B,C", "row 2: “C” is under no heading"),
        ("p.csv", 'Name,Skills\nA,"B\nC,D', "row 2: .* never closed"),
        ("p.csv", "Name,Items\nA,#NAME?", "row 2: .* Rope \\+1"),
        ("p.csv", "Name\nZoë\nzoe", "row 3: zoe is already in row 2"),
        ("p.csv", "Name,Weapon\nA,1\nTotal,1", "row 3: .* totals"),
        ("p.csv", "Name\n" + "\n".join(f"c{n}" for n in range(1001)), "at most 1,000 characters"),
        ("p.toml", TOML.replace("player", "palyer"), "character 1: unknown key .* mean player"),
        ("p.toml", TOML.replace("-1", "1.5"), "character 2: weapon should be"),
        ("p.toml", '[characters]\nname = "A"', "double brackets"),
        ("p.toml", 'system = "nkr"', "/rules"),
        ("t.csv", "d6,Mood\n1-3,a\n4-5,b", "gap at 6"),
        ("t.csv", "d6,Mood\n1-3,a\n4-6,", "row 3: the outcome is missing"),
        ("t.csv", "1x,a\n2-6,b\n7-12,c", "row 1: “1x” is not a range"),
        ("t.csv", "a,b\nc,d", "several columns"),
        ("t.txt", "1-3 a\n\nb\n4-6 c", "row 3: “b” has no range"),
        ("t.txt", "1/3/2027 a\n4 b", "row 1: .* a date"),
        ("t.txt", "a\n" * 1001, "1,000 rows"),
    ],
    ids=lambda text: text[:24],
)
def test_a_fault_is_named_with_its_row(name, text, cause):
    with pytest.raises(Refusal, match=f"^{name}: .*{cause}"):
        read_import(PurePath(name), text)


@pytest.mark.parametrize(
    "name, data, cause",
    [
        ("p.xlsx", b"PK\x03\x04", "Save the sheet as CSV"),
        ("p.csv", bytes(range(256)) * 4, "not a text file"),
        ("p.csv", b"Name\nZo\x81\xff", "Save it as UTF-8"),
        ("p.csv", b"", "the file is empty"),
        ("p.csv", b"a" * 2_000_001, "at most 2 MB"),
    ],
    ids=["workbook", "binary", "unknown encoding", "empty", "large"],
)
def test_files_that_cannot_be_read(gm, tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(Refusal, match=cause):
        gm.do(f"/import {tmp_path / name}")


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("# Tide\nRoll 1d2:\n\n1. Ebb\n2. Flood\n", "tables"),
        ("# Names\n- Ana\n- Bo\n", "tables"),
        ("# Party\n| Name | Player |\n|-|-|\n| Mira | Ana |\n", "sheets"),
        ("# Inn\nThey drink here.\n\n| Name | Notes |\n|-|-|\n| Eel | Old |\n", "pages"),
        ("# Plan\nIt is simple.\n\n1. Go in\n2. Get out\n", "pages"),
        ("# Inn\nThe taproom smells of\npeat smoke and wet dog,\nand is full.\n", "pages"),
        ("# Inn\n> Warm, and loud.\n", "pages"),
        ("# Jobs\n- [ ] Pay\n- [ ] Sleep\n", "pages"),
        ("| d2 | Tide |\n|-|-|\n| 1 | Ebb |\n| 2 | Flood |\n\n%%\nIt never ebbs\n%%\n", "pages"),
    ],
)
def test_markdown_is_a_book_unless_it_holds_only_tables_or_a_party(text, kind):
    found = read_import(PurePath("a.md"), text)
    assert [it for it in ("tables", "sheets", "pages") if getattr(found, it)] == [kind]


def test_a_character_in_two_files_of_a_folder_comes_from_the_first(gm, tmp_path):
    (folder := tmp_path / "prep").mkdir()
    (folder / "a.csv").write_text("Name,Weapon\nBrack,1\n")
    (folder / "b.csv").write_text("Name,Weapon\nBrack,2\nMira,3\n")
    gm.do(f"/import {folder}")
    assert [(it.name, it.weapon) for it in gm.view.party] == [("Brack", 1), ("Mira", 3)]
    assert "b.csv: Brack, who is also in a.csv" in gm.log
