"""No key is dropped or misread, and nothing typed is thrown away."""

import json

import pytest

from nkr_tui.game.seats import Seat
from nkr_tui.tui.input_queue import NOT_ESCAPE
from tests.tui.driver import seated

ANA = Seat(name="Ana", role="player")
# What the key parser makes of an arrow whose start came early.
SPLIT_UP = ("escape", NOT_ESCAPE, "up")


async def test_a_split_arrow_leaves_a_form_as_it_was(ford):
    async with seated(ford) as screen:
        await screen.press("1", "k", ("Alarm",), "tab", "ctrl+u", "6", *SPLIT_UP, "s", "enter")
    assert [(it.name, it.size) for it in ford.gm.view.clocks(ford.gm.view.encounter)] == [
        ("Alarms", 6)
    ]


async def test_split_arrows_move_the_cursor_from_where_it_was(ford):
    mended = (("cut the rpe",), *("escape", NOT_ESCAPE, "left") * 2, "o", "enter")
    async with seated(ford) as screen:
        await screen.press("1", "k", *mended, "t", *mended)
    assert ["cut the rope" in entry.text for entry in ford.gm.entries[-2:]] == [True, True]


async def test_a_split_arrow_in_the_bar_does_not_make_a_called_roll(ford):
    async with seated(ford, ANA) as screen:
        ford.gm.do("/call Mira leap")
        await screen.see("Roll!")
        await screen.press(("wait",), *SPLIT_UP, "enter")
    assert (ford.gm.last.text, len(ford.gm.view.pending)) == ("wait", 1)


async def test_a_split_arrow_does_not_end_a_note_or_clear_a_draft(ford):
    async with seated(ford) as screen:
        await screen.press("N", ("he ",), *SPLIT_UP, ("lies",), "enter", "escape")
        assert (ford.gm.last.text, ford.gm.last.audience) == ("he lies", ())
        await screen.press("r", "1", "1", *SPLIT_UP, "enter")
    assert ford.gm.last.roll.factors[0].label == "Knife Work"


async def test_reopening_brings_back_what_escape_left(ford):
    async with seated(ford) as screen:
        await screen.press("1", "k", ("Alarm",), "escape", "t", ("so then",), "escape")
        await screen.press("N", ("a secret",), "escape", "t")
        assert screen.table.bar.text == "so then"
        await screen.press("enter", "escape", "N", "enter", "escape", "k", "enter")
        await screen.press(("/roll 2d6",), "escape", "/", "enter")
    said, noted, clock, rolled = ford.gm.entries[-4:]
    assert (said.text, said.audience, noted.text, noted.audience) == (
        "so then",
        None,
        "a secret",
        (),
    )
    assert ("Alarm" in clock.text, len(rolled.roll.dice)) == (True, 2)


async def test_reopening_brings_back_a_half_typed_action(ford):
    async with seated(ford) as screen:
        await screen.press("3", "a", ("climb the wa",), "escape", "a")
        await screen.see("What you had typed is back.")
        await screen.press("right", ("ll",), "enter")
        assert screen.table.session.check.draft.action == "climb the wall"


async def test_reopening_a_form_keeps_a_tick(ford):
    async with seated(ford) as screen:
        await screen.press("1", "k", ("Spy",), "up", "space", "escape", "k", "enter")
    assert (ford.gm.last.text, ford.gm.last.audience) == ("Spy 0/4", ())


async def test_the_players_view_forgets_what_escape_left(ford):
    async with seated(ford) as screen:
        await screen.press("1", "k", ("XYZZY",), "escape", "t", ("XYZZY",), "escape", "v")
        for key in "kt":
            await screen.press(key)
            assert "XYZZY" not in screen.text
            await screen.press("escape")


@pytest.mark.parametrize("tabs", range(4))
async def test_a_players_sentence_is_talk_wherever_it_is_typed(ford, tabs):
    ford.seat("Ana").do("/skill Juggling")
    ford.gm.do("/call Mira leap")
    sentences = [
        "hello",
        "um",
        "2 goblins? No way",
        " x marks it",
        "Quick!",
        "+1 to that",
        "привет",
    ]
    before = ford.gm.view
    async with seated(ford, ANA) as screen:
        for sentence in sentences:
            await screen.press(*["tab"] * tabs, (sentence,), "enter", "escape")
    said = [(it.kind, it.text, it.audience) for it in ford.gm.entries[-len(sentences) :]]
    assert said == [("say", sentence.strip(), None) for sentence in sentences]
    assert (ford.gm.view.characters, ford.gm.view.pending) == (before.characters, before.pending)


async def test_a_players_sentence_over_a_page_is_talk(ford):
    async with seated(ford, ANA) as screen:
        await screen.press("?", ("quick question",), "enter")
    assert (ford.gm.last.kind, ford.gm.last.text) == ("say", "quick question")


async def test_a_players_sentence_in_review_is_a_search(ford):
    before = ford.gm.log
    async with seated(ford, ANA) as screen:
        await screen.press("R", "enter", ("my turn? *sigh*",), "enter")
        await screen.see("Nothing matches")
    assert ford.gm.log == before


async def test_a_players_lone_key_says_what_enter_will_do(ford):
    async with seated(ford, ANA) as screen:
        assert "r⏎ New check" in screen.text
        await screen.press("r")
        assert "enter Roll a check" in screen.text
        await screen.press("enter")
        assert "Mira uses" in screen.text


async def test_a_paste_after_the_key_for_a_note_is_private(ford):
    async with seated(ford, ANA) as screen:
        await screen.press("N")
        await screen.paste("I took the ring")
        await screen.press("enter")
    assert (ford.gm.last.text, ford.gm.last.audience) == ("I took the ring", ("Ana",))


async def test_a_player_can_have_keys_act_at_once(ford, tmp_path):
    async with seated(ford, ANA, settings_file=tmp_path / "settings.json") as screen:
        await screen.press("T", "enter", "5", "r")
        assert "Mira uses" in screen.text


async def test_after_a_command_the_keys_are_shortcuts_again(ford):
    async with seated(ford) as screen:
        await screen.press(("/mod -2 Fog",), "enter", "r", "1", "1", "enter")
    assert (ford.gm.last.kind, ford.gm.last.who) == ("check", "Mira")


async def test_typing_ahead_through_forms_and_pickers_loses_nothing(ford):
    names = [f"Clock {number}" for number in range(6)]
    keys = [
        key
        for name in names
        for key in ("1", "k", (name,), "down", "down", "space", "enter", "r", "2", "1", "enter")
    ]
    async with seated(ford) as screen:
        await screen.press(*keys)
    view = ford.gm.view
    assert [(it.name, it.hidden) for it in view.clocks(view.encounter)] == [
        (n, True) for n in names
    ]
    assert [it.who for it in ford.gm.entries if it.kind == "check"] == ["Oskar"] * len(names)


async def test_shortcuts_on_other_keyboards(ford):
    async with seated(ford) as screen:
        await screen.press("к")
        assert "Who rolls?" in screen.text
        await screen.press("escape", "ר")
        assert "Shortcuts are Latin letters" in screen.text


@pytest.mark.parametrize(
    ("key", "why"),
    [("ctrl+h", "Backspace"), ("ctrl+i", "Tab"), ("ctrl+m", "Enter"), ("ctrl+c", "quits")],
)
async def test_a_key_that_could_never_fire_is_refused(ford, tmp_path, key, why):
    file = tmp_path / "settings.json"
    async with seated(ford, settings_file=file) as screen:
        await screen.press("T", "4", "enter", (key,), "enter")
        await screen.see(f"{why}, so no action can have it")
    assert not file.exists()
    file.write_text(json.dumps({"keys": {"table.talk": key}}))
    async with seated(ford, settings_file=file) as screen:
        await screen.see(f"settings.json: {key}")


async def test_a_comma_and_the_key_names_of_older_settings_work(ford, tmp_path):
    file = tmp_path / "settings.json"
    keys = {"table.quick_check": ",", "table.help": "semicolon,f1", "review.scene(1)": "j"}
    file.write_text(json.dumps({"keys": keys}))
    async with seated(ford, settings_file=file) as screen:
        assert "settings.json" not in screen.text
        for key, words in ((",", "Who rolls?"), (";", "Go to a pane"), ("f1", "Go to a pane")):
            await screen.press(key)
            assert words in screen.text
            await screen.press("escape")
