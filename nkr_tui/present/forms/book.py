"""Forms for going to a page, showing it, writing it and pinning notes to it."""

import re
from collections.abc import Sequence

from nkr_tui.book.pages import BookPage
from nkr_tui.common.text import counted, listed, matches, required_name
from nkr_tui.game.book_entities import Place, text_checksum
from nkr_tui.game.characters import Character
from nkr_tui.game.commands.book import AddPin, ShowPage, WritePage
from nkr_tui.game.commands.command import Command
from nkr_tui.game.entities import Clock
from nkr_tui.game.grammar.parse import split_verb
from nkr_tui.game.grammar.terms import parse_audience
from nkr_tui.game.grammar.words import split_terms
from nkr_tui.game.view import View
from nkr_tui.present.dialogs import NO_YES, Field, Form, Values
from nkr_tui.present.forms.encounters import opening, party_fields, what_ends
from nkr_tui.present.pieces import Block, Text
from nkr_tui.present.session import SeatSession

# The number that a room has on the GM's map, as in "1. The Yard" or "B12: Crypt".
_KEY = re.compile(r"^[A-Z]?[0-9]{1,3}[a-z]?[.:)] +(?=\S)")


def going_form(view: View, page: BookPage) -> Form:
    """A title can be a spoiler, so the GM confirms the name that players will see."""

    def submit(values: Values) -> Command:
        return opening(view, values, required_name(values["title"], "name to see"), page.id)

    known = [it.title for it in view.encounters if it.page == page.id]
    known += [place.title] if (place := view.state.get(Place, page.id)) and place.title else []
    name = Field("title", "Players see", known[0] if known else _KEY.sub("", page.title))
    fields = [name, *party_fields()]
    seen = [Text(f"They also see {listed(names)}.") for names in [_in_sight(view, page)] if names]
    return Form(
        f"Go to {page.title}", fields, submit, "go", lambda it, _: [*seen, *what_ends(view, it)]
    )


def _in_sight(view: View, page: BookPage) -> list[str]:
    """The NPCs and clocks that players will find there, whose names may be spoilers too."""
    prepared = next((it for it in view.encounters if it.page == page.id), None)
    left = view.state.get(Place, page.id)
    if known := prepared or left:
        npcs = (view.state.get(Character, member.id) for member in known.members)
        clocks = left.clocks if left else [it for it in view.clocks(prepared) if it.scene]
        things: list[Character | Clock] = [*(it for it in npcs if it and it.npc), *clocks]
        return [it.name for it in things if not it.hidden]
    lines = (split_verb(line) for line in page.stock)
    terms = (split_terms(text, signs=False) for verb, text in lines if verb in ("npc", "clock"))
    shown = (name for name, keys in terms if all(it.key != "hidden" for it in keys))
    return [re.sub(r" [0-9]+$", "", name) for name in shown]


def showing_form(view: View, page: BookPage) -> Form:
    from nkr_tui.game.handouts import handout_blocks  # a launch does not need Markdown

    def submit(values: Values) -> ShowPage:
        to = parse_audience(values["to"], view) if values["to"] else None
        return ShowPage(page=page.id, title=values["title"], to=to)

    under = view.book.children(page.id)
    left = f", and not the {counted(len(under), 'page')} under it" if under else ""
    preview: Sequence[Block] = [
        Text(f"They get this{left}:", "warning"),
        *handout_blocks(view, page)[:40],
    ]
    fields = [
        Field("title", "Called", _KEY.sub("", page.title)),
        Field("to", "To", hint="everyone; or names"),
    ]
    return Form(f"Show {page.title}", fields, submit, "show", lambda *_: preview)


def written(page: BookPage, title: str, text: str) -> WritePage:
    return WritePage(page=page.id, title=title, text=text, was=text_checksum(page.text))


async def _write_and_open(session: SeatSession, command: WritePage) -> str:
    before, opened = session.view.book.pages, session.open_page
    notice = await session.client.send(command)
    await session.client.read_book()
    new = (page for id, page in session.view.book.pages.items() if id not in before)
    if (page := next(new, None)) and opened.subject not in (None, page):
        opened.follow(page, session.view)
    return notice or f"{command.title} is in the book."


def page_form(
    session: SeatSession,
    page: BookPage | None,
    parent: BookPage | None = None,
    title: str = "",
    text: str = "",
) -> Form:
    def submit(values: Values) -> object:
        if page:
            return written(page, values["title"], values["text"])
        under = parent.id if parent and values["under"] == "yes" else parent and parent.parent
        command = WritePage(parent=under or "", title=values["title"], text=values["text"])
        return _write_and_open(session, command)

    def guide(values: Values, key: str) -> Sequence[Text]:
        begun = re.search(r"\[\[([^\[\]\n]{1,80})$", values["text"], re.MULTILINE)
        titles = matches(begun[1], session.view.book.labels)[:5] if begun else []
        return [Text(f"Pages: {', '.join(titles)}", "quiet")] if titles else ()

    hint = "Markdown: > to read aloud, [[Page]] to link, > [!secret], - [ ] a thread"
    fields = [
        Field("title", "Title", page.title if page else title),
        Field("text", "Text", text or (page.text if page else ""), hint, kind="text"),
        *([Field("under", "Put it under", options=NO_YES, hint=parent.title)] if parent else []),
    ]
    return Form(
        f"The page {page.title}" if page else "New page",
        fields,
        submit,
        "save",
        guide,
        step_through=True,
        large=True,
        start=1 if page or title else 0,
    )


def pin_form(on: str, name: str) -> Form:
    def submit(values: Values) -> AddPin:
        return AddPin(on=on, text=values["text"], is_thread=values["thread"] == "yes")

    fields = [
        Field("text", "Note", hint="for you alone"),
        Field("thread", "Open thread", options=NO_YES, hint="listed until you tick it off"),
    ]
    return Form(f"Pin to {name}", fields, submit, "pin")
