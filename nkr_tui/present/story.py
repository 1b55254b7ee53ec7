"""/story, and what a guest is told on coming back."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from nkr_tui.game.entries import Entry
from nkr_tui.game.story import Paragraph, Style
from nkr_tui.journal.filters import last_session
from nkr_tui.journal.story import NOTHING_YET, labelled
from nkr_tui.link.review_queries import TellMissed, TellStory
from nkr_tui.present.dialogs import Button, Page
from nkr_tui.present.forms.export import export_form
from nkr_tui.present.items import Block, Text, Tone
from nkr_tui.present.log_reading import page_with_more, session_number
from nkr_tui.present.review_jobs import fetch_story
from nkr_tui.present.session import SeatSession

SESSIONS_AT_ONCE = 3
_TONES: dict[Style, Tone] = {
    "session": "heading",
    "prep": "secret",
    "place": "prompt",
    "heading": "strong",
    "summary": "strong",
    "facts": "quiet",
}
_FRAMES: dict[Style, str] = {"session": "══ {} ══", "prep": "══ {} ══", "place": "── {} ──"}
_BULLETS: dict[Style, str] = {"item": "·", "roll": "·", "event": "·"}


async def story(session: SeatSession, typed: str = "") -> Page:
    """One session; or with none named, the last few and then older ones."""
    if typed:
        number = session_number(session, typed)
        return await _sessions(session, TellStory(first=number, last=number), older=False)
    return await _up_to(session, last_session(session.view.state), with_prep=True)


async def _up_to(session: SeatSession, last: int, with_prep: bool = False) -> Page:
    first = max(last - SESSIONS_AT_ONCE + 1, 1)
    query = TellStory(first=first, last=last, with_prep=with_prep)
    return await _sessions(session, query, older=first > 1)


async def _sessions(session: SeatSession, query: TellStory, older: bool) -> Page:
    blocks = list(_blocks(await fetch_story(session.client, query))) or [Text(NOTHING_YET)]
    more = partial(_up_to, session, query.first - 1) if older else None
    page = page_with_more(session, "The story so far", blocks, more, "Earlier sessions")
    number = query.last if query.first == query.last else None
    export = [Button("e", "Export", partial(export_form, session, number))] if session.host else []
    return replace(page, buttons=[*page.buttons, *export])


async def since_last_here(session: SeatSession) -> Page | None:
    """What a guest missed. It is told once, and not at all if there is nothing to tell."""
    told = await session.client.ask(TellMissed())
    blocks = list(_blocks(told.paragraphs))
    return Page("Since you were last here", blocks) if blocks else None


def _blocks(paragraphs: Iterable[Paragraph]) -> Iterator[Block]:
    before: Paragraph | None = None
    for paragraph in paragraphs:
        style = paragraph.style
        in_list = style in _BULLETS and before and before.style in (*_BULLETS, "heading")
        if before and not in_list and style != "facts":
            yield Text("")
        before = paragraph
        if style not in ("passage", "handout"):
            words = _FRAMES.get(style, "{}").format(labelled(paragraph))
            yield Text(f"{_BULLETS.get(style, '')} {words}".strip(), _TONES.get(style, ""))
            continue
        if title := labelled(paragraph.but(text="")).strip():
            yield Text(title, "strong")
        if paragraph.text:
            yield Entry(kind="read", text=paragraph.text)
