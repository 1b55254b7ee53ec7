"""Links in a table's row, and the tables that they lead to."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from posixpath import basename, dirname, join, normpath
from urllib.parse import unquote

from nkr_tui.common.text import fold, fold_text, link_key
from nkr_tui.rules.tables import RandomTable

_WIKI = r"\[\[(?P<{}>[^\[\]]{{1,300}})\]\]"
LINK = re.compile(
    # Obsidian's Dice Roller: `dice: 2[[File#^id]]|Column`, or `dice: 1d4`.
    rf"`dice[+-]?: *(?:(?P<count>[^`\[]{{0,40}}?){_WIKI.format('rolled')}"
    r"(?:\\?\|(?P<column>[^`]{1,80}))? *|(?P<formula>[^`]{1,200}))`"
    rf"|!?{_WIKI.format('wiki')}"
    r"|(?<!!)\[(?P<words>[^\[\]]{1,300})\]\((?P<address><[^<>]{1,300}>|[^()]{1,300})\)"
    r"|(?P<url>\b(?:https?://|www\.)\S+)"
)


@dataclass(frozen=True)
class TableLink:
    """`file` and `place` are the two sides of the # in File#Heading or File#^id."""

    file: str
    place: str
    # What the row reads as if the link leads to no table.
    words: str

    @classmethod
    def from_wiki(cls, text: str) -> "TableLink":
        target, _, alias = text.replace("\\|", "|").partition("|")
        file, _, place = re.sub(r"(?<!#)\^", "#^", target).partition("#")
        place = place.rpartition("#")[2].strip()
        heading = "" if place.startswith("^") else place
        return cls(file.strip(), place, alias.strip() or heading or file.strip() or place)

    @classmethod
    def from_markdown(cls, words: str, address: str) -> "TableLink":
        file, _, place = re.sub(r' +"[^"]*"$', "", address).strip("<> ").partition("#")
        return cls(unquote(file), unquote(place), words)


@lru_cache(maxsize=8192)
def _path(file: str) -> str:
    return re.sub(r"\.(?:md|markdown|txt|csv|tsv|json)$", "", fold(file))


class TableFinder:
    """Finds tables by whole names only, since a guess would draw from the wrong one in silence."""

    def __init__(self, tables: Sequence[RandomTable]) -> None:
        self._tables = tables
        self._in_file = cache(self._search_files)

    def _indexed(self, key_of: Callable[[RandomTable], str]) -> dict[str, list[RandomTable]]:
        index = defaultdict(list)
        for table in self._tables:
            index[key_of(table)].append(table)
        return index

    @cached_property
    def _by_name(self) -> dict[str, list[RandomTable]]:
        return self._indexed(lambda table: fold_text(table.name))

    @cached_property
    def _by_file_name(self) -> dict[str, list[RandomTable]]:
        return self._indexed(lambda table: _path(basename(table.file)))

    def tables_for(self, link: TableLink, source: RandomTable) -> list[RandomTable]:
        """Every table that a link in `source` could mean."""
        in_file = self._in_file(link.file, source.file)
        if not link.place:
            named = self._by_name.get(fold(link.file)) or self._by_name.get(
                _path(basename(link.file))
            )
            return in_file if len(in_file) == 1 or not named else named
        # A typed table has no file, so its [[#Loot]] can only mean a name.
        if not (link.file or source.file):
            return self._by_name.get(fold(link.place), [])
        return _at(link.place, in_file)

    def _search_files(self, file: str, source: str) -> list[RandomTable]:
        """A path is taken from the linking file's folder if it can be, and else from any."""
        beside = _path(normpath(join(dirname(source), file)) if file else source)
        alike = self._by_file_name.get(basename(beside), []) if beside else []
        ending = "/" + re.sub(r"^[./]*/", "", _path(file))
        paths = [(_path(table.file), table) for table in alike]
        return [table for path, table in paths if path == beside] or [
            table
            for path, table in paths
            # A file that was imported alone does not know its folder.
            if f"/{path}".endswith(ending) or ending.endswith(f"/{path}")
        ]


def _at(place: str, tables: Sequence[RandomTable]) -> list[RandomTable]:
    if place.startswith("^"):
        return [table for table in tables if f"^{fold(table.block_id)}" == fold(place)]
    key = link_key(place)
    return [table for table in tables if table.heading and link_key(table.heading) == key] or [
        table for table in tables if link_key(table.name) == key
    ]
