"""Lines of styled text. Users' words are only ever the text of a span, and never markup."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text


class Span(NamedTuple):
    text: str
    # Names that the theme knows, such as "success bold".
    style: str = ""
    # The action that a click runs.
    click: str = ""


Line = tuple[Span, ...]
BLANK: Line = ()

_CONSOLE = Console(color_system=None)


@lru_cache(maxsize=1024)
def width_of(line: Line) -> int:
    return sum(cell_len(span.text) for span in line)


@lru_cache(maxsize=256)
def crop(line: Line, width: int) -> Line:
    """The line, ending in an ellipsis if it is too wide."""
    if width_of(line) <= width:
        return line
    kept: list[Span] = []
    for span in line if width > 0 else ():
        size = cell_len(span.text)
        if size >= width:
            return (*kept, span._replace(text=set_cell_size(span.text, width - 1) + "…"))
        kept.append(span)
        width -= size
    return tuple(kept)


def fit(line: Line, width: int) -> Line:
    line = crop(line, width)
    return (*line, Span(" " * (width - width_of(line))))


@lru_cache(maxsize=256)
def spread(left: Line, right: Line, width: int) -> Line:
    """One part at each edge. The left gives way."""
    if not right:
        return crop(left, width)
    right = crop(right, max(width - min(width_of(left), width // 2) - 1, 0))
    return (*fit(left, max(width - width_of(right) - 1, 0)), Span(" "), *right)


def styled(line: Line, style: str = "", click: str = "") -> Line:
    return tuple(Span(s.text, f"{s.style} {style}".strip(), s.click or click) for s in line)


def marked(line: Line, words: re.Pattern[str]) -> Line:
    """With what a search has found made to stand out. The pattern is one group."""
    return tuple(
        Span(part, f"{span.style} accent bold" if place % 2 else span.style, span.click)
        for span in line
        for place, part in enumerate(words.split(span.text))
    )


def indented(lines: Iterable[Line], columns: int = 1) -> list[Line]:
    return [(Span(" " * columns), *line) for line in lines]


def joined(parts: Iterable[Line], between: Span) -> Line:
    return tuple(span for part in parts for span in (between, *part))[1:]


@lru_cache(maxsize=512)
def wrap(line: Line, width: int, indent: int = 0) -> tuple[Line, ...]:
    """Break at spaces. Lines after the first are indented."""
    if width_of(line) <= width and not any("\n" in span.text for span in line):
        return (line,)
    text = Text()
    for number, span in enumerate(line):
        text.append(span.text, str(number))
    room = max(width - indent, 2)
    lines: list[Line] = []
    for piece in text.wrap(_CONSOLE, room):
        piece.rstrip()
        spans = (
            line[int(str(s.style))]._replace(text=piece.plain[s.start : s.end]) for s in piece.spans
        )
        lines.append((Span(" " * indent if lines else ""), *spans))
    return tuple(lines)


def prose(text: str, width: int, style: str = "") -> tuple[Line, ...]:
    return wrap((Span(text, style),), width)


def flow(parts: Iterable[Line], width: int, between: str = ", ", indent: int = 0) -> list[Line]:
    """Parts in a row, broken between them rather than inside them."""
    return list(_flowed(tuple(parts), width, between, indent))


@lru_cache(maxsize=512)
def _flowed(parts: tuple[Line, ...], width: int, between: str, indent: int) -> Sequence[Line]:
    lines: list[Line] = []
    margin = Span(" " * indent)
    for part in parts:
        if lines and width_of(lines[-1]) + len(between) + width_of(part) < width:
            lines[-1] = (*lines[-1], Span(between, "muted"), *part)
            continue
        if lines:
            lines[-1] = (*lines[-1], Span(between.rstrip(), "muted"))
        lines += [(margin, *piece) for piece in wrap(part, max(width - indent - 1, 2))]
    return lines
