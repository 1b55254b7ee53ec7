"""The lists that lead into the log."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from nkr_tui.tui.drawing.rows import ListRow
from nkr_tui.tui.widgets.pane import ListPane


class Bookmark(NamedTuple):
    session: int
    entry: int

    def id(self, kind: str = "") -> str:
        """For a row that leads here. Rows of different kinds may lead to the same entry."""
        return f"{self.session} {self.entry} {kind}"


class Contents(ListPane):
    """Its rows stand for bookmarks, and are kept until `changed` is called."""

    def __init__(self, title: str, id: str, pointed: Callable[[], None]) -> None:
        super().__init__(title, id)
        self._pointed = pointed
        self._rows: tuple[int, Sequence[ListRow]] | None = None

    @property
    def bookmark(self) -> Bookmark | None:
        self.settle()
        return Bookmark(*map(int, self.cursor.split()[:2])) if self.cursor else None

    def make_rows(self, width: int) -> Iterable[ListRow]:
        raise NotImplementedError

    def rows(self, width: int) -> Sequence[ListRow]:
        if not self._rows or self._rows[0] != width:
            self._rows = width, list(self.make_rows(width))
        return self._rows[1]

    def changed(self) -> None:
        self._rows = None
        self.redraw()

    def moved(self) -> None:
        super().moved()
        self._pointed()

    async def clicked(self, again: bool) -> None:
        if again:
            await self.app.run_action("do('review.read')", self.screen)
