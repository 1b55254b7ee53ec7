import pytest

from nkr_tui.game.commands.book import WritePage
from tests.tui.driver import seated


@pytest.mark.parametrize("size", [(120, 36), (80, 24), (50, 30), (200, 55)])
async def test_from_the_book_to_reading_the_first_room_aloud(game, adventure, size):
    game.gm.do(f"/import {adventure}")
    async with seated(game, size=size) as screen:
        await screen.press("B", ("lich",), "enter", "g", "ctrl+u", ("A cave",), "enter", "a")
        assert screen.app.screen is screen.table
        assert "Zzadvice" in screen.pane("place")
    opening, read = game.seat("Ana").entries[-2:]
    assert (opening.text, read.text) == ("A cave", "Dust lies on the steps. A door stands open.")


async def test_the_builder_takes_the_places_room_and_gives_it_back(crypt):
    async with seated(crypt) as screen:
        await screen.see("Zzadvice")
        await screen.press(("/check Mira climb",))
        assert "Zzadvice" not in screen.text
        await screen.press("enter")
        assert "Next check" in screen.text and "Dust lies" in screen.text
        await screen.press("escape")
        assert "Next check" not in screen.text and "Zzadvice" in screen.text


async def test_dice_are_rolled_in_secret_unless_asked_for_in_the_open(crypt):
    async with seated(crypt) as screen:
        await screen.see("Zzadvice")
        await screen.press("5", "d", ("2d6",), "enter")
        assert (crypt.gm.last.roll.summary, crypt.gm.last.audience) == ("2d6", ())
        await screen.click("2d6 coins")
        await screen.press("O")
    assert [it.audience for it in crypt.gm.entries[-2:]] == [(), None]


async def test_a_passage_of_another_page_is_read_only_after_a_question(crypt):
    async with seated(crypt) as screen:
        await screen.see("Zzadvice")
        await screen.click("Zzhall")
        await screen.press("a", "enter", "a")
        assert crypt.gm.last.kind == "scene"
        await screen.press("2", "escape")
        assert crypt.gm.last.text == "Banners hang here."
        assert "Zzadvice" in screen.pane("place")


async def test_a_passage_that_is_out_of_sight_is_shown_before_it_is_read(game):
    game.gm.request(WritePage(title="Inn", text="Words.\n\n" * 40 + "> The culprit."))
    async with seated(game) as screen:
        await screen.press(("/scene Inn",), "enter")
        await screen.press("a")
        assert (game.gm.last.kind, "The culprit." in screen.text) == ("scene", True)
        await screen.press("a")
    assert game.gm.last.text == "The culprit."


async def test_going_to_a_place_first_says_whom_the_players_will_see(game, adventure):
    game.gm.do(f"/import {adventure}")
    async with seated(game) as screen:
        await screen.press("B", ("lich",), "enter", "g")
        await screen.see("They also see Guard and Torch.")


async def test_an_exit_is_a_key_away(crypt):
    async with seated(crypt) as screen:
        await screen.see("Zzadvice")
        await screen.press("5", "g", "1", "enter")
        assert "Banners hang here." in screen.pane("place")


async def test_choosing_an_npc_shows_their_card(crypt):
    async with seated(crypt) as screen:
        await screen.see("Zzadvice")
        await screen.press("1", "up", "up")
        card = screen.pane("place")
        assert "Zzspear" in card and "Here now" in card and "Dust lies" in card


async def test_a_note_is_pinned_from_the_log(crypt):
    crypt.gm.do("/note the guard limps")
    async with seated(crypt) as screen:
        await screen.see("Zzadvice")
        await screen.press("4", "up", "p", "1")
        assert "Pinned: the guard limps" in screen.pane("place")


async def test_a_page_is_written_edited_and_made_an_npc(game):
    async with seated(game) as screen:
        await screen.press(("/write Tam",), "enter", ("[b]Old[/b].",), "enter", "enter")
        await screen.press(("> Hello.",), "ctrl+s", "B", "enter")
        await screen.see("[b]Old[/b].")
        await screen.press("e", ("Very ",), "ctrl+s", "m")
        await screen.see("Very [b]Old")
    assert game.gm.view.book.named("Tam")[0].text.strip() == "Very [b]Old[/b].\n\n> Hello."
    assert game.gm.sheet("Tam").unmet


async def test_search_finds_a_line_far_down_a_long_page_and_all_of_it_can_be_reached(game):
    text = "\n\n".join(f"Paragraph {n} " + "word " * (400 if n == 1 else 9) for n in range(900))
    game.gm.request(WritePage(title="Long", text=f"{text}\n\nThe needle."))
    game.gm.do("/note a needle in the log")
    async with seated(game, size=(80, 24)) as screen:
        await screen.press("B", ("needle",))
        await screen.see("a needle in")
        assert "Paragraph 899" in screen.text
        await screen.press("enter", "home", "down", "down", "down")
        assert "Paragraph 2 " not in screen.text
        await screen.press(*["down"] * 12)
        assert "Paragraph 1 " not in screen.text
        await screen.press("home")
        assert "Paragraph 0 " in screen.text


async def test_an_empty_book_says_how_to_fill_it(game):
    async with seated(game) as screen:
        await screen.press("B")
        assert "/import" in screen.text


async def test_a_search_finds_the_same_whatever_was_typed_before_it(crypt):
    async with seated(crypt) as screen:
        await screen.press("B", ("an",))
        assert "Banners hang" not in screen.text
        await screen.press(("ners",))
        assert "Banners hang" in screen.text
        await screen.press("ctrl+u", ("north",))
        assert "North is up" in screen.text


async def test_a_narrow_table_opens_on_the_place_in_play(crypt):
    async with seated(crypt, size=(80, 24)) as screen:
        await screen.see("Dust lies")
        await screen.press("a")
    assert crypt.gm.last.text == "Dust lies on the steps. A door stands open."
