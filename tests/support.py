"""Drivers that the tests share: a real table on real files, and the real `nkr` process."""

import os
import queue
import shutil
import subprocess
import sys
import sysconfig
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random

import pytest

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.user_files import read_text
from nkr_tui.game.grammar.parse import parse
from nkr_tui.game.grammar.verb import Context, LocalCommand
from nkr_tui.game.seats import GM, Seat
from nkr_tui.game.state import State
from nkr_tui.game.view import View, book_file_names, book_of
from nkr_tui.journal.reports import report
from nkr_tui.journal.wording import entry_text
from nkr_tui.link.messages import Reply, Request, Update
from nkr_tui.link.queries import History, ReadBookFile
from nkr_tui.rules.loading import load_source
from nkr_tui.storage.saves_folder import SavesFolder
from nkr_tui.table.table import FAULT, Table

NKR = shutil.which("nkr", path=sysconfig.get_path("scripts"))
PATIENCE = 60
WINDOWS = sys.platform == "win32"


def needs_unix(what):
    """Skips the running test on Windows."""
    if WINDOWS:
        pytest.skip(f"Windows has no {what}")


def needs_program(name):
    """Skips the running test if the program is missing."""
    if not shutil.which(name):
        pytest.skip(f"{name} is not installed")


def final_classes(base):
    """The classes that descend from one, and that no other descends from."""
    children = base.__subclasses__()
    return [kind for child in children for kind in final_classes(child)] if children else [base]


def run_nkr(*arguments, input="", **environment):
    return subprocess.run(
        [NKR, *map(str, arguments)],
        input=input,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | environment,
        timeout=PATIENCE,
    )


class ScriptedSeat:
    """A seat that types lines and waits for each reply, without an event loop."""

    def __init__(self, table, seat):
        self.table = table
        self.updates = []
        self._view = View(seat, State())
        self._inbox = queue.SimpleQueue()
        self.link = table.link(seat)
        self.link.open(self._inbox.put)

    def request(self, body):
        self.link.post(Request(0, body))
        while not isinstance(message := self._inbox.get(timeout=PATIENCE), Reply):
            if isinstance(message, Update):
                self.updates.append(message)
                self._view = message.applied_to(self._view)
        assert message.refusal != FAULT, (self.table.folder / "errors.log").read_text()
        if message.refusal:
            raise Refusal(message.refusal)
        return message

    @property
    def view(self):
        self.request(History(limit=1))
        names = book_file_names(self._view.state)
        edits = [self.request(ReadBookFile(name=name)).response.edit for name in names]
        return replace(self._view, get_book=partial(book_of, edits))

    @property
    def entries(self):
        return list(self.request(History(limit=500)).response.entries)

    @property
    def last(self):
        return self.entries[-1]

    @property
    def log(self):
        return "\n".join(map(entry_text, self.entries))

    def sheet(self, name):
        return self.view.find_character(name)

    def do(self, *lines, selected=None):
        """Type each line. Returns the last one's notice or report."""
        for line in lines:
            view = self.view
            parsed = parse(line, Context(view, selected, lambda path: read_text(Path(path))))
            if isinstance(parsed, LocalCommand):
                said = "\n".join(report(parsed, view))
            else:
                said = self.request(parsed).notice
        return said


class Game:
    """A new campaign with its table open, a seeded generator, and a clock that tests can move."""

    def __init__(self, saves, ruleset="nkr-d20", name="Test"):
        self.folder = SavesFolder(saves).create(name, *load_source(str(ruleset)))
        self.now = 1_900_000_000.0
        self._random = Random(7)
        self._open()

    def _open(self):
        self.table = Table(self.folder, self._random, self._tick)
        self.gm = ScriptedSeat(self.table, GM)

    def _tick(self):
        self.now += 1
        return self.now

    def seat(self, name, role="player"):
        driver = ScriptedSeat(self.table, Seat(name=name, role=role))
        driver.request(History(limit=1))
        return driver

    def restart(self):
        self.table.close()
        self._open()
