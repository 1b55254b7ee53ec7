"""What the open page holds for an action to work on. What is not there is refused."""

from collections.abc import Callable, Iterator

from nkr_tui.book.blocks import PageBlock, Words
from nkr_tui.book.pages import BookPage
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import fold
from nkr_tui.game.characters import Character
from nkr_tui.game.commands.command import To
from nkr_tui.game.commands.rolls import DrawFromTable, RollDice
from nkr_tui.present.book.open_page import OpenPage
from nkr_tui.present.book.page_row import PageRow
from nkr_tui.present.session import SeatSession


def opened_page(session: SeatSession) -> OpenPage:
    if not session.open_page.rows:
        raise Refusal("No page is open. The book has them all.")
    return session.open_page


def chosen_row(session: SeatSession) -> PageRow:
    return opened_page(session).rows[session.open_page.row]


def chosen_page(session: SeatSession) -> BookPage:
    """In a section that is shown with its page, that section."""
    ids = (row.page for row in (chosen_row(session), *session.open_page.rows))
    if not (id := next(filter(None, ids), "")):
        raise Refusal("That is not a page of the book.")
    return session.view.page(id)


def links_of(session: SeatSession, *kinds: str) -> Iterator[Words]:
    links = (it for row in opened_page(session).rows if row.page for it in row.choices if it)
    return iter({(it.link, it.target): it for it in links if it.link in kinds}.values())


def is_in_play(session: SeatSession) -> bool:
    view = session.view
    here = view.encounter and not view.encounter.prepared and view.place
    return bool(here) and here == session.open_page.subject


def roller(link: Words) -> Callable[[To], object]:
    if link.link == "dice":
        return lambda to: RollDice(formula=link.target, to=to)
    return lambda to: DrawFromTable(table=link.target, to=to)


def chosen_roll(session: SeatSession) -> Callable[[To], object] | None:
    link, block = session.open_page.link, chosen_row(session).block
    if not link and isinstance(block, PageBlock) and block.kind == "table" and block.target:
        link = Words(text="", link="table", target=block.target)
    return roller(link) if link and link.link in ("dice", "table") else None


def first_unread(session: SeatSession) -> int:
    """The place of the first passage that has not been read."""
    for place, (block, *_) in enumerate(opened_page(session).rows):
        if isinstance(block, PageBlock) and block.kind == "passage" and not block.done:
            return place
    raise Refusal("There is no passage left to read here.")


def rollable(session: SeatSession) -> list[Words]:
    view, blocks = session.view, (row.block for row in opened_page(session).rows)
    own = [it.target for it in blocks if isinstance(it, PageBlock) and it.kind == "table"]
    linked = (view.page(it.target) for it in links_of(session, "page"))
    own += (
        view.book_table_name(table.name) for it in linked for table in view.book.tables_on(it.id)
    )
    tables = (Words(text=name, link="table", target=name) for name in own if name)
    found = {it.target: it for it in (*tables, *links_of(session, "table", "dice"))}
    if not found:
        raise Refusal("This page has no dice and no table.")
    return list(found.values())


def npcs_of(session: SeatSession) -> list[Character]:
    view = session.view
    here = view.present(view.encounter) if is_in_play(session) else ()
    names = (
        view.page(it.target).title if it.link == "page" else it.target
        for it in links_of(session, "page", "npc")
    )
    named = (view.by_name.get(fold(name)) for name in names)
    npcs = {it.id: it for it in (*here, *named) if it and it.npc}
    if not npcs:
        raise Refusal("No NPC is here, or is named on this page.")
    return list(npcs.values())
