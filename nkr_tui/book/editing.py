"""Pages that are written in the app."""

from collections.abc import Callable, Sequence

from nkr_tui.book.book import Book
from nkr_tui.book.page_contents import with_contents, with_thread_ids
from nkr_tui.book.pages import BookEdit, BookPage, check_page_count, check_page_size
from nkr_tui.book.parsing import clean_markdown, front_matter, with_front_matter_first
from nkr_tui.book.sections import divide, nested
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import clean_name

NewId = Callable[[], str]
_MOST_DEPTH = 50


def edit_page(book: Book, page_id: str, title: str, text: str, new_id: NewId) -> BookEdit:
    """The page is first in the edit. Headings in its text become its first children."""
    page = book.page(page_id)
    if front_matter(page.text):
        text = with_front_matter_first(text)
    return _written(book, renamed(page, _title(title)), text, new_id)


def add_page(book: Book, title: str, text: str, parent_id: str, new_id: NewId) -> BookEdit:
    """The new page is first in the edit, and last under its parent."""
    if parent_id and len(book.path(book.page(parent_id))) >= _MOST_DEPTH:
        raise Refusal(f"Pages can be at most {_MOST_DEPTH} deep.")
    order = max((it.order + 1 for it in book.children(parent_id)), default=0)
    page = BookPage(id=new_id(), title=_title(title), parent=parent_id, order=order)
    return _written(book, page, text, new_id)


def remove_page(book: Book, page_id: str) -> BookEdit:
    """The pages under it take its place. An import does not bring it back as it was."""
    page = book.page(page_id)
    parent = book.parent_id(page)
    later = (it.order for it in book.children(parent) if it.order > page.order)
    children = book.children(page_id)
    step = (next(later, page.order + 1) - page.order) / (len(children) + 1)
    moved = [it.but(parent=parent, order=page.order + at * step) for at, it in enumerate(children)]
    trace = BookPage(title="", source=page.source, imported=page.imported, dismissed=True)
    return BookEdit(pages=(*moved, trace) if page.source else tuple(moved), removed=(page_id,))


def renamed(page: BookPage, title: str) -> BookPage:
    if title == page.title:
        return page
    former = tuple(it for it in dict.fromkeys((*page.former_titles, page.title)) if it != title)
    return page.but(title=title, heading="", former_titles=former)


def _title(typed: str) -> str:
    if not (title := clean_name(clean_markdown(typed))):
        raise Refusal("A page needs a title.")
    return title


def _written(book: Book, page: BookPage, text: str, new_id: NewId) -> BookEdit:
    own, *sections = divide(clean_markdown(text)).sections
    for section in (own, *sections):
        check_page_size(section.title or page.title, section.text)
    check_page_count(len(book.pages) + len(sections) + (page.id not in book.pages))
    first = min((it.order for it in book.children(page.id)), default=len(sections))
    added: Sequence[BookPage] = [
        it.but(order=it.order + first - len(sections)) for it in nested(sections, page, new_id)
    ]
    pages = [with_contents(it)[0] for it in (page.but(text=own.text), *added)]
    return BookEdit(pages=tuple(with_thread_ids(pages, [page])))
