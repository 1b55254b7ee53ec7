"""Books from Markdown, by the path that an import takes."""

from itertools import count

from nkr_tui.book.book import Book
from nkr_tui.book.merging import merge
from nkr_tui.book.reading import read_book
from nkr_tui.book.showing import page_blocks, without_secrets

_numbers = count()


def new_id():
    return f"id{next(_numbers)}"


class Shelf:
    """A book and the edits that made it."""

    def __init__(self, files=None, source="/prep/vault"):
        self.edits = []
        self.book = Book()
        if files is not None:
            self.take(files, source)

    def apply(self, edit):
        self.edits.append(edit)
        self.book = Book(self.edits)
        return edit

    def take(self, files, source="/prep/vault", manifest=None):
        """Text alone is one file."""
        alone = isinstance(files, str)
        files = {"Adventure.md": files} if alone else files
        reading = read_book(files, source, alone, manifest)
        self.faults = reading.faults
        merged = merge(self.book, reading.pages, new_id)
        self.apply(merged.edit)
        return merged

    def __getitem__(self, name):
        (page,) = self.book.named(name)
        return page

    @property
    def outline(self):
        book = self.book
        return [" / ".join(it.title for it in book.path(page)) for page in book.pages.values()]

    def blocks(self, name, **names):
        return page_blocks(self.book, self[name], **names)

    def shown(self, name):
        return without_secrets(self.blocks(name))


def every_word(blocks):
    cells = (cell for block in blocks for row in block.rows for cell in row)
    return [it for words in (*(block.words for block in blocks), *cells) for it in words]


def said(blocks):
    return " ".join([*(block.label for block in blocks), *(it.text for it in every_word(blocks))])
