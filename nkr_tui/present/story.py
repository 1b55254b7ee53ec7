"""/story, and what a guest is told on coming back."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from nkr_tui.game.entities import Session
from nkr_tui.game.entries import Entry, Kind
from nkr_tui.game.story import BULLETED, Paragraph, StoryStyle
from nkr_tui.journal.filters import last_session
from nkr_tui.journal.story import NOTHING_YET, labelled
from nkr_tui.link.review_queries import TellMissed, TellStory
from nkr_tui.present.dialogs import Button, Option, Page
from nkr_tui.present.forms.export import export_form
from nkr_tui.present.log_reading import log, page_with_more, review, session_number
from nkr_tui.present.pieces import Block, Text, Tone
from nkr_tui.present.review_jobs import fetch_story
from nkr_tui.present.session import SeatSession

SESSIONS_AT_ONCE = 3
MOST_SESSIONS_LISTED = 20
_TONES: dict[StoryStyle, Tone] = {"heading": "strong", "summary": "strong", "facts": "quiet"}
# These are drawn as the log draws them.
_HEADINGS: dict[StoryStyle, Kind] = {"session": "session", "prep": "session", "place": "scene"}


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
    form = partial(export_form, session, query.last, whole=query.first != query.last)
    export = [Button("e", "Export", form)] if session.host else []
    return replace(page, buttons=[*page.buttons, *export])


def session_options(session: SeatSession) -> dict[str, Option]:
    """The newest sessions' stories, by ids that last."""

    async def one(number: str) -> Page:
        whole = Button("", "Read its whole log", partial(log, session, number))
        return replace(await story(session, number), buttons=[whole])

    played = sorted(session.view.state.all(Session), key=lambda it: -it.number)
    options = {
        f"session {it.id}": Option(it.heading, partial(one, it.id), it.summary)
        for it in played[:MOST_SESSIONS_LISTED]
    }
    every = Option("Highlights of every session", partial(review, session, ""))
    return options and options | {"review": every}


async def since_last_here(session: SeatSession) -> Page | None:
    """What a guest missed. It is told once, and not at all if there is nothing to tell."""
    told = await session.client.ask(TellMissed())
    blocks = list(_blocks(told.paragraphs))
    return Page("Since you were last here", blocks) if blocks else None


def _blocks(paragraphs: Iterable[Paragraph]) -> Iterator[Block]:
    before: Paragraph | None = None
    for paragraph in paragraphs:
        in_list = paragraph.style in BULLETED and before and before.style in (*BULLETED, "heading")
        if before and not in_list and paragraph.style != "facts":
            yield Text("")
        yield from _drawn(paragraph)
        before = paragraph


def _drawn(paragraph: Paragraph) -> Iterator[Block]:
    style, title = paragraph.style, labelled(paragraph.but(text="")).strip()
    if style in _HEADINGS:
        yield Entry(kind=_HEADINGS[style], text=labelled(paragraph))
    elif style == "passage":
        yield from [Text(title, "quiet")] if title else []
        yield Entry(kind="read", text=paragraph.text)
    elif style == "handout":
        yield Text(title, "prompt")
        yield from (Text(f"  {line}") for line in paragraph.text.splitlines() if line)
    else:
        yield Text("· " * (style in BULLETED) + labelled(paragraph), _TONES.get(style, ""))
