"""The book, through plain mode's /menu."""

from nkr_tui.game.commands.book import WritePage
from tests.play_book.plain import typed

PLACE = ("/menu", "The book", "1")


async def test_a_passage_is_read_and_dice_are_rolled_in_secret_or_in_the_open(crypt):
    ana = crypt.seat("Ana")
    await typed(crypt, *PLACE, "Use a part", "Something stirs", "Read aloud")
    assert (ana.last.kind, ana.last.text) == ("read", "Something stirs.")
    await typed(crypt, *PLACE, "Use a part", "2d6 dice", "in secret")
    assert (crypt.gm.last.kind, ana.last.kind) == ("dice", "read")
    await typed(crypt, *PLACE, "Use a part", "2d6 dice", "in the open")
    assert ana.last.kind == "dice"


async def test_a_secret_is_not_read_aloud(crypt):
    printed = await typed(crypt, *PLACE, "Use a part", "zztrapped", "Read aloud")
    assert "yours alone" in printed
    assert "zz" not in crypt.seat("Ana").log


async def test_a_thread_is_ticked_and_unticked_and_a_pin_removed(crypt):
    crypt.gm.do("/pin zzcreaks")
    for word, logged in (("Tick off", "Done: Who rang"), ("Untick", "Open again: Who rang")):
        await typed(crypt, "/menu", "The book", "Open threads", "Use a part", "Who rang", word)
        assert logged in crypt.gm.last.text
    await typed(crypt, *PLACE, "Use a part", "zzcreaks", "Remove the pin")
    assert not crypt.gm.view.pins


async def test_an_npc_who_is_named_on_the_page_can_be_rolled_against(crypt):
    crypt.gm.do("/pin Guard: sleepy")
    printed = await typed(crypt, "/menu", "The book", "sleepy", "Use a part", "Guard", "Use")
    assert "Roll against" in printed


async def test_show_asks_first_while_the_gm_is_preparing(crypt):
    crypt.gm.do("/prep Later")
    ana = crypt.seat("Ana")
    assert "to the players now?" in await typed(crypt, "/show The letter", "/look")
    assert not ana.view.handouts
    await typed(crypt, "/show The letter", "Show it now")
    assert [it.title for it in ana.view.handouts] == ["The letter"]


async def test_players_are_not_offered_a_rooms_number_on_the_map(crypt):
    crypt.gm.request(WritePage(title="12b. The Yard", text="Mud."))
    await typed(crypt, "/menu", "The book", "12b", "Take the party", "", "", "", "")
    assert crypt.seat("Ana").view.encounter.title == "The Yard"
