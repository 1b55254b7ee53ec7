"""Finding pages by their words, as those are typed."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from nkr_tui.book.names import ICON, UNSPACED, folded_words, without_number
from nkr_tui.book.pages import MOST_PAGES, BookPage
from nkr_tui.common.text import blank_between_words, fold_text, shortened

EXCERPT_LENGTH = 120
_MOST_WORDS = 20
# Fewer letters than this are found only at the start of a word.
_SHORTEST_PART = 3
_UNSPACED = re.compile(f"[{UNSPACED}]")
_MARKUP = re.compile(
    r"^[-+>#\s]+(?:\[.\] )?|\[![^\]]{1,80}\][-+]?|!?\[\[(?:[^\[\]]{0,300}[|#])?|\]\]"
    r"|\]\([^()]{0,300}\)|</?[a-z][^<>]{0,300}>|<!--|-->|%%|[*`]|\[(?=[^\[\]]{0,300}\]\()"
    r"|(?<!\w)_+|_++(?!\w)|" + ICON
)


class PageHit(NamedTuple):
    page: BookPage
    excerpt: str


class _Entry(NamedTuple):
    names: str
    text: str
    page: BookPage
    backlinks: int


@lru_cache(maxsize=6 * MOST_PAGES)
def _searchable(text: str) -> str:
    """Line for line, the folded words, each with spaces before it and after it."""
    folded = (line.lower() if line.isascii() else fold_text(line) for line in text.split("\n"))
    return "".join([f"\n {blank_between_words(line)} " for line in folded]) + "\n"


def _phrase(words: Sequence[str]) -> re.Pattern[str]:
    """Words in a row, with any punctuation or markup between them."""
    return re.compile(" *".join(map(re.escape, words)))


class PageIndex:
    def __init__(self, pages: Iterable[tuple[BookPage, int]]) -> None:
        """Each page comes with its number of backlinks."""
        self._entries = [
            _Entry(_names(page), _searchable(page.text), page, backlinks)
            for page, backlinks in pages
        ]
        # The last search, and what had its words. One more letter need look no further than that.
        self._last: tuple[Sequence[str], list[_Entry]] = (), self._entries

    def search(self, typed: str, limit: int) -> list[PageHit]:
        """Pages that have the letters only inside a word, as Undercrypt has crypt, come last."""
        words = folded_words(typed)[:_MOST_WORDS]
        starts = [word if _UNSPACED.match(word) else f" {word}" for word in words]
        parts = [it.lstrip() if len(it) > _SHORTEST_PART else it for it in starts]
        near = self._near(parts) if words else []
        best = _ranked(starts, near, limit)
        if len(best) < limit:
            known = {entry.page.id for entry in best}
            rest = [it for it in near if it.page.id not in known]
            best += _ranked(parts, rest, limit - len(best))
        wanted = [_phrase(starts), *(_phrase([it]) for it in (*starts, *parts))]
        return [PageHit(it.page, _excerpt(it, wanted)) for it in best]

    def _near(self, parts: Sequence[str]) -> list[_Entry]:
        before, entries = self._last
        narrows = all(any(old in part for part in parts) for old in before)
        found = _having(parts, entries if narrows else self._entries)
        self._last = parts, found
        return found


def _names(page: BookPage) -> str:
    names = "\n".join((page.title, without_number(page.title), *page.aliases))
    return re.sub("  +", " ", _searchable(names))


def _having(words: Sequence[str], entries: list[_Entry]) -> list[_Entry]:
    for word in sorted(words, key=len, reverse=True):
        entries = [it for it in entries if word in it.names or word in it.text]
    return entries


def _ranked(words: Sequence[str], entries: list[_Entry], limit: int) -> list[_Entry]:
    """Names come first: whole, then by their start. Of two, the one that is linked to more."""
    if len(words) == 1:  # all that lack it in their names are alike, so the first few will do
        [word] = words
        others = (it for it in entries if word not in it.names and word in it.text)
        entries = [*(it for it in entries if word in it.names), *islice(others, limit)]
    phrase, in_a_row = "".join(words), _phrase(words)
    whole, opening = f"\n{phrase} \n", f"\n{phrase}"

    def rank(entry: _Entry) -> tuple[int, ...]:
        names = entry.names
        missing = len([word for word in words if word not in names])
        if missing:
            return 3, len(words) > 1 and not in_a_row.search(entry.text), missing
        closeness = 0 if whole in names else 1 if opening in names else 2
        return closeness, -entry.backlinks, len(entry.page.title)

    return sorted(_having(words, entries), key=rank)[:limit]


def _excerpt(entry: _Entry, wanted: Sequence[re.Pattern[str]]) -> str:
    """The line with the first of `wanted` that the text has, or else its opening line."""
    text = entry.page.text
    match = next(filter(None, (it.search(entry.text) for it in wanted)), None)
    if not match:
        body = re.sub(r"(?s)\A---\n.*?\n---(?:\n|\Z)", "", text[:4000])
        lines = (_plain(line[: 4 * EXCERPT_LENGTH]) for line in body.split("\n"))
        return shortened(next(filter(None, lines), ""), EXCERPT_LENGTH)
    number, found = entry.text.count("\n", 0, match.start()), re.sub("  +", " ", match[0])
    line = _plain(text.split("\n", number)[number - 1])
    folded, word = fold_text(line), found.split()[0]
    at = max(folded.find(found), 0) or max(folded.find(word), 0)
    if at < EXCERPT_LENGTH // 3:
        return shortened(line, EXCERPT_LENGTH)
    # Folding changes lengths but not spaces, so the place is found by counting words.
    start = folded.count(" ", 0, at) - 3
    rest = line.split(" ", start)[-1] if start > 0 else line[at - 10 :]
    return shortened(f"…{rest}", EXCERPT_LENGTH)


def _plain(line: str) -> str:
    return " ".join(_MARKUP.sub("", line).replace("|", " ").split())
