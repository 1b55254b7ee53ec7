"""One search over pages, sheets and tables. The log's hits come from the table, and follow."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from nkr_tui.book.blocks import PageBlock
from nkr_tui.common.text import fold, fold_text
from nkr_tui.game.book_entities import Handout
from nkr_tui.game.characters import TRAIT_KINDS, Character
from nkr_tui.game.view import View
from nkr_tui.present.book.page_row import Subject, ThreadList

MOST_OF_A_KIND = 40


class Found(NamedTuple):
    subject: Subject | Handout
    title: str
    # What it is, or where.
    note: str
    excerpt: str = ""


class _Searched(NamedTuple):
    """A sheet, a table or a handout."""

    found: Found
    lines: tuple[str, ...]
    # Of the title and the lines.
    folded: str


class BookFinder:
    """Searches one view, as often as a key is typed."""

    def __init__(self, view: View) -> None:
        self._view = view

    def find(self, text: str) -> list[Found]:
        """Those whose names match come first."""
        words, book = fold_text(text).split(), self._view.book
        found = [
            Found(page, page.title, getattr(book.pages.get(page.parent), "title", ""), excerpt)
            for page, excerpt in book.search(text, MOST_OF_A_KIND)
        ]
        sheets, *others = (_matching(words, kind) for kind in self._searched)
        for kind in (sheets, _in_pins(words, self._view), *others):
            found += islice(kind, MOST_OF_A_KIND)
        return sorted(found, key=lambda it: not all(word in fold(it.title) for word in words))

    @cached_property
    def _searched(self) -> Sequence[Sequence[_Searched]]:
        """The book's own tables, and the GM's handouts, are found as its pages."""
        view = self._view
        tables = (
            _searched(it, it.name, "table", (row.label for row in it.rows)) for it in view.tables
        )
        handouts = (
            _searched(it, it.title, "handout", map(block_text, it.blocks)) for it in view.handouts
        )
        return [*map(_sheet, view.characters)], [*tables], [] if view.seat.is_gm else [*handouts]


def _searched(subject: Subject | Handout, title: str, note: str, lines: Iterable[str]) -> _Searched:
    lines = tuple(lines)
    return _Searched(Found(subject, title, note), lines, fold_text("\n".join((title, *lines))))


@lru_cache(maxsize=2048)
def _sheet(character: Character) -> _Searched:
    traits = (", ".join(it.name for it in character.traits(kind)) for kind in TRAIT_KINDS)
    lines = (*traits, *(it.text for it in character.fields), *character.notes.splitlines())
    return _searched(character, character.name, "NPC" if character.npc else "party", lines)


def _matching(words: Sequence[str], things: Sequence[_Searched]) -> Iterator[Found]:
    """Each with its first line that has a word that the title lacks."""
    for word in words:
        things = [it for it in things if word in it.folded]
    for found, lines, _ in things:
        wanted = [word for word in words if word not in fold(found.title)]
        having = (line.strip() for line in lines if any(word in fold(line) for word in wanted))
        yield found._replace(excerpt=next(having, ""))


def _in_pins(words: Sequence[str], view: View) -> Iterator[Found]:
    for pin in (it for it in view.pins if all(word in fold(it.text) for word in words)):
        subject = view.book.pages.get(pin.on) or view.state.get(Character, pin.on) or ThreadList()
        title = getattr(subject, "name", "") or getattr(subject, "title", "Open threads")
        yield Found(subject, title, "pinned", pin.text)


def block_text(block: PageBlock) -> str:
    return " ".join((block.text, *(it.text for row in block.rows for cell in row for it in cell)))
