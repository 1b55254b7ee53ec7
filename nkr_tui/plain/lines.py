"""The lines that a seat types, read as commands or as answers."""

from collections.abc import AsyncIterable

from nkr_tui.game.grammar.parse import is_command

# A full stop, or Esc, alone on a line.
ENDINGS = (".", "\x1b")


class Unanswered(Exception):
    """A question was left, or the lines have ended."""


class TypedLines:
    def __init__(self, lines: AsyncIterable[str]) -> None:
        self.ended = False
        self._lines = aiter(lines)
        self._put_back = ""

    async def next(self) -> str:
        if put_back := self._put_back:
            self._put_back = ""
            return put_back
        line = await anext(self._lines, None)
        if line is None:
            self.ended = True
            raise Unanswered
        return line

    async def answer(self) -> str:
        """A command is never an answer: it leaves the question, and is the next line."""
        line = await self.next()
        if is_command(line) and not _is_path(line):
            self._put_back = line
            raise Unanswered
        return line.strip()


def _is_path(line: str) -> bool:
    return line.split()[0].strip("/").count("/") > 0
