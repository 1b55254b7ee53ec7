"""How other parts answer queries for the table."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from nkr_tui.game.commands.command import authorise
from nkr_tui.game.seats import Seat
from nkr_tui.link.queries import BookFile, Query, ReadBookFile, Response
from nkr_tui.storage.archive import Archive


class QueryContext(NamedTuple):
    # Whose rights the query has, and whose view. They differ in the GM's players' view.
    seat: Seat
    viewer: Seat
    # The campaign as it stood when the query came.
    archive: Archive


Q = TypeVar("Q", bound=Query[Any])
Service = Callable[[Q, QueryContext], Response]


def read_book_file(query: ReadBookFile, context: QueryContext) -> BookFile:
    authorise(context.viewer, for_players=False)
    return BookFile(edit=context.archive.book_files.read(query.name))
