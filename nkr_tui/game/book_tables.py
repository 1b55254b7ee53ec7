"""The book's tables as the outcomes of a check."""

from nkr_tui.common.text import fold
from nkr_tui.game.view import View
from nkr_tui.rules.tables import RandomTable


def outcome_tables(view: View, typed: str) -> tuple[RandomTable, ...]:
    """Those that `table=` can name. Players will see the name, so a book's table needs it whole."""
    if not typed or any(fold(table.name) == fold(typed) for table in view.tables):
        return view.tables
    return (*view.tables, *(it for it in view.drawable_tables if fold(it.name) == fold(typed)))
