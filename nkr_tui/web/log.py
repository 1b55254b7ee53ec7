"""The log. The browser holds the entries that it shows, so a seat keeps none."""

from collections.abc import Iterable
from functools import partial

from nkr_tui.game.entries import Entry
from nkr_tui.game.perspective import as_seen_by
from nkr_tui.game.view import View
from nkr_tui.link.queries import HistoryPage
from nkr_tui.present.dialogs import Picker
from nkr_tui.present.log_reading import entry_heading, entry_with_id
from nkr_tui.present.panes.log import LOG
from nkr_tui.present.session import SeatSession
from nkr_tui.web.actions import offered
from nkr_tui.web.rendering import SharedDrawings

AT_ONCE = 30
_drawings = SharedDrawings("entries.logged", most=200)


def entries_html(entries: Iterable[Entry], view: View) -> list[str]:
    return [_drawings.html(entry.id, as_seen_by(entry, view)) for entry in entries]


def page_html(page: HistoryPage, session: SeatSession) -> dict[str, object]:
    return {"entries": entries_html(page.entries, session.view), "more": page.more}


async def entry_menu(session: SeatSession, id: int) -> Picker:
    entry = await entry_with_id(session, id)
    # Over plain HTTP a page cannot reach the clipboard, and its text can be selected anyway.
    options = offered(session, LOG, partial(setattr, session, "selected", entry), ["log.copy"])
    return Picker(entry_heading(entry), list(options.values()), above=[entry])


async def open_handout(session: SeatSession, id: int) -> object:
    session.selected = await entry_with_id(session, id)
    return LOG["handout"].run(session)
