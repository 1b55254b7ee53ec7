"""Bringing imported pages into a book that may already have them, changed or not."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from nkr_tui.book.book import Book
from nkr_tui.book.editing import NewId, renamed
from nkr_tui.book.matching import match_pages
from nkr_tui.book.names import first_few
from nkr_tui.book.page_contents import as_title, with_thread_ids
from nkr_tui.book.pages import BookEdit, BookPage, check_page_count
from nkr_tui.book.sources import arrival, split_unread
from nkr_tui.common.text import NAME_LIMIT, quoted

_MOST_NAMED = 10
_APP_VERSION = " (as edited in nkr)"


@dataclass(frozen=True)
class Merged:
    edit: BookEdit = field(default_factory=BookEdit)
    notes: list[str] = field(default_factory=list)
    added: int = 0
    updated: int = 0
    removed: int = 0
    # By its id in the import, the id of each page that the book did not have.
    new_ids: Mapping[str, str] = field(default_factory=dict)


def merge(
    book: Book, imported: Sequence[BookPage], new_id: NewId, unread: Collection[str] = ()
) -> Merged:
    """`unread` has the paths that the import skipped. Their pages are not taken to be gone."""
    if not imported:
        return Merged()
    check_page_count(len(imported))
    new, earlier, top = arrival(book, imported)
    # Only the book's own export comes with its ids. A heading that was renamed there has none.
    listed = {at: book.pages[at] for at in new.pages if at in book.pages}
    nearby = [page for at in new.pages for page in book.children(at)]
    known = match_pages(list({it.id: it for it in (*earlier, *nearby)}.values()), new, top, listed)
    skipped = _dismissed(book, new, known)
    new = _without(new, skipped)
    # A page that was cut and is now pasted back gets its id again, and with that its state of play.
    former = match_pages(_may_return(book, new), new, top, known)
    ids = {at: former[at].id if at in former else new_id() for at in new.pages} | {"": top}
    orders = _orders(book, new, known, ids)

    pages, copies, both = [], [], []
    for page in new.pages.values():
        place = {"id": ids[page.id], "parent": ids[new.parent_id(page)], "order": orders[page.id]}
        if old := known.get(page.id):
            page, is_both = _reconciled(old, page, is_export=bool(listed))
            if is_both:
                copies.append(_app_version(old, new_id()))
                both.append(page)
        else:
            page = page.but(imported=page.digest, exported=("", ""))
        pages.append(page.but(**place))

    matched = {page.id for page in known.values()}
    missing = [page for page in earlier if page.id not in matched]
    gone, not_read = split_unread(book, missing, imported[0].source, unread)
    kept = [page for page in gone if page.digest != page.imported]
    removed = {page.id: page for page in gone if page.digest == page.imported}
    check_page_count(len(book.pages) + len(pages) - len(known) + len(copies) - len(removed))
    pages = with_thread_ids([*pages, *copies], [*former.values(), *removed.values()])
    changed = {page.id: page for page in pages if page != book.pages.get(page.id)}
    changed |= {page.id: page.but(source="", imported="") for page in kept}
    for page in book.pages.values():
        if page.parent in removed and page.id not in matched and page.id not in removed:
            parent = _parent_among(book, page, removed)
            changed[page.id] = changed.get(page.id, page).but(parent=parent)
    notes = list(_notes(both, kept, list(removed.values()), skipped))
    if not_read:
        notes.append(f"Not read this time, and left as before: {_titles(not_read)}.")
    added = len(new.pages) - len(known) + len(copies)
    updated = sum(_differs(book.pages[at], changed[at]) for at in matched & changed.keys())
    edit = BookEdit(pages=tuple(changed.values()), removed=tuple(removed))
    new_ids = {at: ids[at] for at in new.pages if at not in known}
    return Merged(edit, notes, added, updated, len(removed), new_ids)


def _may_return(book: Book, new: Book) -> list[BookPage]:
    """Removed pages of the same source, and any with the very words of an imported one."""
    sources = {page.source for page in new.pages.values()}
    digests = {page.digest for page in new.pages.values() if page.text} if book.gone else set()
    return [page for page in book.gone if page.source in sources or page.imported in digests]


def _dismissed(book: Book, new: Book, known: Mapping[str, BookPage]) -> list[BookPage]:
    """Pages that were removed in the app, and are as they were. With none left, all come back."""
    unknown = [page for page in new.pages.values() if page.id not in known and known]
    return [page for page in unknown if (page.source, page.digest) in book.dismissed]


def _without(book: Book, pages: Sequence[BookPage]) -> Book:
    gone = {page.id for page in pages}
    left = (
        page.but(parent=_parent_among(book, page, gone), order=order)
        for order, page in enumerate(book.pages.values())
        if page.id not in gone
    )
    return Book([BookEdit(pages=tuple(left))]) if gone else book


def _parent_among(book: Book, page: BookPage, gone: Container[str]) -> str:
    """The nearest page above it that is not gone."""
    return next((it.id for it in book.path(page)[-2::-1] if it.id not in gone), "")


def _reconciled(old: BookPage, new: BookPage, is_export: bool) -> tuple[BookPage, bool]:
    """The version that the book is to have, and whether both sides had changed."""
    in_book, in_file = old.imported, old.imported
    if is_export and new.exported[0]:
        in_book, in_file = old.exported if old.exported[0] == new.exported[0] else new.exported
    elif is_export and old.exported[1]:  # its heading was changed there
        in_book, in_file = old.exported
    page = old if new.digest == in_file != old.digest else new
    is_both = page.text != old.text and old.digest not in (in_book, in_file)
    page = page.but(former_titles=renamed(old, page.title).former_titles, exported=old.exported)
    if is_export:
        page = page.but(exported=(new.exported[0], new.digest))
    if is_export and old.source != new.source:
        # To the file that it first came from, this is an edit like one made in the app.
        return page.but(source=old.source, file=old.file, imported=old.imported), is_both
    return page.but(source=new.source, file=new.file, imported=new.digest), is_both


def _differs(old: BookPage, new: BookPage) -> bool:
    return (old.digest, old.parent, old.order) != (new.digest, new.parent, new.order)


def _app_version(old: BookPage, page_id: str) -> BookPage:
    """A page under the imported one. Its tables and threads would only double that one's."""
    title = as_title(old.title[: NAME_LIMIT - len(_APP_VERSION)] + _APP_VERSION)
    return BookPage(
        id=page_id, title=title, parent=old.id, order=-1, text=old.text, links=old.links
    )


def _orders(
    book: Book, new: Book, known: dict[str, BookPage], ids: dict[str, str]
) -> dict[str, float]:
    """Pages keep their numbers where they can, so that one new heading changes one page."""
    families = defaultdict(list)
    for page in new.pages.values():
        families[page.parent].append(page.id)
    orders: dict[str, float] = {}
    for parent, family in families.items():
        stayed = {at for at in family if at in known and known[at].parent == ids[parent]}
        last = max((it.order for it in book.children(ids[parent])), default=-1)
        last = min((known[at].order - 1 for at in stayed), default=last)
        waiting: list[str] = []
        for at in family:
            if at in stayed and known[at].order > last + 1e-6:
                step = (known[at].order - last) / (len(waiting) + 1)
                orders.update((it, last + step * n) for n, it in enumerate(waiting, 1))
                orders[at] = last = known[at].order
                waiting = []
            else:
                waiting.append(at)
        orders.update((it, last + n) for n, it in enumerate(waiting, 1))
    return orders


def _notes(
    both: Sequence[BookPage],
    kept: Sequence[BookPage],
    removed: Sequence[BookPage],
    skipped: Sequence[BookPage],
) -> Iterator[str]:
    if both:
        yield (
            f"Changed both here and in the file: {_titles(both)}. Both versions are kept: "
            f"yours is under the page, with{_APP_VERSION} after its title."
        )
    if kept:
        yield f"Gone from the file, but kept since it was edited here: {_titles(kept)}."
    if removed:
        yield f"Gone from the file, and removed: {_titles(removed)}."
    if skipped:
        yield f"Removed here, and left out until the file changes it: {_titles(skipped)}."


def _titles(pages: Sequence[BookPage]) -> str:
    return first_few([quoted(page.title) for page in pages], _MOST_NAMED, "more page")
