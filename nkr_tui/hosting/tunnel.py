"""An HTTPS address for the page, from a quick tunnel of Cloudflare's `cloudflared`."""

import asyncio
import json
import os
import shutil
import socket
import subprocess
import sys
from collections import deque
from collections.abc import Callable
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import printable
from nkr_tui.hosting import tied_process
from nkr_tui.link.hosting_queries import LOOPBACK, clean_web_url

START_SECONDS = 60
ASKING_SECONDS = 0.1
HOW_TO_GET_IT = (
    "A tunnel needs the program cloudflared, which is not installed. Get it with "
    "“brew install cloudflared” on a Mac, “winget install Cloudflare.cloudflared” on Windows, "
    "or from https://github.com/cloudflare/cloudflared/releases."
)


def find_cloudflared() -> str:
    if program := shutil.which("cloudflared"):
        return program
    raise Refusal(HOW_TO_GET_IT)


async def run_tunnel(program: str, web_port: int, opened: Callable[[str], None]) -> str:
    """`opened` is given the address. Returns why the tunnel ended, unless it is cancelled."""
    with socket.create_server((LOOPBACK, 0)) as spare:
        metrics_port = spare.getsockname()[1]
    try:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-I", tied_process.__file__),
            *(program, "tunnel", "--no-autoupdate"),
            # The user's own settings could send the tunnel to another service on this machine.
            *("--config", os.devnull),
            *("--url", f"http://{LOOPBACK}:{web_port}"),
            *("--metrics", f"{LOOPBACK}:{metrics_port}"),
            env={k: v for k, v in os.environ.items() if not k.startswith("TUNNEL_")},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            # Out of reach of ctrl+c in the host's terminal, on Unix and on Windows.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError as error:
        return f"cloudflared could not be started: {error.strerror}."
    assert process.stdin and process.stdout
    last_line = asyncio.create_task(_last_line(process.stdout))
    trouble = "cloudflared stopped."
    try:
        async with asyncio.timeout(START_SECONDS):
            while process.returncode is None:
                if address := await asyncio.to_thread(_address, metrics_port):
                    opened(address)
                    break
                await asyncio.sleep(ASKING_SECONDS)
        await process.wait()
    except TimeoutError:
        trouble = f"cloudflared did not connect within {START_SECONDS} seconds."
    finally:
        process.stdin.close()
        await process.wait()
    words = await last_line
    return f"{trouble} It said: {words}" if words else trouble


async def _last_line(output: asyncio.StreamReader) -> str:
    pieces: deque[bytes] = deque(maxlen=2)
    while piece := await output.read(4096):
        pieces.append(piece)
    return printable(b"".join(pieces).decode(errors="replace")).strip().rpartition("\n")[2][-200:]


def _address(metrics_port: int) -> str:
    """Empty until the tunnel is connected. cloudflared knows the name before that."""

    def get(path: str) -> tuple[int, bytes]:
        with closing(HTTPConnection(LOOPBACK, metrics_port, timeout=1)) as connection:
            connection.request("GET", path)
            response = connection.getresponse()
            return response.status, response.read()

    with suppress(OSError, HTTPException, ValueError, LookupError, Refusal):
        if get("/ready")[0] == 200:
            hostname: str = json.loads(get("/quicktunnel")[1])["hostname"]
            return clean_web_url(f"https://{hostname.removeprefix('https://')}")
    return ""
