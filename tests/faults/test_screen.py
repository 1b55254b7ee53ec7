"""What the GM's own screen shows when a save fails."""

import resource

from tests.remote.ssh import Terminal
from tests.support import NKR, run_nkr


def test_the_gm_sees_why_keeps_the_line_and_plays_on_once_there_is_room():
    run_nkr("new", "Ford")
    screen = Terminal([NKR, "play", "Ford"])
    try:
        screen.expect("Help")
        limits = resource.prlimit(screen.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(screen.process.pid, resource.RLIMIT_FSIZE, (100, limits[1]))
        screen.type("/roll d6 luck\r")
        screen.expect("NOT SAVED", "File too large", "› /roll d6 luck")
        assert "GM rolls" not in screen.text
        resource.prlimit(screen.process.pid, resource.RLIMIT_FSIZE, limits)
        screen.type("\r")
        screen.expect("GM rolls 1d6 luck")
        screen.expect(" saved ")
    finally:
        screen.close()
    assert run_nkr("log", "Ford").stdout.count("luck") == 1
