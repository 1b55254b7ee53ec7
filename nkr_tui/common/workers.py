"""Sharing a long job between the cores, in processes that cannot outlive it.

A worker ends when its input closes, however this process ends. Those of multiprocessing stay on
after a kill, print a traceback each at ctrl+c, and cannot be started under Textual's stderr.
"""

import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from queue import SimpleQueue
from typing import IO, Generic, TypeVar

from nkr_tui.common.tuning import tune

Task = TypeVar("Task")
Result = TypeVar("Result")
Job = Callable[[Task], Iterable[Result]]

# Each takes about 60 MB, and past this many they wait for the process that gathers their results.
MOST_CORES = 6
# Starting a worker takes about as long as two tasks.
TASKS_PER_CORE = 3
# A worker can leave its result in the pipe, and need not wait for each part to be read.
PIPE_BYTES = 1 << 20
BACKGROUND_NICENESS = 10


def in_order(
    job: Job[Task, Result], tasks: Sequence[Task], in_background: bool = False
) -> Generator[Result, None, None]:
    """All that `job` gives for each task in turn. Closing the generator ends the workers.

    A task should take about a tenth of a second, and change nothing. The job, its tasks and its
    results must pickle. In the background, this process is left free, and goes before the workers.
    """
    cores = min(os.cpu_count() or 1, MOST_CORES, len(tasks) // TASKS_PER_CORE)
    if cores < 2:
        for task in tasks:
            yield from job(task)
        return
    # Before any task starts here, since one may fill caches in the job.
    pickled_job = pickle.dumps(job)
    idle: SimpleQueue[Job[Task, Result]] = SimpleQueue()

    def run(task: Task) -> list[Result]:
        runner = idle.get()
        try:
            return list(runner(task))
        finally:
            idle.put(runner)

    with ExitStack() as ending:
        threads = ThreadPoolExecutor(cores, "workers")
        ending.callback(threads.shutdown, cancel_futures=True)
        if not in_background:
            idle.put(job)
        while idle.qsize() < cores:
            worker = _Worker[Task, Result](pickled_job, in_background)
            ending.callback(worker.end)
            idle.put(worker.run)
        started: deque[Future[list[Result]]] = deque()
        for at, task in enumerate(tasks):
            # Only so far ahead, or a slow reader would leave every result in memory.
            ahead = tasks[at + len(started) : at + 3 * cores]
            started += (threads.submit(run, later) for later in ahead)
            done = started.popleft()
            # Done again here, a task that failed raises its own error, after what came before it.
            yield from job(task) if done.exception() else done.result()


class _Worker(Generic[Task, Result]):
    def __init__(self, pickled_job: bytes, in_background: bool) -> None:
        self._unsent = pickled_job
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(BACKGROUND_NICENESS * in_background)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            pipesize=PIPE_BYTES,
            # Out of reach of ctrl+c, on Unix and on Windows.
            process_group=0,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )

    def run(self, task: Task) -> list[Result]:
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(self._unsent)
        self._unsent = b""
        _send(task, self._process.stdin)
        results: list[Result] = pickle.load(self._process.stdout)
        return results

    def end(self) -> None:
        with suppress(OSError), self._process:  # a task may be left unsent in the pipe
            self._process.kill()


def _send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _work() -> None:
    tune()
    if sys.platform != "win32":  # Windows itself favours the window in front
        os.nice(int(sys.argv[1]))
    job = pickle.load(sys.stdin.buffer)
    while True:
        _send(list(job(pickle.load(sys.stdin.buffer))), sys.stdout.buffer)


if __name__ == "__main__":
    _work()
