"""Players elsewhere: through a real nginx, and through a stand-in for cloudflared."""

import json
import os
import shutil
import signal
import socket
import ssl
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.seats import Seat
from nkr_tui.hosting import tunnel
from nkr_tui.link.hosting_queries import InviteGuest, ListSeats, StartHosting, StopHosting
from tests.hosting.browser import Browser
from tests.hosting.ssh import Piped, alive, wait_until
from tests.support import NKR, ScriptedSeat, needs_program, needs_unix, run_nkr
from tests.tui.driver import seated

# Debian leaves it off an ordinary user's path.
NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin") or "nginx"
MANUAL = Path(__file__).parents[2] / "docs" / "remote.md"
NGINX_SETTINGS = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
    access_log access.log;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    server {{
        listen 127.0.0.1:{secure} ssl; listen 127.0.0.1:{plain};
        ssl_certificate certificate.pem; ssl_certificate_key key.pem;
        {location}
    }}
}}
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as spare:
        return spare.getsockname()[1]


def listens(port):
    with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
        return True


def test_the_manuals_nginx_carries_a_seat_over_https_and_only_https(hosted, game, tmp_path):
    needs_program(NGINX)
    needs_program("openssl")
    secure, plain = free_port(), free_port()
    status = hosted.serve_page(web_url=f"https://Game.Example:{secure}/")
    location = MANUAL.read_text("utf-8").split("```nginx")[1].split("```")[0]
    location = location.replace("8222", str(status.listening.web_port))
    settings = NGINX_SETTINGS.format(secure=secure, plain=plain, location=location)
    (tmp_path / "nginx.conf").write_text(settings)
    certify = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem "
        "-out certificate.pem -subj /CN=game.example -addext subjectAltName=DNS:game.example"
    )
    subprocess.run(certify.split(), cwd=tmp_path, check=True, capture_output=True)
    nginx = subprocess.Popen([NGINX, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"])
    hosted.callback(nginx.wait)
    hosted.callback(nginx.kill)
    wait_until(lambda: listens(secure) or nginx.poll())
    tls = ssl.create_default_context(cafile=tmp_path / "certificate.pem")

    ana = hosted.stranger(tls=tls)
    assert ana.origin == f"https://game.example:{secure}"
    assert f"wss://game.example:{secure}" in ana.request("/join").headers["Content-Security-Policy"]
    assert ana.knock("Ana", Origin=f"http://game.example:{secure}").status == 403
    ana.knock("Ana")
    hosted.answer()
    seat = ana.sit()
    game.gm.do("over the wire")
    seat.expect("over the wire")
    assert all(cookie["secure"] for cookie in ana.cookies.values())
    assert "only over HTTPS" in hosted.browser("Ben", port=plain).join().json["refusal"]
    assert ana.secret not in (tmp_path / "access.log").read_text()


def test_a_proxy_may_put_its_own_host_in_place(hosted):
    port = hosted.serve_page(web_url="https://game.example:443").listening.web_port
    ana = hosted.browser("Ana", port=port)
    assert ana.origin == "https://game.example"
    ana.headers["Host"] = f"127.0.0.1:{port}"
    ana.sit()


def test_a_web_url_is_https_and_has_no_path():
    causes = {
        "http://a.example": "https://",
        "a.example": "https://",
        "https://a.example/x": "path",
    }
    for url, cause in (causes | {"https://u@a.example": "host", "https://": "host"}).items():
        with pytest.raises(Refusal, match=cause):
            StartHosting(web_url=url)


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """The only folder on the path, so that a real cloudflared is never found."""
    (folder := tmp_path / "bin").mkdir()
    if ps := shutil.which("ps"):
        (folder / "ps").symlink_to(ps)
    monkeypatch.setenv("PATH", str(folder))
    return folder


@pytest.fixture
def stand_in(programs, monkeypatch):
    needs_unix("#! line, with which these tests stand in for cloudflared")
    source = Path(__file__).with_name("cloudflared.py")
    (programs / "cloudflared").write_text(f'#!/bin/sh\nexec "{sys.executable}" "{source}" "$@"\n')
    (programs / "cloudflared").chmod(0o700)
    monkeypatch.setenv("STAND_IN_FOLDER", str(programs))
    monkeypatch.setenv("TUNNEL_NAME", "the user's own")
    return programs


def started(stand_in):
    return json.loads((stand_in / "started").read_text())


def notices(game):
    return game.gm.view and " ".join(update.notice for update in game.gm.updates)


def test_without_cloudflared_the_gm_is_told_how_to_get_it(programs, hosted):
    with pytest.raises(Refusal, match="brew install cloudflared"):
        hosted.serve_page(tunnel=True)
    assert not hosted.ask(ListSeats()).listening.web


def test_a_tunnel_gives_links_its_address_once_connected_and_ends_with_hosting(
    stand_in, hosted, game
):
    (stand_in / "connecting").touch()
    status = hosted.serve_page(tunnel=True)
    wait_until((stand_in / "asked").exists)
    assert not hosted.ask(ListSeats()).table_link
    with pytest.raises(Refusal, match="no address yet"):
        hosted.invite("Ana")
    (stand_in / "connecting").unlink()
    wait_until(lambda: "The tunnel is open, at https://four-" in notices(game))
    port, process = status.listening.web_port, started(stand_in)
    assert (process["url"], process["env"]) == (f"http://127.0.0.1:{port}", [])
    assert (process["config"], process["no_autoupdate"]) == (os.devnull, True)
    [link] = hosted.ask(InviteGuest(name="Ana")).message
    ana = hosted.enter_context(Browser(link, port))
    assert ana.origin.endswith(f"-{process['pid']}.trycloudflare.com")
    ana.sit()
    assert ana.join(Host="other.trycloudflare.com").status == 403
    assert not hosted.ask(StartHosting(port=0)).listening.public and alive(process["pid"])
    assert not hosted.ask(StopHosting()).listening.tunnel and not alive(process["pid"])


def test_the_gm_hears_of_a_tunnel_that_dies_or_never_connects(stand_in, hosted, game, monkeypatch):
    hosted.serve_page(tunnel=True)
    wait_until(lambda: hosted.ask(ListSeats()).table_link)
    os.kill(started(stand_in)["pid"], signal.SIGKILL)
    wait_until(lambda: "The tunnel is closed: cloudflared stopped." in notices(game))
    assert hosted.ask(ListSeats()).table_link.startswith("http://127.0.0.1:")
    (stand_in / "connecting").touch()
    monkeypatch.setattr(tunnel, "START_SECONDS", 0.3)
    hosted.ask(StartHosting(tunnel=True))
    wait_until(lambda: "did not connect" in notices(game))


def test_nkr_serve_says_why_there_is_no_tunnel(stand_in, game):
    (stand_in / "offline").touch()
    game.table.close()
    done = run_nkr("serve", "Test", "--port", "0", "--web-port", "0", "--tunnel")
    assert done.returncode == 1 and "It said: failed to request quick Tunnel" in done.stderr


def test_a_tunnel_does_not_outlive_a_host_that_is_killed(stand_in, game):
    game.table.close()
    with Piped([NKR, "serve", "Test", "--port", "0", "--web-port", "0", "--tunnel"]) as served:
        wait_until((stand_in / "asked").exists)
        pid = started(stand_in)["pid"]
        assert alive(pid)
        served.process.kill()
        wait_until(lambda: not alive(pid))


def test_a_cloudflared_that_cannot_run_is_explained(stand_in, hosted, game):
    (stand_in / "cloudflared").write_bytes(b"\0")
    hosted.serve_page(tunnel=True)
    wait_until(lambda: "Exec format error" in notices(game))


def test_a_remote_gm_cannot_open_a_tunnel(stand_in, web, game):
    with pytest.raises(Refusal, match="with --tunnel"):
        ScriptedSeat(game.table, Seat(name="Sam", role="gm")).request(StartHosting(tunnel=True))


async def test_seats_offers_the_tunnel_and_says_what_it_costs(stand_in, web, game):
    async with seated(game, size=(80, 24)) as screen:
        await screen.press("H", "l", "2")
        assert "changes at each start" in screen.text and "Cloudflare" in screen.text
        assert not (stand_in / "started").exists()
        await screen.press("2")
        await screen.see("Point a phone")
        assert "▀" in screen.text and "trycloudflare.com/join#" in screen.text
