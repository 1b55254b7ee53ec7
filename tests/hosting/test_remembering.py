"""Hosting across a restart, and what a table does when it is not hosting."""

import json
import shutil
import socket
import subprocess
import sys

import pytest

from nkr_tui.game.commands.log import Say
from nkr_tui.hosting import listener
from nkr_tui.hosting.host import Hosting
from nkr_tui.hosting.owner_link import OwnerFile
from nkr_tui.link.client import Client
from nkr_tui.link.hosting_queries import InviteGuest, ListSeats, StartHosting, StopHosting
from nkr_tui.link.queries import History
from tests.hosting.browser import Browser
from tests.hosting.ssh import Terminal, wait_until
from tests.support import NKR, run_nkr


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    monkeypatch.setattr(listener, "EVERY_INTERFACE", listener.THIS_MACHINE)


def ask(game, query):
    return game.gm.request(query).response


def leave_hosting(game, **options):
    with Hosting(game.table, resumable=True):
        return ask(game, StartHosting(port=0, web_port=0, address="127.0.0.1", **options))


def test_hosting_comes_back_with_its_ports_links_and_browsers_until_it_is_stopped(game):
    before = leave_hosting(game, public=True)
    with Hosting(game.table, resumable=True) as hosting:
        assert hosting.resume().startswith("As last time: Hosting at")
        assert ask(game, ListSeats()) == before
        ana = Browser(ask(game, InviteGuest(name="Ana")).link)
        ana.join()
    with Hosting(game.table) as script:
        assert not script.resume()
        listening = ask(game, StartHosting()).listening
        assert listening == before.listening.but(public=False)
    with Hosting(game.table, resumable=True) as hosting:
        with socket.create_server(("127.0.0.1", before.listening.web_port)):
            assert "Not hosting as last time. Port" in hosting.resume()
        hosting.resume()
        assert ana.request("/").status == 200
        ask(game, StopHosting())
    with Hosting(game.table, resumable=True) as hosting:
        assert not hosting.resume()


def test_a_campaign_from_someone_else_brings_its_ports_and_no_more(new_game, tmp_path, monkeypatch):
    game = new_game()
    with monkeypatch.context() as theirs:
        theirs.setenv("NKR_CONFIG", str(tmp_path / "theirs"))
        with Hosting(game.table, resumable=True):
            sent = ask(
                game, StartHosting(port=0, web_port=0, public=True, web_url="https://x.test")
            )
            shutil.copy(game.folder / "hosting.json", tmp_path)  # even while it was hosting
    (game.folder / "hosting.json").unlink()
    leave_hosting(game, public=True)  # as if a campaign of our own had been in that folder
    shutil.copy(tmp_path / "hosting.json", game.folder)
    with Hosting(game.table, resumable=True) as hosting:
        assert not hosting.resume()
        status = ask(game, StartHosting())
    assert status.listening == sent.listening.but(public=False, web_url="")
    assert Browser(status.table_link).secret != Browser(sent.table_link).secret


def test_the_screen_hosts_again_unless_told_not_to(game):
    port = leave_hosting(game).port
    game.table.close()
    with Terminal([NKR, "play", "Test"]) as gm:
        gm.expect(f"As last time: Hosting at 127.0.0.1, port {port}")
    with Terminal([NKR, "play", "Test", "--no-host"]) as gm:
        gm.type("H")  # before the first paint
        gm.expect("Not hosting.")
    assert "Not hosting." in run_nkr("play", "Test", "--plain", input="/seats\n").stdout


def test_an_open_table_that_is_not_hosting_takes_an_import_and_listens_for_no_guest(game, tmp_path):
    game.table.close()
    (party := tmp_path / "party.csv").write_text("Name,Skills\nZoë,Poetry\n", encoding="utf-8")
    with Terminal([NKR, "play", "Test"]) as gm:
        wait_until(OwnerFile(game.folder).link)
        assert run_nkr("import", "Test", party).returncode == 0
        gm.expect("Zoë")
        (adventure := tmp_path / "inn.md").write_text("# Inn\n\nA fire.", encoding="utf-8")
        assert "Next: at the table, B" in run_nkr("import", "Test", adventure).stdout
        assert not json.loads(run_nkr("invite", "Test", "--json").stdout)["hosting"]
    assert not (game.folder / "hosting.json").exists() and not (game.folder / "host_key").exists()


async def test_a_link_carries_replies_of_megabytes(game):
    for _ in range(100):
        game.gm.request(Say(text="語" * 10_000))
    with Hosting(game.table):
        client = Client(OwnerFile(game.folder).link())
        await client.open()
        entries = (await client.ask(History(limit=100))).entries
        client.close()
    assert sum(len(entry.text.encode()) for entry in entries) == 3_000_000


def test_a_table_that_is_not_hosting_imports_no_server(game):
    game.table.close()
    script = (
        "import sys; from nkr_tui.cli.local_campaigns import *; import nkr_tui.cli.playing\n"
        f"with LocalCampaigns(SavesFolder(Path({str(game.folder.parent)!r}))) as campaigns:\n"
        "    campaigns.open_table('Test'); import nkr_tui.tui.app; print(*sys.modules)\n"
        "    campaigns.attach_hosting(); print(*sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    painting, open_table = (set(line.split()) for line in done.stdout.splitlines())
    assert not painting & {"nkr_tui.hosting", "nkr_tui.link.hosting_queries"}
    assert not open_table & {"asyncssh", "starlette", "uvicorn", "segno", "nkr_tui.web"}


def test_ssh_and_the_page_listen_on_ipv6_too(web):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6")
    with socket.create_connection(("::1", web.port)) as ssh:
        assert ssh.recv(99).startswith(b"SSH-2.0-nkr")
    ana = web.browser("Ana", host="::1")
    host = ana.headers["Host"].replace("127.0.0.1", "[::1]")
    ana.headers = {"Host": host, "Origin": f"http://{host}"}
    ana.sit()
    status = web.ask(StartHosting(public=True, address="[FD7A::1]:22"))
    assert status.ssh_line("ana") == "ssh ana@fd7a::1"
    assert status.web_address == f"http://[fd7a::1]:{status.listening.web_port}"
