"""The actions on an open page, in the place pane and in the book."""

from collections.abc import Callable, Iterator
from functools import partial

from nkr_tui.book.blocks import PageBlock, Words
from nkr_tui.book.pages import BookPage
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import counted, fold
from nkr_tui.game.characters import Character
from nkr_tui.game.commands.book import CastPage, ReadAloud, RemovePage, TickThread
from nkr_tui.game.commands.campaign import Remove
from nkr_tui.game.commands.command import To
from nkr_tui.game.commands.rolls import DrawFromTable, RollDice
from nkr_tui.game.commands.sheets import AddCharacter, Sheet
from nkr_tui.game.seats import GM_ONLY
from nkr_tui.game.view import View
from nkr_tui.present.action import ActionGroup
from nkr_tui.present.book.open_page import OpenPage
from nkr_tui.present.book.page_row import PageRow, Subject, ThreadList
from nkr_tui.present.dialogs import Option, Picker, confirmation
from nkr_tui.present.forms import book as forms
from nkr_tui.present.forms.sheets import sheet_form
from nkr_tui.present.items import Text
from nkr_tui.present.panes import encounter, party
from nkr_tui.present.session import SeatSession, own_command

PAGE = ActionGroup[SeatSession]("place", "Place, and the book")
# The exits end with this many pages of the sections around the place.
MOST_COUSINS = 60
# The last words of headings under which there are no exits.
_NOT_PLACES = {"handouts", "people", "npcs", "characters", "cast", "monsters", "items", "tables"}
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


def _open(session: SeatSession) -> OpenPage:
    if not session.open_page.rows:
        raise Refusal("No page is open. The book has them all.")
    return session.open_page


def _row(session: SeatSession) -> PageRow:
    return _open(session).rows[session.open_page.row]


def _page(session: SeatSession) -> BookPage:
    """In a section that is shown with its page, that section."""
    ids = (row.page for row in (_row(session), *session.open_page.rows))
    if not (id := next(filter(None, ids), "")):
        raise Refusal("That is not a page of the book.")
    return session.view.page(id)


def _links(session: SeatSession, *kinds: str) -> Iterator[Words]:
    links = (it for row in _open(session).rows if row.page for it in row.choices if it)
    return iter({(it.link, it.target): it for it in links if it.link in kinds}.values())


def _is_in_play(session: SeatSession) -> bool:
    view = session.view
    here = view.encounter and not view.encounter.prepared and view.place
    return bool(here) and here == session.open_page.subject


def _use_footer(session: SeatSession) -> str:
    link, block = session.open_page.link, _row(session).block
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
    needs=_row,
)
def use(session: SeatSession, row: PageRow) -> object:
    block, link = row.block, session.open_page.link
    if link and link.link in ("page", "npc"):
        session.open_page.follow(_linked(session.view, link), session.view)
        return None
    if roll := _roll(session):
        return roll(GM_ONLY)
    if isinstance(block, Character):
        return _npc_picker(session, block)
    if isinstance(block, PageBlock) and block.kind == "thread":
        return TickThread(thread=block.target, done=not block.done)
    if isinstance(block, PageBlock) and block.kind != "heading" and row.page:
        return _read(session, row.page, block)
    return None


def _linked(view: View, link: Words) -> Subject:
    return view.page(link.target) if link.link == "page" else view.find_character(link.target)


def _roller(link: Words) -> Callable[[To], object]:
    if link.link == "dice":
        return lambda to: RollDice(formula=link.target, to=to)
    return lambda to: DrawFromTable(table=link.target, to=to)


def _roll(session: SeatSession) -> Callable[[To], object] | None:
    link, block = session.open_page.link, _row(session).block
    if not link and isinstance(block, PageBlock) and block.kind == "table" and block.target:
        link = Words(text="", link="table", target=block.target)
    return _roller(link) if link and link.link in ("dice", "table") else None


def _read(session: SeatSession, page: str, block: PageBlock) -> object:
    """Only a passage of the place in play is read with no question."""
    from nkr_tui.game.handouts import spoken_text

    if not (text := spoken_text(block)):
        raise Refusal("That is marked as yours alone, so it is not read aloud.")
    command = ReadAloud(page=page, text=text)
    if block.kind == "passage" and _is_in_play(session):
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
    return Picker(npc.title, options)


def _unread(session: SeatSession) -> int:
    """The place of the first passage that has not been read."""
    for place, (block, *_) in enumerate(_open(session).rows):
        if isinstance(block, PageBlock) and block.kind == "passage" and not block.done:
            return place
    raise Refusal("There is no passage left to read here.")


def _aloud_footer(session: SeatSession) -> str:
    if PAGE["aloud"].why_not(session) or not _is_in_play(session):
        return ""
    opened, place = session.open_page, _unread(session)
    number = getattr(opened.rows[place].block, "label", "")
    return f"Read {number}" if _is_seen(opened, place) else f"To passage {number}"


def _is_seen(opened: OpenPage, row: int) -> bool:
    return opened.in_sight is None or row == opened.row or row in opened.in_sight


@PAGE.action("a", "Read the next passage aloud, once it is in sight", _aloud_footer, needs=_unread)
def aloud(session: SeatSession, place: int) -> object:
    seen = _is_seen(session.open_page, place)
    session.open_page.row, session.open_page.choice = place, 0
    return use(session, _row(session)) if seen else "Here is the passage. Press again to read it."


def _go_footer(session: SeatSession) -> str:
    link = session.open_page.link
    if link and link.link == "page":
        return "Go there"
    return "Exits" if _is_in_play(session) else "Go here"


@PAGE.action(
    "g", "Take the party to this page, to the chosen link, or by an exit", _go_footer, needs=_page
)
def go(session: SeatSession, page: BookPage) -> object:
    view, link = session.view, session.open_page.link
    if link and link.link == "page":
        return forms.going_form(view, view.page(link.target))
    if not (view.place and _is_in_play(session)):
        return forms.going_form(view, page)
    options = [
        Option(view.book.label(it), partial(forms.going_form, view, it), note)
        for it, note in _exits(session, view.place)
    ]
    if not options:
        raise Refusal("No page is linked to this one, or lies beside it. The book has the rest.")
    return Picker("Where to?", options)


def _exits(session: SeatSession, place: BookPage) -> list[tuple[BookPage, str]]:
    """Linked pages, and those beside it. Its siblings come first, since they are places too."""
    from nkr_tui.present.book.rows import neighbours

    view, near = session.view, neighbours(place, session.view)
    linked = [view.page(it.target) for it in _links(session, "page")]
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


def _needs_roll(session: SeatSession) -> Callable[[To], object]:
    if not (roll := _roll(session)):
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


def _rollable(session: SeatSession) -> list[Words]:
    view, blocks = session.view, (row.block for row in _open(session).rows)
    own = [it.target for it in blocks if isinstance(it, PageBlock) and it.kind == "table"]
    linked = (view.page(it.target) for it in _links(session, "page"))
    own += (
        view.book_table_name(table.name) for it in linked for table in view.book.tables_on(it.id)
    )
    tables = (Words(text=name, link="table", target=name) for name in own if name)
    found = {it.target: it for it in (*tables, *_links(session, "table", "dice"))}
    if not found:
        raise Refusal("This page has no dice and no table.")
    return list(found.values())


@PAGE.action("d", "Roll any of the page's dice and tables, in secret", "Dice", needs=_rollable)
def dice(session: SeatSession, links: list[Words]) -> Picker:
    options = [Option(it.target, partial(_roller(it), GM_ONLY), it.link) for it in links]
    return Picker("Roll in secret", options)


def _people(session: SeatSession) -> list[Character]:
    view = session.view
    here = view.sides(view.encounter).values() if _is_in_play(session) else ()
    names = (
        view.page(it.target).title if it.link == "page" else it.target
        for it in _links(session, "page", "npc")
    )
    named = (view.by_name.get(fold(name)) for name in names)
    npcs = {it.id: it for it in (*(it for side in here for it in side), *named) if it and it.npc}
    if not npcs:
        raise Refusal("No NPC is here, or is named on this page.")
    return list(npcs.values())


@PAGE.action("c", "Open the card of an NPC who is here or is named", "NPCs", needs=_people)
def cards(session: SeatSession, npcs: list[Character]) -> Picker:
    follow = partial(session.open_page.follow, view=session.view)
    return Picker("Whose card?", [Option(it.title, partial(follow, it)) for it in npcs])


@PAGE.action("s", "Show the page to players, as a handout that they keep", "Show", needs=_page)
def show(session: SeatSession, page: BookPage) -> object:
    link = session.open_page.link
    chosen = session.view.page(link.target) if link and link.link == "page" else page
    return forms.showing_form(session.view, chosen)


@PAGE.action("p", "Pin a note or an open thread to the page or the NPC", "Pin", needs=_open)
def pin(session: SeatSession, opened: OpenPage) -> object:
    if isinstance(card := opened.rows[0].block, Character):
        return forms.pin_form(card.id, card.name)
    page = _page(session)
    return forms.pin_form(page.id, page.title)


@PAGE.action("e", "Edit the page", "Edit", needs=_page)
def edit(session: SeatSession, page: BookPage) -> object:
    return forms.page_form(session, page)


@PAGE.action("E", "Edit the page in your own editor ($EDITOR)", needs=own_command("editor"))
def edit_outside(session: SeatSession, own: Callable[[str], object]) -> object:
    return own(_page(session).id)


@PAGE.action("n", "Write a new page", "New page")
def new(session: SeatSession) -> object:
    return forms.page_form(session, None, None if PAGE["edit"].why_not(session) else _page(session))


def _uncast(session: SeatSession) -> BookPage:
    page = _page(session)
    if known := session.view.by_name.get(fold(page.title)):
        raise Refusal(f"There is already someone called {known.name}.")
    return page


@PAGE.action(
    "m", "Make an NPC of the page", lambda it: "" if _is_in_play(it) else "Make NPC", needs=_uncast
)
def make_npc(session: SeatSession, page: BookPage) -> object:
    cast = partial(CastPage, page=page.id)
    if _is_in_play(session):
        return confirmation(f"{page.title} is the place in play", "Make an NPC of it", cast)
    return cast()


@PAGE.action("l", "List the open threads", "Threads")
def threads(session: SeatSession) -> None:
    session.open_page.follow(ThreadList(), session.view)


@PAGE.action("x delete", "Remove the chosen pin, or else the page", needs=_row)
def remove(session: SeatSession, row: PageRow) -> object:
    if row.pin:
        return Remove(kind="pin", id=row.pin)
    page = _page(session)
    under = session.view.book.children(page.id)
    cost = f"the {counted(len(under), 'page')} under it will stay" if under else ""
    return confirmation(
        f"Remove {page.title}?", "Remove it", partial(RemovePage, page=page.id), cost
    )
