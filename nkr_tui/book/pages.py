"""A page as it is saved."""

from hashlib import blake2b

from nkr_tui.common.model import Model
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import quoted
from nkr_tui.rules.tables import RandomTable

MOST_PAGES = 5_000
PAGE_LIMIT = 200_000
# In an import's note on what was not understood, but was not left out either.
STAYS = "stays as text"


class Thread(Model):
    """A `- [ ]` item. `done` is what the text says, and not what was ticked in play."""

    id: str = ""
    page: str = ""
    text: str
    done: bool = False
    # In the page's text, counted from 0.
    line: int = 0


class BookPage(Model):
    # Random, so that it says nothing of the page.
    id: str = ""
    title: str
    parent: str = ""
    # Its place among the pages that have the same parent.
    order: float = 0
    # Its own Markdown as it was written, without its heading or the pages under it.
    text: str = ""
    # The heading as it was written, where that is more than the title.
    heading: str = ""
    # Titles that it had before, which links may still use.
    former_titles: tuple[str, ...] = ()

    # The `source_key` of the file or folder that was imported, or nothing for a page that was
    # written in the app.
    source: str = ""
    # Only for the page of a whole file or folder: its path, as in "Coast/Tides.md" or "Coast/".
    file: str = ""
    # Its `digest` when it was last imported, which shows on which side it has changed since.
    imported: str = ""
    # For a page from the book's own export: its digest in the book when that was written, and the
    # last that its file is known to have had.
    exported: tuple[str, str] = ("", "")
    # It is no page, but the trace of an imported one that was removed in the app.
    dismissed: bool = False
    # The addresses of its [reference][links], which are defined anywhere in its file.
    references: tuple[tuple[str, str], ...] = ()

    # The rest is found in the text, and is saved so that no index has to parse Markdown.
    aliases: tuple[str, ...] = ()
    # Where its links lead, each as "File#Heading".
    links: tuple[str, ...] = ()
    # What else a link can name in it: "^id", or the id of an HTML element.
    anchors: tuple[str, ...] = ()
    threads: tuple[Thread, ...] = ()
    stock: tuple[str, ...] = ()
    tables: tuple[RandomTable, ...] = ()
    # For each table, the line of its first row.
    table_lines: tuple[int, ...] = ()

    def __hash__(self) -> int:
        """Quick, however large its tables are."""
        return hash((self.id, self.text))

    @property
    def digest(self) -> str:
        return digest(self.heading or self.title, self.text)

    @property
    def is_folder(self) -> bool:
        return self.file.endswith("/")


class BookEdit(Model):
    """Pages that are new or changed, and the ids of those that are gone."""

    pages: tuple[BookPage, ...] = ()
    removed: tuple[str, ...] = ()


def digest(*parts: str) -> str:
    return blake2b("\0".join(parts).encode(), digest_size=8).hexdigest()


def source_key(path: str, within: str = "") -> str:
    """A path with a digest for each name, so that a campaign tells no one the host's folders.

    `within` is the key of the folder that a relative path starts from.
    """
    return within + "".join(f"/{digest(name)}" for name in path.split("/") if name not in ("", "."))


def check_page_count(count: int) -> None:
    if count > MOST_PAGES:
        raise Refusal(f"A book can have at most {MOST_PAGES:,} pages; this would make {count:,}.")


def check_page_size(title: str, text: str) -> None:
    if len(text) > PAGE_LIMIT:
        raise Refusal(
            f"{quoted(title)} has {len(text):,} characters, and a page can have at most "
            f"{PAGE_LIMIT:,}. Divide it with headings."
        )
