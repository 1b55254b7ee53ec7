"""Reading a session, or all of them, straight from the pages."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import takewhile

from nkr_tui.game.entries import Entry
from nkr_tui.game.seats import GM, Seat
from nkr_tui.game.view import View
from nkr_tui.game.visibility import entry_for, require_open_to, state_for
from nkr_tui.journal.visible import visible
from nkr_tui.storage.archive import Archive
from nkr_tui.storage.files import Row


def session_in(row: Row) -> int:
    return int(row["entry"].get("session", 1))


def view_of(seat: Seat, archive: Archive) -> View:
    require_open_to(seat, archive.state)
    return archive.gm_view() if seat.is_gm else View(seat, state_for(seat, archive.state))


def session_entries(
    archive: Archive,
    viewer: Seat,
    first: int | None = None,
    last: int | None = None,
    after: int = 0,
    wanted: Callable[[Row], bool] = bool,
) -> Iterator[Entry]:
    """What the viewer may see of sessions `first` to `last`, oldest first."""
    if first and not after:
        pages = range(1, archive.pages)
        before = bisect_left(pages, first, key=lambda page: session_in(archive.rows(page)[-1]))
        after = archive.rows(before)[-1]["entry"]["id"] if before else 0

    def needed(row: Row) -> bool:
        session = session_in(row)
        return session >= (first or 1) and (wanted(row) or session > (last or session))

    entries = visible(archive.forwards(after, needed), viewer, archive.state)
    return takewhile(lambda entry: not last or entry.session <= last, entries)


def leaves_out(archive: Archive, viewer: Seat, session: int | None) -> bool:
    """Whether the GM can see more there. This is for the campaign's owner, and never a seat."""
    if viewer.is_gm:
        return False
    secrets = session_entries(
        archive, GM, session, session, wanted=lambda row: "audience" in row["entry"]
    )
    return any(entry_for(viewer, entry, archive.state) is None for entry in secrets)
