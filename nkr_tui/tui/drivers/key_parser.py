"""Turning what a terminal sends into keys, even when a slow link splits a sequence in two."""

import re
from collections.abc import Iterator
from time import monotonic

from textual import events
from textual.message import Message

from nkr_tui.tui.input_queue import NOT_ESCAPE
from nkr_tui.tui.textual_internals import BRACKETED_PASTE_END, BRACKETED_PASTE_START, XTermParser

ESC = "\x1b"
# How long a lone Esc waits for the rest of a sequence, and how late that rest may still come.
ESCAPE_SECONDS = 0.03
LATE_SECONDS = 0.7
# A paste whose end never comes would swallow every key after it.
PASTE_SECONDS = 5
LONGEST_PASTE = 400_000

_SEQUENCE = re.compile(r"\x1b(\[\[[A-E]|\[[0-?]{0,28}[ -/]?[@-Z\\-~]|O[A-DFHMPQRS])")
_UNFINISHED = re.compile(r"\x1b(\[\[|\[[0-?]{0,28}[ -/]?|O)?")
# What Option with an arrow or Backspace sends on a Mac.
_BY_WORD = (f"{ESC}b", f"{ESC}f", f"{ESC}\x7f")


class KeyParser:
    """It stands in for Textual's parser, and hands that only whole sequences."""

    def __init__(self, debug: bool = False) -> None:
        self._parser = XTermParser()
        self._held = ""
        self._paste: str | None = None
        self._heard = 0.0
        # Whether the last thing sent was an Esc that nothing followed.
        self._escaped = False

    def feed(self, data: str) -> Iterator[Message]:
        if self._escaped and not self._held and monotonic() - self._heard < LATE_SECONDS:
            self._held = ESC
        self._escaped &= bool(self._held)
        in_one_piece = not self._held
        self._held, self._heard = self._held + data, monotonic()
        while self._held:
            if self._paste is not None:
                yield from self._read_paste()
                if self._paste is not None:
                    return
            elif not self._held.startswith(ESC):
                yield from self._parsed(self._take(len(self._held.partition(ESC)[0])))
            elif _UNFINISHED.fullmatch(self._held):
                return
            else:
                yield from self._read_sequence(in_one_piece)
                in_one_piece = True

    def tick(self) -> Iterator[Message]:
        """Drivers call this whenever nothing has arrived for a moment."""
        quiet = monotonic() - self._heard
        if self._paste is not None:
            if quiet > PASTE_SECONDS:
                self._held += BRACKETED_PASTE_END
                yield from self._read_paste()
        elif self._held == ESC and quiet > ESCAPE_SECONDS:
            yield from self._escape()
            self._escaped = True
        elif self._held and quiet > LATE_SECONDS:
            yield from self._escape()
            yield from self._parsed(self._take(len(self._held)))

    def _take(self, length: int) -> str:
        taken, self._held = self._held[:length], self._held[length:]
        return taken

    def _escape(self) -> Iterator[Message]:
        self._take(1)
        if not self._escaped:
            yield events.Key("escape", ESC)
        self._escaped = False

    def _read_sequence(self, in_one_piece: bool) -> Iterator[Message]:
        if match := _SEQUENCE.match(self._held):
            if self._escaped:
                yield events.Key(NOT_ESCAPE, None)
            self._escaped, sequence = False, self._take(match.end())
            if sequence == BRACKETED_PASTE_START:
                self._paste = ""
            else:
                yield from self._parsed(sequence)
        elif in_one_piece and self._held in _BY_WORD:
            yield from self._parsed(self._take(2))
        else:
            yield from self._escape()

    def _read_paste(self) -> Iterator[Message]:
        text, end, rest = self._held.partition(BRACKETED_PASTE_END)
        # The end's marker may itself be split.
        cut = len(text) if end else max(len(text) - len(BRACKETED_PASTE_END), 0)
        self._paste, self._held = f"{self._paste}{text[:cut]}"[:LONGEST_PASTE], text[cut:] + rest
        if end:
            pasted, self._paste = self._paste.replace("\x00", ""), None
            yield events.Paste(pasted)

    def _parsed(self, text: str) -> list[Message]:
        """A sequence that is malformed or unknown is dropped, and not typed as letters."""
        parser = self._parser
        try:
            parsed = list(parser.feed(text))
        except (ValueError, ArithmeticError):
            parsed = []
        if not parsed:
            self._parser = XTermParser()
            for kept in ("terminal_size", "terminal_pixel_size", "mouse_pixels"):
                setattr(self._parser, kept, getattr(parser, kept))
        return parsed
