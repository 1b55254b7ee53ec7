import pytest


@pytest.fixture
def ford(new_game):
    """Starts a game with two players' characters and an ogre in an encounter."""

    def start(rules="nkr-d20"):
        game = new_game(rules)
        game.gm.do(
            "/pc Mira player=Ana skills=Knife Work 2, Poetry stats=Quick items=+1 Rope",
            "/pc Oskar player=Ben skills=Teamster",
            "/scene Ford",
            "/npc Ogre skills=Brawling 2 notes=fears bees",
        )
        return game

    return start
