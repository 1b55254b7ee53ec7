"""Finding pages by their words, as those are typed."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from nkr_tui.book.names import folded_words, without_number
from nkr_tui.book.pages import MOST_PAGES, BookPage

EXCERPT_LENGTH = 120
_MOST_WORDS = 20
# Scripts that put no spaces between words: Thai, Lao, Burmese, Khmer, Japanese and Chinese.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff]")
_MARKUP = re.compile(
    r"^[-+>#\s]+(?:\[.\] )?|\[![\w|-]+\][-+]?|!?\[\[|\]\]|\]\([^()]*\)|</?[a-z][^<>]*>"
    r"|<!--|-->|%%|[*`\[]|(?<!\w)_+|_+(?!\w)"
)


class Hit(NamedTuple):
    page: BookPage
    excerpt: str


@lru_cache(maxsize=6 * MOST_PAGES)
def _searchable(text: str) -> str:
    """Line for line, the folded words, each with a space before it."""
    return "\n".join(f" {' '.join(folded_words(line))} " for line in text.split("\n"))


class SearchIndex:
    def __init__(self, pages: Iterable[BookPage]) -> None:
        self._entries = [
            (page, _searchable(_names(page)), _searchable(page.text)) for page in pages
        ]

    def search(self, typed: str, limit: int) -> list[Hit]:
        words = folded_words(typed)[:_MOST_WORDS]
        starts = [word if _UNSPACED.match(word) else f" {word}" for word in words]
        found = self._entries if words else []
        for start in sorted(starts, key=len, reverse=True):
            found = [it for it in found if start in it[1] or start in it[2]]
        phrase = "".join(starts)

        def rank(entry: tuple[BookPage, str, str]) -> tuple[int, int]:
            page, names, text = entry
            if phrase in names:
                lines = f"\n{names}\n"
                closeness = (f"\n{phrase} \n" not in lines) + (f"\n{phrase}" not in lines)
                return closeness, not page.file
            missing = sum(start not in names for start in starts)
            if not missing:
                return 3, 0
            return 4 if phrase in text else 5, missing

        best = sorted(found, key=rank)[:limit]
        return [Hit(page, _excerpt(page.text, text, [phrase, *starts])) for page, _, text in best]


def _names(page: BookPage) -> str:
    return "\n".join((page.title, without_number(page.title), *page.aliases))


def _excerpt(text: str, searchable: str, starts: Sequence[str]) -> str:
    """The line with the first of `starts` that the text has, or else its opening line."""
    at = next((at for at in map(searchable.find, starts) if at >= 0), None)
    if at is None:
        body = re.sub(r"\A---\n.*?\n---\n", "", text[:4000], flags=re.DOTALL)
        lines = (_plain(line[: 4 * EXCERPT_LENGTH]) for line in body.split("\n"))
        return _cut(next(filter(None, lines), ""))
    number = searchable.count("\n", 0, at)
    line = text.split("\n", number + 1)[number]
    # Folding changes lengths, so the place in the line is found by counting words.
    before = searchable.count(" ", searchable.rfind("\n", 0, at) + 1, at)
    lead = re.match(rf"(?:[\W_]*+[^\W_]++){{0,{max(before - 5, 0)}}}\S*", line)
    start = lead.end() if lead and before > 8 else 0
    return _cut("…" * bool(start) + _plain(line[start : start + 4 * EXCERPT_LENGTH]))


def _plain(line: str) -> str:
    return " ".join(_MARKUP.sub("", line).replace("|", " ").split())


def _cut(line: str) -> str:
    return line if len(line) <= EXCERPT_LENGTH else f"{line[: EXCERPT_LENGTH - 1].rstrip()}…"
