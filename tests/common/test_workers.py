import os
import subprocess
import sys
import threading
import time
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.workers import in_order
from tests.support import PATIENCE, needs_program, needs_unix

ROOT = str(Path(__file__).parents[2])
WAITING = """
import os, time
from nkr_tui.common.workers import in_order
from tests.common.test_workers import numbered

os.cpu_count = lambda: 2
for _, pid in in_order(numbered, range(100), in_background=True):
    print(pid, flush=True)
    time.sleep(60)
"""


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    monkeypatch.setenv("PYTHONPATH", ROOT)


def numbered(task, refused=None):
    yield task, os.getpid()
    if task == refused:
        raise Refusal("No.")
    yield task + 0.5, os.getpid()


def is_running(pid):
    needs_unix("process table to ask")
    needs_program("ps")
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout
    return state.strip()[:1] not in (b"", b"Z")


def test_results_come_in_order_from_other_processes():
    numbers, pids = zip(*in_order(numbered, range(20), in_background=True), strict=True)
    assert numbers == tuple(half / 2 for half in range(40))
    assert len(set(pids) - {os.getpid()}) == len(set(pids)) == 2


def test_a_short_job_starts_no_process():
    assert {pid for _, pid in in_order(numbered, range(5), in_background=True)} == {os.getpid()}


def test_an_error_comes_after_all_that_came_before_it():
    numbers = []
    with pytest.raises(Refusal, match="No"):
        for number, _ in in_order(partial(numbered, refused=2), range(20), in_background=True):
            numbers.append(number)
    assert numbers == [0, 0.5, 1, 1.5, 2]


def test_a_job_that_is_dropped_ends_its_workers():
    with closing(in_order(numbered, range(100), in_background=True)) as results:
        _, pid = next(results)
        assert is_running(pid)
    assert not is_running(pid)


def test_a_worker_does_not_outlive_a_killed_process():
    with subprocess.Popen([sys.executable, "-c", WAITING], stdout=subprocess.PIPE) as process:
        pid = int(process.stdout.readline())
        process.kill()
    deadline = time.monotonic() + PATIENCE
    while is_running(pid):
        assert time.monotonic() < deadline
        time.sleep(0.02)


class FillsACache:
    """A lock cannot be pickled, and nor can a cache while it grows."""

    def __call__(self, task):
        self.cache = threading.Lock()
        time.sleep(0.01)
        yield os.getpid()


def test_a_job_that_changes_as_it_runs_here_still_reaches_the_workers():
    assert len(set(in_order(FillsACache(), range(20)))) == 2
