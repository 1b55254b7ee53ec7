"""Verbs for the book."""

from collections.abc import Iterable

from nkr_tui.book.pages import BookPage
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import find, fold, listed, matches, quoted
from nkr_tui.game.commands.book import AddPin, ShowPage, TickThread
from nkr_tui.game.grammar.free_rolls import audience_in
from nkr_tui.game.grammar.verb import Context, LocalCommand, VerbGroup
from nkr_tui.game.grammar.words import given_keys, unquoted
from nkr_tui.game.threads import threads_of
from nkr_tui.game.view import View

BOOK_VERBS = VerbGroup("The book", uses_book=True)
NO_BOOK = (
    "The book is empty. At the table, /import PATH brings in an adventure from Markdown, "
    "and /write TITLE starts a page."
)


def page_labels(view: View) -> Iterable[str]:
    return view.book.labels


def page_named(typed: str, view: View) -> BookPage | None:
    """By a whole name only. For what players will see, a guess could give a secret away."""
    spellings = (typed, unquoted(typed), f"the {typed}")
    pages = next(filter(None, map(view.book.named, spellings)), [])
    if len(pages) > 1:
        labels = listed(map(view.book.label, pages[:5]), "or")
        raise Refusal(f"{quoted(typed)} could be {labels}.")
    return pages[0] if pages else None


def find_page(typed: str, view: View) -> BookPage:
    """By a whole name, or by a part that fits only one."""
    if not view.book.pages:
        raise Refusal(NO_BOOK)
    pages = view.book.pages.values()
    return page_named(typed, view) or find(typed, pages, "There is no page", view.book.label)


def name_for_players(typed: str, page: BookPage) -> str:
    """No more of a page's title than the GM has typed, and none of the pages that it is under."""
    typed = unquoted(typed)
    title = fold(page.title)
    if title in (fold(typed), f"the {fold(typed)}") or fold(typed).endswith(f"/ {title}"):
        return page.title
    return typed.rpartition("/")[2].strip() if "/" not in page.title else typed


BOOK_VERBS.local_verb(
    "/page [TITLE]",
    "Open a page, or the place in play; for a player, a handout",
    "everyone",
    lambda view: page_labels(view) if view.seat.is_gm else (it.title for it in view.handouts),
)
BOOK_VERBS.local_verb("/read [N]", "Read aloud the next passage of the place in play, or number N")


@BOOK_VERBS.verb(
    "/show TITLE [to=Ana] [as=A torn note]",
    "Give players a page to keep, without its secrets",
    names=page_labels,
    keys=("to", "as"),
)
def show(text: str, context: Context) -> ShowPage:
    view = context.view
    typed, values = given_keys(text, ("to", "as"))
    if not typed:
        raise Refusal("Name the page, as in /show The letter.")
    if not (page := page_named(typed, view)):
        whole = view.book.label(find_page(typed, view))
        raise Refusal(f"Give a page's whole title to show it. Did you mean {whole}?")
    title = values.get("as") or name_for_players(typed, page)
    return ShowPage(page=page.id, title=title, to=audience_in(values, view))


BOOK_VERBS.local_verb("/find TEXT", "Search pages, sheets, tables and the log together", "everyone")
BOOK_VERBS.local_verb("/write TITLE", "Write a new page, or edit one", names=page_labels)


@BOOK_VERBS.verb(
    "/pin [NPC:] TEXT",
    "Keep a note of your own with the place in play, or with an NPC",
    names=lambda view: (f"{it.name}:" for it in view.active if it.npc),
)
def pin(text: str, context: Context) -> AddPin:
    view = context.view
    name, colon, rest = text.partition(":")
    if colon and (found := matches(name, view.active, lambda it: it.name)):
        return AddPin(
            on=find(name, found, "There is no one called", lambda it: it.name).id, text=rest
        )
    if not view.place:
        raise Refusal("No place from the book is in play. To pin it to an NPC, start with NAME:")
    return AddPin(on=view.place.id, text=text)


@BOOK_VERBS.verb("/thread [TEXT]", "List the open threads, or add one")
def thread(text: str, context: Context) -> AddPin | LocalCommand:
    place = context.view.place
    if not text:
        return LocalCommand("threads")
    return AddPin(on=place.id if place else "", text=text, is_thread=True)


@BOOK_VERBS.verb(
    "/done THREAD",
    "Tick off an open thread",
    names=lambda view: (it.text for it in threads_of(view) if not it.done),
)
def done(text: str, context: Context) -> TickThread:
    still_open = [it for it in threads_of(context.view) if not it.done]
    return TickThread(thread=find(text, still_open, "No open thread is", lambda it: it.text).id)
