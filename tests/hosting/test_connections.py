import os
import signal
import socket

import pytest

from nkr_tui.common.refusal import Refusal
from nkr_tui.hosting import listener
from nkr_tui.link.hosting_queries import KickGuest, ListSeats, StartHosting, StopHosting
from nkr_tui.link.queries import ShowPlayersView
from tests.hosting.ssh import alive, wait_until
from tests.support import run_nkr


def test_a_player_whose_link_froze_rejoins_as_themselves(hosted, gm):
    invite = hosted.invite("Ana")
    frozen = hosted.plain(invite)
    frozen.enter("/pc Mira")
    frozen.expect("Mira")
    frozen.freeze()
    gm.do("/w Ana while you were away")
    again = hosted.plain(invite)
    again.enter("/skill Mira Poetry")
    again.expect("as Ana.", "while you were away", "Poetry")
    assert hosted.online == {"Ana"}
    frozen.thaw()
    assert frozen.wait() != 0


def test_a_called_roll_outlives_a_drop_and_a_restart_and_is_rolled_once(hosted, game):
    invite = hosted.invite("Ana")
    ana = hosted.plain(invite)
    game.gm.do("/pc Mira player=Ana", "/call Mira leap the gap")
    ana.expect("leap the gap")
    ana.process.kill()
    wait_until(lambda: not hosted.online)
    hosted.close()
    game.restart()
    hosted.start()
    ana = hosted.plain(invite)
    ana.enter("/accept", "/accept")
    assert ana.finish() == 1
    assert "leap the gap" in ana.text
    assert [entry.author for entry in game.gm.entries if entry.kind == "check"] == ["Ana"]


def test_kicking_and_revoking_from_a_shell_reach_a_running_table(hosted, game):
    invite = hosted.invite("Ana")
    for option, farewell in (("--kick", "has disconnected you"), ("--revoke", "has withdrawn")):
        ana = hosted.plain(invite)
        ana.expect("as Ana.")
        wait_until(lambda: "Ana: player, here" in run_nkr("invite", "Test").stdout)
        assert run_nkr("invite", "Test", "ana", option).returncode == 0
        game.gm.do(f"said after {option}")
        assert ana.wait() == 1
        assert farewell in ana.text
        assert f"said after {option}" not in ana.text
    wait_until(lambda: [person.name for person in game.gm.view.people] == ["GM"])


def test_a_new_code_ends_the_old_ones_visit(hosted):
    ana = hosted.join("Ana")
    hosted.invite("Ana")
    assert ana.wait() == 1
    assert "a new invite" in ana.text
    with pytest.raises(Refusal, match="Ana is not connected"):
        hosted.ask(KickGuest(name="Ana"))


def test_a_flood_and_a_client_that_reads_nothing_hold_no_one_up(hosted, gm):
    flooder, frozen, ben = hosted.join("Ana"), hosted.join("Cy"), hosted.join("Ben")
    frozen.freeze()
    for _ in range(40):
        gm.do(f"/w Cy {'🎲' * 10_000}")
    flooder.enter("x" * 300_000, *["/r d6 flood"] * 2000)
    flooder.expect("at most 10,000 characters", "flood")
    ben.enter("can anyone hear me")
    ben.expect("Ben: can anyone hear me")
    hosted.ask(KickGuest(name="Ana"))
    hosted.ask(KickGuest(name="Cy"))
    wait_until(lambda: hosted.online == {"Ben"})
    assert sum(entry.kind == "dice" for entry in gm.entries) < 450


def test_a_crashed_seat_is_told_so_and_no_process_outlives_its_visit_or_its_host(served):
    invite = served.invite("Ana")

    def join():
        guest = served.plain(invite)
        guest.expect("as Ana.")
        [seat] = served.seats
        return guest, seat

    guest, seat = join()
    os.kill(seat, signal.SIGKILL)
    assert guest.wait() == 1
    assert "Nothing is lost: join again" in guest.text

    guest, seat = join()
    guest.process.kill()
    wait_until(lambda: not served.seats)

    guest, seat = join()
    served.server.process.kill()
    wait_until(lambda: not alive(seat))
    assert "Not hosting" in run_nkr("invite", served.campaign).stdout


def test_a_server_that_is_told_to_stop_says_goodbye(served):
    guest = served.plain(served.invite("Ana"))
    guest.expect("as Ana.")
    served.server.process.terminate()
    assert (guest.wait(), served.server.wait()) == (0, 0)
    assert "The table has closed." in guest.text
    assert "Traceback" not in served.server.text


def test_a_busy_port_is_refused_and_moving_the_port_unseats_no_one(hosted, monkeypatch):
    monkeypatch.setattr(listener, "EVERY_INTERFACE", listener.THIS_MACHINE)
    invite = hosted.invite("Ana")
    ana = hosted.plain(invite)
    ana.expect("as Ana.")
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        with pytest.raises(Refusal, match=f"Port {port} is already in use"):
            hosted.ask(StartHosting(port=port))
    assert hosted.ask(ListSeats()).port == hosted.port
    public = hosted.ask(StartHosting(public=True))
    assert (public.port, public.reachable) == (hosted.port, True)
    hosted.join("Ben")
    hosted.port = hosted.ask(StartHosting(port=0)).port
    hosted.join("Cy")
    ana.enter("still here")
    ana.expect("Ana: still here")
    hosted.ask(StopHosting())
    assert not hosted.ask(StartHosting()).listening.public


def test_no_code_is_made_in_the_players_view(hosted):
    hosted.ask(ShowPlayersView(on=True))
    with pytest.raises(Refusal, match="players' view"):
        hosted.invite("Ana")
    assert not hosted.ask(ListSeats()).guests
