"""Questions that a seat can put to the table. None of them changes the game."""

from typing import Generic, TypeVar

from pydantic import Field

from nkr_tui.book.pages import BookEdit
from nkr_tui.common.model import Model
from nkr_tui.game.entries import Entry


class Response(Model):
    pass


R = TypeVar("R", bound=Response)


class Query(Model, Generic[R]):
    pass


class HistoryPage(Response):
    """Entries, oldest first."""

    entries: tuple[Entry, ...] = ()
    more: bool = False


class History(Query[HistoryPage]):
    """The entries just before one, or with `after`, just after one. With neither, the newest."""

    before: int | None = None
    after: int | None = None
    limit: int = Field(default=100, ge=1, le=500)


class ShowPlayersView(Query[Response]):
    """From now on, send this GM only what everyone may see; or stop doing so."""

    on: bool


class BookFile(Response):
    edit: BookEdit


class ReadBookFile(Query[BookFile]):
    """For the GM alone."""

    name: str = Field(pattern="^[0-9a-f]{12}$")
