"""Where the party can go from the place in play."""

from nkr_tui.book.pages import BookPage
from nkr_tui.common.text import fold
from nkr_tui.game.view import View
from nkr_tui.present.book.rows import neighbours
from nkr_tui.present.panes.page_targets import links_of
from nkr_tui.present.session import SeatSession

# The exits end with this many pages of the sections around the place.
MOST_COUSINS = 60
# The last words of headings under which there are no exits.
_NOT_PLACES = {"handouts", "people", "npcs", "characters", "cast", "monsters", "items", "tables"}


def exits(session: SeatSession, place: BookPage) -> list[tuple[BookPage, str]]:
    """Linked pages, and those beside it. Its siblings come first, since they are places too."""
    view, near = session.view, neighbours(place, session.view)
    linked = [view.page(it.target) for it in links_of(session, "page")]
    above = view.book.path(place)[-3:-2]
    sections = (it for top in above for it in view.book.children(top.id))
    cousins = [it for section in sections for it in view.book.children(section.id)]
    shown = {row.page for row in session.open_page.rows}
    groups = (
        ([it for it in linked if it.parent == place.parent], "linked"),
        (near["Next"], "next"),
        (near["Before"], "before"),
        (linked, "linked"),
        (view.book.children(place.parent), ""),
        (cousins[:MOST_COUSINS], ""),
    )
    exits: dict[str, tuple[BookPage, str]] = {}
    for page, note in ((page, note) for pages, note in groups for page in pages):
        if (
            page.id not in shown
            and fold(page.title) not in view.by_name
            and _may_be_place(page, view)
        ):
            exits.setdefault(page.id, (page, note))
    return list(exits.values())


def _may_be_place(page: BookPage, view: View) -> bool:
    is_table = any(fold(table.name) == fold(page.title) for table in page.tables)
    sections = (fold(it.title).split()[-1:] for it in view.book.path(page)[-3:])
    return not (is_table or any(_NOT_PLACES.intersection(last) for last in sections))
