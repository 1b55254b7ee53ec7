"""The blocks of a page, drawn."""

from collections.abc import Sequence
from functools import lru_cache

from rich.cells import cell_len

from nkr_tui.book.blocks import PageBlock, Words
from nkr_tui.tui.drawing.spans import Line, Span, fit, joined, prose, styled, width_of, wrap

# Longer lines are hard to read.
WIDEST_TEXT = 96
NARROWEST_COLUMN = 8
_STYLES = {"": "", "strong": "bold", "emphasis": "italic", "code": "mixed"}
_LINK_STYLES = {"page": "accent underline", "npc": "accent underline"}
_GAP = Span("  ")

ChosenLink = tuple[str, str]  # (kind, target)


def is_tight(before: object, block: object) -> bool:
    """Whether a block follows the one before it with no empty line."""
    if not (isinstance(before, PageBlock) and isinstance(block, PageBlock)):
        return not isinstance(block, PageBlock)
    lists = ("item", "thread")
    listed = before.kind in lists and block.kind in lists
    return (listed and before.label.endswith(":") == block.label.endswith(":")) or bool(
        before.kind == "heading" and before.depth
    )


def _spans(words: Sequence[Words], style: str, chosen: ChosenLink | None) -> Line:
    def span(it: Words) -> Span:
        look = _LINK_STYLES.get(it.link, "die-bonus bold") if it.link else ""
        look = f"{style} {_STYLES[it.style]} {'secret' * it.secret} {look}"
        if not it.link:
            return Span(it.text, look)
        click = f"click_link({it.link!r}, {it.target!r})"
        return Span(it.text, f"{look} reverse" if (it.link, it.target) == chosen else look, click)

    return tuple(map(span, words))


def _beside(first: Span, rest: Span, line: Line, width: int) -> list[Line]:
    lines = wrap(line, max(width - cell_len(first.text), 8))
    return [(rest if y else first, *it) for y, it in enumerate(lines)]


@lru_cache(maxsize=256)
def page_block_lines(
    block: PageBlock, width: int, chosen: ChosenLink | None = None
) -> Sequence[Line]:
    """`chosen` is the link that has the cursor."""
    style = "secret" if block.secret else ""
    if block.kind == "table":
        return _table_lines(block, width, style, chosen)
    width = min(width, WIDEST_TEXT)
    match block.kind:
        case "heading":
            return wrap(
                _spans(block.words, "bold" if block.depth else "accent bold", chosen), width
            )
        case "passage":
            look = "muted" if block.done else "accent"
            number = f"{'✓' if block.done else block.label}"
            first, rest = Span(f"{number}┃ ", look), Span(f"{' ' * len(number)}┃ ", look)
            return _beside(first, rest, _spans(block.words, "italic", chosen), width)
        case "callout":
            bar = Span("┆ ", style or "muted")
            title = block.label or "GM only" * block.secret
            label = (
                (Span(f"{title}: " if block.words else title, f"{style} bold"),) if title else ()
            )
            return _beside(bar, bar, (*label, *_spans(block.words, style, chosen)), width)
        case "item" | "thread":
            thread = block.kind == "thread"
            mark = ("[x]" if block.done else "[ ]") if thread else block.label or "•"
            first = Span(f"{'  ' * min(block.depth, 4)}{mark} ", "accent" if thread else "muted")
            words = _spans(block.words, "muted" if block.done else style * (not thread), chosen)
            return _beside(first, Span(" " * cell_len(first.text)), words, width)
        case "code" | "stock":
            return prose(block.text, width, "muted")
    return wrap(_spans(block.words, style, chosen), width)


def _table_lines(block: PageBlock, width: int, style: str, chosen: ChosenLink | None) -> list[Line]:
    headings, *rows = [[_spans(cell, style, chosen) for cell in row] for row in block.rows] or [[]]
    headings = [styled(cell, "bold") for cell in headings]
    lines: list[Line] = [(Span(f"◇ {block.target}", "die-bonus bold"),)] if block.target else []
    shown = [row for row in (headings, *rows) if any(map(width_of, row))]
    widths = _column_widths(shown, width)
    if not widths:
        for row in rows:
            for place, (name, cell) in enumerate(zip(headings, row, strict=False)):
                label = (*styled(name, "muted"), Span(" ")) if width_of(name) else ()
                lines += _beside(Span("  " if place else "• "), _GAP, (*label, *cell), width)
        return lines
    for row in shown:
        cells = [wrap(cell, size) for cell, size in zip(row, widths, strict=False)]
        for y in range(max(map(len, cells))):
            parts = (
                fit(it[y] if y < len(it) else (), w) for it, w in zip(cells, widths, strict=False)
            )
            lines.append(joined(parts, _GAP))
    return lines


def _column_widths(rows: Sequence[Sequence[Line]], width: int) -> list[int]:
    """The widest give way first. There are none if the columns cannot stand side by side."""
    count = max(map(len, rows), default=0)
    needed = [max([1, *(width_of(row[n]) for row in rows if n < len(row))]) for n in range(count)]
    room = width - len(_GAP.text) * (count - 1)
    for widest in range(width, NARROWEST_COLUMN - 1, -1):
        if sum(widths := [min(it, widest) for it in needed]) <= room:
            return widths
    return []
