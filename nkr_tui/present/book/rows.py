"""What the GM is shown of a page, an NPC, a table or the open threads, as a list of blocks."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, groupby, islice

from nkr_tui.book.blocks import PageBlock, Words
from nkr_tui.book.pages import BookPage
from nkr_tui.book.showing import page_blocks
from nkr_tui.common.text import fold
from nkr_tui.game.book_entities import Appearance, PassagesRead, Place, text_checksum
from nkr_tui.game.characters import Character
from nkr_tui.game.entities import SavedTable
from nkr_tui.game.handouts import spoken_text
from nkr_tui.game.seats import audience_words
from nkr_tui.game.threads import is_done, threads_of
from nkr_tui.game.view import View
from nkr_tui.present.book.page_row import PageRow, Subject, ThreadList
from nkr_tui.present.pieces import Text
from nkr_tui.rules.tables import RandomTable

# The pages under a page are shown with it, as its sections, if they are no longer than this.
MOST_INLINE_CHARACTERS = 6_000
MOST_BACKLINKS = 20


def rows_of(subject: Subject, view: View) -> list[PageRow]:
    match subject:
        case BookPage():
            npc = view.by_name.get(fold(subject.title))
            return list(_page_rows(subject, npc if npc and npc.npc else None, view))
        case Character():
            pages = view.book.named(subject.name)
            if len(pages) == 1:
                return list(_page_rows(pages[0], subject, view))
            return [*_card(subject, view)]
        case RandomTable():
            return [PageRow(_heading(subject.name)), PageRow(_table(subject))]
        case ThreadList():
            return list(_thread_rows(view))
    return [PageRow(subject)]


def passages(rows: Iterable[PageRow]) -> list[tuple[str, PageBlock]]:
    """Each with the id of its page."""
    blocks = ((row.page, row.block) for row in rows)
    return [(id, it) for id, it in blocks if isinstance(it, PageBlock) and it.kind == "passage"]


def _link(page: BookPage, text: str = "") -> Words:
    return Words(text=text or page.title, link="page", target=page.id)


def _heading(title: str) -> PageBlock:
    return PageBlock(kind="heading", words=(Words(text=title),))


def _table(table: RandomTable) -> PageBlock:
    secrets = [column.secret for column in table.columns]
    headings = [table.dice, *(column.heading for column in table.columns)]
    rows: list[tuple[tuple[Words, ...], ...]] = [
        tuple((Words(text=it),) for it in (headings if secrets else [table.dice, ""]))
    ]
    for row in table.rows:
        cells = zip(row.cells, secrets, strict=True) if secrets else [(row.label, False)]
        shown: list[tuple[Words, ...]] = [
            (Words(text=text, secret=secret),) for text, secret in cells
        ]
        shown[-1] += (Words(text=f" {row.secret}", secret=True),) if row.secret else ()
        rows.append(((Words(text=row.range),), *shown))
    return PageBlock(kind="table", rows=tuple(rows), target=table.name)


def _card(character: Character, view: View) -> Iterator[PageRow]:
    yield PageRow(character)
    if character.npc:
        seen = view.state.get(Appearance, character.id)
        here = view.encounter.side_of(character.id) if view.encounter else ""
        where = f"Last seen: {seen.title}, session {seen.session}" if seen else ""
        where = f"Here now, on the side of {here}" if here else where
        facts = ["Rating 0"] * (not character.rating) + [where or "Not yet met" * character.unmet]
        yield PageRow(Text(". ".join(filter(None, facts)), "quiet"))
    yield from _pins(character.id, view)


def _pins(on: str, view: View) -> Iterator[PageRow]:
    for pin in (it for it in view.pins if it.on == on):
        block = PageBlock(
            kind="callout", words=(Words(text=pin.text),), label="Pinned", secret=True
        )
        if pin.is_thread:
            block = block.but(kind="thread", label="", target=pin.id, done=is_done(view, pin.id))
        yield PageRow(block, pin=pin.id)


def _page_rows(page: BookPage, npc: Character | None, view: View) -> Iterator[PageRow]:
    if npc:
        yield from _card(npc, view)
    else:
        yield PageRow(_heading(page.title), page.id)
    yield from (PageRow(Text(words, "quiet")) for words in _standing(page, view))
    sections, numbers = _sections(page, view), count(1)
    for part in (page, *sections):
        if part is not page:
            yield PageRow(PageBlock(kind="heading", words=(_link(part),), depth=1), part.id)
        yield from _pins(part.id, view)
        for block in _blocks(part, view, numbers):
            if block.kind == "stock" and part is not page:
                words = f"These lines stock {part.title} as a place of its own, and not this one:"
                yield PageRow(Text(words, "warning"))
            yield PageRow(block, part.id)
    for child in () if sections else view.book.children(page.id):
        yield PageRow(PageBlock(kind="item", words=(_link(child),), label="▸"), page.id)
    yield from (PageRow(block) for block in _ways_on(page, view))


def _standing(page: BookPage, view: View) -> Iterator[str]:
    """What the players know of it."""
    here = next((it for it in view.encounters if it.page == page.id and not it.prepared), None)
    left = view.state.get(Place, page.id)
    if here and here.title != page.title:
        yield f"Players know it as {here.title}."
    elif left and left.title:
        yield f"The party has been here{f', as {left.title}' * (left.title != page.title)}."
    for handout in (it for it in view.handouts if it.page == page.id):
        yield f"Shown to {audience_words(handout.to).removeprefix('GM, ').removeprefix('GM and ')}."


def _sections(page: BookPage, view: View) -> list[BookPage]:
    found: list[BookPage] = []
    size = 0
    for section in view.book.under(page.id):
        found.append(section)
        if (size := size + len(section.text) + len(section.title)) > MOST_INLINE_CHARACTERS:
            return []
    # A page with no text of its own is a list of contents.
    return found if page.text.strip() else []


def _blocks(page: BookPage, view: View, numbers: Iterator[int]) -> Iterator[PageBlock]:
    read = view.state.get(PassagesRead, page.id)
    npcs = [it.name for it in view.characters if it.npc]
    stocked = view.state.get(Place, page.id) or any(it.page == page.id for it in view.encounters)
    blocks = page_blocks(
        view.book, page, npcs, [it.table.name for it in view.state.all(SavedTable)]
    )
    if page.text.startswith("---") and blocks and blocks[0].secret:
        blocks = (*blocks[1:], blocks[0])  # front matter is seldom what the GM came to read
    for block in blocks:
        if block.kind == "passage" and not block.secret:
            done = bool(read and text_checksum(spoken_text(block)) in read.passages)
            title = (Words(text=f"{block.label}\n", style="strong", secret=True),) * bool(
                block.label
            )
            yield block.but(label=str(next(numbers)), words=(*title, *block.words), done=done)
        elif block.kind == "passage":
            yield block.but(kind="callout")
        elif block.kind == "thread":
            yield block.but(done=is_done(view, block.target, block.done))
        elif block.target:
            yield block.but(target=view.book_table_name(block.target))
        elif not (block.kind == "stock" and stocked):
            yield block


def neighbours(page: BookPage, view: View) -> dict[str, Sequence[BookPage]]:
    beside = view.book.children(page.parent if page.parent in view.book.pages else "")
    place = next(n for n, it in enumerate(beside) if it.id == page.id)
    return {
        "Next": beside[place + 1 : place + 2] or _first_after(page, view),
        "Before": beside[max(place - 1, 0) : place],
        "Part of": view.book.path(page)[-2:-1],
        "Linked from": view.book.backlinks(page.id),
    }


def _first_after(page: BookPage, view: View) -> list[BookPage]:
    """From the last page of a section, the first with any text in the next."""
    for above in view.book.path(page)[-2::-1]:
        beside = view.book.children(above.parent)
        for section in beside[beside.index(above) + 1 :] if above in beside else ():
            pages = chain([section], view.book.under(section.id))
            return list(islice((it for it in pages if it.text.strip()), 1))
    return []


def _ways_on(page: BookPage, view: View) -> Iterator[PageBlock]:
    for label, pages in neighbours(page, view).items():
        far = label == "Linked from"
        links = (_link(it, view.book.label(it) if far else "") for it in pages[:MOST_BACKLINKS])
        words = [it for link in links for it in (Words(text=", "), link)]
        if len(pages) > MOST_BACKLINKS:
            words.append(Words(text=f" and {len(pages) - MOST_BACKLINKS:,} more"))
        if words:
            yield PageBlock(kind="item", label=f"{label}:", words=tuple(words[1:]))


def _thread_rows(view: View) -> Iterator[PageRow]:
    yield PageRow(_heading("Open threads"))
    threads = sorted(threads_of(view), key=lambda thread: thread.done)
    if all(thread.done for thread in threads):
        yield PageRow(Text("None is open. /thread TEXT adds one, and so does - [ ] in a page."))
    pins = {pin.id for pin in view.pins}
    for (done, id), together in groupby(threads, lambda thread: (thread.done, thread.page)):
        page = view.book.pages.get(id)
        words = (_link(page) if page else Words(text="From play"), Words(text=", done" * done))
        yield PageRow(PageBlock(kind="heading", words=words, depth=1))
        for it in together:
            block = PageBlock(kind="thread", words=(Words(text=it.text),), target=it.id, done=done)
            yield PageRow(block, id, it.id if it.id in pins else "")
