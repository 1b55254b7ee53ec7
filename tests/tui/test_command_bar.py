from nkr_tui.game.seats import Seat
from tests.tui.driver import seated


async def test_the_builder_and_a_half_typed_check_are_one_draft(ford):
    async with seated(ford) as screen:
        await screen.press(("/check Mira cut the rope +Knife",))
        assert "[x] Knife Work +2" in screen.pane("check")
        assert "Success 70%" in screen.pane("check")
        await screen.press("escape", "down", "space", "+")
        assert screen.table.bar.text == "/check Mira: cut the rope +Knife Work +Poetry +1"
        assert "Net +3" in screen.pane("check")


async def test_a_mistake_is_one_line_and_the_text_stays(ford):
    async with seated(ford) as screen:
        await screen.press(("/chekc Mira",), "enter")
        assert "Did you mean /check?" in screen.text
        assert screen.table.bar.text == "/chekc Mira"


async def test_limits_hold_in_the_preview(ford):
    async with seated(ford) as screen:
        for line, cause in [
            ("roll 9999999d999999999", "from 1 to 1,000 sides"),
            ("roll d0", "from 1 to 1,000 sides"),
            ("check Mira +9999", "at most ±20"),
        ]:
            await screen.press("/", (line,))
            assert cause in screen.text
            await screen.press("ctrl+u", "escape")


async def test_tab_completes_and_up_recalls(ford):
    async with seated(ford) as screen:
        await screen.press(("/che",), "tab", "M", "tab", ("+kn",), "tab", ("vs=g",), "tab")
        line = screen.table.bar.text
        assert line == "/check Mira +Knife Work vs=Goblins "
        await screen.press("enter", "t", "up")
        assert screen.table.bar.text == line


async def test_the_bar_shows_who_will_hear(ford):
    async with seated(ford) as screen:
        await screen.press("t", ("hello",))
        assert "to everyone" in screen.text
        await screen.press("ctrl+u", ("/w Ana psst",))
        assert "to GM and Ana" in screen.text
        await screen.press("escape", ("/check Mira to=gm",))
        assert "to GM only" in screen.text


async def test_the_builder_and_the_bar_name_the_same_audience(ford):
    async with seated(ford, Seat(name="Ana", role="player")) as screen:
        await screen.press(("/check Mira climb",), "escape")
        await screen.click("Seen by")
        await screen.press(("GM only",), "enter")
        assert screen.table.bar.reading.heard_by == "GM and Ana"


async def test_pasting_five_lines_keeps_all_five(ford):
    async with seated(ford) as screen:
        await screen.paste("one\r\ntwo\r\nthree\r\nfour\r\nfive")
        await screen.press("enter")
    assert ford.gm.last.text == "one\ntwo\nthree\nfour\nfive"


async def test_what_is_typed_ahead_lands_in_order(game):
    async with seated(game) as screen:
        await screen.press(
            *(("/pc Miraa",), "backspace", "enter", ("/skill Mira Poetry",), "enter"),
            *("escape", "r", "1", "1", "enter", "t", ("done",), "enter"),
        )
    assert [entry.title for entry in game.gm.entries[-2:]] == ["Mira", "done"]
    assert game.gm.entries[-2].roll.factors[0].label == "Poetry"


async def test_a_scene_by_commands_alone(game):
    async with seated(game, size=(80, 24)) as screen:
        await screen.enter(
            "/pc Mira skills=Knife Work 2",
            "/scene The ford",
            "/npc Goblins count=2",
            "/check Mira stab +Knife fight=Gob dice=4,17",
        )
        assert "Goblins: 1 of 2 lost" in screen.pane("log")
        await screen.enter("/look")
        assert "Opponents" in screen.text


async def test_pasted_commands_are_obeyed_one_by_one_up_to_a_mistake(ford):
    async with seated(ford) as screen:
        await screen.paste("The door opens.\n/say a trap\nwith spikes\n/ntoe oops\n/pc Flo")
        await screen.press("enter")
        assert screen.table.bar.text == "/ntoe oops\n/pc Flo"
    said = [(entry.text, entry.audience) for entry in ford.gm.entries[-2:]]
    assert said == [("The door opens.", None), ("a trap\nwith spikes", None)]


async def test_the_builder_does_not_roll_the_part_of_a_line_before_its_mistake(ford):
    async with seated(ford) as screen:
        await screen.press(
            ("/check Mira creep +Poetyr to=gm",), "enter", "escape", "space", "enter"
        )
        assert "Mend the line" in screen.text
        assert ford.gm.last.kind == "edit"
        await screen.press("/", *["left"] * 6, "backspace", "backspace", "enter")
    assert (ford.gm.last.text, ford.gm.last.audience) == ("creep", ())


async def test_the_end_of_a_long_line_stays_in_sight(game):
    async with seated(game, size=(50, 20)) as screen:
        await screen.press("t", ("word " * 30 + "last",))
        await screen.see("word last")
        await screen.press("home", ("first ",))
        await screen.see("first word")


async def test_a_question_mark_alone_in_the_bar_opens_the_help(game):
    async with seated(game) as screen:
        await screen.press("t", "?", "enter")
        await screen.see("Go to a pane")
    assert "GM: ?" not in game.gm.log


async def test_a_line_with_a_mistake_takes_its_half_draft_with_it(ford):
    async with seated(ford) as screen:
        await screen.press(("/check Mira stab +Knifx",))
        assert "stab" in screen.pane("check")
        await screen.press("ctrl+u")
        assert "stab" not in screen.text and "[x] Knife" not in screen.pane("check")
