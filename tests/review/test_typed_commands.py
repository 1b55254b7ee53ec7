import asyncio
import json
import threading

from nkr_tui.common.new_files import write_new_file
from nkr_tui.game.seats import GM, Seat
from nkr_tui.link.client import Client
from nkr_tui.present.export_job import export_file
from tests.hosting.ssh import Served
from tests.play_book.plain import typed
from tests.review.asking import SECRETS, play_with_secrets
from tests.support import PATIENCE, run_nkr


async def seated(game, seat):
    client = Client(game.table.link(seat))
    await client.open()
    return client


def test_a_plain_seat_reviews_and_writes_no_file(game, tmp_path):
    play_with_secrets(game)
    game.table.close()
    with Served(game.folder.name, tmp_path / "ssh") as served:
        ana, gm = (
            served.plain(served.invite("Ana")),
            served.plain(served.invite("GM", "--role", "gm")),
        )
        ana.enter("/review", "/review rope", "/log 1", "/figures", "/menu", "Log")
        gm.enter(f"/export {tmp_path / 'log.md'}")
        assert (ana.finish(), gm.finish()) == (0, 1)
    listed, _, searched = ana.text.partition("    Encounters: Ambush")
    assert "Session 1: The Ford (" in listed
    assert "Mira: cut the rope vs unseen" in searched.partition("1 entry matches.")[0]
    assert "1 entry matches." in searched
    assert [word for word in SECRETS if word in ana.text] == []
    assert "remote seat" in gm.text
    assert not (tmp_path / "log.md").exists()


def test_a_typed_export_is_public_and_replaces_no_file(game, tmp_path):
    play_with_secrets(game)
    game.table.close()
    path = tmp_path / "log.html"
    lines = f"/export {path}\n/export {path}\n/export {tmp_path / 'log.pdf'}\n"
    done = run_nkr("play", "Test", "--plain", input=lines)
    assert done.stdout == f"Wrote {path}, with public entries only.\n"
    assert "already exists" in done.stderr
    assert "must end in .txt" in done.stderr
    page = path.read_text(encoding="utf-8")
    assert "Arrows hiss" in page
    assert [word for word in SECRETS if word in page] == []


async def test_an_export_has_the_secrets_when_they_are_asked_for(game, tmp_path):
    play_with_secrets(game)
    path = tmp_path / "all.json"
    await export_file(await seated(game, GM), write_new_file, str(path), secrets=True)
    entries = json.loads(path.read_bytes())
    assert [entry["id"] for entry in entries] == [entry.id for entry in game.gm.entries]


async def test_a_stopped_export_leaves_no_file(game, tmp_path):
    client, stopped = await seated(game, GM), tmp_path / "stopped.md"
    started, cancelled, ended = (threading.Event() for _ in range(3))

    def write(path, pieces):
        try:
            started.set()
            assert cancelled.wait(PATIENCE)
            return write_new_file(path, pieces)
        finally:
            ended.set()

    job = asyncio.create_task(export_file(client, write, str(stopped)))
    assert await asyncio.to_thread(started.wait, PATIENCE)
    job.cancel()
    await asyncio.wait([job])
    cancelled.set()
    assert await asyncio.to_thread(ended.wait, PATIENCE)
    assert not stopped.exists()


async def test_a_replay_goes_roll_by_roll_with_the_table_as_the_seat_then_saw_it(game):
    game.gm.do("/pc Mira player=Ana", "/scene Ford", "/npc Zzspy hidden=yes", "/clock Alarm 4")
    game.gm.do("/check Mira wade dice=10", "/check Mira listen dice=10", "/tick Alarm 2")
    game.gm.do("/set Mira harm=injured", "/check Mira flee dice=10,10", "/set Mira harm=dead")
    lines = "/replay", "/more", "/more", "/more", "/more"
    ana = await typed(game, *lines, seat=Seat(name="Ana", role="player"))
    wading, listening, fleeing, last = ana.split("/more goes on.")
    assert "Mira: wade" in wading and "  Alarm 0/4\n  Party\n    Mira (Ana)\n" in wading
    assert "Mira: listen" in listening and "stood" not in listening
    assert "  Alarm 2/4\n  Party\n    Mira (Ana, injured)\n" in fleeing
    assert "Mira (Ana, dead)" in last and last.endswith("that has more.")
    assert "Zzspy" not in ana and "    Zzspy" in await typed(game, "/replay 1")
