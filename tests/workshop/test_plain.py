"""The workshop, driven line by line."""

import pytest

from nkr_tui.present.workshop.listing import parts_of
from nkr_tui.rules.loading import BUNDLED, parse_ruleset
from nkr_tui.workshop.files import open_design
from tests.play_book.plain import typed
from tests.support import run_nkr

# The first outcome gets another name, and keeps its range and its grade.
RENAME = ("outcomes", "1", "edit", "Fumble", "", "", "back")


@pytest.fixture
def play(game, tmp_path, monkeypatch):
    game.table.close()
    monkeypatch.chdir(tmp_path)

    def play(*lines):
        done = run_nkr("play", "Test", "--plain", input="\n".join(lines))
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    return play


def test_a_game_is_changed_counted_saved_and_played(play, tmp_path):
    said = play(
        *("/workshop", *RENAME, "odds", "fight", "change them", "", "", "", "4", "back", "advice"),
        *("save the game", "Iron", "", "play it", "", "/pc Mira", "/check Mira leap dice=1"),
    )
    assert "Net 0 wins 55%: Fumble 5%, Failure 40%, Success 50%, Critical success 5%" in said
    fight = run_nkr("odds", "-r", "iron.toml", "--them", "count=4").stdout
    assert "Left standing" in fight and fight in said
    assert parse_ruleset((tmp_path / "iron.toml").read_text(encoding="utf-8")).name == "Iron"
    assert "Dice: d20 1\n    Fumble" in said.partition("now plays Iron")[2]


def test_unsaved_work_outlasts_the_menu_another_game_and_nkr_itself(play):
    said = play("/workshop", *RENAME, "", "/workshop scale", "go on working", "odds")
    assert "Your game is not saved." in said
    assert "Fumble 5%" in said.partition("has changes that are not saved")[2]
    said = play("/workshop", "open another", "unsaved work", "odds")
    assert "Some earlier work was never saved" in said and "Fumble 5%" in said


async def test_a_seat_away_from_the_host_gets_no_workshop(game):
    assert "only on the host" in await typed(game, "/workshop")


@pytest.mark.parametrize("ruleset", BUNDLED)
def test_all_that_the_arrows_change_has_a_form_too(ruleset):
    turned = [part for part in parts_of(open_design(ruleset)) if part.turn]
    assert turned and all(part.edit for part in turned)


def test_a_game_that_has_been_saved_comes_back(play):
    said = play("/workshop", "save the game", "Iron", "", "", "/workshop")
    assert said.rpartition("Workshop, ")[2].startswith("Iron:")
