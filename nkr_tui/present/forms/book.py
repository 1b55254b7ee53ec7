"""Forms for going to a page, showing it, writing it and pinning notes to it."""

from collections.abc import Sequence

from nkr_tui.book.pages import BookPage
from nkr_tui.common.text import counted
from nkr_tui.game.book_entities import Place, text_checksum
from nkr_tui.game.commands.book import AddPin, ShowPage, WritePage
from nkr_tui.game.commands.command import Command
from nkr_tui.game.grammar.terms import parse_audience
from nkr_tui.game.sheets import required_name
from nkr_tui.game.view import View
from nkr_tui.present.dialogs import NO_YES, Field, Form, Values
from nkr_tui.present.forms.encounters import opening, party_fields, what_ends
from nkr_tui.present.items import Block, Text


def going_form(view: View, page: BookPage) -> Form:
    """A title can be a spoiler, so the GM confirms the name that players will see."""

    def submit(values: Values) -> Command:
        return opening(view, values, required_name(values["title"], "name to see"), page.id)

    known = [it.title for it in view.encounters if it.page == page.id]
    known += [place.title] if (place := view.state.get(Place, page.id)) and place.title else []
    name = Field("title", "Players see", known[0] if known else page.title)
    fields = [name, *party_fields()]
    return Form(f"Go to {page.title}", fields, submit, "go", lambda it, _: what_ends(view, it))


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
        Field("title", "Called", page.title),
        Field("to", "To", hint="everyone; or names"),
    ]
    return Form(f"Show {page.title}", fields, submit, "show", lambda *_: preview)


def written(page: BookPage, title: str, text: str) -> WritePage:
    return WritePage(page=page.id, title=title, text=text, was=text_checksum(page.text))


def page_form(
    page: BookPage | None, parent: BookPage | None = None, title: str = "", text: str = ""
) -> Form:
    def submit(values: Values) -> WritePage:
        if page:
            return written(page, values["title"], values["text"])
        under = parent.id if parent and values["under"] == "yes" else parent and parent.parent
        return WritePage(parent=under or "", title=values["title"], text=values["text"])

    hint = "Markdown: > to read aloud, [[Page]] to link, > [!secret], - [ ] a thread"
    fields = [
        Field("title", "Title", page.title if page else title),
        *([Field("under", "Under", options=NO_YES, hint=parent.title)] if parent else []),
        Field("text", "Text", text or (page.text if page else ""), hint, kind="text"),
    ]
    return Form(
        f"The page {page.title}" if page else "New page",
        fields,
        submit,
        "save",
        step_through=True,
        large=True,
        start=len(fields) - 1 if page or title else 0,
    )


def pin_form(on: str, name: str) -> Form:
    def submit(values: Values) -> AddPin:
        return AddPin(on=on, text=values["text"], is_thread=values["thread"] == "yes")

    fields = [
        Field("text", "Note", hint="for you alone"),
        Field("thread", "Open thread", options=NO_YES, hint="listed until you tick it off"),
    ]
    return Form(f"Pin to {name}", fields, submit, "pin")
