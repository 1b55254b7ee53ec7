"""Saving a whole sheet with one command."""

import pytest

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.commands.sheets import EditSheet
from nkr_tui.game.sheets import parse_traits


def save(seat, name, values=None, **typed):
    traits = {kind: parse_traits(text, kind) for kind, text in typed.items()}
    return seat.request(
        EditSheet(character=seat.sheet(name).id, values=values or {}, traits=traits)
    ).notice


def test_values_and_traits_are_one_entry_and_one_undo(ford):
    game = ford()
    ana = game.seat("Ana")
    before, count = ana.sheet("Mira"), len(ana.entries)
    values = {"name": "Mirabel", "notes": "owes the mayor"}
    save(ana, "Mira", values, skills="Knife Work 2, Sailing", stats="")
    after = ana.sheet("Mirabel")
    assert ([s.name for s in after.skills], after.stats) == (["Knife Work", "Sailing"], ())
    assert after.items == before.items
    assert len(ana.entries) == count + 1
    assert ana.last.text == "Mira: now called Mirabel; skills Sailing; loses Poetry; loses Quick"
    assert "mayor" not in game.seat("Ben").log
    ana.do("/undo")
    assert ana.sheet("Mira") == before


@pytest.mark.parametrize(
    "typed", [{"skills": "Poetry 3"}, {"skills": "Poetry*"}, {"items": ""}, {"conditions": "+1 X"}]
)
def test_a_refused_part_leaves_the_whole_sheet_as_it_was(ford, typed):
    ana = ford().seat("Ana")
    before = ana.sheet("Mira")
    with pytest.raises(Refusal, match="Only the GM"):
        save(ana, "Mira", {"notes": "new"}, stats="Sly", **typed)
    assert ana.sheet("Mira") == before


@pytest.mark.parametrize("values", [{}, {"harm": "injured"}, {"harm": "unharmed"}])
def test_players_never_read_an_npcs_traits(ford, values):
    game = ford()
    ana = game.seat("Ana")
    save(game.gm, "Ogre", values, skills="Sneaking", items="+1 Club")
    assert "Sneaking" in game.gm.log
    assert ("Ogre: harm" in ana.log) == (values == {"harm": "injured"})
    assert not any(word in repr(ana.updates) + ana.log for word in ("Sneaking", "Brawl", "Club"))


def test_an_unchanged_sheet_logs_nothing(ford):
    game = ford()
    assert save(game.gm, "Oskar", {"harm": "unharmed"}, skills="Teamster") == "Nothing changed."


def test_a_copy_refuses_an_unknown_field(ford):
    with pytest.raises(TypeError, match="Character has no field hram"):
        ford().gm.sheet("Mira").but(hram="dead")


def test_a_group_comes_and_goes_in_the_plural(game):
    game.gm.do("/scene Ford", "/npc Goblins count=4", "/npc Ogre", "/leave Goblins", "/leave Ogre")
    assert [entry.text for entry in game.gm.entries[-4:]] == [
        "Goblins ×4 join Ford",
        "Ogre joins Ford",
        "Goblins ×4 leave Ford",
        "Ogre leaves Ford",
    ]


def test_a_name_that_may_be_plural_gets_no_wrong_verb(game):
    game.gm.do("/pc Briggs", "/scene Ford", "/npc Bandits count=4 items=2 gp", "/npc Higgins")
    game.gm.do("/give Bandits Briggs 2 gp", "/skill Bandits Ambush", "/set Bandits harm=downed")
    game.gm.do("/set Higgins harm=downed", "/set Briggs harm=downed")
    assert [entry.text for entry in game.gm.entries[-5:]] == [
        "Bandits ×4 give Briggs 2 gp",
        "Bandits' skills: Ambush",
        "Bandits are downed",
        "Higgins: downed",
        "Briggs is downed",
    ]


@pytest.mark.parametrize("typed", ["Kobolds x4", "Kobolds ×4", "Kobolds (x4)", "4x Kobolds"])
def test_a_count_beside_a_name_makes_a_group(game, typed):
    game.gm.do(f"/npc {typed}")
    assert [(it.name, it.count) for it in game.gm.view.characters] == [("Kobolds", 4)]


@pytest.mark.parametrize("typed", ["4 Kobolds", "Kobolds X4", "Kobolds x3 count=4"])
def test_a_number_that_may_be_part_of_a_name_is_asked_about(game, typed):
    with pytest.raises(Refusal, match="write /npc Kobolds count=4"):
        game.gm.do(f"/npc {typed}")
    game.gm.do('/npc "4 Fingers"', "/npc Guard 4", "/npc Felix4", "/scene Ford", "/npc 4 Fingers")
    assert [it.count for it in game.gm.view.characters] == [1, 1, 1]


def test_the_log_tells_of_a_track_that_a_player_has_made_larger(new_game):
    game = new_game("nkr-horror")
    game.seat("Ana").do("/pc Mira skills=Poetry Light=9")
    assert game.gm.last.text == "Mira joins the party: Poetry; Light 9/9"


def test_vs_with_no_equals_sign_is_not_taken_for_words(game):
    game.gm.do("/pc Mira", "/npc Bandits count=3")
    with pytest.raises(Refusal, match="write vs=Bandits"):
        game.gm.do("/check Mira shove vs bandits")
    game.gm.do(r"/check Mira bet on dogs \vs Bandits", "/check Mira mind vs matter")
    assert [it.text for it in game.gm.entries[-2:]] == ["bet on dogs vs Bandits", "mind vs matter"]
