"""The book's pages, in files that never change. The log and the snapshots hold only their names.

So a launch or a roll reads none of the book, however long it is.
"""

from collections.abc import Sequence
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING

from nkr_tui.book.pages import BookEdit, BookPage
from nkr_tui.game.view import book_of
from nkr_tui.storage.campaign_folder import CampaignFolder, reading
from nkr_tui.storage.checksums import checksum, content, is_sound, with_whole_numbers
from nkr_tui.storage.files import Row, encode, put_file, read_rows

if TYPE_CHECKING:
    from nkr_tui.book.book import Book


TABLE = "pages"


def _rows(edit: BookEdit) -> list[Row]:
    """The first row counts the others, so that a page cannot go missing unnoticed."""
    dumped = (page.model_dump(mode="json", exclude_defaults=True) for page in edit.pages)
    # A row with 3.0 in it is slow to check, and each is checked whenever the book is read.
    pages = map(with_whole_numbers, dumped)
    rows: list[Row] = [{"pages": len(edit.pages), "removed": edit.removed}, *pages]
    return [row | {"checksum": checksum(row)} for row in rows]


def read_edit(path: Path) -> BookEdit:
    with reading(path):
        first, *pages = rows = read_rows(path, TABLE)
        if first["pages"] != len(pages) or not all(map(is_sound, rows)):
            raise ValueError
        read = tuple(BookPage.model_validate(content(row)) for row in pages)
        return BookEdit(pages=read, removed=first["removed"])


class BookFiles:
    """Any thread may use it. Each file is read once."""

    def __init__(self, campaign_folder: CampaignFolder) -> None:
        self._campaign_folder = campaign_folder
        self._edits: dict[str, BookEdit] = {}
        self._last: tuple[Sequence[str], Book] | None = None
        self._lock = RLock()

    def write(self, name: str, edit: BookEdit) -> None:
        put_file(self._campaign_folder.book_file(name), encode(TABLE, _rows(edit)))
        self._edits[name] = edit

    def read(self, name: str) -> BookEdit:
        with self._lock:
            if name not in self._edits:
                self._edits[name] = read_edit(self._campaign_folder.book_file(name))
            return self._edits[name]

    def book(self, names: Sequence[str]) -> "Book":
        with self._lock:
            if not self._last or names != self._last[0]:
                self._last = names, book_of([self.read(name) for name in names])
            return self._last[1]
