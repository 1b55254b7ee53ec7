"""Progress on one line of the terminal."""

import sys
from time import monotonic

import click

# A job that is done sooner than this shows no progress.
QUIET_SECONDS = 0.5


class ProgressLine:
    def __init__(self) -> None:
        self._due = monotonic() + QUIET_SECONDS
        self._shown = ""

    def show(self, words: str) -> None:
        if words != self._shown and monotonic() > self._due and sys.stderr.isatty():
            click.echo(words.ljust(len(self._shown)) + "\r", err=True, nl=False)
            self._shown = words
