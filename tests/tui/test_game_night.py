"""A three-scene session in each system, played through the app by its panes alone."""

import pytest

from tests.tui.driver import seated

SIZES = pytest.mark.parametrize("size", [(120, 36), (80, 24)])


async def make_party(screen):
    await screen.press("2", "n", ("Mira",), "enter", ("Knife Work 2",), "enter", ("Poetry*",))
    await screen.press("enter", "enter", ("Quick",), "enter", "enter", "enter")
    await screen.press("n", ("Oskar",), "enter", ("Teamster",), "ctrl+s")


async def start_encounter(screen, title, npc="", count="1"):
    await screen.press("1", "n", (title,), "enter")
    if npc:
        await screen.press("a", (npc,), "tab", (count,), "enter")


async def real_dice(screen, faces):
    await screen.press("d", (faces,), "enter")


async def end_session(screen, game):
    await screen.press("1", "E", ("We go home",), "enter")
    await screen.press("C", "2", ("A good night",), "enter")
    log = game.gm.log
    game.restart()
    assert game.gm.log == log
    assert [e.kind for e in game.gm.entries].count("scene") == 3
    assert game.gm.view.session.summary == "A good night"


@SIZES
async def test_nkr(game, size):
    async with seated(game, size=size) as screen:
        await make_party(screen)
        await start_encounter(screen, "The ford", "Goblins", "4")
        await screen.press("m", ("-1 Rain",), "enter", "k", ("Alarm",), "enter")
        await screen.press("r", "1", "1", "h", "2", "f", "1", "p", ("disarm",), "enter")
        assert "Net −1: roll 2 dice (1 base + 1 penalty d20)" in screen.pane("check")
        assert "Mira is injured 60%" in screen.pane("check")
        await real_dice(screen, "17 12")
        assert "✓ Success" in screen.pane("log")
        assert "Stunt: disarm" in screen.pane("log")
        assert game.gm.sheet("Goblins").count == 2

        await start_encounter(screen, "The bridge", "Troll")
        await screen.press("c")
        await real_dice(screen, "2 3")
        assert game.gm.view.encounter.beaten == ("Party",)
        assert game.gm.sheet("Oskar").harm == "injured"
        await screen.press("4", "x", ("misread",), "enter")
        assert game.gm.sheet("Oskar").harm == "unharmed"

        await start_encounter(screen, "The inn")
        await screen.press("i", "2", ("haggle",), "enter", "enter", "s", "enter")
        assert (game.gm.last.title, game.gm.last.audience) == ("Oskar: haggle", ())
        await screen.press("4", "up", "s")
        assert game.gm.last.kind == "reveal"
        await end_session(screen, game)


@SIZES
async def test_scale(new_game, size):
    game = new_game("scale")
    async with seated(game, size=size) as screen:
        await make_party(screen)
        await start_encounter(screen, "The court")
        await screen.press("r", "1", "2", "1", "7", "a", ("recite an ode",), "enter")
        assert "Difficulty 7, hard (40% unskilled): roll 3 dice" in screen.pane("check")
        await real_dice(screen, "1 0 3")
        assert (game.gm.last.roll.grade, game.gm.last.roll.total) == ("success", 10)

        await start_encounter(screen, "The road")
        await screen.press("o", "3", ("Reaction",), "enter")
        await screen.paste("1-3 hostile\n4-7 wary\n8-10 friendly")
        await screen.press("ctrl+s", "r", "2", "1", "1", "escape", "down", "right", "right")
        assert "hostile 51%" in screen.pane("check")
        await real_dice(screen, "2 9")
        await screen.press("down", "down", "enter")
        assert game.gm.last.text == "picks 2, hostile"

        await start_encounter(screen, "The wake")
        await screen.press("2", "g", ("recite a sad ode",))
        await screen.see("Mira: Poetry")
        assert "ruled relevant for “recite an ode”, difficulty 7" in screen.text
        await screen.press("down", "enter", "enter")
        assert game.gm.last.roll.factors[0].label == "Poetry"
        await end_session(screen, game)


@SIZES
async def test_one_roll(new_game, size):
    game = new_game("one-roll")
    async with seated(game, size=size) as screen:
        await make_party(screen)
        await start_encounter(screen, "The vault")
        await screen.press("r", "1", "1", "6", "down", "down", "right", "right", "down", "right")
        await real_dice(screen, "8 2 9")
        assert game.gm.last.roll.readings == {"margin": 3, "seconds": 300, "impact": "significant"}
        assert game.gm.view.encounter.elapsed == 300

        await start_encounter(screen, "The guardroom", "Guard")
        await screen.press("r", "1", "1", "6", "f", "1", "b")
        await real_dice(screen, "9 5 3")
        assert "4 of 4 spent" in screen.pane("check")
        await screen.press("down", "right", "right", "down", "right", "right", "enter")
        assert (game.gm.sheet("Mira").tally, game.gm.sheet("Guard").harm) == (3, "injured")

        await start_encounter(screen, "The roof", "Archers", "2")
        await screen.press("c")
        await real_dice(screen, "6 4 1")
        assert game.gm.view.encounter.beaten == ("Opponents",)
        assert (game.gm.sheet("Mira").harm, game.gm.sheet("Oskar").tally) == ("injured", 4)
        await screen.press("2", "s", "1")
        assert game.gm.sheet("Mira").tally == 0
        await end_session(screen, game)


@pytest.mark.parametrize(
    ("ruleset", "keys"), [("nkr-d20", "r12"), ("scale", "r1217"), ("one-roll", "r126")]
)
async def test_a_routine_check_takes_a_digit_for_each_question(new_game, ruleset, keys):
    game = new_game(ruleset)
    game.gm.do("/pc Mira skills=Knife Work, Poetry")
    async with seated(game) as screen:
        await screen.press(*keys, "enter")
    assert (game.gm.last.who, game.gm.last.roll.factors[0].label) == ("Mira", "Poetry")


async def test_npc_against_npc_settles_in_one_key(ford):
    ford.gm.do("/npc Bear rating=3 side=Wild")
    async with seated(ford) as screen:
        await screen.press("1", "end", "s")
    assert (ford.gm.last.title, ford.gm.last.roll.dice) == ("Bear fighting Goblins", ())
    assert ford.gm.sheet("Goblins").count == 1


async def test_an_encounter_is_prepared_unseen_and_then_opened(ford):
    ana = ford.seat("Ana")
    async with seated(ford) as screen:
        await screen.press(
            "1", "n", ("The lair",), "tab", "right", "enter", "a", ("Wyrm",), "enter"
        )
        assert "Wyrm" in screen.pane("encounter")
        assert "lair" not in repr(ana.view.state) + ana.log
        await screen.press("home", "enter", "2")
    assert (ana.view.encounter.title, ana.sheet("Wyrm").name) == ("The lair", "Wyrm")
