"""What the GM's own story ends with: the start of the next session's prep."""

from collections.abc import Iterator
from itertools import islice

from nkr_tui.book.callouts import opens_as_gm_note
from nkr_tui.book.pages import BookPage
from nkr_tui.common.text import fold, listed
from nkr_tui.game.book_entities import Place
from nkr_tui.game.characters import Character
from nkr_tui.game.entities import Clock, Encounter
from nkr_tui.game.story import Paragraph, cut, sentences
from nkr_tui.game.threads import threads_of
from nkr_tui.game.view import View
from nkr_tui.journal.sheet_wording import status_words
from nkr_tui.journal.story import titled_list

MOST_LINES = 20
LONGEST_SECRET = 300

# What a line is about, and what it says.
PrepLines = Iterator[tuple[str, str]]


def prep(view: View) -> Iterator[Paragraph]:
    """Nothing for anyone but the GM."""
    if not view.seat.is_gm:
        return
    lists = {
        "Where things stand": _standing(view),
        "Open threads": (("", it.text) for it in threads_of(view) if not it.done),
        "Pinned notes": _pins(view),
        "Running clocks": _clocks(view),
        "Secrets": _secrets(view),
    }
    if found := [it for title, lines in lists.items() for it in titled_list(title, _items(lines))]:
        yield Paragraph(style="prep", text="For the next session")
        yield from found


def _items(lines: PrepLines) -> Iterator[Paragraph]:
    for lead, text in islice(lines, MOST_LINES):
        yield Paragraph(style="item", lead=lead and f"{lead}:", text=" ".join(text.split()))
    if more := sum(1 for _ in lines):
        yield Paragraph(style="item", text=f"And {more:,} more.")


def _open(view: View) -> list[Encounter]:
    return [encounter for encounter in view.encounters if not encounter.prepared]


def _place_name(view: View, page_id: str, told: str) -> str:
    """The page's title, with what the players call it if that differs."""
    page = view.book.pages.get(page_id)
    if not page or page.title == told:
        return told
    return f"{page.title}, “{told}”" if told else page.title


def _as_they_are(character: Character) -> str:
    status = ", ".join(status_words(character))
    return character.title + (status and f" ({status})")


def _standing(view: View) -> PrepLines:
    for encounter in _open(view):
        here = listed(_as_they_are(it) for side in view.sides(encounter).values() for it in side)
        links = view.book.links(encounter.page) if encounter.page in view.book.pages else ()
        ahead = listed(page.title for page in links)
        yield (
            _place_name(view, encounter.page, encounter.title),
            sentences([here or "No one is there", ahead and f"See {ahead}"]),
        )
    yield from ((f"{it.name} wants to", it.intent) for it in view.party if it.intent)


def _pins(view: View) -> PrepLines:
    """Newest first."""
    for pin in (it for it in reversed(view.pins) if not it.is_thread):
        npc, page = view.state.get(Character, pin.on), view.book.pages.get(pin.on)
        yield npc.name if npc else page.title if page else "", pin.text


def _clocks(view: View) -> PrepLines:
    """A clock in a place where the party is not runs only if it has been ticked."""
    places = {it.id: _place_name(view, it.page, it.title) for it in view.encounters}
    places |= {it.encounter: _place_name(view, it.id, it.title) for it in view.state.all(Place)}
    in_play = {"", *(encounter.id for encounter in _open(view))}
    left_behind = (clock for place in view.state.all(Place) for clock in place.clocks)
    for clock in (*sorted(view.state.all(Clock), key=lambda it: fold(it.name)), *left_behind):
        place = places.get(clock.scene, "")
        if clock.filled < clock.size and (clock.filled or clock.scene in in_play):
            notes = (f"{clock.filled} of {clock.size}", "hidden" * clock.hidden)
            yield clock.name, ", ".join(filter(None, notes)) + (place and f" ({place})")


def _secrets(view: View) -> PrepLines:
    from nkr_tui.book.showing import page_blocks  # only the GM's story needs a Markdown parser

    for npc in view.active:
        if npc.hidden and not npc.unmet:
            yield f"{npc.name}, unseen", npc.notes or "the party has not noticed them"
    for page in _visited(view):
        for block in (it for it in page_blocks(view.book, page) if it.secret and it.text):
            if block.kind in ("callout", "passage") or opens_as_gm_note(block.text):
                # A published adventure's boxes run to pages, and their titles say what they hold.
                title = block.label if block.label not in ("", "Secret") else ""
                yield ", ".join(filter(None, (page.title, title))), cut(block.text, LONGEST_SECRET)


def _visited(view: View) -> list[BookPage]:
    """The pages of the places in play, and then of those that have been left."""
    left = [place.id for place in view.state.all(Place) if place.title]
    ids = (*(encounter.page for encounter in _open(view)), *reversed(left))
    return [view.book.pages[id] for id in ids if id in view.book.pages]
