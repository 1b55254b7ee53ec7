"""/page, /read, /find, /write and /thread, as any front end can answer them."""

from collections.abc import AsyncIterator, Iterator

from nkr_tui.book.pages import BookPage
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import counted, find, fold, quoted, whole_number
from nkr_tui.game.commands.book import ReadAloud
from nkr_tui.game.grammar.book_verbs import NO_BOOK, find_page, page_named
from nkr_tui.game.handouts import spoken_text
from nkr_tui.game.view import View
from nkr_tui.present.book.finding import MOST_OF_A_KIND, BookFinder, Found
from nkr_tui.present.book.handouts import handout_page, handout_picker
from nkr_tui.present.book.page_row import Subject, ThreadList
from nkr_tui.present.book.rows import passages, rows_of
from nkr_tui.present.dialogs import Form, Page
from nkr_tui.present.forms.book import page_form
from nkr_tui.present.pieces import Text
from nkr_tui.present.session import SeatSession

MOST_IN_CONTENTS = 200


def subject_named(typed: str, view: View) -> Subject:
    """A page, or else an NPC's card."""
    npc = view.by_name.get(fold(typed))
    return page_named(typed, view) or npc or find_page(typed, view)


def _printed(subject: Subject, view: View) -> Page:
    return Page("The book", [row.block for row in rows_of(subject, view)])


def page(session: SeatSession, typed: str) -> Page:
    view = session.view
    if not session.sees_book:
        if not typed:
            return Page("Handouts", [Text(it.label) for it in handout_picker(view).matching("")])
        return handout_page(
            view, find(typed, view.handouts, "You have no handout", lambda it: it.title)
        )
    if typed or view.place:
        return _printed(subject_named(typed, view) if typed or not view.place else view.place, view)
    if not view.book.pages:
        raise Refusal(NO_BOOK)
    return Page("The book", list(_contents(view)))


def _contents(view: View) -> Iterator[Text]:
    """As many levels of it as fit."""
    depths = [(len(view.book.path(it)) - 1, it) for it in view.book.pages.values()]
    deepest = max(depth for depth, _ in depths)
    while deepest and sum(depth <= deepest for depth, _ in depths) > MOST_IN_CONTENTS:
        deepest -= 1
    yield from (Text("  " * depth + it.title) for depth, it in depths if depth <= deepest)
    yield Text("/page TITLE prints one, and /scene TITLE takes the party there.", "quiet")


def place_in_play(view: View) -> BookPage:
    if view.encounter and view.encounter.prepared:
        raise Refusal(f"You are preparing {view.encounter.title}. /prep goes back to play.")
    if not view.place:
        raise Refusal("No place from the book is in play. /scene TITLE goes to one.")
    return view.place


def read(session: SeatSession, typed: str) -> ReadAloud:
    place = place_in_play(session.view)
    found = passages(rows_of(place, session.view))
    if not found:
        raise Refusal(f"{place.title} has no passage to read. In Markdown, > starts one.")
    if typed.isdecimal() and typed != "1" and len(found) == 1:
        raise Refusal(f"{place.title} has only one passage.")
    if typed:
        found = [found[whole_number(typed, "A passage here", 1, len(found)) - 1]]
    elif not (found := [it for it in found if not it[1].done]):
        raise Refusal("Every passage here has been read. /read 1 reads the first again.")
    return ReadAloud(page=found[0][0], text=spoken_text(found[0][1]))


async def find_in_log(session: SeatSession, typed: str) -> AsyncIterator[list[Found]]:
    """More each time, while a long log is first indexed."""
    from nkr_tui.present.log_reading import log_hits  # opening a page does not need it

    async for hits in log_hits(session, typed, MOST_OF_A_KIND):
        yield [Found(hit.entry, hit.line, "log", hit.where) for hit in hits]


async def find_text(session: SeatSession, typed: str) -> Page:
    if not typed:
        raise Refusal("Say what to look for, as in /find lantern.")
    found = BookFinder(session.view).find(typed)
    found += [it async for it in find_in_log(session, typed)][-1]
    lines: list[Text] = []
    for it in found:
        lines.append(Text(f"{it.title}{it.note and f' ({it.note})'}"))
        lines += [Text(f"  {it.excerpt}", "quiet")] if it.excerpt else []
    heading = f"{counted(len(found), 'result')} for {quoted(typed)}" if found else "Nothing found"
    return Page("Find", [Text(heading, "heading"), *lines])


def write(session: SeatSession, typed: str) -> Form:
    return page_form(session, page_named(typed, session.view) if typed else None, title=typed)


def threads(session: SeatSession, typed: str) -> Page:
    return _printed(ThreadList(), session.view)
