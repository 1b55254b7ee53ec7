"""Textual's driver for this computer's own terminal, with nkr's key parser."""

import re
import sys
import time
from typing import Any

from nkr_tui.common.job_control import guard_job_control
from nkr_tui.tui.drivers.key_parser import KeyParser

if sys.platform == "win32":
    from textual.drivers import win32 as reader
    from textual.drivers.windows_driver import WindowsDriver as TextualDriver
else:
    from textual.drivers import linux_driver as reader
    from textual.drivers.linux_driver import LinuxDriver as TextualDriver

# Neither driver has another way to be given a parser.
vars(reader)["XTermParser"] = KeyParser

KEYBOARD_REQUEST = re.compile(r"\x1b\[>\d+u")
UNAMBIGUOUS_KEYS_ONLY = "\x1b[>1u"
WRITING_SECONDS = 0.0001


class LocalDriver(TextualDriver):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        guard_job_control(sys.stdin.fileno())

    def write(self, data: str) -> None:
        # On Linux and macOS, Textual asks for text as escape sequences too, and then cannot read
        # the long ones that an input method sends.
        super().write(UNAMBIGUOUS_KEYS_ONLY if KEYBOARD_REQUEST.fullmatch(data) else data)

    def flush(self) -> None:
        # Another thread writes the frame. Behind a layout, it would wait for the interpreter.
        time.sleep(WRITING_SECONDS)
