"""A repair that loses changes may lose the one that hid something."""

import shutil

import pytest

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.seats import Seat
from nkr_tui.link.client import Client
from nkr_tui.link.queries import ShowPlayersView
from nkr_tui.storage.campaign_folder import CampaignFolder
from nkr_tui.storage.repair import repair
from tests.support import run_nkr


def lose_the_hiding(game, spare):
    game.gm.do("/scene Ford", "/npc Lurker", "The mayor is the traitor")
    page = CampaignFolder(game.folder).page(1)
    size = page.stat().st_size
    game.gm.do("/undo", "/set Lurker hidden=yes")
    game.table.close()
    page.write_bytes(page.read_bytes()[: size + 20])
    if not spare:
        shutil.rmtree(CampaignFolder(game.folder).spares)
    report = "\n".join(repair(game.folder))
    game._open()
    return report


def test_with_the_spare_what_was_hidden_stays_hidden(game):
    lose_the_hiding(game, spare=True)
    ana = game.seat("Ana")
    assert "Lurker" not in ana.do("/look")
    assert "traitor" not in ana.log


async def test_without_it_players_see_nothing_until_the_gm_has_looked(game):
    assert "/reopen" in lose_the_hiding(game, spare=False)
    gm = game.gm
    assert "traitor" in gm.log
    assert "/reopen" in gm.updates[-1].warning
    with pytest.raises(Refusal, match="until the GM has looked"):
        await Client(game.table.link(Seat(name="Ana", role="player"))).open()
    with pytest.raises(Refusal, match="until the GM has looked"):
        gm.request(ShowPlayersView(on=True))
    for command in ("log", "stats"):
        assert "until the GM has looked" in run_nkr(command, "test").stderr
    assert "traitor" in run_nkr("log", "test", "--as", "gm").stdout

    slip = next(entry.id for entry in gm.entries if "traitor" in entry.text)
    gm.do("/undo", selected=slip)
    gm.do("/set Lurker hidden=yes", "/reopen")
    assert gm.updates[-1].warning == ""
    ana = game.seat("Ana")
    assert "Ford" in ana.log
    assert "traitor" not in ana.log
    gm.do("/undo")
    assert [person.name for person in gm.view.people] == ["GM"]
