"""One search over pages, sheets and tables. The log's hits come from the table, and follow."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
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


def find_in_view(text: str, view: View) -> list[Found]:
    """Those whose names match come first."""
    words = fold_text(text).split()
    pages = (
        Found(hit.page, hit.page.title, _parent_title(hit.page.parent, view), hit.excerpt)
        for hit in view.book.search(text, MOST_OF_A_KIND)
    )
    others = (_in_sheets(words, view), _in_pins(words, view), _in_tables(words, view))
    found = [*pages, *(it for kind in others for it in islice(kind, MOST_OF_A_KIND))]
    found += _in_handouts(words, view) if not view.seat.is_gm else ()
    return sorted(found, key=lambda it: not all(word in fold(it.title) for word in words))


def _parent_title(id: str, view: View) -> str:
    return view.book.pages[id].title if id in view.book.pages else ""


def _excerpt(words: list[str], title: str, lines: Iterable[str], folded: str) -> str | None:
    """The first line with a word that the title lacks. None unless all the words are there."""
    if not all(word in folded for word in words):
        return None
    wanted = [word for word in words if word not in fold(title)]
    return next((it.strip() for it in lines if any(word in fold(it) for word in wanted)), "")


@lru_cache(maxsize=2048)
def _folded(lines: tuple[str, ...]) -> str:
    return fold_text("\n".join(lines))


def _matching(
    words: list[str], subject: Subject | Handout, title: str, note: str, lines: Iterable[str]
) -> Iterator[Found]:
    lines = tuple(lines)
    if (excerpt := _excerpt(words, title, lines, _folded((title, *lines)))) is not None:
        yield Found(subject, title, note, excerpt)


@lru_cache(maxsize=2048)
def _sheet_lines(character: Character) -> tuple[str, ...]:
    traits = (", ".join(it.name for it in character.traits(kind)) for kind in TRAIT_KINDS)
    return (*traits, *(it.text for it in character.fields), *character.notes.splitlines())


def _in_sheets(words: list[str], view: View) -> Iterator[Found]:
    for it in view.characters:
        yield from _matching(words, it, it.name, "NPC" if it.npc else "party", _sheet_lines(it))


def _in_pins(words: list[str], view: View) -> Iterator[Found]:
    for pin in view.pins:
        subject = view.book.pages.get(pin.on) or view.state.get(Character, pin.on) or ThreadList()
        title = getattr(subject, "name", "") or getattr(subject, "title", "Open threads")
        if all(word in fold(pin.text) for word in words):
            yield Found(subject, title, "pinned", pin.text)


def _in_tables(words: list[str], view: View) -> Iterator[Found]:
    """The book's own tables are found as its pages."""
    for table in view.tables:
        yield from _matching(words, table, table.name, "table", (it.label for it in table.rows))


def _in_handouts(words: list[str], view: View) -> Iterator[Found]:
    for it in view.handouts:
        yield from _matching(words, it, it.title, "handout", map(block_text, it.blocks))


def block_text(block: PageBlock) -> str:
    return " ".join((block.text, *(it.text for row in block.rows for cell in row for it in cell)))
