"""The sessions, newest first, one of them opened to show its outline."""

from collections.abc import Callable, Iterable, Iterator

from nkr_tui.game.entries import Entry
from nkr_tui.journal.digest import Digest, in_a_line
from nkr_tui.rules.text import counted
from nkr_tui.ui.keys import keys
from nkr_tui.ui.pane import Row
from nkr_tui.ui.review.contents import Bookmark, Contents
from nkr_tui.ui.spans import BLANK, Line, Span, crop, prose, spread, wrap

_INDENT = Span("  ")


class SessionsPane(Contents):
    BINDINGS = keys("sessions", ("right", "unfold", ""), ("left", "fold", ""))

    def __init__(self, pointed: Callable[[], None]) -> None:
        super().__init__("Sessions", "sessions", pointed)
        self.digests: dict[int, Digest] = {}
        self.complete = False
        self._open: int | None = None

    def take(self, digests: Iterable[Digest]) -> None:
        first = not self.digests
        self.digests.update((digest.number, digest) for digest in digests)
        if first and self.digests:
            self._open = max(self.digests)
            self._pointed()
        self.changed()

    def make_rows(self, width: int) -> Iterator[Row]:
        if self.complete and not self.digests:
            yield Row(prose("Nothing has been played yet. Sessions will appear here.", width))
        for number in sorted(self.digests, reverse=True):
            digest = self.digests[number]
            yield from _opened(digest, width) if number == self._open else [_closed(digest)]
            yield Row([BLANK])

    def action_unfold(self) -> None:
        if self.bookmark:
            self._open = self.bookmark.session
            self.changed()

    def action_fold(self) -> None:
        if self.bookmark:
            self.cursor, self._open = str(self.bookmark.session), None
            self.changed()
            self.moved()

    async def clicked(self, again: bool) -> None:
        self.action_unfold()
        await super().clicked(again)


def _heading(digest: Digest, arrow: str, more: Iterable[Line]) -> Row:
    title = (Span(f"{arrow} ", "muted"), Span(digest.heading, "bold"))
    lines = [title, *((_INDENT, *line) for line in ((Span(digest.facts, "muted"),), *more))]
    return Row(lines, Bookmark(digest.number, digest.first), str(digest.number))


def _highlight(entry: Entry) -> Line:
    return (Span(in_a_line(entry), (entry.roll and entry.roll.grade) or "mixed"),)


def _closed(digest: Digest) -> Row:
    company = [(Span(digest.company, "muted"),)] if digest.company else []
    return _heading(digest, "▸", [*company, *map(_highlight, digest.highlights[:1])])


def _opened(digest: Digest, width: int) -> Iterator[Row]:
    about = ((digest.company, "muted"), (digest.summary, "italic"))
    told = (prose(text, width - 2, style)[:4] for text, style in about if text)
    yield _heading(digest, "▾", (line for lines in told for line in lines))
    for scene in digest.scenes:
        rolls = (Span(counted(scene.rolls, "roll"), "muted"),) if scene.rolls else ()
        line = spread((Span("  ─ ", "border"), Span(scene.title, "accent")), rolls, width)
        yield Row([line], Bookmark(digest.number, scene.entry), f"scene {scene.entry}")
    for entry in digest.highlights:
        brief = crop(_highlight(entry), 2 * width)
        lines = [(_INDENT, *line) for line in wrap(brief, width - 2, 2)]
        yield Row(lines, Bookmark(digest.number, entry.id), f"highlight {entry.id}")
