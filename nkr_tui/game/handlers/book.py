"""Reading aloud, handouts, pins and threads, and writing pages."""

import re

from nkr_tui.book.pages import BookPage
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import counted, fold, quoted, required_name
from nkr_tui.game.book_entities import Handout, PassagesRead, Pin, ThreadTick, text_checksum
from nkr_tui.game.characters import Character
from nkr_tui.game.commands.book import (
    AddPin,
    ReadAloud,
    RemovePage,
    ShowPage,
    TickThread,
    WritePage,
)
from nkr_tui.game.handlers.places import restock
from nkr_tui.game.handlers.transaction import Transaction, handle
from nkr_tui.game.seats import GM_ONLY
from nkr_tui.game.threads import threads_of

# The modules that read Markdown are imported on first use, for a quick launch.


@handle.register
def read_aloud(command: ReadAloud, transaction: Transaction) -> None:
    page = transaction.view.page(command.page)
    if not command.text:
        raise Refusal("All of that passage is marked as yours alone, so nothing was read.")
    read = transaction.state.get(PassagesRead, page.id) or PassagesRead(id=page.id)
    passages = tuple(dict.fromkeys((*read.passages, text_checksum(command.text))))
    transaction.put(read.but(passages=passages))
    transaction.log_line("read", command.text)


@handle.register
def show_page(command: ShowPage, transaction: Transaction) -> None:
    from nkr_tui.game.handouts import handout_blocks

    view = transaction.view
    to = view.heard_by() if command.to is None else command.to
    page, title = view.page(command.page), required_name(command.title, "handout's title")
    title = re.sub("(?i)^handout: ", "", title)  # the log says that it is one
    if to == GM_ONLY and command.to is None:
        raise Refusal("This encounter is private, and no player is in it. Name one with to=.")
    if to == GM_ONLY:
        raise Refusal("A handout goes to players. Name one, or leave to= out for everyone.")
    if not (blocks := handout_blocks(view, page)):
        raise Refusal(f"{page.title} has no text of its own that players may see.")
    for older in [it for it in transaction.state.all(Handout) if it.page == page.id]:
        if to is None or (older.to and {*map(fold, older.to)} <= {*map(fold, to)}):
            transaction.remove(older)
    transaction.put(
        Handout(id=str(transaction.id), page=page.id, title=title, blocks=blocks, to=to)
    )
    transaction.log_line("handout", title, to)
    if under := view.book.children(page.id):
        transaction.notice = f"Shown without the {counted(len(under), 'page')} under it."


@handle.register
def write_page(command: WritePage, transaction: Transaction) -> None:
    from nkr_tui.book.editing import add_page, edit_page

    book, title = transaction.view.book, command.title
    page: BookPage | None = book.pages.get(command.page)
    if page and (title, command.text) == (page.title, page.text):
        transaction.notice = f"{title} is as it was."
        return
    if page and text_checksum(page.text) == command.was:
        edit = edit_page(book, page.id, title, command.text, transaction.new_id)
    else:
        if page:
            title = f"{title[:60]} (your version)"
            transaction.notice = f"The page changed while you wrote, so yours is kept as {title}."
        parent = page.parent if page else command.parent
        edit = add_page(book, title, command.text, parent, transaction.new_id)
    transaction.change_book(edit)
    transaction.notice = transaction.notice or " ".join(restock(transaction, edit))
    transaction.log_change(f"{'Edited' if page else 'Wrote'} the page {title}", public=False)


@handle.register
def remove_page(command: RemovePage, transaction: Transaction) -> None:
    from nkr_tui.book import editing

    page = transaction.view.page(command.page)
    transaction.change_book(editing.remove_page(transaction.view.book, page.id))
    transaction.log_change(f"Removed the page {page.title}", public=False)


@handle.register
def add_pin(command: AddPin, transaction: Transaction) -> None:
    if not command.text:
        raise Refusal("The text is missing.")
    view = transaction.view
    character = view.state.get(Character, command.on)
    where = character.name if character else view.page(command.on).title if command.on else ""
    transaction.put(Pin(id=str(transaction.id), **dict(command)))
    what = "Open thread" if command.is_thread else "Pinned"
    transaction.log_change(f"{what}{where and f' ({where})'}: {command.text}", public=False)


@handle.register
def tick_thread(command: TickThread, transaction: Transaction) -> None:
    thread = next((it for it in threads_of(transaction.view) if it.id == command.thread), None)
    if not thread:
        raise Refusal("That thread is no longer in the book.")
    if thread.done == command.done:
        raise Refusal(f"{quoted(thread.text)} is already {'done' if thread.done else 'open'}.")
    transaction.put(ThreadTick(id=thread.id, done=command.done))
    transaction.log_change(f"{'Done' if command.done else 'Open again'}: {thread.text}", False)
