"""A page as it is saved."""

from nkr_tui.common.model import Model
from nkr_tui.rules.tables import RandomTable

MOST_PAGES = 5_000
PAGE_LIMIT = 200_000


class BookPage(Model):
    # Random, so that it says nothing of the page.
    id: str = ""
    title: str
    parent: str = ""
    # Its own Markdown as it was written, without its heading or the pages under it.
    text: str = ""
    tables: tuple[RandomTable, ...] = ()


class BookEdit(Model):
    """Pages that are new or changed, and the ids of those that are gone."""

    pages: tuple[BookPage, ...] = ()
    removed: tuple[str, ...] = ()
