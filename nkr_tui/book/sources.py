"""Which pages of a book came from the file or folder that is being imported."""

from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import PurePosixPath
from posixpath import basename
from typing import NamedTuple

from nkr_tui.book.book import Book
from nkr_tui.book.names import folded
from nkr_tui.book.pages import BookEdit, BookPage, source_key


class Arrival(NamedTuple):
    new: Book
    # The pages of the book that it is a later version of.
    earlier: list[BookPage]
    # The page that its top pages go under.
    parent: str = ""


def arrival(book: Book, imported: Sequence[BookPage]) -> Arrival:
    source = imported[0].source
    for page in book.pages.values():
        if page.file and page.source and source_key(page.file, page.source) == source:
            return _as_part(book, page, imported)
    new = Book([BookEdit(pages=tuple(imported))])
    sources = {it.source for it in book.pages.values() if f"{it.source}/".startswith(f"{source}/")}
    sources -= {""}
    # The book's own export may be an old one, so what it lacks is not gone.
    if not sources and not any(at in book.pages for at in new.pages):
        sources = _moved_sources(book, new, source)
    return Arrival(new, [page for page in book.pages.values() if page.source in sources])


def split_unread(
    book: Book, pages: Sequence[BookPage], source: str, unread: Collection[str]
) -> tuple[list[BookPage], list[BookPage]]:
    """The pages that are gone from a folder, and those whose files were there but not read."""
    skipped = {PurePosixPath(source_key(path, source)) for path in unread}
    holding = {folder for path in skipped for folder in path.parents}
    gone: list[BookPage] = []
    not_read: list[BookPage] = []
    for page in pages:
        file = book.file_page(page).file
        # The page came with its file alone, with this folder or one around it, or before a move.
        keys = (page.source, source_key(file, page.source), source_key(file, source))
        paths = list(map(PurePosixPath, keys))
        stays = any(not skipped.isdisjoint((it, *it.parents)) for it in paths)
        stays = stays or (page.is_folder and not holding.isdisjoint(paths[1:]))
        (not_read if stays else gone).append(page)
    return gone, not_read


def _as_part(book: Book, top: BookPage, imported: Sequence[BookPage]) -> Arrival:
    """One file or folder of a vault that was imported whole."""
    folder = top.file if top.is_folder else ""
    pages = tuple(
        page.but(source=top.source, file=page.file and (folder + page.file if folder else top.file))
        for page in imported
    )
    under = [page for page in book.under(top.id) if page.source == top.source]
    new = Book([BookEdit(pages=pages)])
    if top.is_folder:
        return Arrival(new, under, top.id)
    in_file = [it for it in under if book.file_page(it) == top]
    return Arrival(new, [top, *in_file], top.parent)


def _moved_sources(book: Book, new: Book, source: str) -> set[str]:
    """Those with mostly the same pages, or with the same name and mostly the same outline."""
    written = [page for page in book.pages.values() if page.source and page.text]
    digests = {page.digest for page in new.pages.values() if page.text}
    outline = {_path(new, page) for page in new.pages.values()}
    same = Counter(page.source for page in written if page.imported in digests)
    placed = Counter(page.source for page in written if _path(book, page) in outline)
    return {
        known
        for known, size in Counter(page.source for page in written).items()
        if (2 * same[known] > max(size, len(digests)) and same[known] > 1)
        or (basename(known) == basename(source) and 2 * max(same[known], placed[known]) > size)
    }


def _path(book: Book, page: BookPage) -> tuple[str, ...]:
    return tuple(folded(it.title) for it in book.path(page))
