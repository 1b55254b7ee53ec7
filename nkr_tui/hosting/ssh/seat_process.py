"""One guest's ssh channel, joined by pipes to a process that draws their screen."""

import asyncio
import os
import subprocess
import sys
from asyncio.subprocess import PIPE
from codecs import getincrementaldecoder
from contextlib import suppress
from pathlib import Path

import asyncssh

from nkr_tui.hosting.guest_seats import GuestSeat
from nkr_tui.hosting.ssh import packets
from nkr_tui.hosting.ssh.guest_terminal import RESTORE, clamped, colour_environment
from nkr_tui.hosting.ssh.seat_main import REFUSED, TOKEN_VARIABLE
from nkr_tui.storage.invites import Invite

Channel = asyncssh.SSHServerProcess[bytes]

# What Python needs of the host's environment. The rest, its terminal included, stays out.
INHERITED = ("PYTHON", "PATH", "HOME", "USERPROFILE", "SYSTEMROOT", "TZ", "LD_LIBRARY_PATH")
STALL_SECONDS = 60
HANG_UP_SECONDS = 2
LEFT = "You have left the table. Everything is saved, and the same line brings you back."
CRASHED = "Your screen stopped because of a fault in nkr. Nothing is lost: join again."


async def hang_up(channel: Channel, words: str, status: int) -> None:
    """Say a last line and hang up, without waiting long on a client that is not listening."""
    connection = channel.get_extra_info("connection")
    with suppress(OSError, asyncssh.Error):
        if words and channel.term_type is None:
            channel.stderr.write(f"{words}\n".encode())
        elif words:
            channel.stdout.write(f"{words}\r\n".encode())
        channel.exit(status)
        # Plain mode that ran to its end may still have lines on their way.
        await asyncio.wait_for(
            connection.wait_closed(), HANG_UP_SECONDS if words else STALL_SECONDS
        )
    connection.abort()


class SeatProcess(GuestSeat):
    def __init__(self, channel: Channel, invite: Invite, folder: Path) -> None:
        super().__init__(invite)
        self._channel = channel
        self._folder = folder
        self._plain = channel.term_type is None

    async def run(self, port: int, token: str) -> tuple[str, int]:
        """Returns the guest's last line and exit status, once the seat's process has gone."""
        settings = self._folder.absolute() / "seats" / f"{self.invite.login}.json"
        try:
            seat = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", "nkr_tui.hosting.ssh.seat_main", str(port)),
                *(settings, "plain" if self._plain else "screen"),
                stdin=PIPE,
                stdout=PIPE,
                stderr=PIPE,
                env=self._environment() | {TOKEN_VARIABLE: token},
                # Out of reach of ctrl+c in the host's terminal, on Unix and on Windows.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            return f"The host could not start your screen: {error.strerror}.", 1
        assert seat.stdin and seat.stdout and seat.stderr
        crash_report = asyncio.create_task(seat.stderr.read())
        pumps = [
            asyncio.create_task(self._carry_input(seat.stdin)),
            asyncio.create_task(self._carry_output(seat, seat.stdout)),
            asyncio.create_task(self._notice_hangup()),
        ]
        try:
            return await self.ending
        finally:
            with suppress(ProcessLookupError):
                seat.kill()
            for pump in pumps:
                pump.cancel()
            await asyncio.wait(pumps)
            seat.stdin.close()
            await seat.stdout.read()
            await seat.wait()
            self._log_crash(await crash_report)
            if not self._plain:
                with suppress(OSError):
                    self._channel.stdout.write(RESTORE)

    def _environment(self) -> dict[str, str]:
        environment = {k: v for k, v in os.environ.items() if k.startswith(INHERITED)}
        width, height = clamped(*self._channel.term_size[:2])
        return (
            environment
            | {"PYTHONUTF8": "1", "COLUMNS": str(width), "ROWS": str(height)}
            | colour_environment(self._channel.term_type or "", self._channel.env)
        )

    def _log_crash(self, crash_report: bytes) -> None:
        """It can hold the host's paths and the seat's variables, so no screen gets it."""
        if crash_report:
            with suppress(OSError), (self._folder / "errors.log").open("ab") as log:
                log.write(f"From the seat of {self.invite.name}:\n".encode() + crash_report)

    async def _notice_hangup(self) -> None:
        await self._channel.wait_closed()
        self.end(LEFT)

    async def _carry_input(self, seat: asyncio.StreamWriter) -> None:
        whole_characters = getincrementaldecoder("utf-8")("ignore").decode
        with suppress(OSError, asyncssh.Error):
            while True:
                try:
                    data = await self._channel.stdin.read(1024)
                except asyncssh.TerminalSizeChanged as change:
                    width, height = clamped(change.width, change.height)
                    data = (
                        b"" if self._plain else packets.meta("resize", width=width, height=height)
                    )
                except (asyncssh.BreakReceived, asyncssh.SignalReceived):
                    continue
                else:
                    if not data:
                        break
                    if not self._plain:
                        data = packets.packet(packets.DATA, whole_characters(data).encode())
                seat.write(data)
                await seat.drain()
            seat.close()

    async def _carry_output(
        self, seat: asyncio.subprocess.Process, output: asyncio.StreamReader
    ) -> None:
        # Packets of other kinds, such as a file to download, are dropped.
        outlets = {packets.DATA: self._channel.stdout, packets.COMPLAINT: self._channel.stderr}
        try:
            if not self._plain:
                await output.readuntil(packets.GREETING)
            while True:
                header = await output.readexactly(packets.HEADER_BYTES)
                payload = await output.readexactly(int.from_bytes(header[1:], "big"))
                if outlet := outlets.get(header[:1]):
                    # The driver expects a terminal device to turn LF into CR LF.
                    outlet.write(payload if self._plain else payload.replace(b"\n", b"\r\n"))
                    async with asyncio.timeout(STALL_SECONDS):
                        await outlet.drain()
        except asyncio.IncompleteReadError:
            status = await seat.wait()
            if status in (0, REFUSED):
                self.end("" if self._plain else LEFT, int(status == REFUSED))
            else:
                self.end(CRASHED)
        except (OSError, asyncssh.Error):
            self.end("Your terminal stopped reading. Join again to catch up.")
