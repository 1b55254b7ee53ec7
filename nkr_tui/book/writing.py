"""A book as Markdown files. Pages stay in the files that they came from, so links still work."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from posixpath import dirname

from nkr_tui.book.book import Book
from nkr_tui.book.file_names import Paths
from nkr_tui.book.manifest import ListedPage
from nkr_tui.book.names import file_name, without_suffix
from nkr_tui.book.pages import BookPage
from nkr_tui.book.parsing import front_matter, trimmed
from nkr_tui.book.sections import divide, heading_for

_LEVELS = 6


@dataclass
class Written:
    files: dict[str, str] = field(default_factory=dict)
    pages: list[ListedPage] = field(default_factory=list)


def write_book(book: Book, done: Mapping[str, bool], paths: Paths) -> Written:
    """`done` says, by its id, whether a thread is ticked."""
    written = Written()
    places: dict[str, ListedPage] = {}
    # The folders that will have files in them, and so need none of their own.
    files = (PurePosixPath(page.file) for page in book.pages.values() if not page.is_folder)
    filled = {paths.folder(str(above)) for file in files for above in file.parents[:-1]}
    for page in book.pages.values():
        if page.id in places:
            continue
        if page.is_folder and not page.text and paths.folder(page.file) in filled:
            filled.remove(paths.folder(page.file))
            places[page.id] = _listed(book, page, page, paths.folder(page.file), whole_file=True)
            continue
        path = _path_for(book, page, places, paths)
        inner = _in_same_file(book, page)
        ticked = {it.id: _ticked(it, done) for it in (page, *(it for it, _ in inner))}
        opening, headed = _opening(ticked[page.id], file_name(path))
        sections = [(ticked[it.id], depth + 1) for it, depth in inner]
        text = _joined(opening, sections)
        if sections and not _reads_back(text, sections):
            # Markup that was left open in one page would run on into the next.
            text, inner = _joined(opening, []), []
        written.files[path] = text
        places[page.id] = _listed(book, page, ticked[page.id], path, whole_file=True, headed=headed)
        places |= {it.id: _listed(book, it, ticked[it.id], path) for it, _ in inner}
    written.pages = [places[at] for at in book.pages]
    return written


def _listed(
    book: Book,
    page: BookPage,
    ticked: BookPage,
    path: str,
    whole_file: bool = False,
    headed: bool = False,
) -> ListedPage:
    return ListedPage(
        id=page.id,
        parent=book.parent_id(page),
        title=page.title,
        former_titles=page.former_titles,
        path=path,
        whole_file=whole_file,
        headed=headed,
        file=page.file,
        digest=page.digest,
        written=ticked.digest,
    )


def _path_for(book: Book, page: BookPage, places: Mapping[str, ListedPage], paths: Paths) -> str:
    """A page that has no file of its own goes in a folder named for the file above it."""
    if page.file:
        return paths.file(dirname(page.file), file_name(page.file))
    above = places[parent].path if (parent := book.parent_id(page)) else ""
    return paths.file("/".join(without_suffix(above).split("/")[:3]), page.title)


def _in_same_file(book: Book, top: BookPage) -> list[tuple[BookPage, int]]:
    """The pages under it that can be headings, each with its depth."""
    waiting = [] if top.is_folder else [(it, 1) for it in reversed(book.children(top.id))]
    found = []
    while waiting:
        page, depth = waiting.pop()
        if not page.file and depth < _LEVELS:
            found.append((page, depth))
            waiting += [(it, depth + 1) for it in reversed(book.children(page.id))]
    return found


def _ticked(page: BookPage, done: Mapping[str, bool]) -> BookPage:
    changed = [it for it in page.threads if done.get(it.id, it.done) != it.done]
    lines = page.text.split("\n") if changed else [page.text]
    for thread in changed:
        mark = "[ ]" if thread.done else "[x]"
        lines[thread.line] = re.sub(r"\[.\]", mark, lines[thread.line], count=1)
    return page.but(text="\n".join(lines))


def _opening(page: BookPage, name: str) -> tuple[str, bool]:
    """A file's own text, and whether that has a heading because its name is not its title."""
    front = front_matter(page.text)
    rest = trimmed(page.text[len(front) :])
    is_plain = page.title == name and not page.heading
    # The reader joins what is above and below the heading with one blank line.
    if is_plain or not (page.heading or trimmed(f"{front}\n\n{rest}") == page.text):
        return page.text, False
    return "\n\n".join(filter(None, (front, f"# {_heading(page)}", rest))), True


def _heading(page: BookPage) -> str:
    return page.heading or heading_for(page.title)


def _joined(opening: str, sections: Sequence[tuple[BookPage, int]]) -> str:
    parts = (part for it, level in sections for part in (f"{'#' * level} {_heading(it)}", it.text))
    return "\n\n".join(filter(None, (opening, *parts))) + "\n"


def _reads_back(text: str, sections: Sequence[tuple[BookPage, int]]) -> bool:
    found = [(it.title, it.text) for it in divide(trimmed(text)).sections if it.level > 1]
    return found == [(page.title, page.text) for page, _ in sections]
