"""What each kind of seat sees and can do in the app."""

from nkr_tui.game.seats import Seat
from tests.tui.driver import seated

ANA = Seat(name="Ana", role="player")


async def test_one_key_shows_only_what_the_players_see(ford):
    ford.gm.do("/npc XYZZY hidden=yes", "/clock XYZZY2 4 hidden=yes", "/set Mira notes=XYZZY")
    ford.gm.do("/call Mira XYZZY to=gm")
    async with seated(ford) as screen:
        await screen.enter("/note XYZZY")
        await screen.press("escape")
        await screen.enter("/check Mira spot vs=XYZZY")
        await screen.press("escape", "v")
        assert "PLAYERS' VIEW" in screen.text
        assert "vs unseen" in screen.pane("log")
        for keys in (["1"], ["2"], ["c"], ["r"], ["escape", "t", "up", "up"], ["escape", "u"]):
            await screen.press(*keys)
            assert "XYZZY" not in screen.text
        await screen.press("v")
        assert "XYZZY" in screen.pane("encounter")


async def test_a_new_player_is_led_to_a_character_and_an_intent(game):
    async with seated(game, ANA, (80, 24)) as screen:
        assert "Make your character" in screen.text
        await screen.press("enter", ("Mira",), "enter", ("Poetry",), "enter", "enter", "enter")
        assert "Say what Mira does" in screen.text
        await screen.press("enter", ("sing",), "enter")
    mira = game.gm.sheet("Mira")
    assert (mira.player, mira.intent, mira.skills[0].name) == ("Ana", "sing", "Poetry")


async def test_a_called_roll_is_argued_over_and_rolled_once(ford):
    async with seated(ford, ANA) as screen:
        ford.gm.do("/call Mira cut the rope stakes=they get away")
        await screen.see("Stakes: they get away")
        await screen.press("y", "enter", "1")
        assert "Waiting for the GM" in screen.pane("check")
        ford.gm.do("/accept", "/call Mira and another")
        await screen.see("1 more waiting")
        await screen.press("p", "enter", ("trip",), "enter")
        assert "Net 0" in screen.pane("check")
        await screen.press("enter", "enter")
    [roll] = [entry for entry in ford.gm.entries if entry.kind == "check"]
    assert (roll.author, roll.text) == ("Ana", "cut the rope")
    assert [factor.label for factor in roll.roll.factors] == ["Knife Work", "Rain", "trip"]


async def test_the_gm_rules_on_an_argument_with_one_key(ford):
    ana = ford.seat("Ana")
    async with seated(ford) as screen:
        await screen.press("r", "1", "enter", "c")
        for skill, key in (("Poetry", "x"), ("Knife Work", "enter")):
            ana.do(f"/argue {skill}")
            await screen.see(f"{skill} counts")
            await screen.press(key)
    assert [factor.label for factor in ana.view.pending[0].entry.roll.factors] == [
        "Knife Work",
        "Rain",
    ]


async def test_a_call_does_not_take_the_keys_from_a_player_who_is_typing(ford):
    async with seated(ford, ANA) as screen:
        await screen.press(("I fi",))
        ford.gm.do("/call Mira dodge")
        await screen.see("Roll!")
        await screen.press(("x it",), "enter")
    assert (ford.gm.last.text, len(ford.gm.view.pending)) == ("I fix it", 1)


async def test_a_spectator_is_offered_nothing_that_changes_the_game(ford):
    before = ford.gm.log
    async with seated(ford, Seat(name="Dee", role="spectator")) as screen:
        await screen.press("r", "o", "1", "n", "x", "2", "e", "?")
        assert "List the keys" in screen.text
        assert "Make a character" not in screen.text
    assert ford.gm.log == before


async def test_the_gm_and_a_player_edit_one_sheet_at_once(ford):
    async with seated(ford) as screen:
        await screen.press("2", "e", "tab", (", Climbing",))
        ford.seat("Ana").do("/skill Juggling", "/set notes=left-handed")
        await screen.press("enter")
    mira = ford.gm.sheet("Mira")
    assert {skill.name for skill in mira.skills} == {"Knife Work", "Poetry", "Juggling", "Climbing"}
    assert mira.notes == "left-handed"


async def test_anothers_roll_does_not_push_a_players_call_aside(ford):
    async with seated(ford, ANA) as screen:
        ford.gm.do("/call Mira dodge", "/roll d6 weather")
        await screen.see("weather")
        assert "Roll!" in screen.pane("check")


async def test_the_check_pane_tells_the_gm_of_an_intent(ford):
    async with seated(ford) as screen:
        await screen.press("3")
        await screen.see("a names the action.")
        ford.seat("Ana").do("/intent swim the moat")
        await screen.see("Mira wants to act: press w.")


async def test_a_players_intent_is_two_keys_from_the_builder(ford):
    async with seated(ford) as screen:
        ford.seat("Ben").do("/intent hold the wagon")
        await screen.see("hold the wagon")
        await screen.press("w", "enter")
        assert "Who Oskar Action hold the wagon" in screen.pane("check")
