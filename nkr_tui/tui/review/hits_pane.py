"""What a search has found, with the words that matched picked out."""

import re
from collections.abc import Callable, Iterator, Sequence

from nkr_tui.common.text import fold
from nkr_tui.game.entries import Entry
from nkr_tui.journal.wording import tags, wording
from nkr_tui.link.review_queries import Hits
from nkr_tui.tui.drawing.entries import outcome_span
from nkr_tui.tui.drawing.rows import ListRow
from nkr_tui.tui.drawing.spans import BLANK, Line, Span, prose, spread, wrap
from nkr_tui.tui.review.contents import Bookmark, Contents
from nkr_tui.tui.widgets.pane import Pane

# More hits are asked for when the cursor comes this near to the last.
LOOK_AHEAD = 6
NOTHING = "Nothing matches. Try fewer words or filters."


class HitsPane(Contents):
    def __init__(self, pointed: Callable[[], None]) -> None:
        super().__init__("Search", "hits", pointed)
        self.entries: Sequence[Entry] = ()
        self._words: Sequence[str] = ()
        self._more = False
        self._absence = ""

    @property
    def active(self) -> bool:
        """The arrows move its cursor from the search field too."""
        return self.screen.focused is self or not isinstance(self.screen.focused, Pane)

    @property
    def screenful(self) -> int:
        return min(self.app.size.height // 3 + LOOK_AHEAD // 2, 100)

    @property
    def wants_more(self) -> bool:
        return self._more and self.cursor in map(_row_id, self.entries[-LOOK_AHEAD:])

    def show(self, hits: Hits, words: Sequence[str], afresh: bool) -> None:
        self.entries, self._words, self._more = hits.entries, words, hits.more
        self._absence = NOTHING if hits.complete else "Looking…"
        if afresh and hits.entries:
            self.cursor = _row_id(hits.entries[0])
        self.changed()

    def show_count(self, hits: Hits) -> None:
        self.heading = hits.words
        self.redraw()

    async def action_slide(self, lines: int) -> None:
        """It is the cursor's nearing the end that asks for more hits."""
        self.action_move(max(lines // 3, 2) if lines > 0 else min(lines // 3, -2))

    def refuse(self, reason: str) -> None:
        self.entries, self._more, self._absence, self.heading = (), False, reason, "Search"
        self.changed()

    def extend(self, hits: Hits) -> None:
        self.entries, self._more = (*self.entries, *hits.entries), hits.more
        self.changed()

    def make_rows(self, width: int) -> Iterator[ListRow]:
        if not self.entries:
            yield ListRow(prose(self._absence, width, "muted"))
        for entry in self.entries:
            where = f"Session {entry.session}{entry.scene and f' · {entry.scene}'}"
            roll = entry.roll
            outcome = (outcome_span(roll),) if roll and roll.label else ()
            lines = [spread((Span(where, "muted"),), outcome, width)]
            lines += _gist(entry, self._words, width)
            yield ListRow(lines, _row_id(entry))
            yield ListRow([BLANK])


def _row_id(entry: Entry) -> str:
    return Bookmark(entry.session, entry.id).id()


def _gist(entry: Entry, words: Sequence[str], width: int) -> Sequence[Line]:
    """The entry's opening, and one more line if the words are not in that or in its outcome."""
    opening, *rest = (" ".join(str(line).split()) for line in wording(entry))
    labels = (Span(f"[{tag}] ", "mixed" if tag == "★" else "secret") for tag in tags(entry))
    lines = wrap((*labels, *_excerpt(opening, words, 2 * width - 12)), width)[:3]
    shown = _plain(f"{opening} {entry.roll.label if entry.roll else ''}")
    missing = [word for word in words if word not in shown]
    found = next((text for text in rest if any(word in _plain(text) for word in missing)), "")
    return (*lines, _excerpt(found, missing, width)) if found else lines


def _plain(text: str) -> str:
    """Folded letter by letter, so that a place in it is the same place in the text."""
    return text.lower() if text.isascii() else "".join(fold(c)[:1] or " " for c in text)


def _excerpt(text: str, words: Sequence[str], room: int) -> Line:
    pattern = "|".join(map(re.escape, words))
    found = [match.span() for match in re.finditer(pattern, _plain(text))] if words else []
    start = 0
    if found and len(text) > room and found[0][1] > room - 8:
        # From the start of a word, shortly before the first match.
        first = found[0][0]
        lead = max(min(first - room // 3, len(text) - room + 1), 0)
        start = text.find(" ", lead, first) + 1 or first
    end = start + room
    spans, at = [Span("…" * bool(start), "muted")], start
    for left, right in (span for span in found if span[0] < end):
        spans += [Span(text[at:left]), Span(text[left:right], "accent bold underline")]
        at = right
    return (*spans, Span(text[at:end]), Span("…" * (len(text) > max(at, end)), "muted"))
