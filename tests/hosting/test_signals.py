"""However nkr is told to end, every terminal is put back and the table is closed."""

import os
import signal
import subprocess

import pytest

from nkr_tui.hosting.status import StatusFile
from nkr_tui.storage.invites import GuestList
from tests.hosting.ssh import Clients, Piped, Terminal, alive, children, shell_terminal, wait_until
from tests.support import NKR, PATIENCE, WINDOWS, run_nkr

if WINDOWS:
    pytest.skip("Windows has no signals to send", allow_module_level=True)

HOST = [NKR, "play", "Test", "--host", "--port", "0"]


@pytest.fixture
def clients(game, tmp_path):
    game.table.close()
    with Clients(tmp_path / "ssh") as clients:
        clients.folder = game.folder
        yield clients


def seat_a_guest(clients):
    def port():
        listening = StatusFile(clients.folder).read().listening
        return listening.open and listening.port

    clients.port = wait_until(port)
    _, code = GuestList(clients.folder).invite("Ana", "player", "")
    ana = clients.screen({"login": "ana", "code": code})
    ana.expect("Your move")
    return ana


def assert_sent_home(guest):
    assert guest.wait() == 0
    assert guest.restored
    assert "The table has closed." in guest.text


@pytest.mark.parametrize(
    ("command", "shown", "name"),
    [
        ("", "Test", "SIGTERM"),
        ("review Test", "Review", "SIGHUP"),
        ("review Test", "Review", "SIGINT"),
        ("demo", "Wren", "SIGQUIT"),
        ("demo", "Wren", "SIGUSR1"),
    ],
)
def test_a_signal_restores_the_terminal(clients, tmp_path, command, shown, name):
    number = signal.Signals[name]
    (scratch := tmp_path / "scratch").mkdir()
    with Terminal([NKR, *command.split()], os.environ | {"TMPDIR": str(scratch)}) as terminal:
        terminal.expect(shown)
        assert not terminal.restored
        terminal.process.send_signal(number)
        status = terminal.wait()
        assert terminal.restored
        assert status == 128 + number
        assert b"Traceback" not in terminal.received
    assert not list(scratch.iterdir())


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("play --host", "SIGHUP"),
        ("play --host", "SIGINT"),
        ("play --host --plain", "SIGINT"),
        ("play --host --plain", "SIGQUIT"),
        ("serve", "SIGHUP"),
        ("serve", "SIGQUIT"),
    ],
)
def test_a_signalled_host_sends_its_guests_home_even_if_told_twice(
    clients, tmp_path, command, name
):
    number = signal.Signals[name]
    host = clients.enter_context(Terminal([NKR, *command.split(), "Test", "--port", "0"]))
    ana = seat_a_guest(clients)
    host.process.send_signal(number)
    host.process.send_signal(signal.SIGTERM)
    assert_sent_home(ana)
    assert host.wait() in ((0,) if "serve" in command else (128 + number, 128 + signal.SIGTERM))
    assert host.restored
    assert b"Traceback" not in host.received
    assert not list((tmp_path / "config" / "hosting").iterdir())


@pytest.mark.parametrize("fate", ["closed", "unread"])
def test_a_terminal_that_is_gone_or_stuck_does_not_keep_the_table_open(clients, fate):
    import termios

    near, far = os.openpty()
    host = subprocess.Popen(HOST, stdin=far, stdout=far, stderr=far, start_new_session=True)
    clients.callback(host.kill)
    window = subprocess.Popen(["cat"], stdin=near, stdout=subprocess.DEVNULL)
    os.close(near)
    for ending in (window.wait, window.kill, lambda: os.close(far)):
        clients.callback(ending)
    ana = seat_a_guest(clients)
    if fate == "unread":
        termios.tcflow(far, termios.TCOOFF)
        ana.type("t" + "".join(f"line {n}\r" for n in range(40)))
        ana.expect("line 39")
        host.terminate()
    else:
        window.kill()
    assert_sent_home(ana)
    assert host.wait(PATIENCE) != 0
    assert run_nkr("play", "Test", "--plain").returncode == 0


def test_a_stopped_screen_gives_the_terminal_back_and_can_be_killed_there(clients):
    with shell_terminal("zsh", "-f") as shell:
        shell.type(f"{NKR} play Test\r")
        shell.expect("4 Log")
        [pid] = children(shell.process.pid)
        os.kill(pid, signal.SIGTSTP)
        shell.until(lambda: b"suspended" in shell.received)
        assert shell.received.rfind(b"\x1b[?1049l") > shell.received.rfind(b"\x1b[?1049h")
        shell.type("kill %1\r")
        wait_until(lambda: not alive(pid), lambda: shell.text)


def test_a_hangup_that_is_ignored_stays_ignored(clients):
    clients.enter_context(host := Piped(["nohup", NKR, "serve", "Test", "--port", "0"]))
    host.expect("Hosting at")
    host.process.send_signal(signal.SIGHUP)
    seat_a_guest(clients)
    assert host.process.poll() is None
