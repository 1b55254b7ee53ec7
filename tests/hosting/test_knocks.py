"""The table's link: knocking, and the GM's answer from a screen, plain mode or a shell."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.seats import Knock
from nkr_tui.hosting import knocks
from nkr_tui.hosting.http.sockets import NO_SEAT_NOW
from nkr_tui.hosting.knocks import MOST_FROM_ONE_ADDRESS, MOST_KNOCKS
from nkr_tui.link.hosting_queries import AnswerKnock, ReplaceTableLink, RevokeGuest
from nkr_tui.present.knocks import handover, knock_words
from nkr_tui.storage.campaign_folder import PAGE_EVENTS
from tests.hosting.browser import Browser
from tests.hosting.ssh import Piped, wait_until
from tests.support import NKR, run_nkr
from tests.tui.driver import seated


def test_a_knocker_sees_nothing_until_admitted_and_is_then_remembered(web, game):
    game.gm.do("XYZZY")
    player, ana = game.seat("Ben"), web.stranger()
    assert ana.join().json == {"next": "name"}
    assert ana.knock("<b>Ana</b>").json == ana.knock("Twice").json == {"next": "seat"}
    assert [it.name for it in web.knocks] == ["<b>Ana</b>"]
    waiting = ana.request("/").text
    assert "&lt;b&gt;Ana" in waiting and "XYZZY" not in waiting
    assert ana.socket().ending()[0] == NO_SEAT_NOW
    assert "Ana" not in repr((player.view.people, player.updates))
    with ThreadPoolExecutor() as pool:
        poll = pool.submit(ana.request, "/knock")
        web.answer()
        assert poll.result().json == {"waiting": False}
    ana.sit().expect("XYZZY")
    web.ask(ReplaceTableLink())
    ana.sit()
    assert not web.knocks


def test_a_knock_can_be_turned_away_or_lapse_and_a_new_link_ends_the_old(web, monkeypatch):
    ana, ben = web.stranger(), web.stranger()
    ana.knock("Ana")
    [knock] = web.knocks
    web.answer(admit=False)
    assert "did not let you in" in ana.request("/").text
    with pytest.raises(Refusal, match="There is no knock 1"):
        web.ask(AnswerKnock(id=knock.id, admit=True))
    ben.knock("Ben")
    assert not web.ask(ReplaceTableLink()).knocks
    assert ben.join().status == ben.knock("Ben").status == 403
    monkeypatch.setattr(knocks, "ABANDONED_SECONDS", 0.05)
    assert web.stranger().knock("Cy").status == 200
    wait_until(lambda: not web.knocks)


def test_names_that_cannot_knock(web):
    web.invite("Sam", "gm")
    web.stranger().knock("Zoë")
    causes = {"ＧＭ": "the GM's", "sam": "the GM's", " \u200b": "your name", "ZOE": "already"}
    for name, cause in (causes | {"x" * 81: "at most 80"}).items():
        assert cause in web.stranger().knock(name).json["refusal"]
    assert len(web.knocks) == 1


def test_a_name_that_is_someones_is_handed_over_only_knowingly(web, game):
    game.gm.do("/pc Mira player=Ana", "/pc Oskar", "/w Ana XYZZY")
    web.invite("Dee", "spectator")
    view = game.gm.view
    owned = {
        ("an\u200ba", "player"): "Mira and the whispers and notes of an\u200ba",
        ("Oskar", "player"): "the whispers and notes of Oskar",
        ("dee", "player"): "the seat of Dee, a spectator",
        ("Ana", "spectator"): "",
        ("Cy", "player"): "",
    }
    assert {it: handover(Knock(id=1, name=it[0], role=it[1]), view) for it in owned} == owned
    ana = web.stranger()
    ana.knock("ana")
    with pytest.raises(Refusal, match="would hand over Mira"):
        web.answer()
    assert ana.socket().ending()[0] == NO_SEAT_NOW
    web.answer(hand_over=True)
    ana.sit().expect("XYZZY")


@pytest.mark.parametrize("later", [0, PAGE_EVENTS])
def test_a_name_with_old_whispers_and_no_invite_or_character_is_not_a_newcomers(web, game, later):
    web.stranger().knock("Cy")
    web.answer()
    web.invite("Ana")
    game.gm.do("/w Ana XYZZY", *["talk"] * later)
    web.ask(RevokeGuest(name="Ana"))
    ana = web.stranger()
    ana.knock("ANA")
    assert "hands over the whispers and notes of ANA" in knock_words(web.knocks[0], game.gm.view)
    with pytest.raises(Refusal, match="would hand over the whispers"):
        web.answer()
    web.answer(hand_over=True)
    assert ana.request("/").status == 200


def test_a_flood_of_knocks_is_refused_and_a_forged_address_gains_nothing(web):
    seat = web.browser("Ana").sit()
    flood = [web.stranger().knock(f"P{n}", X_Forwarded_For=f"10.0.0.{n}") for n in range(30)]
    assert [it.status for it in flood].count(200) == len(web.knocks) == MOST_FROM_ONE_ADDRESS
    assert flood[-1].status == 429
    seat.ping()
    port = web.serve_page(web_url="https://game.example").listening.web_port
    for n in range(30):
        web.stranger(port=port).knock(f"Q{n}", X_Forwarded_For=f"10.9.9.9, 203.0.113.{n}")
    assert len(web.knocks) == MOST_KNOCKS


async def test_the_gm_admits_with_one_key_from_any_pane(web, game):
    game.gm.do("/pc Mira player=Ana")
    ben, ana = web.stranger(), web.stranger()
    ben.knock("[b]Ben")
    async with seated(game, size=(80, 24)) as screen:
        await screen.see("[b]Ben is knocking. A admits them")
        await screen.press("4", "?")
        ana.knock("Ana")
        await screen.see("Ben is knocking. ctrl+o admits them.")
        await screen.press("escape", "A")
        await screen.see("Admitted [b]Ben. Ana is knocking. Admitting them hands over Mira")
        await screen.press("A", "enter")
        assert "1 KNOCKING" in screen.text
        await screen.press("H", "enter", "2")
        await screen.see("2 invited")
    assert ben.request("/").status == ana.request("/").status == 200 and not web.knocks


def test_plain_mode_tells_of_a_knock_and_answers_it(game):
    game.gm.do("/pc Mira player=Ana")
    game.table.close()
    with Piped([NKR, "play", "Test", "--plain", "--port", "0", "--web-port", "0"]) as gm:
        gm.until(lambda: re.search(r"/join#\w+\s", gm.text))
        ana, two = (Browser(re.search(r"http\S+#\w+", gm.text)[0]) for _ in range(2))
        two.knock("2")
        ana.knock("Ana")
        gm.expect("2 is knocking. Type /admit 1 or", "Type /admit 2 handover=yes or /deny 2.")
        gm.enter("/admit 2", "/admit an handover=yes", "/deny", "/link new", "/admit")
        gm.expect("would hand over Mira", "Admitted Ana.", "Turned 2 away.", "No one is knocking.")
        assert (ana.request("/").status, two.join().status) == (200, 403)


def test_a_served_table_prints_knocks_and_a_shell_answers_them(game):
    game.table.close()
    with Piped([NKR, "serve", "Test", "--port", "0", "--web", "--web-port", "0"]) as server:
        server.expect("For the GM's seat")
        ana = Browser(re.search(r"http\S+#\w+", server.text)[0])
        ana.knock("Ana; rm", "spectator")
        server.expect("Ana; rm is knocking, to watch. To let them in: nkr invite test --admit 1")
        listed = json.loads(run_nkr("invite", "Test", "--admit", "1", "--json").stdout)
        assert [(it["name"], it["role"]) for it in listed["guests"]] == [("Ana; rm", "spectator")]
        with ana:
            ana.sit()


@pytest.mark.parametrize(
    ("opening", "key", "still_there"),
    [
        (["R"], "A", "Sessions"),
        (["R", "/", "x"], "ctrl+o", "Review"),
        (["?"], "A", "Close"),
        (["o"], "ctrl+o", "Free dice"),
        (["t", "h", "i"], "ctrl+o", "› hi"),
    ],
)
async def test_one_key_admits_from_review_a_dialog_or_the_command_line(
    web, game, opening, key, still_there
):
    async with seated(game) as screen:
        await screen.press(*opening)
        ana, ben = web.stranger(), web.stranger()
        ana.knock("Ana")
        ben.knock("Ben")
        await screen.see("2 KNOCKING" if opening[0] == "t" else "Ana is knocking. ctrl+o admits")
        await screen.press(key)
        await screen.see("Admitted Ana. Ben is knocking.")
        assert still_there in screen.text and [it.name for it in web.knocks] == ["Ben"]


async def test_a_letter_that_is_typed_into_a_form_admits_no_one(web, game):
    async with seated(game) as screen:
        await screen.press("H", "i")
        web.stranger().knock("Ana")
        await screen.see("Ana is knocking.")
        await screen.press("A", "tab", "A")
        assert web.knocks
        await screen.press("ctrl+o")
        assert not web.knocks and screen.app.screen.values["name"] == "A"
