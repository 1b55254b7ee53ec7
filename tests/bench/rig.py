"""The product under test, its campaigns, and the baselines that every row is held against."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from statistics import median

from tests.bench.screen import CLEAR_LINE, Screen, memory

HERE = Path(__file__).parent
SIZES = {"small": 1000, "large": 100_000}
# The newest entry of each campaign, and the bare app's placeholder.
READY = "Ready"
OPENING = ("/scene The proving ground", "/set Mira harm=unharmed", READY)
# No piece of this is on any screen until it is typed.
WORD = "§qzjxkvwqzjxkvwqzjxk"


def install(venv):
    """Build the product, and install it as a user's would be. Returns its Python."""
    python = venv / "bin/python"
    subprocess.run(["uv", "venv", "--quiet", "--python", sys.executable, venv], check=True)
    options = ["--quiet", "--compile-bytecode", "--reinstall-package=nkr", f"--python={python}"]
    subprocess.run(["uv", "pip", "install", *options, HERE.parents[1]], check=True)
    return python


class Rig:
    def __init__(self, python, campaigns, scratch, share):
        self.python, self.scratch = python, scratch
        self.nkr = python.with_name("nkr")
        self.saves = scratch / "saves"
        self.campaigns, self._share = campaigns, share
        # What each row starts from.
        self.sources = {size: campaigns / size for size in SIZES}
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(scratch),
            "LANG": "C.UTF-8",
            "TERM": "xterm-256color",
            "NKR_SAVES": str(self.saves),
            "NKR_CONFIG": str(scratch / "config"),
        }

    def times(self, count):
        """The rounds of a measure, of which a trial run does a share."""
        return range(max(round(count * self._share), 1))

    def reset(self):
        """Fresh copies, so that no row measures on what another has added."""
        shutil.rmtree(self.saves, ignore_errors=True)
        for size in SIZES:
            self.copy(self.sources[size], size)

    def copy(self, source, name):
        # nkr replaces files and never writes into them, so links are as good as copies.
        ignored = shutil.ignore_patterns("*.lock")
        shutil.copytree(source, self.saves / name, copy_function=os.link, ignore=ignored)
        self.run("play", name, "--plain", input="\n".join(OPENING))

    def run(self, *arguments, input="", **variables):
        return self._output([self.nkr, *arguments], input, variables)

    def script(self, name, *arguments):
        """Run one of the benchmark's scripts against the installed product."""
        return self._output([self.python, "-I", HERE / name, *arguments], "", {})

    def _output(self, command, input, variables):
        done = subprocess.run(
            command,
            input=input.encode(),
            capture_output=True,
            env=self.environment | variables,
            cwd=self.scratch,
        )
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout

    def seconds(self, *arguments, **options):
        start = time.perf_counter()
        self.run(*arguments, **options)
        return time.perf_counter() - start

    def screen(self, *arguments):
        return Screen([self.nkr, *arguments], self.environment)

    def table(self, size, *options):
        screen = self.screen("play", size, *options)
        screen.expect(READY, "Help")
        return screen

    def bare(self):
        screen = Screen([self.python, "-I", HERE / "bare.py"], self.environment)
        screen.expect(READY)
        return screen

    def launch(self, size=None):
        """Seconds until the screen is drawn and has echoed a key. With no size, the bare app's."""
        start = time.perf_counter()
        with self.table(size) if size else self.bare() as screen:
            screen.type(f"t{WORD[0]}")
            screen.expect(WORD[0])
            return time.perf_counter() - start

    @contextmanager
    def baseline(self):
        with self.bare() as screen:
            yield Baseline(screen)


class Typist:
    """Types a word over and over, a key at a time."""

    def __init__(self, screen):
        self._screen = screen
        self._places = cycle(range(len(WORD)))

    def key(self):
        """The time to paint the next key."""
        place = next(self._places)
        if place == 0:
            self._screen.type(CLEAR_LINE)
        return self._screen.paint(WORD[place], WORD[: place + 1])


class Baseline:
    """The bare app. A machine's pace drifts, so its keys are timed in turn with each measure."""

    def __init__(self, screen):
        self._typist = Typist(screen)
        self._pid = screen.process.pid

    @property
    def memory(self):
        return memory(self._pid)

    def beside(self, samples):
        """The samples, and the median time of a bare key typed after each of them."""
        taken, keys = zip(*((sample, self._typist.key()) for sample in samples), strict=True)
        return taken, median(keys)
