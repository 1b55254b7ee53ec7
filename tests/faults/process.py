"""A running `nkr play --plain`, for tests to type at, starve and kill."""

import os
import queue
import subprocess
from threading import Thread

from tests.support import NKR, PATIENCE

# Root ignores file modes unless it gives up the power to.
AS_A_USER = (
    ["setpriv", "--bounding-set=-dac_override,-dac_read_search", "--inh-caps=-all"]
    if os.name == "posix" and os.geteuid() == 0
    else []
)


class Playing(subprocess.Popen):
    def __init__(self, name, stdin=subprocess.PIPE, prefix=()):
        command = [*prefix, NKR, "play", name, "--plain"]
        super().__init__(
            command, stdin=stdin, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
        )
        self._lines = queue.SimpleQueue()
        self._reader = Thread(target=self._read)
        self._reader.start()

    def __exit__(self, *exception):
        self.kill()
        self._reader.join()
        super().__exit__(*exception)

    def _read(self):
        for line in self.stdout:
            self._lines.put(line)
        self._lines.put("")

    def line(self):
        """The next line shown, or nothing once the process has ended."""
        return self._lines.get(timeout=PATIENCE)

    def answer(self, text):
        """Type a line, and return the first line of the answer."""
        print(text, file=self.stdin, flush=True)
        return self.line()

    def say(self, text):
        """Say something, and wait until it is shown."""
        line = self.answer(text)
        while line != f"GM: {text}\n":
            assert line
            line = self.line()
