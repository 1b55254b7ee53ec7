"""Enter on an open page, in the real app."""

from nkr_tui.game.commands.book import WritePage
from tests.tui.driver import seated


async def test_enter_on_a_pages_title_offers_to_go_there(game):
    game.gm.request(WritePage(title="The Yard", text="Mud."))
    async with seated(game) as screen:
        await screen.press("B", ("yard",), "enter", "enter")
        await screen.see("Go to The Yard")
    assert not game.gm.view.encounter
