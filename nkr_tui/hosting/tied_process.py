"""Runs a program until this process's input closes, so that it cannot outlive whoever began it.

The input is a pipe, which the system closes however its holder ends, `kill -9` included.
"""

import os
import subprocess
import sys
from threading import Thread


def main(command: list[str]) -> None:
    try:
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL)
    except OSError as error:
        sys.exit(error.strerror)

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        process.kill()  # asked politely, cloudflared lingers for 30 seconds

    Thread(target=watch, daemon=True).start()
    process.wait()


if __name__ == "__main__":
    main(sys.argv[1:])
