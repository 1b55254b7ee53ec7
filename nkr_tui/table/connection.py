"""One seat's connection to the table, and what it has been sent."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from nkr_tui.game.entries import Entry
from nkr_tui.game.seats import PUBLIC, Presence, Seat
from nkr_tui.game.state import Key, State
from nkr_tui.game.view import View
from nkr_tui.game.visibility import entry_for, news_for, state_for
from nkr_tui.link.messages import Deliver, Update
from nkr_tui.storage.archive import Archive


@dataclass(eq=False)
class Connection:
    seat: Seat
    deliver: Deliver
    players_view: bool = False
    seen: State = field(default_factory=State)

    @property
    def viewer(self) -> Seat:
        """Whose view it is sent. Its rights are always those of `seat`."""
        return PUBLIC if self.players_view else self.seat

    def view(self, archive: Archive, people: tuple[Presence, ...]) -> View:
        if self.viewer.is_gm:
            return View(self.seat, archive.state, people, get_book=archive.book)
        return View(self.seat, self.seen, people)

    def welcome(self, state: State, people: tuple[Presence, ...]) -> None:
        self.seen = state_for(self.viewer, state)
        entities = tuple(
            ((kind, id), entity)
            for kind, ids in self.seen.entities.items()
            for id, entity in ids.items()
        )
        self.deliver(Update(self.seat, self.players_view, entities, people=people))

    def tell(
        self, before: State, after: State, changed: Iterable[Key], entries: Sequence[Entry]
    ) -> None:
        """Send what this seat can see of a change, and nothing at all if that is none of it."""
        news = tuple(news_for(self.viewer, self.seen, before, after, changed))
        self.seen = self.seen.updated(news)
        shown = [entry_for(self.viewer, entry, after) for entry in entries]
        withdrawn = tuple(
            entry.id
            for entry, now in zip(entries, shown, strict=True)
            if not now and entry_for(self.viewer, entry, before)
        )
        if news or withdrawn or any(shown):
            visible = tuple(entry for entry in shown if entry)
            self.deliver(Update(entities=news, entries=visible, withdrawn=withdrawn))
