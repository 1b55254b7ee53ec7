"""Which NPC another is settled against."""

from tests.play_book.plain import typed


async def test_a_beaten_ally_is_not_a_rival(game):
    game.gm.do("/pc Mira", "/scene Ford", "/npc Wolf", "/npc Fox", "/npc Hound side=Hunters")
    game.gm.do("/rules one-roll", "/check Mira fight=Fox diff=1 dice=3,1,1")
    assert "Opponents (beaten)" in game.gm.view.sides(game.gm.view.encounter)
    assert "against whom" not in await typed(game, "/menu", "Encounter", "Wolf", "Settle")
    assert "Hound" in game.gm.last.title
