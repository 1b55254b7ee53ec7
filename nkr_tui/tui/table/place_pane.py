"""The table's fifth pane: the place in play, or the card of the NPC under the cursor."""

from collections.abc import Callable

from nkr_tui.game.book_entities import BookChange
from nkr_tui.game.characters import Character
from nkr_tui.link.messages import Update
from nkr_tui.present.book_fetching import play_uses_book
from nkr_tui.present.panes.page import subject_in_play
from nkr_tui.present.session import SeatSession
from nkr_tui.tui.book.page_pane import PagePane


class PlacePane(PagePane):
    def __init__(self, session: SeatSession) -> None:
        super().__init__("5 Place", session, at_table=True)
        # The ids of what it was last given to show, and of the place in play. Either may be empty.
        self.subject = self.in_play = ""
        self._has_asked = False

    def read_book(self, then: Callable[[], object] = str) -> None:
        """After the next paint, which at launch is the first."""

        async def read() -> None:
            with self.app.refusals_shown():
                await self.session.client.read_book()
                then()

        if not self.session.client.has_book:
            self.screen.call_after_refresh(lambda: self.run_worker(read()))

    def take(self, update: Update) -> bool:
        """Returns whether this seat has just taken the party to a place."""
        view = self.session.view
        if update.welcome:
            self._has_asked = False
        elif any(kind == BookChange.kind for (kind, _), _ in update.entities):
            self.read_book()
        was, self.in_play = self.in_play, view.place.id if view.place else ""
        if self.subject:
            self.redraw()
        own = any(entry.author == view.seat.name for entry in update.entries)
        return own and self.in_play not in ("", was)

    def follow(self) -> None:
        """A page that a link has led to stays open, until there is something else to show."""
        view, subject = self.session.view, subject_in_play(self.session)
        if not self._has_asked and (subject or play_uses_book(self.session)):
            self._has_asked = True
            self.read_book()
        if self.session.pane == "place" and not subject:
            subject = view.state.get(Character, self.subject) if self.session.sees_book else None
        if (id := getattr(subject, "id", "")) != self.subject:
            self.subject = id
            self.heading = "5 NPC" if isinstance(subject, Character) else "5 Place"
            self.opened.show(subject, view)
            self.redraw()
