"""Telling which imported pages are pages that the book already has."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Mapping, Sequence

from nkr_tui.book.book import Book
from nkr_tui.book.names import folded, folded_words, without_number
from nkr_tui.book.pages import BookPage

# Of the words of two texts, the share that they must have in common to be one page.
_ALIKE = 0.6
# Past this many pairs, only pages with the same parent or title are compared word by word.
_MOST_PAIRS = 100_000


def match_pages(
    candidates: Sequence[BookPage], new: Book, top: str, known: Mapping[str, BookPage]
) -> dict[str, BookPage]:
    """By the id of an imported page, the page that it is: those `known`, and more.

    `top` is the id of the page that the imported ones go under.
    """
    matcher = _Matcher(candidates, new, top)
    matcher.found.update(known)
    if candidates:
        matcher.run()
    return matcher.found


class _Matcher:
    """Takes the surest signs first."""

    def __init__(self, candidates: Sequence[BookPage], new: Book, top: str) -> None:
        self._candidates, self._new, self._top = candidates, new, top
        self.found: dict[str, BookPage] = {}

    def run(self) -> None:
        self._by(lambda page: page.file)
        self._by(lambda page: page.text and (page.imported or page.digest), only_one=True)
        self._under_parents(lambda page: [page.imported or page.digest])
        self._by(lambda page: len(page.text) > 20 and page.text, only_one=True)
        self._under_parents(_titles)
        self._by_children()
        self._under_parents(_titles)
        self._by_words()
        self._by(lambda page: without_number(page.title), only_one=True)
        self._by_children()
        self._under_parents(lambda page: [*_titles(page), page.text])

    def _left(self) -> tuple[list[BookPage], list[BookPage]]:
        taken = {page.id for page in self.found.values()}
        return (
            [page for page in self._candidates if page.id not in taken],
            [page for page in self._new.pages.values() if page.id not in self.found],
        )

    def _by(self, key: Callable[[BookPage], Hashable], only_one: bool = False) -> None:
        """`only_one` asks that no other page on either side has the key, matched or not."""
        old, new = self._left()
        waiting = {key(page): page for page in old}
        sides = (self._candidates, self._new.pages.values()) if only_one and new else ()
        uses = [Counter(map(key, side)) for side in sides]
        for page in new:
            if (sign := key(page)) and sign in waiting and all(it[sign] == 1 for it in uses):
                self.found[page.id] = waiting.pop(sign)

    def _parent(self, page: BookPage) -> str | None:
        """An imported page's parent in the book, if that is known."""
        if page.parent in self.found:
            return self.found[page.parent].id
        return None if page.parent else self._top

    def _under_parents(self, keys: Callable[[BookPage], Sequence[str]]) -> None:
        old, new = self._left()
        waiting: dict[tuple[str | None, str], deque[BookPage]] = defaultdict(deque)
        for page in old:
            for key in filter(None, keys(page)):
                waiting[page.parent, key].append(page)
        taken = set()
        for page in new:
            for key in keys(page):
                namesakes = waiting.get((self._parent(page), key))
                while namesakes and page.id not in self.found:
                    if (known := namesakes.popleft()).id not in taken:
                        taken.add(known.id)
                        self.found[page.id] = known

    def _by_children(self) -> None:
        """A chapter that was renamed still holds most of its pages."""
        old, new = self._left()
        waiting = {page.id: page for page in old}
        for page in reversed(new):
            children = self._new.children(page.id)
            parents = Counter(self.found[it.id].parent for it in children if it.id in self.found)
            for parent, count in parents.most_common(1):
                if parent in waiting and 2 * count > parents.total():
                    self.found[page.id] = waiting.pop(parent)

    def _by_words(self) -> None:
        old, new = self._left()
        if not (old and new):
            return
        words = {page.id: set(folded_words(page.text)) for page in (*old, *new)}
        few = len(old) * len(new) <= _MOST_PAIRS
        near = defaultdict(list)
        for page in old:
            near[None if few else page.parent].append(page)
        pairs = []
        for page in new:
            for known in near.get(None if few else self._parent(page), [])[
                : _MOST_PAIRS // len(new)
            ]:
                shared = len(words[page.id] & words[known.id])
                share = 2 * shared / (len(words[page.id]) + len(words[known.id]) or 1)
                if share >= _ALIKE and shared > 3:
                    pairs.append((share, page, known))
        taken = set()
        for _, page, known in sorted(pairs, key=lambda pair: -pair[0]):
            if page.id not in self.found and known.id not in taken:
                taken.add(known.id)
                self.found[page.id] = known


def _titles(page: BookPage) -> list[str]:
    return [folded(page.title), *map(folded, page.former_titles), without_number(page.title)]
