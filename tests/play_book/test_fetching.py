"""The book stays on disk until the GM has a use for it, and no answer is given without it."""

import pytest

from nkr_tui.common.refusal import Refusal
from tests.play_book.plain import typed
from tests.tui.driver import seated


@pytest.fixture
def road(game, adventure):
    """In an encounter that has no page."""
    game.gm.do("/pc Mira player=Ana", f"/import {adventure}", "/scene The road", "/npc Marta")
    return game


async def test_play_without_a_place_leaves_the_book_unread(road):
    async with seated(road) as screen:
        await screen.enter("/check Mira climb", "/roll 2d6", "Onward.")
        assert not screen.app.client.has_book
        await screen.press(("/scene Zzh",))
        await screen.see("Zzhall")


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        (["o"], "Zztreasure"),
        (["1", "n", ("Zzhall",), "enter"], "Banners hang here."),
        (["1", "end"], "She keeps the zzinn."),
        ([("/table Zz",)], "Zztreasure"),
        ([("/check Mira rules=scale table=Zztreasure",)], "zzsilver"),
    ],
)
async def test_whatever_needs_the_book_fetches_it(road, keys, words):
    road.gm.do("/rules scale")
    async with seated(road) as screen:
        await screen.press(*keys)
        await screen.see(words)


async def test_the_menus_of_plain_mode_have_the_books_tables(road):
    assert "Zztreasure" in await typed(road, "/menu", "Other dice")


def test_a_table_of_the_book_gives_a_checks_outcomes_by_its_whole_name(road):
    road.gm.do("/rules scale")
    for seat, name in ((road.gm, "Zztr"), (road.seat("Ana"), "Zztreasure")):
        with pytest.raises(Refusal, match="no table") as refusal:
            seat.do(f"/check Mira table={name}")
        assert "Zztreasure" not in str(refusal.value).replace(f"“{name}”", "")
    road.gm.do("/call Mira search table=zztreasure")
    road.seat("Ana").do("/accept")
    assert road.seat("Ana").last.roll.label in ("zzgold", "zzsilver")
