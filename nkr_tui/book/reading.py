"""From Markdown files to pages. Their ids hold only until they are merged into a book."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count
from pathlib import PurePosixPath
from posixpath import basename, dirname

from nkr_tui.book.layout import DEFINITION, lay_out
from nkr_tui.book.manifest import Manifest, as_listed
from nkr_tui.book.names import file_name, folded, folded_words, without_suffix
from nkr_tui.book.page_contents import as_title, named_properties, with_contents
from nkr_tui.book.pages import (
    PAGE_LIMIT,
    STAYS,
    BookPage,
    check_page_count,
    check_page_size,
    source_key,
)
from nkr_tui.book.parsing import clean_markdown, front_matter, trimmed
from nkr_tui.book.sections import Section, divide, nested
from nkr_tui.common.refusal import Refusal, placed
from nkr_tui.common.text import link_key, quoted

_INDEX_NAMES = ("index", "_index", "readme")
# Where a site builder or Templater puts the title.
_TEMPLATE = re.compile(r"\{\{ ?[\w.]*title ?\}\}|<%.*title.*%>")
# With it, a text that is far too long is refused before it is parsed.
_MAY_BE_HEADING = re.compile(r"^ *+(?:#|<[hH][1-6]|[-=]++[ \t]*$).*", re.MULTILINE)
_BRACKETED = re.compile(r"(?<!\[)\[([^\[\]\n]+)\](?![:(])")


@dataclass
class BookReading:
    pages: list[BookPage] = field(default_factory=list)
    # What stays as text though it was meant as more, each after the name of its file.
    faults: list[str] = field(default_factory=list)
    # The files that gave no pages. Each has a fault that says why.
    unread: list[str] = field(default_factory=list)


def read_book(
    files: Mapping[str, str], source: str, alone: bool = False, manifest: Manifest | None = None
) -> BookReading:
    """`files` has each text by its path in the folder. `alone` is for one file with no folder."""
    return _Reader(source, alone, manifest or Manifest()).read(files)


class _Reader:
    def __init__(self, source: str, alone: bool, manifest: Manifest) -> None:
        self._source, self._alone, self._manifest = source_key(source), alone, manifest
        self._listed = {it.path: it for it in manifest.pages if it.whole_file}
        # No page of a book has such an id, nor can a manifest name one.
        self._ids: Iterator[str] = (f" {number}" for number in count())
        self._pages: list[BookPage] = []
        self._paths: dict[str, str] = {}
        self._faults: list[str] = []
        self._unread: list[str] = []
        self._folders = {"": ""}

    def read(self, files: Mapping[str, str]) -> BookReading:
        notes = _folder_notes(files) if not self._listed else {}
        for file in sorted(files, key=lambda it: (_sort_key(notes.get(it) or it), it)):
            self._read_file(file, clean_markdown(files[file]), notes.get(file, ""))
            check_page_count(len(self._pages))
        pages = [it.but(order=at, source=self._source) for at, it in enumerate(self._pages)]
        paths = [self._paths[page.id] for page in pages]
        if self._listed:
            pages = as_listed(pages, self._paths, self._manifest)
        return BookReading(list(map(self._filled, pages, paths)), self._faults, self._unread)

    def _filled(self, page: BookPage, path: str) -> BookPage:
        with placed(path):
            page, faults = with_contents(page)
        place = f"{path}: on the page {quoted(page.title)},"
        self._faults += [f"{place} {fault} It {STAYS}." for fault in faults]
        return page

    def _add(self, page: BookPage, path: str) -> None:
        self._pages.append(page)
        self._paths[page.id] = path

    def _folder(self, path: str) -> str:
        """The id of a folder's page. An export's folders have none unless it lists them."""
        if path not in self._folders:
            self._folders[path] = parent = self._folder(dirname(path))
            entry = self._listed.get(f"{path}/")
            if entry or not any(it.startswith(f"{path}/") for it in self._manifest.files):
                title = entry.title if entry else as_title(basename(path)) or "Untitled"
                page = BookPage(id=next(self._ids), title=title, parent=parent, file=f"{path}/")
                self._add(page, page.file)
                self._folders[path] = page.id
        return self._folders[path]

    def _read_file(self, file: str, text: str, folder: str) -> None:
        """`folder` is the one that the file stands for, if any."""
        try:
            if len(text) > 2 * PAGE_LIMIT:
                check_page_size(file_name(file), max(_MAY_BE_HEADING.split(text), key=len).strip())
            (own, *sections), closed = divide(text)
            own, sections = self._with_title(own, sections, file_name(folder or file), file)
            for section in (own, *sections):
                check_page_size(section.title, max(section.text, section.heading, key=len))
        except Refusal as refusal:
            if self._alone:
                raise Refusal(f"{file}: {refusal}") from None
            self._faults.append(f"{file}: the whole file, since {refusal}")
            self._unread.append(file)
            return
        last = (own, *sections)[-1]
        if closed and (closed[0] not in "`~" or "\n#" in last.text):
            self._faults.append(
                f"{file}: a closing {closed} is missing, so the rest of the file {STAYS} on the "
                f"page {quoted(last.title)}."
            )
        parent = self._folder(dirname(folder or file))
        top = own.as_page(next(self._ids), parent).but(file=file)
        if folder:
            self._folders[folder] = top.id
        defined = {folded(label): to for label, to in DEFINITION.findall(text)}
        for page in (top, *nested(sections, top, lambda: next(self._ids))):
            used = dict.fromkeys(_BRACKETED.findall(page.text) if defined else ())
            references = tuple((it, defined[folded(it)]) for it in used if folded(it) in defined)
            self._add(page.but(references=references), file)

    def _with_title(
        self, own: Section, sections: list[Section], name: str, file: str
    ) -> tuple[Section, list[Section]]:
        """A file's own page, which its first heading may be the title of, and its other pages."""
        stated = named_properties(own.text, "title").get("title")
        title = as_title(stated) if isinstance(stated, str) and not _TEMPLATE.search(stated) else ""
        own = own._replace(title=title or as_title(name.replace("_", " ")) or "Untitled")
        if entry := self._listed.get(file):
            own = own._replace(title=entry.title)
            headed = entry.headed and bool(sections) and sections[0].level == 1
        else:
            headed = self._is_its_heading(own, sections, name)
        if not headed:
            return own, sections
        first, *others = sections
        if _TEMPLATE.fullmatch(first.title):
            first = first._replace(title=own.title, heading=first.heading or first.title)
        return first._replace(text=trimmed(f"{own.text}\n\n{first.text}")), others

    def _is_its_heading(self, own: Section, sections: list[Section], name: str) -> bool:
        """Whether the first heading is the title of the whole file, and not of a part of it."""
        if not sections:
            return False
        first, *others = sections
        names = (link_key(name), link_key(own.title))
        if link_key(first.title) in names or _TEMPLATE.fullmatch(first.title):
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
