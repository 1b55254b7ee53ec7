"""What players read and answer on `ssh -T`."""

from tests.hosting.ssh import wait_until


def test_a_newcomer_is_led_through_making_a_character(hosted, gm):
    ana = hosted.join("Ana")
    ana.expect("You have no character yet")
    ana.enter("/menu", "1", "Mira", "Knife Work", "Magic", "", "Quick", "")
    assert ana.finish() == 0
    assert "Magic may be too broad" in ana.text
    mira = gm.sheet("Mira")
    assert (mira.player, [it.name for it in mira.skills]) == ("Ana", ["Knife Work", "Magic"])

    again, sam = hosted.join("Ana"), hosted.join("Sam", "spectator")
    sam.enter("/here", "/menu", "Check")
    assert (sam.finish(), again.finish()) == (0, 0)
    assert "Also here: Ana and GM." in sam.text
    assert "Ana (player): here" in sam.text
    assert "no character" not in again.text + sam.text


def test_a_call_is_given_in_full_only_to_its_player(hosted, gm):
    gm.do("/pc Mira player=Ana skills=Rope Work")
    ana, ben = hosted.join("Ana"), hosted.join("Ben")
    gm.do("/call Mira cut the rope stakes=a fall")
    ana.expect("Odds:")
    ana.enter("/menu", "Your move", "Argue", "Rope Work")
    ben.expect("whether Rope Work counts")
    gm.do("/accept")
    ana.expect("+1 Rope Work")
    ana.enter("/menu", "Your move", "Roll!")
    ben.expect("Dice:")
    assert "To roll: Mira: cut the rope. Stakes: a fall\n    Waiting for Ana" in ben.text
    assert [ben.text.count(it) for it in ("To roll", "Odds:", "Net ")] == [1, 0, 1]


def test_on_a_rejoin_each_status_is_under_its_own_roll(hosted, gm):
    gm.do("/pc Mira player=Ana", "/pc Oskar player=Ben", "/call Mira swim", "/call Oskar climb")
    gm.do(*(f"line {n}" for n in range(12)))
    ben = hosted.join("Ben")
    ben.finish()
    waiting = ben.text.partition("line 11\n")[2].splitlines()
    assert waiting[:3] == [
        "To roll: Mira: swim",
        "    Waiting for Ana to roll",
        "To roll: Oskar: climb",
    ]
    assert waiting[5] == "    Waiting for Ben to roll: /accept or /refuse"


def test_a_number_does_not_answer_a_call_that_came_after_its_list(hosted, gm):
    gm.do("/pc Mira player=Ana", "/call Mira swim")
    ana = hosted.join("Ana")
    ana.enter("/menu", "Your move")
    ana.expect("1. Roll!")
    gm.do("/refuse", "/call Mira leap the chasm")
    ana.expect("leap the chasm")
    ana.enter("1")
    ana.expect("Choose again.")
    assert gm.view.pending
    ana.enter("1")
    wait_until(lambda: not gm.view.pending, lambda: ana.text)


def test_a_player_asks_for_a_roll_and_whispers_from_the_menu(hosted, gm):
    gm.do("/pc Mira player=Ana skills=Charm")
    ana, ben = hosted.join("Ana"), hosted.join("Ben")
    ana.enter("/menu", "Whisper", "GM", "zzone", "/zztwo", ".")
    ana.enter("/menu", "Your move", "Ask for a roll", "Charm", "Ask the GM")
    ben.expect("Waiting for the GM to allow Ana's roll")
    assert all(it in gm.log and it not in ben.text for it in ("zzone", "zztwo"))


def test_tracks_and_items_are_changed_from_the_menu_and_never_by_a_stale_number(hosted, gm):
    gm.do("/rules nkr-dungeon", "/pc Mira player=Ana items=9 arrows, Rope, Lamp", "/pc Oskar")
    ana = hosted.join("Ana")
    sheet = ("/menu", "Party", "Mira")
    ana.enter(*sheet, "Grit", "Lower", *sheet, "arrows", "Spend", "2", *sheet, "Rope")
    ana.expect("Grit 1/2", "7. 7 arrows", "Rope:")
    assert gm.sheet("Mira").items[0].count == 7
    gm.do("/give Mira Oskar Rope")
    ana.expect("gives Oskar")
    ana.enter("Spend")
    ana.expect("Rope is no longer there.")
    assert [it.name for it in gm.sheet("Mira").items] == ["arrows", "Lamp"]
