"""A ruleset's tracks and fields, on characters."""

import pytest

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.importing.party import character_row, party_from_rows
from nkr_tui.game.sheet_keys import sheet_keys
from nkr_tui.game.sheets import character_from
from nkr_tui.game.tracks import gauges
from nkr_tui.rules.loading import bundled_sources, parse_ruleset
from nkr_tui.rules.tracks import SHEET_KEYS, Level, Track

D20 = bundled_sources()["nkr-d20"]
STRESS = '[[tracks]]\nname = "Stress"\nsize = 6\n'


def tracks(seat, name):
    return [gauge.text for gauge in gauges(seat.sheet(name), seat.view.ruleset())]


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        (STRESS + 'levels = [{at=6, label="B"}, {at=4, label="A"}]', "tracks 1: .* out of order"),
        (STRESS + 'levels = [{at=4, label="A"}, {at=4, label="B"}]', "out of order"),
        (STRESS + 'levels = [{at=7, label="A"}]', "tracks 1: levels 1: at should be"),
        (STRESS + 'levels = [{at=0, label="Down"}]', "everyone would start Down"),
        (STRESS + "start = 7", "start should be"),
        (STRESS + 'rest = "some"', 'tracks 1, rest: it should be "reset", "keep" or'),
        (STRESS + '[[fields]]\nname = "stress"', "fields 1: the sheet already has"),
        ('[[fields]]\nname = "Armor"', "already has armor="),
        ('[[fields]]\nname = "a=b"', "letters and digits"),
    ],
)
def test_a_bad_sheet_is_refused_with_its_place(toml, cause):
    with pytest.raises(Refusal, match=f"game.toml: .*{cause}"):
        parse_ruleset(f"{D20}\n{toml}", "game.toml")


def test_the_names_kept_from_rulesets_are_the_keys_of_a_sheet():
    assert {key.key for key in sheet_keys(parse_ruleset(D20))} | {"side"} == set(SHEET_KEYS)


@pytest.mark.parametrize("start", [0, 6, 12])
def test_at_any_size_no_one_starts_on_a_level_and_the_ends_keep_theirs(start):
    levels = tuple(Level(at=at, label=str(at)) for at in (0, 4, 8, 12) if at != start)
    for size in range(2, 40):
        track = Track(name="T", size=12, start=start, levels=levels).resized(size)
        assert track.level_at(track.start) is None
        assert start == 0 or track.level_at(0).label == "0"
        assert start == 12 or track.level_at(size).label == "12"


def test_a_track_moves_stops_at_its_ends_and_puts_someone_out(delve):
    gm = delve.gm
    gm.do("/track Quill HP -8")
    assert "Quill: HP 4/12 (−8)\n    Quill is Bloodied" in gm.log
    gm.do("/track Quill hp −9")
    assert (tracks(gm, "Quill")[0], gm.sheet("Quill").standing) == ("HP 0/12", False)
    assert (gm.last.text, gm.last.milestone) == ("Quill is Down", "fall")
    assert "Nothing changed" in gm.do("/track Quill HP -1")
    gm.do("/undo")
    assert (tracks(gm, "Quill")[0], gm.sheet("Quill").standing) == ("HP 4/12", True)
    gm.do("/track Quill HP = 6", "/track Quill HP -= 3", "/track Mira Voss HP=7/20")
    assert (tracks(gm, "Quill")[0], tracks(gm, "Mira")[0]) == ("HP 3/12", "HP 7/20")


def test_what_could_be_misread_is_refused(delve):
    for line, cause in {
        "/track Quill HP 3": "Name a track and its change",
        "/track Quill -3": "Name a track and its change",
        "/track Quill HP =-3": "moves HP",
        "/track Quill HP +1.5": "whole number",
        "/track Quill HP =1 2": "takes a number",
        "/track Quill Stress +1": "HP or Grit",
        "/set Quill HP=13": "can be at most 12",
        "/set Quill HP=+1": "moves it",
        "/set Quill Level=high": "whole number",
        "/set Quill Clas=Bard": "Did you mean Class=",
        "/set Ogre Grit=1": "Only the party",
    }.items():
        with pytest.raises(Refusal, match=cause):
            delve.gm.do(line)


def test_a_new_monster_has_its_own_size_and_a_group_falls_one_at_a_time(delve):
    gm = delve.gm
    gm.do("/npc Goblins count=2 HP=4", "/pc Tam HP=7", "/pc Brack HP=24", "/track Goblins -9")
    assert [tracks(gm, it)[0] for it in ("Goblins", "Tam", "Brack")] == [
        "HP 4/4",
        "HP 7/18",
        "HP 24/24",
    ]
    assert (gm.sheet("Goblins").count, gm.sheet("Goblins").standing) == (1, True)
    gm.do("/track Goblins -4")
    assert not gm.sheet("Goblins").standing
    gm.do("/set Goblins count=5")
    assert (tracks(gm, "Goblins"), gm.sheet("Goblins").standing) == (["HP 4/4"], True)


def test_a_rest_does_to_each_track_what_the_ruleset_says(new_game):
    gm = new_game("nkr-horror").gm
    gm.do("/pc Mira Stress=8 Light=1 harm=bleeding", "/pc Tam Stress=1", "/rest")
    assert tracks(gm, "Mira") + tracks(gm, "Tam")[:1] == ["Stress 5/8", "Light 1/3", "Stress 0/8"]
    assert (gm.sheet("Mira").harm_word, gm.sheet("Mira").standing) == ("unharmed", True)


def test_players_change_only_what_the_ruleset_gives_them(delve):
    ana = delve.seat("Ana")
    ana.do("/set Class=Bard", "/track Grit -1")
    assert all(words in ana.do("/sheet Quill") for words in ("Class: Bard", "Grit 1/2"))
    for line in ("/set Level=9", "/track HP -1", "/track HP =1", "/set Mira Class=Fool"):
        with pytest.raises(Refusal, match=r"Only the GM|not your"):
            ana.do(line)


def test_players_learn_only_that_an_npc_is_out(new_game, tmp_path):
    file = tmp_path / "game.toml"
    file.write_text(bundled_sources()["nkr-dungeon"] + '[[fields]]\nname = "Weakness"\n')
    game = new_game(file)
    ana = game.seat("Ana")
    game.gm.do("/scene Hall", "/npc Ogre HP=913", "/set Ogre Weakness=bees weapon=2")
    game.gm.do("/track Ogre HP =208", "/rest Ogre", "/track Ogre HP -999")
    assert ana.do("/sheet Ogre") == "Ogre (Down)\n  weapon +2"
    assert ana.last.text == "Ogre is Down" and "HP 0/913" in game.gm.log
    told = repr([ana.view.characters, [(it.text, it.details) for it in ana.entries]])
    assert not any(word in told for word in ("bees", "/913", "=913", "HP", "Bloodied"))


def test_a_change_of_rules_hides_what_is_unused_and_loses_nothing(delve):
    gm = delve.gm
    gm.do("/set Quill HP=0/9 physical=2")
    before = gm.do("/sheet Quill")
    assert "HP 0/9" in before and "physical" not in before
    gm.do("/rules one-roll")
    assert gm.do("/sheet Quill") == "Quill (Ana)\n  Skills: Knives\n  physical +2"
    assert gm.sheet("Quill").standing
    gm.do("/rules nkr-horror", "/set Mira harm=slain", "/rules nkr-dungeon")
    delve.restart()
    assert delve.gm.do("/sheet Quill") == before and not delve.gm.sheet("Quill").standing
    assert (delve.gm.sheet("Mira").harm_word, delve.gm.sheet("Mira").harm) == ("slain", "dead")


def test_a_name_can_be_several_words_in_any_alphabet(new_game, tmp_path):
    file = tmp_path / "game.toml"
    extra = '[[tracks]]\nname = "Hit Points"\nsize = 9\nstart = 9\n[[fields]]\nname = "Größe"\n'
    file.write_text(D20 + extra, encoding="utf-8")
    gm = new_game(file).gm
    gm.do("/pc Mira Voss Hit Points=8 größe=very tall", "/track Mira hit points -1")
    assert gm.do("/sheet") == "Mira Voss\n  Hit Points 7/9\n  Größe: very tall"
    gm.do("/set Mira hit_points=2")
    assert tracks(gm, "Mira") == ["Hit Points 2/9"]


def test_an_import_fills_tracks_and_fields(delve, tmp_path):
    file = tmp_path / "party.csv"
    file.write_text(
        'Name,class,Level,HP,Max HP,XP,Gear\nTam,Cleric,2,5,9,10,"1,000 gp, Mace +1"\nOdo,,-,,14\n'
    )
    delve.gm.do(f"/import {file}")
    assert "the column XP" in delve.gm.log
    assert delve.gm.do("/sheet Tam").splitlines()[1:] == [
        "  HP 5/9, Grit 2/2",
        "  Items: 1,000 gp, +1 Mace",
        "  Class: Cleric, Level 2",
    ]
    assert tracks(delve.gm, "Odo")[0] == "HP 14/14"
    file.write_text("Name,Grit\nPip,1\nBel,lots\n")
    with pytest.raises(Refusal, match="row 3: Grit= takes a number"):
        delve.gm.do(f"/import {file}")


def test_a_sheet_written_as_a_row_reads_back_the_same(delve):
    delve.gm.do("/set Quill HP=3/9 Level=2 weapon=-1", "/item Quill 1,000 gold, 2 +1 arrows, Rope")
    ruleset = delve.gm.view.ruleset()
    for character in delve.gm.view.characters:
        [sheet] = party_from_rows([character_row(character, ruleset)], ruleset)
        assert character_from(sheet, character.id, ruleset).but(unmet=False) == character


def test_a_bonus_is_not_taken_for_part_of_a_name(new_game):
    gm = new_game().gm
    with pytest.raises(Refusal, match="skills=Climbing 2"):
        gm.do("/pc Mira +2 Diving")
    gm.do('/npc "Unit -7"', "/npc R2-D2", "/npc Guard - 2")
    assert {it.name for it in gm.view.characters} == {"Unit -7", "R2-D2", "Guard - 2"}


def test_a_blow_says_what_was_added_to_the_dice_unless_a_side_is_hidden(delve):
    gm = delve.gm
    gm.do("/npc Goblins count=3", "/check Quill stab fight=Goblins dice=1,2,2,2")
    said = [detail.text for detail in gm.last.details]
    assert said[:2] == ["damage 7", "+1 to the blow on Quill, from weapon, armour and numbers"]
    assert said[2].startswith("Quill: HP 4/12 (−8)")
    gm.do("/set Ogre hidden=yes armour=2", "/check Mira Voss stab fight=Ogre dice=8,8")
    assert "to the blow" not in delve.seat("Ana").last.model_dump_json()
