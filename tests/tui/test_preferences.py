import json
from itertools import combinations

import pytest
from rich.color import Color, ColorSystem

from nkr_tui.tui.themes import Themes
from tests.tui.driver import seated

THEMES = Themes(None)


def rgb(colour, system):
    return Color.parse(colour).downgrade(system).get_truecolor().normalized


def linear(channels):
    return [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]


def contrast(one, other):
    """As WCAG 2 defines it."""
    lights = [
        sum(w * c for w, c in zip((0.2126, 0.7152, 0.0722), linear(x), strict=True))
        for x in (one, other)
    ]
    return (max(lights) + 0.05) / (min(lights) + 0.05)


@pytest.mark.parametrize("system", [ColorSystem.TRUECOLOR, ColorSystem.EIGHT_BIT])
@pytest.mark.parametrize("name", THEMES.names)
def test_every_theme_can_be_read(name, system):
    theme = THEMES.load(name).file
    screen = dict(theme.screen)
    grounds = [rgb(screen.pop(key), system) for key in ("background", "surface")]
    assert grounds[0] != grounds[1]
    assert contrast(rgb(screen.pop("border"), system), grounds[0]) >= 2.9
    for role, colour in [*screen.items(), *theme.outcomes, *theme.dice]:
        for ground in grounds:
            assert contrast(rgb(colour, system), ground) >= (
                7 if name == "high-contrast" else 4.5
            ), role


def test_the_colour_blind_theme_sets_good_and_bad_apart_by_blue_alone():
    theme = THEMES.load("colour-blind").file
    pairs = [
        (theme.outcomes.success, theme.outcomes.failure),
        (theme.dice.bonus, theme.dice.penalty),
    ]
    for good, bad in pairs:
        assert rgb(good, ColorSystem.TRUECOLOR)[2] - rgb(bad, ColorSystem.TRUECOLOR)[2] > 0.5


def test_no_two_themes_are_alike():
    files = [THEMES.load(name).file for name in THEMES.names]
    assert len(files) >= 5
    assert all(one.screen != other.screen for one, other in combinations(files, 2))


async def test_a_theme_is_previewed_live_and_remembered(game, tmp_path):
    file = tmp_path / "settings.json"
    async with seated(game, settings_file=file) as screen:
        await screen.press("T", "1", "down")
        assert screen.app.palette.name == "moss"
        await screen.press("escape")
        assert (screen.app.palette.name, file.exists()) == ("lantern", False)
        await screen.press("T", "1", ("parch",), "enter")
    async with seated(game, settings_file=file) as screen:
        assert screen.app.palette.name == "parchment"


async def test_ones_own_theme_loads_and_a_broken_one_is_named(game, tmp_path):
    (tmp_path / "themes").mkdir()
    source = THEMES._files["tide"].read_text()
    (tmp_path / "themes/mine.toml").write_text(source.replace("#10161f", "#000011"))
    (tmp_path / "themes/odd.toml").write_text(source.replace("#10161f", "blue"))
    async with seated(game, settings_file=tmp_path / "settings.json") as screen:
        await screen.enter("/theme mine")
        assert screen.app.palette.style("").bgcolor.name == "#000011"
        await screen.press(("/theme odd",), "enter")
        assert "odd.toml: screen, background: a colour is written as #rrggbb" in screen.text


async def test_a_key_can_be_remapped_but_not_onto_another(ford, tmp_path):
    file = tmp_path / "settings.json"
    async with seated(ford, settings_file=file) as screen:
        await screen.press("T", "4", ("roll a check",), "enter", "o", "enter")
        assert "o is taken" in screen.text
        await screen.press("backspace", ";", "enter", "r")
        assert "; New check" in screen.text
        assert "Who rolls?" not in screen.text
    async with seated(ford, settings_file=file) as screen:
        await screen.press(";")
        assert "Who rolls?" in screen.text


async def test_two_actions_never_share_a_key_in_silence(ford, tmp_path):
    file = tmp_path / "settings.json"
    file.write_text(json.dumps({"keys": {"table.quick_check": ";", "table.talk": "r"}}))
    async with seated(ford, settings_file=file) as screen:
        assert "settings.json" not in screen.text
        await screen.press("T", "4", ("roll a check",), "enter", "enter")
        await screen.see("r is taken: Talk to the table.")
    file.write_text(json.dumps({"keys": {"party.edit": "B"}}))
    async with seated(ford, settings_file=file) as screen:
        await screen.see("settings.json: B is taken: The book")


async def test_broken_settings_are_reported_and_left_alone(game, tmp_path):
    file = tmp_path / "settings.json"
    file.write_text(json.dumps({"thme": "tide"}))
    async with seated(game, settings_file=file) as screen:
        assert "settings.json: unknown key “thme”" in screen.text
        await screen.press("T", "3")
    assert json.loads(file.read_text()) == {"thme": "tide"}


async def test_any_key_skips_the_dice_reveal(ford, monkeypatch):
    monkeypatch.setattr("nkr_tui.tui.table.dice_reveal.SECONDS_A_FRAME", 600)
    async with seated(ford) as screen:
        await screen.press("T", "3", "r", "1", "1", "enter")
        label = ford.gm.last.roll.label
        assert (f"{label} on" in screen.pane("check"), "…" in screen.pane("check")) == (False, True)
        await screen.press("f12")
        assert "…" not in screen.pane("check")


async def test_no_color_draws_without_colour(ford, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with seated(ford) as screen:
        styles = [s.style for strip in screen.app.screen._compositor.render_strips() for s in strip]
        colours = [colour for style in styles if style for colour in (style.color, style.bgcolor)]
        assert all(colour is None or colour.is_default for colour in colours)
        assert any(style and style.reverse for style in styles)
