import pytest
from hypothesis import HealthCheck, settings

from tests.support import Game

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def saves(tmp_path, monkeypatch):
    """No test touches the user's own campaigns or settings."""
    monkeypatch.setenv("NKR_SAVES", str(tmp_path / "saves"))
    monkeypatch.setenv("NKR_CONFIG", str(tmp_path / "config"))
    return tmp_path / "saves"


@pytest.fixture
def new_game(saves):
    games = []

    def start(ruleset="nkr-d20", name="Test"):
        games.append(Game(saves, ruleset, name))
        return games[-1]

    yield start
    for game in games:
        game.table.close()


@pytest.fixture
def game(new_game):
    return new_game()


@pytest.fixture
def gm(game):
    return game.gm
