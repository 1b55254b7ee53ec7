"""All the parts of one browser's page, and which of them have changed."""

from collections.abc import Awaitable, Callable, Iterator
from functools import partial

from nkr_tui.present.items import Step
from nkr_tui.present.session import SeatSession
from nkr_tui.web import menus, move, sheets
from nkr_tui.web.dialogs import Dialogs
from nkr_tui.web.encounter import encounter_shown
from nkr_tui.web.parts import Part
from nkr_tui.web.stage import Stage
from nkr_tui.web.talk import Talk


class Screen:
    def __init__(self, session: SeatSession, run: Callable[[Step], Awaitable[None]]) -> None:
        self._session = session
        self._talk = Talk(session, run)
        self.dialogs = Dialogs(session)
        self.stage = Stage(session)
        # What the browser has, by the names in templates/seat.html.
        self.parts: dict[str, Part] = {}
        self._drawn_from: dict[str, object] = {}

    def _sources(self) -> Iterator[tuple[str, Callable[[], Part], object]]:
        """Each part's name, how it is drawn, and what from. With None, it is always drawn."""
        session, view = self._session, self._session.view
        company = view.campaign, view.session, view.people
        yield "heading", lambda: Part().drawn("menus.heading", view), (company, view.encounter)
        yield "move", partial(move.move_part, session), None
        yield "awaited", partial(move.awaited_part, session), view.pending
        if view.seat.role == "spectator":
            yield "stage", self.stage.part, None
        yield "talk", self._talk.part, self._talk.depends_on
        encounter = encounter_shown(view)
        yield "encounter", encounter.part, encounter
        yield "sheets", partial(sheets.sheets_part, session), sheets.sheets_depend_on(session)
        yield "reading", partial(menus.story_part, session), menus.story_depends_on(session)
        yield "menu", partial(menus.menu_part, session), company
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
