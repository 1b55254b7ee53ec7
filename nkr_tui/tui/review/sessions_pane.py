"""The sessions, newest first, one of them opened to show its outline."""

from collections.abc import Callable, Iterable, Iterator

from nkr_tui.common.text import counted
from nkr_tui.journal.outline import Highlight, SessionOutline
from nkr_tui.tui.drawing.rows import ListRow
from nkr_tui.tui.drawing.spans import BLANK, Line, Span, crop, prose, spread, wrap
from nkr_tui.tui.keys import moving_keys
from nkr_tui.tui.review.contents import Bookmark, Contents

_INDENT = Span("  ")


class SessionsPane(Contents):
    BINDINGS = moving_keys(("right", "unfold"), ("left", "fold"))

    def __init__(self, pointed: Callable[[], None]) -> None:
        super().__init__("Sessions", "sessions", pointed)
        self.outlines: dict[int, SessionOutline] = {}
        self.complete = False
        self._open: int | None = None

    def take(self, outlines: Iterable[SessionOutline]) -> None:
        first = not self.outlines
        self.outlines.update((outline.number, outline) for outline in outlines)
        if first and self.outlines:
            self._open = max(self.outlines)
            self._pointed()
        self.changed()

    def make_rows(self, width: int) -> Iterator[ListRow]:
        if self.complete and not self.outlines:
            yield ListRow(prose("Nothing has been played yet. Sessions will appear here.", width))
        for number in sorted(self.outlines, reverse=True):
            outline = self.outlines[number]
            yield from _opened(outline, width) if number == self._open else [_closed(outline)]
            yield ListRow([BLANK])

    def action_unfold(self) -> None:
        if self.bookmark:
            self._open = self.bookmark.session
            self.changed()

    def action_fold(self) -> None:
        if self.bookmark:
            self.cursor, self._open = _closed(self.outlines[self.bookmark.session]).id, None
            self.changed()
            self.moved()

    async def clicked(self, again: bool) -> None:
        self.action_unfold()
        await super().clicked(again)


def _heading(outline: SessionOutline, arrow: str, more: Iterable[Line]) -> ListRow:
    title = (Span(f"{arrow} ", "muted"), Span(outline.heading, "bold"))
    lines = [title, *((_INDENT, *line) for line in ((Span(outline.facts, "muted"),), *more))]
    return ListRow(lines, Bookmark(outline.number, outline.first).id())


def _highlight(highlight: Highlight) -> Line:
    return (Span(highlight.line, highlight.grade or "mixed"),)


def _closed(outline: SessionOutline) -> ListRow:
    company = [(Span(outline.company, "muted"),)] if outline.company else []
    return _heading(outline, "▸", [*company, *map(_highlight, outline.highlights[:1])])


def _opened(outline: SessionOutline, width: int) -> Iterator[ListRow]:
    about = ((outline.company, "muted"), (outline.summary, "italic"))
    told = (prose(text, width - 2, style)[:4] for text, style in about if text)
    yield _heading(outline, "▾", (line for lines in told for line in lines))
    for scene in outline.scenes:
        rolls = (Span(counted(scene.rolls, "roll"), "muted"),) if scene.rolls else ()
        line = spread((Span("  ─ ", "border"), Span(scene.title, "accent")), rolls, width)
        yield ListRow([line], Bookmark(outline.number, scene.entry).id("scene"))
    for highlight in outline.highlights:
        brief = crop(_highlight(highlight), 2 * width)
        lines = [(_INDENT, *line) for line in wrap(brief, width - 2, 2)]
        yield ListRow(lines, Bookmark(outline.number, highlight.entry).id("highlight"))
