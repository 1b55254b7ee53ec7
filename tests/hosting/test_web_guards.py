"""Requests that no page of nkr's would make, sent to the test's own server."""

import json
import re
import socket
from contextlib import suppress

import pytest
from starlette.requests import HTTPConnection
from websockets.exceptions import ConnectionClosed, InvalidStatus

from nkr_tui.common.refusal import Refusal
from nkr_tui.hosting import rate_limits
from nkr_tui.hosting.http import connections, sockets
from nkr_tui.hosting.http.guard import Guard
from nkr_tui.hosting.http.sockets import ENDED, LONGEST_FRAME, MOST_WAITING_FRAMES, TRY_AGAIN
from nkr_tui.hosting.rate_limits import COMMAND_BURST, JOIN_BURST, JoinLimits, RateLimit
from nkr_tui.link.hosting_queries import ListenAddress
from tests.hosting.ssh import wait_until
from tests.support import PATIENCE


def test_another_origin_or_host_is_refused_even_with_the_secret_or_the_cookie(web):
    ana = web.browser("Ana")
    port = int(ana.origin.rpartition(":")[2])
    others = ("http://evil.example", "null", f"http://127.0.0.1:{port + 1}", "")
    rebound = {"Host": f"evil.example:{port}", "Origin": f"http://evil.example:{port}"}
    faults = [*({"Origin": it} for it in others), rebound, {"X_Forwarded_Proto": "http"}]
    assert {ana.join(**it).status for it in faults} == {403} and not ana.cookies
    ana.join()
    for headers in faults:
        with pytest.raises(InvalidStatus, match="403"):
            ana.socket(**headers)
    assert ana.request("/", **rebound).status == 403
    assert ana.request("/", Host=f"localhost:{port}", Origin="").status == 200


def checked(peer, host, **listening):
    guard = Guard()
    guard.expect(ListenAddress(open=True, **listening), "")
    headers = [(b"host", host.encode()), (b"x-forwarded-for", b"10.0.0.1")]
    scope = {"type": "http", "method": "GET", "headers": headers, "client": (peer, 1)}
    try:
        guard.check(HTTPConnection(scope))
    except Refusal as refusal:
        return str(refusal)
    return ""


def test_plain_http_is_only_for_loopback_private_and_vpn_addresses():
    for peer in ("::1", "192.168.1.9", "10.1.2.3", "172.31.0.9", "100.101.102.103", "fe80::1%en0"):
        assert not checked(peer, "192.168.1.20:8222", public=True)
    for peer in ("203.0.113.9", "172.32.0.1", "100.128.0.1", "2001:db8::1", ""):
        assert "only over HTTPS" in checked(peer, "192.168.1.20:8222", public=True)
    # A router or a TCP tunnel can make a far guest seem near.
    assert "that name" in checked("127.0.0.1", "203.0.113.9:8222", public=True)
    assert "that name" in checked("127.0.0.1", "relay.example", address="relay.example:4000")
    assert not checked("fd7a::2", "[fd7a::1]:8222", public=True)
    assert not checked("100.64.0.2", "Box.ts.example:8222", public=True, address="box.ts.example")


def test_a_faulty_or_oversized_request_is_refused(web):
    stranger = web.stranger()
    bodies = (b"", b"[]", b"\xff", b'{"secret": 1}', b'{"secret": "", "x": 1}', b"[" * 4000)
    assert {stranger.request("/join", body).status for body in bodies} == {400}
    assert stranger.request("/join", {"secret": "x" * 5000}).status == 413
    assert stranger.knock("Ana", role="gm").status == 400
    with stranger.connection() as raw:
        raw.sendall(b"\x16\x03\x01 not http\r\n\r\n")
        assert raw.recv(100).startswith(b"HTTP/1.1 400")


def test_a_bad_frame_or_a_flood_of_taps_ends_only_that_socket(web):
    ana, ben = web.browser("Ana"), web.browser("Ben").sit()
    for frame, code in (("x" * (LONGEST_FRAME + 1), 1009), ("{", ENDED), (b"\0", ENDED)):
        seat = ana.sit()
        seat.socket.send(frame)
        assert seat.ending()[0] == code
    seat = ana.sit()
    with suppress(ConnectionClosed):
        for _ in range(MOST_WAITING_FRAMES * 2):
            seat.socket.send(json.dumps({"do": "ping"}))
    assert seat.ending() == (ENDED, sockets.FLOOD)
    ben.ping()
    ana.sit().ping()


def test_commands_are_paced_even_when_one_tap_holds_many(web, game, monkeypatch):
    waits, wait = [], RateLimit.wait
    monkeypatch.setattr(rate_limits, "COMMANDS_PER_SECOND", 1e-3)
    monkeypatch.setattr(RateLimit, "wait", lambda *it: waits.append(wait(*it)) or waits[-1])
    seat = web.browser("Ana").sit()
    talk = json.loads(seat.text)["parts"]["talk"]
    revision = re.search(r'data-revision="(.+?)"', talk)[1]
    values = {"to": "", "text": "/roll d6\n" * (COMMAND_BURST + 5)}
    tap = {"part": "talk", "do": "say", "revision": revision, "values": values}
    seat.socket.send(json.dumps(tap))
    wait_until(lambda: any(it > 1 for it in waits))
    assert sum(entry.kind == "dice" for entry in game.gm.entries) == COMMAND_BURST


def test_joining_again_and_again_is_refused_for_a_moment(web, monkeypatch):
    ana = web.browser("Ana")
    ana.join()
    monkeypatch.setattr(rate_limits, "JOIN_BURST", 0)
    assert ana.socket().ending()[0] == TRY_AGAIN
    ana.cookies.clear()
    assert ana.join().status == 429
    monkeypatch.setattr(rate_limits, "JOIN_BURST", JOIN_BURST)
    limits = JoinLimits()
    assert sum(not limits.refuses("ana", 100) for _ in range(99)) == JOIN_BURST
    assert not limits.refuses("ben", 100) and not limits.refuses("ana", 101)


def hung_up(connection):
    connection.settimeout(PATIENCE)
    with suppress(ConnectionResetError):
        return connection.recv(1) == b""
    return True


def test_idle_connections_keep_no_one_out_and_are_dropped(web, monkeypatch):
    ana, ben = web.browser("Ana"), web.browser("Ben").sit()
    monkeypatch.setattr(connections, "MOST_REQUESTS", 10)
    idle = [ana.enter_context(ana.connection()) for _ in range(30)]
    ana.sit()
    assert all(map(hung_up, idle[:20]))
    monkeypatch.setattr(connections, "REQUEST_SECONDS", 0.2)
    head = f"POST /join HTTP/1.1\r\nHost: {ana.headers['Host']}\r\nOrigin: {ana.origin}\r\n"
    for start in (head, f"{head}Content-Length: 50\r\n\r\n{{"):
        with ana.connection() as slow:
            slow.sendall(start.encode())
            assert hung_up(slow)
    ben.ping()


def test_a_browser_that_stops_reading_is_dropped_and_stalls_no_one(web, game, monkeypatch):
    monkeypatch.setattr(sockets, "MOST_UNSENT", 100_000)
    ana, ben = web.browser("Ana"), web.browser("Ben").sit()
    ana.join()
    stuck = ana.enter_context(socket.socket())
    stuck.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    stuck.connect(("127.0.0.1", int(ana.origin.rpartition(":")[2])))
    headers = ana.headers | {
        "Cookie": ana.cookie,
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Sec-WebSocket-Key": "A" * 22 + "==",
        "Sec-WebSocket-Version": "13",
    }
    lines = ["GET /socket HTTP/1.1", *(f"{k}: {v}" for k, v in headers.items()), "", ""]
    stuck.sendall("\r\n".join(lines).encode())
    wait_until(lambda: "Ana" in web.online)
    for number in range(400):
        game.gm.do(f"line{number}x " + "&" * 9000)
        ben.text = ""
        ben.expect(f"line{number}x")
        if "Ana" not in web.online:
            break
    assert web.online == {"Ben"}
