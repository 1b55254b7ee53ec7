"""What the check pane shows, and what Enter does, as calls and rolls come in."""

from nkr_tui.game.seats import Seat
from tests.tui.driver import seated

ANA, BEN = (Seat(name=name, role="player") for name in ("Ana", "Ben"))


async def test_ten_is_ten_in_the_quick_check(new_game):
    game = new_game("one-roll")
    game.gm.do("/pc Mira skills=Poetry")
    async with seated(game) as screen:
        await screen.press("r", "1", "1", "1", "0")
        assert "diff=10" in screen.table.bar.placeholder
        await screen.press("down", "down", "space", ("10m",), "enter")
        assert "time=10m" in screen.table.bar.placeholder


async def test_a_call_takes_an_abandoned_drafts_place_but_not_its_enter(ford):
    async with seated(ford, ANA) as screen:
        await screen.press("r", "enter", "1")
        ford.gm.do("/call Mira leap")
        await screen.see("Roll!")
        await screen.press("enter")
        assert ford.gm.last.kind == "call"
        await screen.press("down", "enter", "enter")
        assert (ford.gm.last.kind, ford.gm.last.text) == ("check", "leap")
        assert "Back to your check" in screen.pane("check")


async def test_a_second_enter_does_not_take_a_spend(new_game):
    game = new_game("one-roll")
    game.gm.do("/pc Mira", "/scene Gate", "/npc Guard")
    async with seated(game) as screen:
        await screen.press(
            ("/check Mira fight=Guard diff=6 dice=9,2,3",), "enter", "enter", "enter"
        )
        assert [it.choice.kind for it in game.gm.view.pending] == ["spend"]
        await screen.press("down", "enter")
    assert not game.gm.view.pending


async def test_the_risks_of_a_clash_leave_room_for_its_terms(ford):
    ford.gm.do(*(f"/pc Hero {n} skills=Swords {n}, Riding {n}" for n in "ABCDEF"), "/scene Pass")
    ford.gm.do(*(f"/npc Orc {n} side=Raiders" for n in "ABCD"))
    async with seated(ford) as screen:
        await screen.press("1", "c")
        assert screen.pane("check").count("[ ]") >= 12
        assert "injured" in screen.pane("check")


async def test_a_narrow_screen_marks_unread_talk_and_keeps_ones_own_result(ford):
    ford.gm.do("/call Mira leap")
    async with seated(ford, ANA, (50, 30)) as screen:
        await screen.press("enter")
        ford.gm.do("/check Oskar swim", "well done")
        await screen.see("4 Log ●2")
        assert "Mira: leap" in screen.pane("check")
        await screen.press("tab")
        assert "well done" in screen.text
        assert "Log ●" not in screen.text


async def test_a_narrow_screen_cuts_a_calls_title_and_not_its_key(ford):
    async with seated(ford, ANA, (50, 30)) as screen:
        await screen.enter("hello")
        ford.gm.do("/call Mira leap the gap between the two wagons")
        await screen.see("… is waiting for you: press enter.")


async def test_a_defender_reads_a_roll_from_their_own_side(ford):
    ford.gm.do("/call Mira shove vs=Oskar")
    async with seated(ford, BEN) as screen:
        await screen.shortcut("y")
        assert "Teamster" in screen.text.partition("Ask the GM to count")[2][:600]
        await screen.press("escape")
        ford.gm.do("/accept dice=2,3")
        await screen.see("✓ You win")
        assert "You win" in screen.pane("log")
    assert ford.gm.last.roll.grade == "failure"
