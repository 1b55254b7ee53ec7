"""Items with counts, giving and using them, and the party's stash."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.characters import Character, Trait
from nkr_tui.game.commands.sheets import GiveItems, UseItems
from nkr_tui.game.grammar.complete import complete
from nkr_tui.game.item_text import write_item
from nkr_tui.game.items import find_items, parse_items, relisted_items, stash_of, with_items


def carried(seat, name):
    holder = stash_of(seat.view) if name == "party" else seat.sheet(name)
    return ", ".join(map(write_item, holder.items))


def holding(text):
    return Character(id="q", name="Quill", items=with_items((), parse_items(text)))


@pytest.mark.parametrize(
    ("typed", "name", "count", "bonus"),
    [
        ("1,000 gold", "gold", 1000, 0),
        ("1 000 gold", "gold", 1000, 0),
        ("100gp", "gp", 100, 0),
        ("$1,250", "$", 1250, 0),
        ("10-foot pole", "10-foot pole", None, 0),
        ("10 foot pole", "10 foot pole", None, 0),
        ("50 ft rope", "50 ft rope", None, 0),
        ("50' rope", "50' rope", None, 0),
        ("rope (50 ft)", "rope (50 ft)", None, 0),
        ("1.5 kg flour", "1.5 kg flour", None, 0),
        ("9mm pistol", "9mm pistol", None, 0),
        ("Colt 45", "Colt 45", None, 0),
        ("2 100 ft ropes", "100 ft ropes", 2, 0),
        ("2 maps", "maps", 2, 0),
        ("+1 sword", "sword", None, 1),
        ("Cursed ring (−2)", "Cursed ring", None, -2),
        ("Sword +1 (flaming)", "Sword (flaming)", None, 1),
        ("2 +1 arrows", "arrows", 2, 1),
        ("+1 arrows x2", "arrows", 2, 1),
        ("2 arrows +1", "arrows", 2, 1),
        ("arrows x20", "arrows", 20, 0),
        ("arrows ×20", "arrows", 20, 0),
        ("20x arrows", "arrows", 20, 0),
        ("20 x arrows", "arrows", 20, 0),
        ("arrows (20)", "arrows", 20, 0),
        ("Gold: 1,200", "Gold", 1200, 0),
        ("500 gp gems x3", "500 gp gems", 3, 0),
        ("Kit (chalk, string)", "Kit (chalk, string)", None, 0),
    ],
)
def test_an_item_is_read_as_it_is_meant_and_written_back(typed, name, count, bonus):
    item = Trait(name=name, count=count, value=bonus)
    assert parse_items(typed) == (item,)
    assert parse_items(write_item(item)) == (item,)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("1.000 gold", "whole number"),
        ("2.5 gold", "whole number"),
        ("0 gold", "from 1 to"),
        ("9999999999 gold", "from 1 to"),
        ("+1,000 gold", "A count has no sign"),
        ("+10 gold", "a count has none"),
        ("2 100 gp gems", "two ways"),
        ("12", "no name"),
        ("Rope +1 Sword", "first or last"),
        ("999,999,999 gold", "more than"),
    ],
)
def test_what_could_be_misread_is_refused(typed, cause):
    held = holding("5 gold").items
    with pytest.raises(Refusal, match=cause):
        with_items(held, parse_items(typed, held))


@pytest.mark.parametrize(
    ("held", "typed", "found"),
    [
        ("3 arrows", "arrow", "1 arrow"),
        ("3 torches", "a torch", "1 torch"),
        ("3 knives", "knife", "1 knife"),
        ("3 rubies", "ruby", "1 ruby"),
        ("3 axes", "axe", "1 axe"),
        ("3 potions of healing", "potion", "1 potion of healing"),
        ("2 +1 arrows, 9 arrows", "2 arrows", "2 arrows"),
        ("2 +1 arrows, 9 arrows", "+1 arrow", "1 +1 arrow"),
        ("gold ring, 9 gold", "gold", "1 gold"),
        ("gold ring, 9 gold", "all my gold", "9 gold"),
        ("gold ring, 9 gold", "ring", "gold ring"),
        ("9 gold pieces", "gold 4", "4 gold pieces"),
        ("50 ft rope", "rope", "50 ft rope"),
    ],
)
def test_an_item_is_found_by_what_people_call_it(held, typed, found):
    assert [write_item(it) for it in find_items(typed, holding(held))] == [found]


@pytest.mark.parametrize(
    ("held", "typed", "cause"),
    [
        ("gold ring", "1 gold", "has no “gold”"),
        ("cape", "cap", "has no “cap”"),
        ("iron key, brass key", "key", "could be iron key or brass key"),
    ],
)
def test_another_item_is_never_taken_in_its_place(held, typed, cause):
    with pytest.raises(Refusal, match=cause):
        find_items(typed, holding(held))


@given(
    st.sampled_from(["1", "000 gold", "3 arrows", "a torch", "knives", "Rope x2"]),
    st.integers(-2, 2),
    st.sampled_from([None, 1, 1200]),
)
def test_a_list_that_is_saved_as_it_was_shown_is_unchanged(name, value, count):
    held = (Trait(name=name, value=value, count=count), Trait(name="Lantern"))
    assert relisted_items(", ".join(map(write_item, held)), held) == held


def test_counts_add_up_and_a_bare_name_changes_nothing(delve):
    gm = delve.gm
    gm.do("/item Quill torch, 1,000 gold, +1 Rope", "/item Quill 2 torches, gold x10")
    assert (gm.last.kind, gm.last.milestone) == ("item", "gain")
    assert gm.last.text == "Quill gains 2 torches and 10 gold"
    assert "already has +1 Rope" in gm.do("/item Quill rope")
    assert carried(gm, "Quill") == "3 torches, 1,010 gold, +1 Rope"
    gm.do("/item Quill +2 Rope")
    assert carried(gm, "Quill") == "3 torches, 1,010 gold, +2 Rope"


@pytest.mark.parametrize(
    ("who", "line", "text"),
    [
        ("GM", "/give Quill Mira 10 gold", "Quill gives Mira Voss 10 gold"),
        ("GM", "/give Quill 10 gold to Mira Voss", "Quill gives Mira Voss 10 gold"),
        ("GM", "/give party to Mira 5 gold", "Mira Voss takes 5 gold from the party's stash"),
        ("GM", "/use Quill 3 arrows", "Quill uses 3 arrows (none left)"),
        ("GM", "/drop Quill gold", "Quill loses 30 gold"),
        ("Ana", "/give Mira letter to Ogre", "Quill gives Mira Voss letter to Ogre"),
        (
            "Ana",
            "/give party 2 arrows, 1 gold",
            "Quill puts 2 arrows and 1 gold in the party's stash",
        ),
        ("Ana", "/give party Mira 5 gold", "Quill gives Mira Voss 5 gold from the party's stash"),
        ("Ana", "/use arrow", "Quill uses 1 arrow (2 left)"),
        ("Ana", "/use party 2 gold", "Quill uses 2 gold (5 left) from the party's stash"),
    ],
)
def test_giving_and_using_are_one_entry_and_one_undo(delve, who, line, text):
    def everything():
        return [carried(delve.gm, name) for name in ("Quill", "Mira", "party")]

    delve.gm.do("/item Quill 30 gold, 3 arrows, letter to Ogre", "/item party 7 gold")
    seat = delve.gm if who == "GM" else delve.seat(who)
    before, logged = everything(), len(seat.entries)
    seat.do(line)
    assert ([it.text for it in seat.entries[logged:]], seat.last.kind) == ([text], "item")
    assert everything() != before
    assert seat.do("/undo").startswith(f"Undid “{text[:20]}")
    assert everything() == before


def test_nothing_goes_below_zero_and_a_refusal_moves_nothing(delve):
    gm = delve.gm
    gm.do("/item Quill 30 gold, 3 arrows")
    for line in ("/give Quill Mira 1 arrow, 31 gold", "/use Quill 20 gold, 20 gold"):
        with pytest.raises(Refusal, match="Quill has only"):
            gm.do(line)
    gm.do("/give Quill party 30 gold")
    delve.restart()
    assert [carried(delve.gm, it) for it in ("Quill", "Mira", "party")] == [
        "3 arrows",
        "",
        "30 gold",
    ]


def test_the_table_lets_players_spend_only_what_is_theirs(delve):
    delve.gm.do("/item Mira 5 gold", "/item Ogre 5 gold", "/item party 5 gold")
    ana, gold = delve.seat("Ana"), parse_items("1 gold")
    quill = ana.sheet("Quill").id
    for owner in (ana.sheet("Mira").id, ana.sheet("Ogre").id):
        for command in (
            GiveItems(giver=owner, receiver=quill, items=gold),
            UseItems(holder=owner, items=gold),
        ):
            with pytest.raises(Refusal, match="not your character"):
                ana.request(command)
    with pytest.raises(Refusal, match="no character"):
        delve.seat("Cy").request(UseItems(holder="party", items=gold))
    with pytest.raises(Refusal, match="Only the GM"):
        ana.do("/item Quill 5 gold")


def test_what_npcs_carry_and_who_is_hidden_stay_secret(delve):
    ana = delve.seat("Ana")
    delve.gm.do("/npc Xyzzy hidden=yes items=77 plugh, 9 gold", "/give Xyzzy Ogre 2 plugh")
    delve.gm.do("/use Ogre plugh", "/give Xyzzy Quill 4 gold", "/give Quill Xyzzy 1 gold")
    ana.do("/give Ogre 1 gold")
    assert [entry.text for entry in ana.entries if entry.kind == "item"] == [
        "Quill gains 4 gold",
        "Quill loses 1 gold",
        "Quill gives Ogre 1 gold",
    ]
    assert not any(word in repr(ana.updates) + ana.log for word in ("Xyzzy", "plugh"))


def test_tab_completes_names_items_tracks_and_fields(delve):
    delve.gm.do("/item Quill 30 gold")
    for typed, line in {
        "/give Quill pa": "/give Quill party ",
        "/give Quill party 10 g": "/give Quill party 10 gold ",
        "/track Quill G": "/track Quill Grit ",
        "/set Quill Cl": "/set Quill Class=",
    }.items():
        assert [it.line for it in complete(typed, delve.gm.view)] == [line]


def test_only_a_signed_item_changes_a_check(delve):
    delve.gm.do("/item Quill 20 arrows, 2 +1 arrows, Rope", "/check Quill shoot +arrows +Rope")
    assert [(it.label, it.value) for it in delve.gm.last.roll.factors] == [
        ("arrows", 1),
        ("Rope", 0),
    ]


def test_an_item_saved_without_a_number_keeps_its_bonus_and_its_saved_form():
    assert write_item(Trait.model_validate({"name": "Rope"})) == "+1 Rope"
    assert Trait(name="Rope").model_dump() == {"name": "Rope", "value": 1, "legendary": False}


def test_dropping_gold_never_drops_a_gold_ring(gm):
    gm.do("/pc Quill", "/item Quill gold ring, Crowbar")
    with pytest.raises(Refusal, match="has no “gold”"):
        gm.do("/drop Quill gold")
    gm.do("/item Quill 9 gold pieces", "/drop Quill gold", "/drop Quill crow")
    assert [item.name for item in gm.sheet("Quill").items] == ["gold ring"]


def test_what_passes_within_the_party_is_no_gain(delve):
    gm = delve.gm
    gm.do("/item Ogre key", "/give Ogre Quill key", "/give Quill Mira Voss key")
    assert [entry.milestone for entry in gm.entries[-2:]] == ["gain", ""]
