"""The actions on an open page, in the place pane and in the book."""

from collections.abc import Callable
from functools import partial

from nkr_tui.book.blocks import PageBlock, Words
from nkr_tui.book.pages import BookPage
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import counted, fold
from nkr_tui.game.characters import Character
from nkr_tui.game.commands.book import CastPage, ReadAloud, RemovePage, TickThread
from nkr_tui.game.commands.campaign import Remove
from nkr_tui.game.commands.command import To
from nkr_tui.game.commands.sheets import AddCharacter, Sheet
from nkr_tui.game.seats import GM_ONLY
from nkr_tui.game.view import View
from nkr_tui.present.action import ActionGroup
from nkr_tui.present.book.open_page import OpenPage
from nkr_tui.present.book.page_row import PageRow, Subject, ThreadList
from nkr_tui.present.dialogs import Option, Picker, confirmation
from nkr_tui.present.forms import book as forms
from nkr_tui.present.forms.sheets import sheet_form
from nkr_tui.present.panes import encounter, party
from nkr_tui.present.panes.page_targets import (
    chosen_page,
    chosen_roll,
    chosen_row,
    first_unread,
    is_in_play,
    npcs_of,
    opened_page,
    rollable,
    roller,
)
from nkr_tui.present.pieces import Text
from nkr_tui.present.session import SeatSession, own_command

PAGE = ActionGroup[SeatSession]("place", "Place, and the book")
_LINK_WORDS = {"page": "Open", "npc": "Open", "table": "Draw", "dice": "Roll"}

# What reads Markdown is imported on first use, for a quick launch.


def subject_in_play(session: SeatSession) -> Subject | None:
    """What the place pane shows: the NPC under the cursor, or else the place in play."""
    if not session.sees_book:
        return None
    pane = {"encounter": encounter, "party": party}.get(session.pane)
    chosen = pane.chosen(session) if pane else None
    return chosen if isinstance(chosen, Character) and chosen.npc else session.view.place


def advice(session: SeatSession) -> str:
    back = " Esc goes back." if session.open_page.trail else ""
    return f"↑↓ move, ←→ choose a link. Players see none of this until you read or show it.{back}"


def _use_footer(session: SeatSession) -> str:
    link, block = session.open_page.link, chosen_row(session).block
    if link:
        return _LINK_WORDS[link.link]
    if isinstance(block, Character):
        return "Use"
    if not isinstance(block, PageBlock):
        return ""
    words = {"passage": "Read aloud", "thread": "Untick" if block.done else "Tick off"}
    return words.get(block.kind, "Draw" if block.target else "")


@PAGE.action(
    "enter",
    "Read a passage aloud, follow a link, tick a thread, or roll or draw in secret",
    lambda session: _use_footer(session) if session.open_page.rows else "",
    needs=chosen_row,
)
def use(session: SeatSession, row: PageRow) -> object:
    block, link = row.block, session.open_page.link
    if link and link.link in ("page", "npc"):
        session.open_page.follow(linked_subject(session.view, link), session.view)
        return None
    if roll := chosen_roll(session):
        return roll(GM_ONLY)
    if isinstance(block, Character):
        return _npc_picker(session, block)
    if isinstance(block, PageBlock) and block.kind == "thread":
        return TickThread(thread=block.target, done=not block.done)
    if not (isinstance(block, PageBlock) and row.page):
        return None
    if block.kind == "heading":
        return go(session, chosen_page(session))
    return _read(session, row.page, block)


def linked_subject(view: View, link: Words) -> BookPage | Character:
    return view.page(link.target) if link.link == "page" else view.find_character(link.target)


def _read(session: SeatSession, page: str, block: PageBlock) -> object:
    """Only a passage of the place in play is read with no question."""
    from nkr_tui.game.handouts import spoken_text

    if not (text := spoken_text(block)):
        raise Refusal("That is marked as yours alone, so it is not read aloud.")
    command = ReadAloud(page=page, text=text)
    if block.kind == "passage" and is_in_play(session):
        return command
    options = [Option("No", lambda: None), Option("Read it aloud", lambda: command)]
    return Picker("Read this to the players?", options, above=[Text(text)])


def _npc_picker(session: SeatSession, npc: Character) -> Picker:
    here = session.view.encounter
    options = [Option("Edit the sheet", partial(sheet_form, session, npc))]
    if here and here.side_of(npc.id):
        options[:0] = (
            Option(label, partial(encounter.oppose, session, npc, fight))
            for label, fight in (("Roll against", False), ("Fight", True))
        )
    elif here and npc.npc:
        bring = partial(AddCharacter, sheet=Sheet(name=npc.name, npc=True))
        options.insert(0, Option(f"Bring into {here.title}", bring))
    above = [] if here else [Text("Once an encounter is open, this can bring them in.", "quiet")]
    return Picker(npc.title, options, above=above)


def _aloud_footer(session: SeatSession) -> str:
    if PAGE["aloud"].why_not(session) or not is_in_play(session):
        return ""
    opened, place = session.open_page, first_unread(session)
    number = getattr(opened.rows[place].block, "label", "")
    return f"Read {number}" if _is_seen(opened, place) else f"To passage {number}"


def _is_seen(opened: OpenPage, row: int) -> bool:
    return opened.in_sight is None or row == opened.row or row in opened.in_sight


@PAGE.action(
    "a", "Read the next passage aloud, once it is in sight", _aloud_footer, needs=first_unread
)
def aloud(session: SeatSession, place: int) -> object:
    seen = _is_seen(session.open_page, place)
    session.open_page.row, session.open_page.choice = place, 0
    return (
        use(session, chosen_row(session))
        if seen
        else "Here is the passage. Press again to read it."
    )


def _go_footer(session: SeatSession) -> str:
    link = session.open_page.link
    if link and link.link == "page":
        return "Go there"
    return "Exits" if is_in_play(session) else "Go here"


@PAGE.action(
    "g",
    "Take the party to this page, to the chosen link, or by an exit",
    _go_footer,
    needs=chosen_page,
)
def go(session: SeatSession, page: BookPage) -> object:
    from nkr_tui.present.panes.page_exits import exits

    view, link = session.view, session.open_page.link
    if link and link.link == "page":
        return forms.going_form(view, view.page(link.target))
    if not (view.place and is_in_play(session)):
        return forms.going_form(view, page)
    options = [
        Option(view.book.label(it), partial(forms.going_form, view, it), note)
        for it, note in exits(session, view.place)
    ]
    if not options:
        raise Refusal("No page is linked to this one, or lies beside it. The book has the rest.")
    return Picker("Where to?", options)


def _needs_roll(session: SeatSession) -> Callable[[To], object]:
    if not (roll := chosen_roll(session)):
        raise Refusal("Move to some dice or a table first.")
    return roll


@PAGE.action(
    "O",
    "Roll the chosen dice, or draw from the table, in the open",
    "In the open",
    needs=_needs_roll,
)
def in_the_open(session: SeatSession, roll: Callable[[To], object]) -> object:
    return roll(None)


@PAGE.action("d", "Roll any of the page's dice and tables, in secret", "Dice", needs=rollable)
def dice(session: SeatSession, links: list[Words]) -> Picker:
    options = [Option(it.target, partial(roller(it), GM_ONLY), it.link) for it in links]
    return Picker("Roll in secret", options)


@PAGE.action("c", "Open the card of an NPC who is here or is named", "NPCs", needs=npcs_of)
def cards(session: SeatSession, npcs: list[Character]) -> Picker:
    follow = partial(session.open_page.follow, view=session.view)
    return Picker("Whose card?", [Option(it.title, partial(follow, it)) for it in npcs])


@PAGE.action(
    "s", "Show the page to players, as a handout that they keep", "Show", needs=chosen_page
)
def show(session: SeatSession, page: BookPage) -> object:
    link = session.open_page.link
    chosen = session.view.page(link.target) if link and link.link == "page" else page
    return forms.showing_form(session.view, chosen)


@PAGE.action("p", "Pin a note or an open thread to the page or the NPC", "Pin", needs=opened_page)
def pin(session: SeatSession, opened: OpenPage) -> object:
    if isinstance(card := opened.rows[0].block, Character):
        return forms.pin_form(card.id, card.name)
    page = chosen_page(session)
    return forms.pin_form(page.id, page.title)


@PAGE.action("e", "Edit the page", "Edit", needs=chosen_page)
def edit(session: SeatSession, page: BookPage) -> object:
    return forms.page_form(session, page)


@PAGE.action("E", "Edit the page in your own editor ($EDITOR)", needs=own_command("editor"))
def edit_outside(session: SeatSession, own: Callable[[str], object]) -> object:
    return own(chosen_page(session).id)


@PAGE.action("n", "Write a new page", "New page")
def new(session: SeatSession) -> object:
    return forms.page_form(
        session, None, None if PAGE["edit"].why_not(session) else chosen_page(session)
    )


def _uncast(session: SeatSession) -> BookPage:
    page = chosen_page(session)
    if known := session.view.by_name.get(fold(page.title)):
        raise Refusal(f"There is already someone called {known.name}.")
    return page


@PAGE.action(
    "m", "Make an NPC of the page", lambda it: "" if is_in_play(it) else "Make NPC", needs=_uncast
)
def make_npc(session: SeatSession, page: BookPage) -> object:
    cast = partial(CastPage, page=page.id)
    if is_in_play(session):
        return confirmation(f"{page.title} is the place in play", "Make an NPC of it", cast)
    return cast()


@PAGE.action("l", "List the open threads", "Threads")
def threads(session: SeatSession) -> None:
    session.open_page.follow(ThreadList(), session.view)


@PAGE.action("x delete", "Remove the chosen pin, or else the page", needs=chosen_row)
def remove(session: SeatSession, row: PageRow) -> object:
    if row.pin:
        return Remove(kind="pin", id=row.pin)
    page = chosen_page(session)
    under = session.view.book.children(page.id)
    cost = f"the {counted(len(under), 'page')} under it will stay" if under else ""
    return confirmation(
        f"Remove {page.title}?", "Remove it", partial(RemovePage, page=page.id), cost
    )
