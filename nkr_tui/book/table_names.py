"""Names for the book's tables, of which many are only called Encounters or Treasure."""

from collections import Counter
from collections.abc import Sequence

from nkr_tui.book.names import folded
from nkr_tui.book.pages import BookPage
from nkr_tui.rules.tables import RandomTable, UniqueNames, with_note


def unique_tables(paths: Sequence[Sequence[BookPage]]) -> dict[str, list[RandomTable]]:
    """The tables of the last page of each path. Namesakes are told apart by the page above."""
    uses = Counter(folded(table.name) for path in paths for table in path[-1].tables)
    names = UniqueNames()
    found: dict[str, list[RandomTable]] = {}
    for path in paths:
        file = next((page.file for page in reversed(path) if page.file), path[0].title)
        for table in path[-1].tables:
            name = table.name
            if uses[folded(name)] > 1:
                titles = (page.title for page in reversed(path))
                name = with_note(name, next((it for it in titles if _adds_to(name, it)), ""))
            found.setdefault(path[-1].id, []).append(table.but(name=names.free(name), file=file))
    return found


def _adds_to(name: str, title: str) -> bool:
    return not folded(title).startswith(folded(name)) and folded(title) not in folded(name)
