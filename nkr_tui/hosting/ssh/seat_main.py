"""One guest's own process. It holds a link to the table, and knows nothing else of the campaign.

The server runs it with the link's port, the seat's settings file, and "plain" or "screen".
"""

import asyncio
import os
import sys
from functools import partial
from pathlib import Path
from threading import Thread

from nkr_tui.common.tuning import settle, tune
from nkr_tui.hosting.ssh import packets
from nkr_tui.link.socket_link import SocketLink

TOKEN_VARIABLE = "NKR_SEAT_TOKEN"
# The exit status of plain mode that refused a line. Python's own 1 means a crash.
REFUSED = 3


def run_screen(link: SocketLink, settings_file: Path) -> int:
    from nkr_tui.tui.settings import prepare_for_textual

    prepare_for_textual(settings_file)
    os.environ["TEXTUAL_DRIVER"] = "nkr_tui.tui.drivers.seat_driver:SeatDriver"
    from nkr_tui.tui.app import NkrApp

    app = NkrApp(link, settings_file=settings_file)
    app.run()
    return app.return_code or 0


def run_plain(link: SocketLink, settings_file: Path) -> int:
    from nkr_tui.hosting.plain_alerts import add_plain_alerts
    from nkr_tui.plain.console import input_lines
    from nkr_tui.plain.session import PlainSession

    def write(kind: bytes, text: str, end: str = "\n") -> None:
        sys.stdout.buffer.write(packets.packet(kind, f"{text}{end}".encode()))
        sys.stdout.buffer.flush()

    session = PlainSession(link, partial(write, packets.DATA), partial(write, packets.COMPLAINT))
    add_plain_alerts(session, partial(write, packets.COMPLAINT, end=""), settings_file)
    settle()
    return 0 if asyncio.run(session.run(input_lines(), greet=True)) else REFUSED


def exit_when_lost(link: SocketLink) -> None:
    """However stuck the screen may be, a seat does not outlive its table."""
    link.lost.wait()
    os._exit(1)


def main(port: str, settings_file: str, mode: str) -> int:
    tune()
    link = SocketLink(int(port), os.environ.pop(TOKEN_VARIABLE))
    Thread(target=exit_when_lost, args=(link,), daemon=True).start()
    return (run_plain if mode == "plain" else run_screen)(link, Path(settings_file))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
