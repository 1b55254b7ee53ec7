import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import ifaddr
import pytest

from nkr_tui.common.refusal import Refusal
from nkr_tui.hosting.address import best_address, join_address
from nkr_tui.hosting.host import Hosting
from nkr_tui.link.hosting_queries import ListenAddress, StartHosting, StopHosting
from nkr_tui.present.hosting_commands import host_query, invite_query
from nkr_tui.storage.invites import GuestList
from tests.support import run_nkr


@pytest.fixture
def guests(game):
    return GuestList(game.folder)


def test_any_name_gets_a_login_that_a_shell_leaves_alone(guests):
    names = ["O'Hare", "Zoë", "-oProxy $(x)", "Bob Smith", "bob-smith", "?", "!"]
    logins = [guests.invite(name, None, "")[0].login for name in names]
    assert logins == ["ohare", "zoe", "oproxy-x", "bob-smith", "bob-smith2", "guest", "guest2"]
    spelt = {
        "李雷": "lilei",
        "Мария": "mariya",
        "Игорь": "igor",
        "さくら": "sakura",
        "🎲": "game-die",
    }
    assert {name: guests.invite(name, None, "")[0].login for name in spelt} == spelt


def test_names_that_fold_alike_are_one_guest_and_only_a_gm_is_called_gm(guests):
    guests.invite("Zoë", "spectator", "")
    guests.invite("ZOE", None, "")
    assert [(it.name, it.role) for it in guests.read().values()] == [("Zoë", "spectator")]
    for name in ("GM", "gm", "ＧＭ", "Ǵm"):
        with pytest.raises(Refusal, match="role gm"):
            guests.invite(name, None, "")
    with pytest.raises(Refusal, match="Name the person"):
        guests.invite("", None, "")
    with pytest.raises(Refusal, match="Did you mean Zoë"):
        guests.revoke("Zoey")


def test_invites_made_at_the_same_time_are_all_kept(game, guests):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: GuestList(game.folder).invite(f"P{n}", None, ""), range(8)))
    assert len(guests.read()) == 8


def test_a_damaged_list_lets_no_one_in_and_is_not_overwritten(game, guests):
    guests.invite("Ana", None, "")
    assert guests.current()
    (game.folder / "invites.json").write_text("{oops")
    assert not guests.current()
    with pytest.raises(Refusal, match=r"invites\.json cannot be read"):
        guests.invite("Ben", None, "")
    assert (game.folder / "invites.json").read_text() == "{oops"


def test_a_change_is_seen_at_once_however_long_the_list_had_rested(game, guests):
    guests.invite("Ana", None, "")
    os.utime(game.folder / "invites.json", (0, 0))
    assert guests.current() is guests.current()
    for kicks in (1, 2, 3):
        GuestList(game.folder).kick("Ana")
        assert guests.current()["ana"].kicks == kicks


def test_an_invited_player_can_be_whispered_to_before_hosting_starts(game, guests):
    guests.invite("Ana", None, "")
    with Hosting(game.table):
        game.gm.do("/w Ana bring dice")
    assert game.gm.last.audience == ("Ana",)


def test_the_address_is_one_that_others_can_use():
    machine = [("lo", "127.0.0.1"), ("docker0", "172.17.0.1"), ("wg0", "10.8.0.2")]
    assert best_address([*machine, ("eth0", "169.254.3.4"), ("wlan0", "192.0.2.7")]) == "192.0.2.7"
    assert best_address(machine) == "10.8.0.2"
    assert join_address(ListenAddress(open=True, public=True))[0] != "127.0.0.1"
    assert join_address(ListenAddress(open=True, address="game.example:4000")) == (
        "game.example",
        4000,
    )
    assert join_address(ListenAddress(open=True, address="game.example")) == ("game.example", 2222)


def test_a_windows_host_names_its_real_network(monkeypatch):
    def adapter(connection, device, address):
        ips = [ifaddr.IP(("fe80::1", 0, 0), 64, connection), ifaddr.IP(address, 24, connection)]
        return ifaddr.Adapter("{GUID}", device, ips)

    hyper_v = "Hyper-V Virtual Ethernet Adapter"
    adapters = [
        adapter("vEthernet (WSL (Hyper-V firewall))", hyper_v, "172.20.0.1"),
        adapter("vEthernet (Default Switch)", hyper_v, "172.21.0.1"),
        adapter("Ethernet 2", "VirtualBox Host-Only Ethernet Adapter", "192.168.56.1"),
        adapter("Ethernet 3", "VMware Virtual Ethernet Adapter for VMnet8", "192.168.80.1"),
        adapter("Tailscale", "Tailscale Tunnel", "100.64.0.2"),
        adapter("WLAN", "Intel(R) Wi-Fi 6 AX201 160MHz", "192.0.2.7"),
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert join_address(ListenAddress())[0] == "192.0.2.7"
    adapters.pop()
    assert join_address(ListenAddress())[0] == "100.64.0.2"
    adapters[-1] = adapter("vEthernet (External)", hyper_v, "192.0.2.8")
    assert join_address(ListenAddress())[0] == "192.0.2.8"


def test_the_words_of_host_and_invite():
    assert host_query("") == StartHosting()
    assert host_query("Off") == StopHosting()
    assert host_query("public port=22") == StartHosting(port=22, public=True)
    assert host_query("web tunnel=no webport=0 weburl=https://A.example/") == StartHosting(
        web=True, tunnel=False, web_port=0, web_url="https://a.example"
    )
    asked = invite_query("Bob Smith role=spec key=ssh-rsa AA+B= bob=home")
    assert (asked.name, asked.role) == ("Bob Smith", "spectator")
    assert asked.key == "ssh-rsa AA+B= bob=home"
    for words, cause in (
        ("port=70000", "0 to 65,535"),
        ("of", "takes off"),
        ("off web=yes", "takes off"),
        ("address=[::g]", "host"),
        ("address=a;b", "host"),
    ):
        with pytest.raises(Refusal, match=cause):
            host_query(words)


def test_nkr_invite_prints_what_to_send_and_lists_who_has_it(game):
    told = run_nkr("invite", "Test", "Ana").stdout
    assert all(
        part in told for part in ("ssh -p 2222 ana@", "Invite code: ", "SHA256:", "--public")
    )
    listed = json.loads(run_nkr("invite", "Test", "--json").stdout)
    assert [guest["login"] for guest in listed["guests"]] == ["ana"]
    failed = run_nkr("invite", "Test", "Ben", "--revoke")
    assert (failed.returncode, failed.stderr) == (1, "nkr: No one called “Ben” is invited.\n")


def test_plain_mode_hosts_invites_and_stops(game):
    game.table.close()
    lines = "/invite Ana\n/revoke Ana\n/host off\n"
    done = run_nkr("play", "Test", "--plain", "--host", "--port", "0", input=lines)
    assert (done.returncode, done.stderr) == (0, "")
    for part in ("for this machine only", "ana@127.0.0.1", "Withdrew the invite", "Not hosting."):
        assert part in done.stdout


@pytest.mark.parametrize(
    ("modules", "unwanted"),
    [
        ("nkr_tui.cli.playing, nkr_tui.cli.local_campaigns", {"asyncssh", "textual"}),
        (
            "nkr_tui.hosting.ssh.seat_main, nkr_tui.plain.session, nkr_tui.tui.app",
            {"asyncssh", "tinydb", "nkr_tui.table", "nkr_tui.storage"},
        ),
    ],
)
def test_what_is_not_needed_is_not_imported(modules, unwanted):
    script = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert not unwanted & set(loaded.stdout.decode().split())
