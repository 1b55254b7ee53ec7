"""From Markdown files to pages. Their ids hold only until they are merged into a book."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count
from pathlib import PurePosixPath

from nkr_tui.book.editing import check_page_count
from nkr_tui.book.layout import DEFINITION, lay_out
from nkr_tui.book.names import file_name, folded, folded_words, link_key, without_suffix
from nkr_tui.book.page_contents import as_title, named_properties, with_contents
from nkr_tui.book.pages import BookPage
from nkr_tui.book.parsing import clean_markdown, front_matter, trimmed
from nkr_tui.book.sections import Section, divide, nested
from nkr_tui.common.refusal import placed
from nkr_tui.common.text import quoted

_INDEX_NAMES = ("index", "_index", "readme")
_BRACKETED = re.compile(r"\[([^\[\]\n]+)\](?![:(])")


@dataclass
class BookReading:
    pages: list[BookPage] = field(default_factory=list)
    # What stays as text though it was meant as more, each after the name of its file.
    faults: list[str] = field(default_factory=list)


def read_book(files: Mapping[str, str], source: str, alone: bool = False) -> BookReading:
    """`files` has each text by its path in the folder. `alone` is for one file with no folder."""
    return _Reader(files, source, alone).read()


class _Reader:
    def __init__(self, files: Mapping[str, str], source: str, alone: bool) -> None:
        self._files, self._source, self._alone = files, source, alone
        self._ids: Iterator[str] = (f"new {number}" for number in count())
        self._pages: list[BookPage] = []
        self._file_of: dict[str, str] = {}
        self._faults: list[str] = []
        self._folders = {"": ""}

    def read(self) -> BookReading:
        notes = _folder_notes(self._files)
        for file in sorted(self._files, key=lambda it: (_sort_key(notes.get(it) or it), it)):
            place = notes.get(file, file)
            top = self._read_file(file, self._folder(_parent(place)), notes.get(file, ""))
            if file in notes:
                self._folders[place] = top.id
            check_page_count(len(self._pages))
        pages = []
        for order, page in enumerate(self._pages):
            file = self._file_of.get(page.id, "")
            with placed(file):
                page, faults = with_contents(page.but(order=order, source=self._source))
            pages.append(page.but(imported=page.digest))
            self._faults += [
                f"{file}: on the page {quoted(page.title)}, {it} It stays as text." for it in faults
            ]
        return BookReading(pages, self._faults)

    def _folder(self, path: str) -> str:
        if path not in self._folders:
            parent = self._folder(_parent(path))
            title = as_title(path.rpartition("/")[2]) or "Untitled"
            page = BookPage(id=next(self._ids), title=title, parent=parent, file=f"{path}/")
            self._pages.append(page)
            self._folders[path] = page.id
        return self._folders[path]

    def _read_file(self, file: str, parent: str, folder: str) -> BookPage:
        text = clean_markdown(self._files[file])
        (own, *sections), closed = divide(text)
        if closed:
            self._faults.append(
                f"{file}: a closing {closed} is missing, so the rest of the file is part of the "
                f"page {quoted(sections[-1].title if sections else file_name(file))}."
            )
        name = file_name(folder or file)
        stated = named_properties(own.text, "title").get("title")
        title = as_title(stated) if isinstance(stated, str) and "{{" not in stated else ""
        own = own._replace(title=title or as_title(name.replace("_", " ")) or "Untitled")
        if self._is_its_heading(own, sections, name):
            first, *sections = sections
            own = first._replace(text=trimmed(f"{own.text}\n\n{first.text}"))
        top = BookPage(
            id=next(self._ids),
            title=own.title,
            heading=own.heading,
            text=own.text,
            parent=parent,
            file=file,
        )
        defined = {folded(label): to for label, to in DEFINITION.findall(text)}
        for page in (top, *nested(sections, top, lambda: next(self._ids))):
            used = dict.fromkeys(_BRACKETED.findall(page.text) if defined else ())
            references = tuple((it, defined[folded(it)]) for it in used if folded(it) in defined)
            self._pages.append(page.but(references=references))
            self._file_of[page.id] = file
        return top

    def _is_its_heading(self, own: Section, sections: list[Section], name: str) -> bool:
        """Whether the first heading is the title of the whole file, and not of a part of it."""
        if not sections:
            return False
        first, *others = sections
        if link_key(first.title) in (link_key(name), link_key(own.title)):
            return True
        if any(it.level <= first.level for it in others) or _has_words(own.text):
            return False
        named, headed = set(folded_words(name)), set(folded_words(first.title))
        named = {word for word in named if not re.fullmatch(r"(?:ch|chapter|part)?[0-9]*", word)}
        is_close = named <= headed or folded(name) in _INDEX_NAMES
        return self._alone or (first.level == 1 and is_close)


def _has_words(text: str) -> bool:
    body = text[len(front_matter(text)) :]
    blocks = [it.block for it in lay_out(body) if not it.block.secret] if body.strip() else []
    return any(block.rows or not all(it.secret for it in block.words) for block in blocks)


def _parent(path: str) -> str:
    return path.rpartition("/")[0]


def _folder_notes(files: Mapping[str, str]) -> dict[str, str]:
    """The files that stand for a folder: Coast.md in it or beside it, or its index."""
    folders = {it.as_posix() for file in files for it in PurePosixPath(file).parents[:-1]}
    by_stem = {folded(without_suffix(file)): file for file in files}
    notes: dict[str, str] = {}
    for folder in sorted(folders):
        inside = (f"{folder}/{name}" for name in (folder.rpartition("/")[2], *_INDEX_NAMES))
        found = (by_stem.get(folded(stem)) for stem in (folder, *inside))
        if file := next((it for it in found if it and it not in notes), None):
            notes[file] = folder
    return notes


def _sort_key(path: str) -> list[list[tuple[int, str]]]:
    """An index comes first, and Room 2 comes before Room 10."""
    return [
        [
            (-1, "") if part in _INDEX_NAMES else (int(digits or 10**9), part)
            for digits, part in re.findall(r"([0-9]{1,9})|([^0-9]+)", folded(name))
        ]
        for name in without_suffix(path).split("/")
    ]
