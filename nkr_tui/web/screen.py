"""All the parts of one browser's page, and which of them have changed."""

from collections.abc import Awaitable, Callable, Iterable, Iterator
from functools import partial

from nkr_tui.game.book_entities import Handout
from nkr_tui.game.characters import Character, Stash
from nkr_tui.game.entities import (
    Campaign,
    Clock,
    Encounter,
    EncounterModifier,
    RulesetCopy,
    Session,
)
from nkr_tui.game.entries import Entry
from nkr_tui.game.pending import Pending
from nkr_tui.link.messages import Update
from nkr_tui.present.changes import Changes
from nkr_tui.present.pieces import Step
from nkr_tui.present.session import SeatSession
from nkr_tui.web import menus, move, sheets
from nkr_tui.web.dialogs import Dialogs
from nkr_tui.web.encounter import encounter_part
from nkr_tui.web.parts import Part
from nkr_tui.web.room_display import RoomDisplay
from nkr_tui.web.talk import Talk


class Screen:
    def __init__(self, session: SeatSession, run: Callable[[Step], Awaitable[None]]) -> None:
        self._session = session
        self._talk = Talk(session, run)
        self.dialogs = Dialogs(session)
        self.start_again(())

    def start_again(self, recent: Iterable[Entry]) -> None:
        """For a browser that has nothing yet. An open dialog stays."""
        # What the browser has, by the names in templates/seat.html.
        self.parts: dict[str, Part] = {}
        self._drawn_from: dict[str, object] = {}
        self._changes = Changes(self._session.view.state)
        self._display = RoomDisplay(self._session, recent)

    def take(self, update: Update) -> None:
        self._changes.take(update, self._session.view.state)
        self._display.take(update.entries, update.withdrawn)

    def _sources(self) -> Iterator[tuple[str, Callable[[], Part], object]]:
        """Each part's name, how it is drawn, and what from. With None, it is always drawn."""
        session, view = self._session, self._session.view
        check = session.check
        # How often the campaign, its rules, a character or any of the given kinds has changed.
        game = partial(self._changes.count, Campaign, RulesetCopy, Character)
        company = game(Session, Encounter), view.people
        moves = None if check.draft else (game(Encounter, Pending), move.move_depends_on(check))
        spotlight = view.spotlight(view.encounter)
        scene = game(Encounter, EncounterModifier, Clock), spotlight and spotlight.id
        yield "heading", lambda: Part().drawn("menus.heading", view), company
        yield "move", partial(move.move_part, session), moves
        yield "awaited", partial(move.awaited_part, session), view.pending
        if view.seat.role == "spectator":
            yield "display", self._display.part, None
        yield "talk", self._talk.part, (company, self._talk.typed)
        yield "encounter", partial(encounter_part, view), scene
        yield "sheets", partial(sheets.sheets_part, session), game(Stash)
        yield "reading", partial(menus.story_part, session), self._changes.count(Session, Handout)
        yield "menu", partial(menus.menu_part, session), (view.campaign, view.people)
        yield "dialog", self.dialogs.part, self.dialogs.depends_on

    def changes(self) -> dict[str, str]:
        """The HTML of each part that is no longer as the browser has it."""
        changed = {}
        for name, make, source in self._sources():
            old = self.parts.get(name)
            if old and source is not None and source == self._drawn_from[name]:
                continue
            new = self.parts[name] = make()
            self._drawn_from[name] = source
            if not old or old.html != new.html:
                changed[name] = new.html
        return changed
