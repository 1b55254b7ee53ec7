"""The mouse, the layout, the list of campaigns, and surviving whatever is pressed."""

from random import Random

import pytest
from textual import events
from textual.worker import WorkerFailed

from nkr_tui.cli.local_campaigns import LocalCampaigns
from nkr_tui.game.seats import GM, Seat
from nkr_tui.storage.saves_folder import SavesFolder
from nkr_tui.tui.app import NkrApp
from tests.tui.driver import running, seated


async def test_a_check_by_mouse_alone(ford):
    async with seated(ford, size=(80, 24)) as screen:
        for words in ("Oskar (Ben)", "Oskar (Ben)", "[ ] Old", "[x] Rain", "enter Roll"):
            await screen.click(words)
    assert ford.gm.last.who == "Oskar"
    assert [factor.label for factor in ford.gm.last.roll.factors] == ["Old Ballads"]


async def test_a_pane_can_fill_the_screen(ford):
    async with seated(ford) as screen:
        await screen.press("4", "z")
        assert "Net " not in screen.text
        assert screen.table.log_pane.size.width == 120
        await screen.press("escape")
        assert "Net " in screen.text


async def test_any_action_can_be_found_by_name(ford):
    async with seated(ford) as screen:
        await screen.press("ctrl+p", ("add a clock",), "enter", ("Alarm",), "enter")
        assert "Alarm □□□□ 0/4" in screen.pane("encounter")


async def test_a_first_run_makes_a_campaign_and_the_next_is_one_key_from_it(saves):
    with LocalCampaigns(SavesFolder(saves)) as campaigns:
        async with running(NkrApp(None, campaigns), (80, 24)) as screen:
            await screen.press("n", ("Salt",), "enter")
            assert "succeeds 55%" in screen.text
            await screen.press(("dungeon",))
            assert "Dungeon crawling" in screen.text and "Horror" not in screen.text
            await screen.press("ctrl+u", "7", "t", ("hello",), "enter")
    with LocalCampaigns(SavesFolder(saves)) as campaigns:
        async with running(NkrApp(None, campaigns)) as screen:
            await screen.press("enter")
            assert "Salt · Session 1 · Scale of 1–10" in screen.text
            assert "GM: hello" in screen.text


async def test_the_demo_leads_to_a_roll_in_three_keys(saves):
    with LocalCampaigns(SavesFolder(saves)) as campaigns:
        async with running(NkrApp(None, campaigns)) as screen:
            await screen.press("enter")
            assert "wants to act" in screen.text
            await screen.press("enter", "enter")
            assert screen.table.session.check.result.text == "swing across on the bell rope"
            assert "Session 3" in screen.text.split("\n")[0]
    assert SavesFolder(saves).listings() == []


async def test_a_bug_goes_to_a_file_and_never_to_the_screen(ford, tmp_path, monkeypatch):
    app = NkrApp(ford.table.link(), settings_file=tmp_path / "settings.json")
    with pytest.raises(WorkerFailed, match="ZeroDivisionError"):
        async with running(app) as screen:
            monkeypatch.setattr(screen.table, "perform", lambda _: 1 / 0)
            app.post_message(events.Key("question_mark", "?"))
            await app._exception_event.wait()
    assert "ZeroDivisionError" in (tmp_path / "crash.log").read_text()
    assert "Everything that was shown is saved" in app.farewell
    assert app._exit_renderables == []


# Not Q, which quits, nor H, which could start a server.
LETTERS = [*"abcdefghikmnoprstuvwxyzCDENRSTUW0123456789+-*/?[ 李"]
MOVES = ["enter"] * 6 + ["escape"] * 4 + ["up", "down", "left", "right", "space"] * 2
OTHERS = ["tab", "shift+tab", "pageup", "pagedown", "home", "end", "backspace", "delete"]


async def mash(screen, random, rounds):
    for _ in range(rounds):
        width, height = screen.app.size
        x, y = random.randrange(width), random.randrange(height - 1)
        mouse = random.choice([(events.MouseDown, events.MouseUp), (events.MouseScrollUp,), ()])
        for kind in mouse:
            screen.app.post_message(kind(None, x, y, 0, 0, 1, False, False, False, x, y))
        if random.random() < 0.15:
            await screen.pilot.resize_terminal(random.randint(5, 200), random.randint(3, 60))
        await screen.press(*random.choices(LETTERS + MOVES + OTHERS, k=8))


@pytest.mark.parametrize(
    ("seed", "ruleset", "seat"),
    [(1, "nkr-cowboy", GM), (2, "scale", GM), (3, "one-roll", Seat(name="Ana", role="player"))],
)
async def test_random_keys_clicks_and_resizes_never_crash(
    ford, seed, ruleset, seat, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    ford.gm.do(f"/rules {ruleset}", "/clock Alarm 4", "/call Mira fight=Goblins")
    async with seated(ford, seat) as screen:
        await mash(screen, Random(seed), 30)
        assert screen.app.is_running
    assert not (ford.folder / "errors.log").exists()
