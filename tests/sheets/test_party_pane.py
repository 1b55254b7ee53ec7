"""Sheets in the party pane of the real app."""

import pytest

from nkr_tui.game.seats import Seat
from tests.tui.driver import seated

NAMES = ("Brack", "Fen", "Mira Voss", "Odile", "Quill", "Wren")


@pytest.mark.parametrize("size", [(120, 36), (80, 24)])
async def test_six_characters_and_the_stash_are_in_sight_at_once(delve, size):
    for name in NAMES:
        if name not in ("Quill", "Mira Voss"):
            delve.gm.do(f"/pc {name} player=Cy HP=12/12")
        delve.gm.do(f"/skill {name} Canal Navigation, Lockpicking, Bluffing at Cards, Cave Diving")
    delve.gm.do("/item party 40 gold")
    async with seated(delve, size=size) as terminal:
        await terminal.press("2")
        for _ in NAMES:
            shown = terminal.pane("party")
            assert all(name in shown for name in (*NAMES, "40 gold")), shown
            assert shown.count("HP 12/12") == len(NAMES) and "Cave Diving" in shown
            await terminal.press("down")


async def test_the_gm_moves_a_track_by_keys(delve):
    async with seated(delve) as terminal:
        await terminal.press("2", "-", "-", "right", "enter", ("-5",), "enter", "right", "-")
        assert "HP 5/12" in terminal.pane("party") and "Grit 1/2" in terminal.pane("party")


async def test_a_player_gives_and_uses_by_keys(delve):
    delve.gm.do("/item Quill 20 arrows")
    async with seated(delve, Seat(name="Ana", role="player")) as terminal:
        await terminal.shortcut("2")
        await terminal.press("left")
        await terminal.shortcut("S")
        await terminal.press(("3",), "enter")
        await terminal.see("Quill uses 3 arrows (17 left)")
        await terminal.shortcut("p")
        await terminal.press(("stash",), "enter", ("all",), "enter")
        await terminal.see("Stash 17 arrows")
    assert delve.gm.sheet("Quill").items == ()


async def test_the_cursor_stays_in_sight_in_a_long_list(delve):
    delve.gm.do("/item Mira " + ", ".join(f"curious relic no{n}" for n in range(40)))
    async with seated(delve) as terminal:
        await terminal.press("2", "home", "left")
        assert all(words in terminal.pane("party") for words in ("Mira", "relic no39", "Quill"))


async def test_the_form_has_what_the_game_uses(delve):
    async with seated(delve) as terminal:
        await terminal.press("2", "e")
        assert all(label in terminal.text for label in ("Class", "Level", "Grit", "Weapon"))
        assert not any(label in terminal.text for label in ("Harm", "Attrition", "Physical"))
        await terminal.press(*["tab"] * 5, ("Bard",), "enter")
    assert delve.gm.last.text == "Mira Voss: Class Bard"
