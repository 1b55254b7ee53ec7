"""The book as menus, for a front end with no screen of its own for it."""

from functools import partial

from nkr_tui.present.book.finding import Found, find_in_view
from nkr_tui.present.book.page_row import Subject, ThreadList
from nkr_tui.present.dialogs import Option, Picker
from nkr_tui.present.panes.page import PAGE
from nkr_tui.present.session import SeatSession

# These act on the block under a cursor. Commands do the same: /read, /table, /roll and /done.
_NEED_A_CURSOR = ("use", "in_the_open", "cards", "threads")


def book_menu(session: SeatSession) -> Picker:
    view = session.view

    def options(text: str) -> list[Option]:
        pages = [*([view.place] if view.place else []), *view.book.children("")]
        found = find_in_view(text, view) if text else [Found(it, it.title, "") for it in pages]
        found += [] if text else [Found(ThreadList(), "Open threads", "")]
        return [
            Option(it.title, partial(_page_menu, session, it.subject), it.note, it.excerpt)
            for it in found
            if isinstance(it.subject, Subject)
        ]

    return Picker("The book: choose, or type words to search", options)


def _page_menu(session: SeatSession, subject: Subject) -> Picker:
    view, opened = session.view, session.open_page
    opened.show(subject, view)
    actions = (it for it in PAGE.actions if it.id.partition(".")[2] not in _NEED_A_CURSOR)
    options = [
        Option(it.description, partial(it.run, session))
        for it in actions
        if not it.why_not(session)
    ]
    links = (it for row in opened.rows for it in row.choices if it and it.link == "page")
    for page in {it.target: view.page(it.target) for it in links}.values():
        options.append(Option(page.title, partial(_page_menu, session, page), "page"))
    return Picker("This page", options, above=[row.block for row in opened.rows])
