"""Which page a link leads to. Only whole names count, since a guess would mislead."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from posixpath import dirname, join, normpath

from nkr_tui.book.names import file_name, folded, without_number, without_suffix
from nkr_tui.book.pages import BookPage
from nkr_tui.common.text import link_key

Index = dict[str, list[BookPage]]


class LinkFinder:
    def __init__(self, pages: Mapping[str, BookPage], parents: Mapping[str, str]) -> None:
        """`pages` are in reading order."""
        # For each page, the page of the file that it is in.
        self.homes: dict[str, BookPage] = {}
        self._parents = parents
        self._files: Index = defaultdict(list)
        self._names: Index = defaultdict(list)
        self._loose_names: Index = defaultdict(list)
        self._places: dict[str, Index] = defaultdict(lambda: defaultdict(list))
        self._found: dict[tuple[str, str], BookPage | None] = {}
        for page in pages.values():
            above = parents[page.id]
            is_file = page.file or not above or pages[above].is_folder
            home = self.homes[page.id] = page if is_file else self.homes[above]
            if is_file:
                self._files[folded(file_name(page.file) or page.title)].append(page)
            titles = (page.title, *page.aliases, *page.former_titles)
            for name in set(map(folded, titles)):
                self._names[name].append(page)
            keys = {*map(link_key, titles), link_key(page.heading or page.title)}
            for key in keys | {link_key(without_number(page.title))}:
                self._loose_names[key].append(page)
            for key in keys | set(map(_place_key, page.anchors)):
                self._places[home.id][key].append(page)

    def page_for(self, link: str, origin: BookPage) -> BookPage | None:
        """`link` is "File#Heading", of which either side may be missing."""
        if (link, origin.id) not in self._found:
            self._found[link, origin.id] = self._follow(link, origin)
        return self._found[link, origin.id]

    def _follow(self, link: str, origin: BookPage) -> BookPage | None:
        file, _, place = link.partition("#")
        if origin.id not in self.homes:
            return None
        if not file:
            elsewhere = self._loose_names.get(link_key(place), []) if place[:1] != "^" else []
            return self._within(origin, place) or self._nearest(elsewhere, origin)
        page = self._file(file, origin) or self._titled(file, origin)
        return (page and place and self._within(page, place)) or page

    def _file(self, file: str, origin: BookPage) -> BookPage | None:
        """A path is taken from the linking file's folder if it can be, and else from any."""
        home = self.homes[origin.id]
        beside = _path(normpath(join(dirname(home.file), file)))
        ending = "/" + re.sub(r"^[./]*/", "", _path(file))
        alike = [(_path(it.file or it.title), it) for it in self._files.get(file_name(beside), ())]
        found = (
            [page for path, page in alike if path == beside]
            or [page for path, page in alike if f"/{path}" == ending]
            or [page for path, page in alike if f"/{path}".endswith(ending)]
            # A part of a vault does not know the folders above it.
            or [page for path, page in alike if ending.endswith(f"/{path}")]
        )
        return min(found, key=lambda it: (it.source != home.source, it.is_folder), default=None)

    def _titled(self, name: str, origin: BookPage) -> BookPage | None:
        found = self._names.get(folded(name)) or self._loose_names.get(link_key(file_name(name)))
        return self._nearest(found or [], origin)

    def _within(self, page: BookPage, place: str) -> BookPage | None:
        places = self._places[self.homes[page.id].id]
        *above, last = place.split("#")
        if found := places.get(_place_key(last)):
            start = self._within(page, above[-1]) if above else page
            return self._nearest(found, start or page)
        # GitHub calls the second Treasure "treasure-1".
        title, _, number = last.rpartition("-")
        namesakes = places.get(link_key(title), [])
        is_count = re.fullmatch("[0-9]{1,4}", number) and int(number) < len(namesakes)
        return namesakes[int(number)] if is_count else None

    def _nearest(self, pages: Sequence[BookPage], origin: BookPage) -> BookPage | None:
        """Of namesakes, the first that is under the closest ancestor of `origin`."""
        if len(pages) < 2:
            return pages[0] if pages else None
        ancestors = {at: steps for steps, at in enumerate(self._upward(origin.id))}
        return min(
            pages,
            key=lambda it: next(ancestors[at] for at in self._upward(it.id) if at in ancestors),
        )

    def _upward(self, page_id: str) -> list[str]:
        ids = [page_id]
        while ids[-1]:
            ids.append(self._parents[ids[-1]])
        return ids


def _path(file: str) -> str:
    return folded(without_suffix(file))


def _place_key(place: str) -> str:
    return folded(place) if place.startswith("^") else link_key(place)
