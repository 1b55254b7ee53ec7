"""A page as the GM sees it, and what is left of that for players."""

from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

from nkr_tui.book.blocks import PageBlock, Words
from nkr_tui.book.book import Book
from nkr_tui.book.inline import tidied
from nkr_tui.book.layout import hidden, lay_out
from nkr_tui.book.mentions import KnownNames, with_mentions
from nkr_tui.book.names import file_name, folded
from nkr_tui.book.pages import BookPage

Cell = tuple[Words, ...]

_known_names = lru_cache(maxsize=8)(KnownNames)


def page_blocks(
    book: Book, page: BookPage, npcs: Collection[str] = (), tables: Collection[str] = ()
) -> tuple[PageBlock, ...]:
    """`npcs` and `tables` are names that become links, as those of the book's own tables do."""
    return _page_blocks(book, page, tuple(npcs), tuple(tables))


@lru_cache(maxsize=32)
def _page_blocks(
    book: Book, page: BookPage, npcs: tuple[str, ...], tables: tuple[str, ...]
) -> tuple[PageBlock, ...]:
    return tuple(_Linker(book, page, npcs, tables).blocks())


class _Linker:
    def __init__(
        self, book: Book, page: BookPage, npcs: tuple[str, ...], tables: tuple[str, ...]
    ) -> None:
        self._book, self._page = book, page
        self._known = (_known_names("npc", npcs), _known_names("table", tables), book.table_names)

    def blocks(self) -> Iterator[PageBlock]:
        yield from self._rest_of_heading()
        threads = {thread.line: thread.id for thread in self._page.threads}
        names = [table.name for table in self._book.tables_on(self._page.id)]
        tables = list(zip(self._page.table_lines, names, strict=False))[::-1]
        for placed in lay_out(self._page.text, self._page.references):
            block = self._linked(placed.block)
            if block.kind == "thread":
                yield block.but(target=threads.get(placed.start, ""))
                continue
            names = []
            while tables and tables[-1][0] < placed.end:
                names.append(tables.pop()[1])
            if block.kind == "table" and names:
                block = block.but(target=names.pop(0))
            # A list, or a table beside another, is rolled from a line of its own.
            for name in names:
                link = Words(text=name, link="table", target=name)
                yield PageBlock(kind="paragraph", words=(link,), target=name, secret=True)
            yield block

    def _rest_of_heading(self) -> Iterator[PageBlock]:
        """A heading is shown if it has what a title cannot: a comment, a link, or great length."""
        for block, _, _ in lay_out(f"# {self._page.heading}") if self._page.heading else ():
            if any(it.secret or it.link for it in block.words):
                yield hidden(self._linked(block))
            elif self._page.title.endswith("…") and block.text != self._page.title:
                yield self._linked(block)

    def _linked(self, block: PageBlock) -> PageBlock:
        if block.kind == "stock":
            return block
        rows = tuple(tuple(map(self._cell, row)) for row in block.rows)
        return block.but(words=self._cell(block.words), rows=rows)

    def _cell(self, words: Cell) -> Cell:
        return tuple(linked for it in words for linked in self._followed(it))

    def _followed(self, words: Words) -> Iterable[Words]:
        if not words.link:
            return with_mentions(words, self._known)
        file, _, place = words.target.partition("#")
        if page := self._book.link_finder.page_for(words.target, self._page):
            tables = self._book.tables_on(page.id)
            meant = [it for it in tables if folded(f"^{it.block_id}") == folded(place)]
            if meant := meant or (list(tables) if words.link == "table" else []):
                said = meant[0].name if words.secret else words.text
                return [words.but(text=said, link="table", target=meant[0].name)]
            return [words.but(link="page", target=page.id)]
        for names in self._known:
            if name := names.get(place) or names.get(file_name(file)):
                return [words.but(link=names.kind, target=name)]
        return [words.but(link="", target="")]


def without_secrets(blocks: Iterable[PageBlock]) -> tuple[PageBlock, ...]:
    """What players get. Links to pages keep their ids, which say nothing."""
    shown = []
    for block in blocks:
        if not block.secret and block.kind not in ("thread", "stock"):
            words = (tuple if block.kind == "code" else tidied)(_public(block.words))
            rows = _public_rows(block.rows)
            if rows or "".join(it.text for it in words).strip():
                # A passage's title is the GM's cue, such as "If they fail".
                label = "" if block.kind == "passage" else block.label
                shown.append(block.but(words=words, rows=rows, label=label, target=""))
    return tuple(shown)


def _public(words: Cell) -> list[Words]:
    return [
        it.but(link="", target="") if it.link in ("table", "npc") else it
        for it in words
        if not it.secret
    ]


def _public_rows(rows: tuple[tuple[Cell, ...], ...]) -> tuple[tuple[Cell, ...], ...]:
    columns = zip(*([tidied(_public(cell)) for cell in row] for row in rows), strict=True)
    kept = zip(*(column for column in columns if any(column)), strict=True)
    return tuple(row for at, row in enumerate(kept) if not at or any(row))
