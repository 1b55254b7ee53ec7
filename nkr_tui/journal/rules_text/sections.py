"""What a description of the rules is made of, and its plain text."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rich.cells import cell_len

Cells = Sequence[str]


class RulesTable(NamedTuple):
    headings: Cells
    rows: Sequence[Cells]
    # How many columns, at the right, hold figures.
    figures: int = 0

    def lines(self) -> Iterator[str]:
        widths = [
            max(map(cell_len, column)) for column in zip(self.headings, *self.rows, strict=True)
        ]
        for row in (self.headings, *self.rows):
            gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
            cells = (
                gap + cell if at >= len(row) - self.figures else cell + gap
                for at, (cell, gap) in enumerate(zip(row, gaps, strict=True))
            )
            yield "  ".join(cells).rstrip()


class RulesSection(NamedTuple):
    title: str
    body: Sequence[str | RulesTable]


def section(title: str, *body: str | RulesTable) -> RulesSection:
    return RulesSection(title, [part for part in body if part])


def table(headings: Cells, rows: Iterable[Cells], figures: int = 0) -> RulesTable:
    """Without the columns that are empty."""
    rows = list(rows)
    used = [at for at in range(len(headings)) if any(row[at] for row in rows)]
    return RulesTable(
        [headings[at] for at in used], [[row[at] for at in used] for row in rows], figures
    )


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def plain_lines(sections: Iterable[RulesSection], width: int = 0) -> Iterator[str]:
    """Each section's lines are indented under its title. With no width, they are not wrapped."""
    for title, body in sections:
        yield title
        for part in body:
            if isinstance(part, RulesTable):
                yield from (f"    {line}" for line in part.lines())
            else:
                yield from (
                    f"  {it}" for it in (textwrap.wrap(part, width - 2) if width else [part])
                )
