"""The book as menus, for a front end with no screen of its own for it."""

from collections.abc import Iterator
from functools import partial
from textwrap import shorten

from nkr_tui.book.blocks import PageBlock
from nkr_tui.game.characters import Character
from nkr_tui.present.action import Action
from nkr_tui.present.book.finding import BookFinder, Found, block_text
from nkr_tui.present.book.page_row import PageRow, Subject, ThreadList
from nkr_tui.present.dialogs import Option, Picker, narrowed
from nkr_tui.present.panes.page import PAGE, linked_subject
from nkr_tui.present.session import SeatSession

LONGEST_LABEL = 70
# The first two act on a part of the page. The rest lead to other pages, which are listed anyway.
_NOT_ON_A_PAGE = ("place.use", "place.in_the_open", "place.cards", "place.threads")


def book_menu(session: SeatSession) -> Picker:
    view, finder = session.view, BookFinder(session.view)
    threads = Option("Open threads", partial(_page_menu, session, ThreadList()))
    others = [threads, _option(session, PAGE["new"])]

    def options(text: str) -> list[Option]:
        pages = [*([view.place] if view.place else []), *view.book.children("")]
        found = finder.find(text) if text else [Found(it, it.title, "") for it in pages]
        listed = [
            Option(it.title, partial(_page_menu, session, it.subject), it.note, it.excerpt)
            for it in found
            if isinstance(it.subject, Subject)
        ]
        return [*listed, *narrowed(others, text)]

    session.open_page.show(None, view)
    return Picker("The book: choose, or type words to search", options)


def _option(session: SeatSession, action: Action[SeatSession], label: str = "") -> Option:
    return Option(label or action.description, partial(action.run, session))


def _page_menu(session: SeatSession, subject: Subject) -> Picker:
    view, opened = session.view, session.open_page
    opened.show(subject, view)
    actions = (it for it in PAGE.actions if it.id not in _NOT_ON_A_PAGE)
    options = [_option(session, it) for it in actions if not it.why_not(session)]
    if parts := list(_parts(session)):
        chooser = partial(Picker, "Which part?", parts)
        options.insert(0, Option("Use a part: a passage, a thread, dice, a pin or an NPC", chooser))
    links = (it for row in opened.rows for it in row.choices if it and it.link in ("page", "npc"))
    for link in {(it.link, it.target): it for it in links}.values():
        linked = linked_subject(view, link)
        step = partial(_page_menu, session, linked)
        options.append(Option(linked.title, step, "NPC" if link.link == "npc" else "page"))
    return Picker("This page", options, above=[row.block for row in opened.rows])


def _parts(session: SeatSession) -> Iterator[Option]:
    """Each place where the screen's cursor could rest, but for the headings and the links."""
    for place, row in enumerate(session.open_page.rows):
        for choice, link in enumerate(row.choices):
            if link and link.link in ("page", "npc"):
                continue
            if label := link.text if link else _row_label(row):
                menu = partial(_part_menu, session, place, choice, label)
                yield Option(label, menu, link.link if link else getattr(row.block, "kind", ""))


def _row_label(row: PageRow) -> str:
    block = row.block
    if isinstance(block, Character):
        return block.title
    if not isinstance(block, PageBlock) or block.kind == "heading":
        return ""
    usable = row.page or row.pin or block.target
    return shorten(block_text(block), LONGEST_LABEL, placeholder="…") if usable else ""


def _part_menu(session: SeatSession, place: int, choice: int, label: str) -> Picker:
    opened, use = session.open_page, PAGE["use"]
    opened.row, opened.choice = place, choice
    row = opened.rows[place]
    word = use.footer_label(session) or ("" if row.pin else "Read aloud")
    options = [_option(session, use, word)] if word else []
    if not PAGE["in_the_open"].why_not(session):
        options = [_option(session, use, f"{word} in secret")]
        options.append(_option(session, PAGE["in_the_open"], f"{word} in the open"))
    if row.pin:
        options.append(_option(session, PAGE["remove"], "Remove the pin"))
    return Picker(label, options)
