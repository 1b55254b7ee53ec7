import pytest


@pytest.fixture
def delve(new_game):
    """Two players' characters and an ogre, in the dungeon game."""
    game = new_game("nkr-dungeon")
    game.gm.do(
        "/pc Quill player=Ana HP=12/12 Class=Thief skills=Knives",
        "/pc Mira Voss player=Ben HP=12/12",
        "/scene Hall",
        "/npc Ogre HP=23",
    )
    return game
