"""The full screen, over ssh, read as a terminal would show it."""

import json
import re
import signal
import subprocess
import uuid

from nkr_tui.hosting.ssh.guest_terminal import RESTORE, TALLEST, WIDEST, clamped
from nkr_tui.link.hosting_queries import KickGuest
from tests.hosting.markers import MARKER, SECRETS, WHISPERED
from tests.hosting.ssh import Clients, Terminal, alive, children, wait_until
from tests.support import NKR, needs_program, run_nkr

ESC, UP, DOWN = "\x1b", "\x1b[A", "\x1b[B"
TRUECOLOR, COLOURS_256 = b"38;2;", b"38;5;"
ANY_COLOUR = re.compile(rb"\x1b\[(?:[0-9]+;)*(?:[34][0-8]|9[0-7]|10[0-7])[;m]")


def close_dialog(screen, title):
    screen.type(ESC)
    screen.until(lambda: title not in screen.text)


def invite_from_seats(gm, name):
    gm.click("Invite someone")
    gm.expect("Public key")
    gm.type(f"{name}\r")
    gm.expect(f"Invite for {name}", "SHA256:", "copy again")
    port, login = re.search(r"ssh -p (\d+) (\w+)@127\.0\.0\.1", gm.text).groups()
    code = re.search(r"Invite code: (\S+)", gm.text)[1]
    close_dialog(gm, "Invite for")
    return int(port), {"login": login, "code": code}


def test_a_gm_hosts_three_players_on_different_terminals(game, tmp_path):
    game.gm.do("/pc Mira player=Ana", "/scene Ambush at the ford", "/npc Goblins count=2")
    game.table.close()
    with Clients(tmp_path / "ssh") as clients:
        gm = clients.enter_context(Terminal([NKR, "play", "Test", "--host", "--port", "0"]))
        gm.expect("Hosting at 127.0.0.1")
        gm.type("H")
        invites = []
        for name in ("Ana", "Ben", "Cy"):
            clients.port, invite = invite_from_seats(gm, name)
            invites.append(invite)
        assert b"\x1b]52;c;" in gm.received, "the invite is offered to the clipboard"
        players = ana, ben, cy = (
            clients.screen(invites[0], COLORTERM="truecolor"),
            clients.screen(invites[1]),
            clients.screen(invites[2], (80, 24), NO_COLOR="1"),
        )
        for player in players:
            player.expect("Your move")
        gm.expect("3 invited, 3 here")
        close_dialog(gm, "3 invited")

        for line in SECRETS[:2]:  # the note and the whisper each last until Esc
            gm.type(f"{line}\r")
            gm.expect("End the ")
            gm.type("\x1b")
            gm.until(lambda: "End the " not in gm.text)
        gm.type("".join(f"{line}\r" for line in SECRETS[2:]) + "/call Mira cut the rope\r")
        for screen in (gm, *players):
            screen.expect("Mira: cut the rope", "Critical failure")
        ana.expect("Roll!")
        ana.type("\r\r")
        ana.until(lambda: "Roll!" not in ana.text)
        ana.type(ESC)
        gm.type("tall done\r")
        ben.expect("all done")
        log = json.loads(run_nkr("log", "Test", "--format", "json").stdout)
        [roll] = [e["roll"] for e in log if (e["kind"], e["text"]) == ("check", "cut the rope")]
        for screen in (gm, *players):
            screen.expect("all done", roll["label"])

        seen = [set(MARKER.findall(player.received.decode(errors="ignore"))) for player in players]
        assert seen == [{WHISPERED}, set(), set()]
        assert TRUECOLOR in ana.received
        assert COLOURS_256 in ben.received
        assert TRUECOLOR not in ben.received
        assert ANY_COLOUR.search(ben.received)
        assert not ANY_COLOUR.search(cy.received)

        gm.type("/seats\r")
        gm.expect("3 invited")
        gm.type(f"{DOWN}k{DOWN}x")
        gm.expect("Revoke the invite of Ben?")
        gm.type("2")
        gm.expect("2 invited, 1 here")
        for player, farewell in ((ana, "disconnected you"), (ben, "withdrawn your invite")):
            assert player.wait() == 1
            assert farewell in player.received.partition(RESTORE)[2].decode()
        [last_seat] = wait_until(lambda: (s := children(gm.process.pid)) and len(s) == 1 and s)
        gm.click("Off")
        gm.click("disconnects 1 guest")
        gm.expect("Not hosting.")
        assert cy.wait() == 0
        assert "The GM has stopped hosting." in cy.text
        assert not alive(last_seat)

        gm.type("2")
        gm.expect(f"Hosting at 127.0.0.1, port {clients.port}")
        ana = clients.plain(invites[0])
        ana.expect("all done")
        gm.process.send_signal(signal.SIGHUP)
        ana.expect("The table has closed.")
    assert not (game.folder / "errors.log").exists()


def test_a_secret_critical_and_its_harm_send_a_player_not_one_byte(hosted, game, gm):
    gm.do("/pc Mira player=Ana", "/scene Ford", "/npc Goblins")
    ana = hosted.screen(hosted.invite("Ana"))
    ana.expect("Your move", "Goblins joins")

    def bytes_for_a_visit(*secrets):
        """A visit shows in the heading, and reaches the seat after anything that came before it."""
        before = len(ana.received)
        for secret in secrets:
            gm.do(secret)
        visitor = game.seat("Sam", "spectator")
        ana.expect("Sam ●")
        visitor.link.close()
        ana.until(lambda: "Sam" not in ana.text)
        return ana.received[before:]

    bytes_for_a_visit()
    quiet = bytes_for_a_visit()
    rolls = ("/check Goblins stab fight=Mira harm=+3 to=gm dice=20", "/harm Mira to=gm dice=20")
    assert bytes_for_a_visit(*rolls) == quiet
    assert [entry.roll.label for entry in gm.entries[-2:]] == ["Critical success", "Dead"]


def test_a_screen_survives_any_input_follows_its_window_and_keeps_its_own_theme(hosted, game):
    invite = hosted.invite("Ana")
    ana = hosted.screen(invite)
    ana.click("Make your character")
    ana.expect("New character")
    close_dialog(ana, "New character")
    ana.type("t\r")
    ana.expect("Type to talk")
    for nonsense in (b"\xff\xfe", b"\x1b[99999999u", b"\x1b[<;;M", b"\x1b[48;9999;9999;1;1t"):
        ana.type(nonsense)
    for byte in "李".encode():
        ana.type(bytes([byte]))
    ana.type("\x1b[200~one\rtwo\x1b[201~\r")
    wait_until(lambda: game.gm.entries, lambda: ana.text)
    assert game.gm.last.text == "李one\ntwo"

    ana.resize(80, 24)
    ana.until(lambda: "Your move" in ana.text and "Send" in ana.screen.display[23])
    assert clamped(60_000, 60_000) == (WIDEST, TALLEST)
    ana.type("/theme parchment\r")
    wait_until(lambda: (game.folder / "seats" / "ana.json").exists())
    paper = lambda screen: screen.text and screen.screen.buffer[10][10].bg  # noqa: E731
    ana.type("/quit\r")
    assert ana.wait() == 0
    assert "You have left the table" in ana.received.partition(RESTORE)[2].decode()

    again, ben = hosted.screen(invite), hosted.screen(hosted.invite("Ben"))
    again.expect("李")
    ben.expect("李")
    assert paper(again) != paper(ben)

    again.type("x" * 2000)
    ben.type("still quick\r")
    ben.expect("still quick")
    again.freeze()
    hosted.ask(KickGuest(name="Ana"))
    wait_until(lambda: hosted.online == {"Ben"})


def test_escape_and_the_arrows_work_through_tmux(hosted):
    needs_program("tmux")
    invite = hosted.invite("Ana")
    tmux = ["tmux", "-u", "-f", "/dev/null", "-L", f"nkr-test-{uuid.uuid4().hex}"]
    command = [*tmux, "new-session", *hosted.command(invite)]
    with Terminal(command, hosted.environment(invite)) as ana:
        try:
            ana.expect("Your move")
            ana.type("T\r")
            ana.expect("Your settings")
            ana.type(f"{DOWN}{DOWN}{DOWN}{UP}\r")
            ana.until(lambda: "Your settings" not in ana.text)
            ana.type("T\r")
            ana.until(lambda: re.search("Dice reveal +off", ana.text))
            close_dialog(ana, "Your settings")
        finally:
            subprocess.run([*tmux, "kill-server"], check=False)


def test_a_player_who_comes_back_is_told_what_they_missed_and_can_read_the_story(hosted, gm):
    gm.do("/pc Mira player=Ana", "/pc Oskar player=Ben")
    assert hosted.join("Ana").finish() == 0
    wait_until(lambda: not hosted.online)
    gm.do("/scene The weir", "The water rises.", "/w Ana a glint", "/w Ben zzaside", "/note zzplan")
    ana = hosted.screen(hosted.invite("Ana"), (80, 24))
    ana.expect("Since you were last here", "The water rises.", "a glint")
    close_dialog(ana, "Since you were last here")
    ana.type("/story\r")
    ana.expect("The story so far", "The weir", "The water rises.")
    assert not MARKER.findall(ana.received.decode(errors="replace"))
