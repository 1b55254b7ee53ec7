"""The disk fills, or stops taking writes, under a running table."""

import subprocess
import sys

import pytest

from nkr_tui.common.refusal import Refusal
from nkr_tui.storage.opening import open_archive
from tests.faults.process import AS_A_USER, Playing
from tests.storage.campaigns import contents, last_texts
from tests.support import NKR, run_nkr

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit and /dev/full")


@pytest.fixture(autouse=True)
def no_bytecode(monkeypatch):
    """Under a limit on file size, Python would cache a truncated module."""
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")


def test_a_write_that_stops_half_way_is_refused_and_play_goes_on(folder):
    from resource import RLIMIT_FSIZE, prlimit

    with Playing("road") as table:
        table.say("before")
        table.answer("/redo")  # the table refuses this once it has written its spare copy
        saved, limits = contents(folder), prlimit(table.pid, RLIMIT_FSIZE)
        prlimit(table.pid, RLIMIT_FSIZE, (1000, limits[1]))
        for line in ("/roll 1d20", "/pc Ghost"):
            assert table.answer(line) == "Not saved, so it did not happen: File too large.\n"
        assert "There is no one called" in table.answer("/sheet Ghost")
        assert contents(folder) == saved
        prlimit(table.pid, RLIMIT_FSIZE, limits)
        table.say("after")
    assert last_texts(folder, 2) == ["before", "after"]


@pytest.mark.parametrize("page", [13, 14])
def test_a_full_disk_is_named_on_an_old_page_or_a_new_one(folder, page):
    with Playing("road") as table:
        table.say("before")
        while page == 14 and len(open_archive(folder).tail) < 100:
            table.say("more")
        (folder / f"log/.{page:06d}.json.tmp").symlink_to("/dev/full")
        assert "No space left on device" in table.answer("lost")
        table.say("after")
    archive = open_archive(folder)
    assert archive.pages == page
    assert "lost" not in [event.entry.text for event in archive.forwards()]


def test_a_folder_that_turns_read_only_refuses_until_it_is_mended(folder):
    with Playing("road", prefix=AS_A_USER) as table:
        table.say("before")
        (folder / "log").chmod(0o500)
        assert table.answer("lost") == "Not saved, so it did not happen: Permission denied.\n"
        (folder / "log").chmod(0o700)
        table.say("after")
    assert last_texts(folder, 2) == ["before", "after"]


def test_a_read_only_campaign_is_refused_in_one_line(folder):
    (folder / "table.lock").unlink(missing_ok=True)
    folder.chmod(0o500)
    with Playing("road", prefix=AS_A_USER) as table:
        shown = [*iter(table.line, "")]
        assert table.wait() == 1
    folder.chmod(0o700)
    assert shown == ["nkr: The campaign's folder cannot be written to: Permission denied.\n"]


def test_the_gm_is_told_why_a_players_roll_was_not_saved(game, gm):
    ana = game.seat("Ana")
    (game.folder / "log/.000001.json.tmp").symlink_to("/dev/full")
    with pytest.raises(Refusal, match="No space left on device"):
        ana.do("/roll 1d20")
    assert gm.entries == ana.entries == []
    assert "No space left on device" in gm.updates[-1].alert


def test_a_doctor_with_no_room_for_its_copies_changes_nothing(folder):
    page = folder / "log/000013.json"
    page.write_bytes(page.read_bytes()[:-20])
    damaged = contents(folder)
    starved = ["prlimit", "--fsize=1000", NKR, "doctor", "road"]
    doctor = subprocess.run(starved, capture_output=True, text=True)
    assert doctor.returncode == 1
    assert doctor.stderr.startswith("nkr: The repair could not be saved: File too large.")
    assert damaged.items() <= contents(folder).items()
    assert "is mended" in run_nkr("doctor", "road").stdout


def test_the_screen_says_why_keeps_the_line_and_plays_on_once_there_is_room():
    from resource import RLIMIT_FSIZE, prlimit

    from tests.hosting.ssh import Terminal

    run_nkr("new", "Ford")
    with Terminal([NKR, "play", "Ford"]) as screen:
        screen.expect("Help")
        limits = prlimit(screen.process.pid, RLIMIT_FSIZE)
        prlimit(screen.process.pid, RLIMIT_FSIZE, (100, limits[1]))
        screen.type("/roll d6 luck\r")
        screen.expect("NOT SAVED", "File too large", "› /roll d6 luck")
        assert "GM rolls" not in screen.text
        prlimit(screen.process.pid, RLIMIT_FSIZE, limits)
        screen.type("\r")
        screen.expect("GM rolls 1d6 luck")
        screen.expect(" saved ")
    assert run_nkr("log", "Ford").stdout.count("luck") == 1
