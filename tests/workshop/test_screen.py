"""The workshop, driven by keys."""

from contextlib import asynccontextmanager
from pathlib import Path

import pytest

from nkr_tui.cli.local_campaigns import LocalCampaigns
from nkr_tui.rules.loading import bundled_sources, parse_ruleset
from nkr_tui.storage.saves_folder import SavesFolder
from nkr_tui.tui.app import NkrApp
from nkr_tui.tui.workshop_app import WorkshopApp
from nkr_tui.workshop import files
from nkr_tui.workshop.design import NEW_GAME, Design
from tests.tui.driver import running


@pytest.fixture
def workshop(saves, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    @asynccontextmanager
    async def opened(ruleset="", size=(120, 36)):
        design = files.open_design(ruleset) if ruleset else Design()
        with LocalCampaigns(SavesFolder(saves)) as campaigns:
            app = WorkshopApp(design, campaigns, tmp_path / "config" / "settings.json")
            async with running(app, size) as screen:
                yield screen

    return opened


def row(screen, net):
    return next(line for line in screen.text.splitlines() if f"│ {net} " in line)


async def test_a_game_is_made_saved_printed_and_played(workshop):
    async with workshop() as screen:
        assert "16.7% │" in row(screen, "▸0")
        await screen.press("down", "down", "down", "down", "left", "enter", ("[b]Hit",), "enter")
        assert "27.8% │" in row(screen, "▸0") and "9–12 [b]Hit" in screen.text
        await screen.click("Add hit points")
        await screen.press("enter", "c", "4")
        assert "NKR cowboy" in screen.text
        await screen.press("s", ("Iron",), "enter")
        await screen.see("nkr new NAME -r iron.toml")
        await screen.press("p", "enter", "g", "enter")
        await screen.enter("/pc Mira", "/npc Ogre", "/check Mira fight=Ogre dice=4,5")
        await screen.see("HP 6/10")
    assert "[b]Hit" in Path("iron.html").read_text(encoding="utf-8")


async def test_typing_replaces_a_value_and_a_track_offers_its_effects(workshop):
    async with workshop() as screen:
        await screen.press("up", "enter", ("Salvage",), "enter")
        await screen.click("Add a track")
        await screen.press(("Air",), "enter", "enter", "tab", ("8",), "enter")
        await screen.click("Add an effect")
        await screen.press("2", "enter")
        game = screen.app.screen.design.ruleset
        assert (game.name, game.tracks[0].size) == ("Salvage", 8)
        assert [[it.words() for it in row.effects] for row in game.outcomes] == [
            [],
            ["the actor's Air +1"],
            [],
        ]


async def test_a_reading_and_a_stunt_are_made_in_forms(workshop):
    Path("debt.toml").write_text(f'{NEW_GAME}[[tracks]]\nname = "Debt"\nsize = 6\n')
    async with workshop("debt.toml") as screen:
        await screen.click("Add a reading")
        await screen.press(("omen",), "tab", "right", "enter", "down", "enter")
        await screen.press(("ill",), "tab", ("1-2",), "enter", "e", "enter")
        await screen.click("Add a stunt")
        await screen.press(("borrow",), "tab", ("+2",), "tab", "right", "enter", "s")
    game = parse_ruleset(Path("debt.toml").read_text())
    [omen] = game.readings
    assert (omen.name, omen.die, game.stunt("borrow").paid) == ("omen", "lowest", "Debt +2")
    assert [(it.range, it.label, len(it.effects)) for it in omen.rows] == [
        ("1-2", "ill", 1),
        ("3-6", "", 0),
    ]


async def test_an_old_campaigns_game_opens_without_its_idle_keys(saves):
    SavesFolder(saves).create("Ford", "old", bundled_sources()["scale"] + "[harm]\ncritical = 3\n")
    with LocalCampaigns(SavesFolder(saves)) as campaigns:
        async with running(NkrApp(campaigns.open("ford"), campaigns), (120, 36)) as screen:
            await screen.press("t", ("/workshop",), "enter", "c")
            await screen.see("Compare with")
            assert "critical" not in screen.app.screen_stack[-2].design.text()


async def test_a_file_is_replaced_only_if_it_is_as_opened_or_on_request(workshop):
    mine, other = Path("mine.toml"), Path("other.toml")
    mine.write_text(f"# Mine\n{NEW_GAME}")
    other.write_text("precious")
    async with workshop("mine.toml", (80, 24)) as screen:
        await screen.press("right", "s")
        assert mine.read_text().startswith("# Mine\n") and '"2d8"' in mine.read_text()
        mine.write_text("# edited elsewhere")
        await screen.press("right", "s")
        await screen.see("has changed since")
        await screen.press("enter", "tab", ("other",), "enter")
        await screen.see("other.toml already exists")
        assert (mine.read_text(), other.read_text()) == ("# edited elsewhere", "precious")
        await screen.press("2")
        assert parse_ruleset(other.read_text()).base == "2d10"


def test_a_bundled_games_file_is_never_the_one_to_save_to():
    bundled = Path(files.loading.__file__).with_name("bundled") / "nkr-d6.toml"
    assert files.open_design(str(bundled)).path is files.open_design("nkr-d6").path is None


async def test_unsaved_work_is_asked_about_and_outlasts_a_closed_terminal(workshop):
    async with workshop() as screen:
        await screen.press("right")
        for keys in (["q"], ["ctrl+c", "ctrl+c"], ["ctrl+q"], ["o", "1"]):
            await screen.press(*keys)
            await screen.see("changes that are not saved")
            await screen.press("escape")
        assert screen.app.is_running
    async with workshop() as screen:
        await screen.see("never saved")
        await screen.press("o", ("Unsaved",), "enter")
        assert "‹2d8›" in screen.text
        await screen.press("q", "3")
    assert not list(Path("config/workshop").iterdir())


async def test_unsaved_work_is_offered_to_a_workshop_opened_at_once(workshop):
    async with workshop() as screen:
        await screen.press("right")
    async with workshop() as screen:
        await screen.press("o", ("Unsaved",), "enter")
        await screen.see("‹2d8›")


async def test_large_dice_are_counted_aside_and_fights_follow_the_sides(workshop):
    async with workshop("nkr-d20") as screen:
        await screen.press("3", "down", "right", "right", "down", "down", "down", "down")
        await screen.press("right", "right")
        await screen.see("over in one roll")
        await screen.press("1", "enter", ("3d40",), "enter")
        await screen.see("Net 0: roll 3 dice (3d40)")
        await screen.press("u")
        assert "Net 0: roll 1 die (1d20)" in screen.text and "not saved" not in screen.text


async def test_a_campaign_takes_the_game_and_keeps_the_bundled_one(saves):
    SavesFolder(saves).create("Ford", "nkr-d20", bundled_sources()["nkr-d20"])
    with LocalCampaigns(SavesFolder(saves)) as campaigns:
        async with running(NkrApp(campaigns.open("ford"), campaigns), (60, 30)) as screen:
            await screen.press("t", ("/workshop",), "enter", "left", "g", "enter")
            await screen.see("now plays My NKR d20")
            view = screen.app.client.view
            assert (view.ruleset().base, view.ruleset("nkr-d20").base) == ("1d12", "1d20")
            assert screen.app.screen is screen.table
