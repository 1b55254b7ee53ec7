"""Getting a seat in a browser by a personal link, and losing it."""

import gzip
import json
import re

import pytest

from nkr_tui.common.refusal import Refusal
from nkr_tui.hosting.http.sockets import ENDED, NO_SEAT_NOW, NOT_HOSTING
from nkr_tui.link.hosting_queries import (
    MOST_SEATS,
    InviteGuest,
    KickGuest,
    StartHosting,
    StopHosting,
)
from nkr_tui.storage.invites import MOST_BROWSERS, GuestList
from tests.hosting.browser import Browser
from tests.hosting.ssh import wait_until
from tests.support import run_nkr


def test_a_link_is_traded_for_a_cookie_and_only_hashes_are_kept(web, game, tmp_path):
    ana = web.browser("Ana")
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+", ana.origin)
    assert (ana.request("/").status, ana.request("/join").status) == (403, 200)
    seat = ana.sit()
    [cookie] = ana.cookies.values()
    assert (cookie["httponly"], cookie["samesite"], cookie["secure"]) == (True, "lax", "")
    assert ana.request("/").status == 200
    web.invite("Ben")
    game.gm.do("/w Ben not for her", "welcome, Ana")
    seat.expect("welcome, Ana")
    assert web.online == {"Ana"} and "not for her" not in seat.text
    files = [it for it in tmp_path.rglob("*") if it.is_file() and it.suffix != ".lock"]
    saved = b"".join(it.read_bytes() for it in files)
    assert ana.secret.encode() not in saved and cookie.value.encode() not in saved


def test_a_wrong_or_missing_secret_shows_nothing_of_the_game(web, game):
    game.gm.do("XYZZY")
    stranger = web.browser("Ana")
    for secret in ("", stranger.secret[:-1], "語" * 30):
        stranger.secret = secret
        assert stranger.join().status == stranger.knock("Ana").status == 403
    assert not stranger.cookies and not web.knocks
    seat = stranger.socket()
    assert seat.ending()[0] == NO_SEAT_NOW and not seat.text
    pages = [stranger.request(path).text for path in ("/", "/join", "/knock")]
    assert not re.search("XYZZY|Test", "".join(pages))


def test_there_is_no_gms_seat_in_a_browser(web):
    invitation = web.ask(InviteGuest(name="Sam", role="gm"))
    assert invitation.link is None and "/join" not in " ".join(invitation.message)
    sam = Browser(f"{invitation.status.web_address}/join#{invitation.code}")
    assert "no GM's seat" in sam.join().json["refusal"]
    ana = web.browser("Ana")
    seat = ana.sit()
    web.invite("Ana", "gm")
    assert seat.ending()[0] == NO_SEAT_NOW
    assert ana.request("/").status == 403


def test_a_kick_lets_the_browser_back_and_a_revoke_does_not(web, game):
    ana = web.browser("Ana")
    seat = ana.sit()
    web.ask(KickGuest(name="Ana"))
    game.gm.do("after the kick")
    assert seat.ending() == (ENDED, "The GM has disconnected you. You can join again.")
    assert "after the kick" not in seat.text
    seat = ana.socket()
    seat.expect("after the kick")
    GuestList(game.folder).revoke("Ana")  # as `nkr invite --revoke` does, from another process
    game.gm.do("after the revoke")
    assert seat.ending() == (NO_SEAT_NOW, "The GM has withdrawn your invite.")
    assert "after the revoke" not in seat.text
    assert ana.join().status == ana.request("/").status == 403
    web.invite("Ana")
    assert ana.request("/").status == 403


def test_a_guest_has_one_seat_however_they_come(web):
    phone = web.browser("Ana")
    first = phone.sit()
    laptop = web.enter_context(Browser(f"{phone.origin}/join#{phone.secret}"))
    laptop.join()
    first.ping()
    second = laptop.sit()
    assert first.ending() == (
        ENDED,
        "You have joined from somewhere else, so this screen has closed.",
    )
    web.plain({"login": "ana", "code": phone.secret}).expect("as Ana.")
    assert second.ending()[0] == ENDED
    for _ in range(MOST_BROWSERS - 1):
        Browser(f"{phone.origin}/join#{phone.secret}").join()
    assert (phone.request("/").status, laptop.request("/").status) == (403, 200)


def test_sixteen_seats_of_any_mix_play_and_the_next_is_told_why_not(web, game):
    cy = web.join("Cy")
    seats = [web.browser(f"P{n}", "spectator" if n % 2 else None).sit() for n in range(15)]
    assert len(web.online) == MOST_SEATS
    late = web.browser("Late")
    late.join()
    assert late.socket().ending() == (
        ENDED,
        "The table is full: it seats 16 remote guests at once.",
    )
    cy.enter("all here?")
    for seat in seats:
        seat.expect("all here?")
    seats[0].socket.close()
    wait_until(lambda: "P0" not in web.online)
    late.sit().expect("all here?")


def test_the_page_can_move_stop_and_come_back(web, game):
    ana = web.browser("Ana")
    seat, cy = ana.sit(), web.join("Cy")
    status = web.serve_page()
    assert status.web_address != ana.origin
    seat.ping()
    with pytest.raises(Refusal, match="already in use"):
        web.ask(StartHosting(web_port=web.port))
    assert Browser(status.table_link).join().status == 200
    assert not web.ask(StartHosting(web=False)).table_link
    assert seat.ending() == (NOT_HOSTING, "The GM has stopped hosting for browsers.")
    with pytest.raises(ConnectionRefusedError):
        Browser(status.table_link).join()
    assert web.online == {"Cy"}
    back = web.enter_context(Browser(web.ask(StartHosting(web=True)).table_link))
    back.cookies = ana.cookies
    seat = back.sit()
    web.ask(StopHosting())
    assert seat.ending() == (NOT_HOSTING, "The GM has stopped hosting.")
    assert cy.wait() == 0


def test_files_are_packed_and_tagged_and_every_answer_is_locked_down(web):
    ana = web.browser("Ana")
    ana.join()
    page = ana.request("/")
    name = re.search(r'"(/static/[\w.-]+\.css)"', page.text)[1]
    plain, packed = ana.request(name), ana.request(name, Accept_Encoding="gzip")
    assert gzip.decompress(packed.body) == plain.body
    assert ana.request(name, If_None_Match=plain.headers["ETag"]).status == 304
    missing = [
        ana.request(it) for it in ("/static/..%2Fviews.py", "/static/x.css", "/invites.json")
    ]
    assert [it.status for it in missing] == [404] * 3
    for answer in (page, plain, *missing):
        assert "default-src 'none'; script-src 'self';" in answer.headers["Content-Security-Policy"]
    assert page.headers["Cache-Control"] == "no-store"


def test_nkr_invite_gives_a_link_that_works(web):
    facts = json.loads(run_nkr("invite", "Test", "Ana", "--json").stdout)
    web.enter_context(Browser(facts["link"])).sit()
