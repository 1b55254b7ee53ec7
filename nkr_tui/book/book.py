"""The book: its pages in order, and the indexes over them, each built when first needed."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from nkr_tui.book.linking import LinkFinder
from nkr_tui.book.mentions import KnownNames
from nkr_tui.book.names import file_name, folded, without_number
from nkr_tui.book.pages import BookEdit, BookPage, Thread
from nkr_tui.book.search import PageHit, PageIndex
from nkr_tui.book.table_names import unique_tables
from nkr_tui.common.refusal import Refusal
from nkr_tui.rules.tables import RandomTable

_COUNT = re.compile(r"(.*) \(([0-9]{1,4})\)")
_EVERY_KIND_OF_MARKUP = "> [!note]\n> - *a* [[b]] [c](d) <b>e</b> `f` %%g%%\n\n| h |\n|-|\n| i |"


class Book:
    def __init__(self, edits: Iterable[BookEdit] = ()) -> None:
        self._edits = tuple(edits)

    @cached_property
    def _by_id(self) -> dict[str, BookPage]:
        pages: dict[str, BookPage] = {}
        for edit in self._edits:
            for gone in edit.removed:
                pages.pop(gone, None)
            pages.update((page.id, page) for page in edit.pages if not page.dismissed)
        return pages

    @cached_property
    def gone(self) -> Sequence[BookPage]:
        """Each page that was removed, as it last was."""
        pages = {it.id: it for edit in self._edits for it in edit.pages if not it.dismissed}
        return [page for page in pages.values() if page.id not in self._by_id]

    @cached_property
    def dismissed(self) -> set[tuple[str, str]]:
        """The source and the imported digest of each page that was removed in the app."""
        pages = (page for edit in self._edits for page in edit.pages)
        return {(page.source, page.imported) for page in pages if page.dismissed}

    @cached_property
    def _parents(self) -> dict[str, str]:
        """A page whose parent is gone is at the top, as is one page of any circle of parents."""
        pages = self._by_id
        parents: dict[str, str] = {}
        for start in pages:
            climbed, at = set(), start
            while at and at not in parents:
                climbed.add(at)
                above = pages[at].parent
                parents[at] = above if above in pages and above not in climbed else ""
                at = parents[at]
        return parents

    @cached_property
    def _children(self) -> dict[str, list[BookPage]]:
        children = defaultdict(list)
        for page in sorted(self._by_id.values(), key=lambda page: page.order):
            children[self._parents[page.id]].append(page)
        return children

    @cached_property
    def pages(self) -> Mapping[str, BookPage]:
        """By id, in reading order."""
        return {page.id: page for page in self.under("")}

    def page(self, page_id: str) -> BookPage:
        if page_id not in self.pages:
            raise Refusal("That page is no longer in the book.")
        return self.pages[page_id]

    def children(self, page_id: str) -> Sequence[BookPage]:
        return self._children.get(page_id, ())

    def under(self, page_id: str) -> Iterator[BookPage]:
        """The pages at any depth below one, in reading order."""
        waiting = list(reversed(self.children(page_id)))
        while waiting:
            yield (page := waiting.pop())
            waiting += reversed(self.children(page.id))

    def parent_id(self, page: BookPage) -> str:
        return self._parents.get(page.id, "")

    def file_page(self, page: BookPage) -> BookPage:
        """The page of the file that it is in."""
        return self.link_finder.homes.get(page.id, page)

    def path(self, page: BookPage) -> list[BookPage]:
        """Its ancestors, then itself."""
        path = [page]
        while above := self._parents.get(path[-1].id):
            path.append(self._by_id[above])
        return path[::-1]

    @cached_property
    def _by_name(self) -> Sequence[dict[str, list[BookPage]]]:
        """By title, by alias, and by any looser name. An earlier kind of name hides a later."""
        kinds: list[dict[str, list[BookPage]]] = [defaultdict(list) for _ in range(3)]
        for page in self.pages.values():
            for kind, names in zip(kinds, _names_of(page), strict=True):
                for name in names:
                    kind[name].append(page)
        return kinds

    @cached_property
    def _by_last_step(self) -> dict[tuple[str, str], list[BookPage]]:
        found = defaultdict(list)
        for page in self.pages.values():
            above = self._by_id.get(self._parents[page.id])
            found[folded(above.title) if above else "", folded(page.title)].append(page)
        return found

    def named(self, typed: str) -> list[BookPage]:
        """The pages of which this is a whole name. "Cell (2)" is the second of those named Cell."""
        wanted = folded(typed)
        found = self._named(wanted)
        if not found and (count := _COUNT.fullmatch(wanted)):
            return self._named(count[1])[int(count[2]) - 1 : int(count[2])]
        return found

    def _named(self, wanted: str) -> list[BookPage]:
        for kind in self._by_name:
            if wanted in kind:
                return list(kind[wanted])
        for slash in re.finditer(" ?/ ?", wanted):
            above, name = wanted[: slash.start()], wanted[slash.end() :]
            exact = self._by_last_step.get((above.rpartition(" / ")[2], name), [])
            loose = (page for kind in self._by_name for page in kind.get(name, ()))
            for pages in (exact, loose):
                found = {it.id: it for it in pages if _ends(self.path(it)[:-1], above)}
                if found:
                    return list(found.values())
        return []

    def label(self, page: BookPage) -> str:
        """The shortest name that means this page alone."""
        return self._labels.get(page.id, page.title)

    @cached_property
    def labels(self) -> Sequence[str]:
        """Of every page, in reading order."""
        return [self.label(page) for page in self.pages.values()]

    @cached_property
    def _labels(self) -> dict[str, str]:
        labels: dict[str, str] = {}
        for namesakes in self._by_name[0].values():
            if len(namesakes) > 1:
                labels.update(self._labels_among(namesakes))
        return labels

    def _labels_among(self, namesakes: Sequence[BookPage]) -> Iterator[tuple[str, str]]:
        paths = [[it.title for it in self.path(page)] for page in namesakes]
        endings = [[" / ".join(path[-n:]) for n in range(2, len(path) + 1)] for path in paths]
        uses = Counter(folded(label) for labels in endings for label in labels)
        for number, (page, labels) in enumerate(zip(namesakes, endings, strict=True), 1):
            own = (it for it in labels if uses[folded(it)] == 1 and self.named(it) == [page])
            yield page.id, next(own, f"{page.title} ({number})")

    @cached_property
    def _tables(self) -> dict[str, list[RandomTable]]:
        return unique_tables([self.path(page) for page in self.pages.values() if page.tables])

    @cached_property
    def tables(self) -> tuple[RandomTable, ...]:
        """With names that are unique in the book."""
        return tuple(table for tables in self._tables.values() for table in tables)

    def tables_on(self, page_id: str) -> Sequence[RandomTable]:
        """A page's tables, under the names that they have in `tables`."""
        return self._tables.get(page_id, ())

    @cached_property
    def table_names(self) -> KnownNames:
        return KnownNames("table", (table.name for table in self.tables))

    @cached_property
    def _table_pages(self) -> dict[str, str]:
        return {folded(it.name): at for at, tables in self._tables.items() for it in tables}

    def page_of_table(self, name: str) -> BookPage | None:
        return self._by_id.get(self._table_pages.get(folded(name), ""))

    @cached_property
    def link_finder(self) -> LinkFinder:
        return LinkFinder(self.pages, self._parents)

    def links(self, page_id: str) -> Sequence[BookPage]:
        """The other pages that a page links to, in the order of its text."""
        page = self._by_id.get(page_id)
        found = (self.link_finder.page_for(link, page) for link in page.links) if page else ()
        return list({it.id: it for it in found if it and it.id != page_id}.values())

    @cached_property
    def _backlinks(self) -> dict[str, list[BookPage]]:
        found = defaultdict(list)
        for page in self.pages.values():
            for target in self.links(page.id):
                found[target.id].append(page)
        return found

    def backlinks(self, page_id: str) -> Sequence[BookPage]:
        return self._backlinks.get(page_id, ())

    @cached_property
    def threads(self) -> Sequence[Thread]:
        return [thread for page in self.pages.values() for thread in page.threads]

    @cached_property
    def _search_index(self) -> PageIndex:
        return PageIndex((page, len(self.backlinks(at))) for at, page in self.pages.items())

    def search(self, text: str, limit: int) -> list[PageHit]:
        return self._search_index.search(text, limit)

    def warm(self) -> None:
        """Builds what showing a page needs and readies the parser, so that no key has to."""
        _ = self.table_names, self._table_pages, self.labels, self._backlinks
        if self.pages:
            from nkr_tui.book.layout import lay_out

            lay_out(_EVERY_KIND_OF_MARKUP)

    def warm_search(self) -> None:
        """The index holds all the text again, so it waits until there may be a search."""
        _ = self._search_index


def _names_of(page: BookPage) -> tuple[set[str], set[str], set[str]]:
    looser = (without_number(page.title), file_name(page.file), *page.former_titles)
    return {folded(page.title)}, set(map(folded, page.aliases)), set(map(folded, looser)) - {""}


def _ends(path: Sequence[BookPage], typed: str) -> bool:
    """Whether "Parent" or "Grandparent / Parent" names the last pages of a path."""
    for name in set().union(*_names_of(path[-1])) if path else ():
        if typed == name:
            return True
        rest = typed.removesuffix(name).rstrip()
        if typed.endswith(name) and rest.endswith("/") and _ends(path[:-1], rest[:-1].rstrip()):
            return True
    return False
