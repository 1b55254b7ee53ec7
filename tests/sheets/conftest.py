import pytest


@pytest.fixture
def delve(new_game):
    """Two players' characters and an ogre, in the dungeon game."""
    game = new_game("nkr-dungeon")
    game.gm.do(
        "/pc Quill player=Ana Class=Thief skills=Knives",
        "/pc Mira Voss player=Ben",
        "/scene Hall",
        "/npc Ogre HP=23",
    )
    return game
