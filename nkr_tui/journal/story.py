"""The story so far, a session at a time."""

from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

from nkr_tui.common.text import fold, listed
from nkr_tui.game.characters import Character
from nkr_tui.game.entities import Session
from nkr_tui.game.entries import PLAY, Entry
from nkr_tui.game.story import LISTED_APART, Paragraph, StoryStyle, tell
from nkr_tui.game.story_in_brief import in_brief
from nkr_tui.game.view import View
from nkr_tui.journal.filters import session_of
from nkr_tui.journal.outline import day

NOTHING_YET = "Nothing has happened here yet."
# Someone who has missed more than this is told it in brief.
MOST_MISSED = 30
MOST_MISSED_SESSIONS = 5


def chapters(entries: Iterable[Entry], view: View) -> Iterator[Paragraph]:
    """Each session that has something to tell. The entries are the reader's, oldest first."""
    for number, there in groupby(entries, lambda entry: entry.session):
        session, seen = session_of(number, view.state), list(there)
        if (told := list(tell(seen, view.state))) or session.summary:
            yield from _chapter(session, _facts(seen, view), told, view)


def missed(entries: list[Entry], view: View) -> Iterator[Paragraph]:
    """The entries that someone was away for: in full if there is little, else in brief."""
    sessions = [
        (session_of(number, view.state), told)
        for number, there in groupby(entries, lambda entry: entry.session)
        if (told := list(tell(there, view.state)))
    ]
    if sum(len(told) for _, told in sessions) <= MOST_MISSED:
        for session, told in sessions:
            yield from _chapter(session, "", told, view)
        return
    for session, told in sessions[-MOST_MISSED_SESSIONS:]:
        yield from _opening(session, "")
        yield from (Paragraph(style="item", text=line) for line in in_brief(told))
    yield Paragraph(style="narration", text="/story tells it all.")


def _chapter(
    session: Session, facts: str, told: list[Paragraph], view: View
) -> Iterator[Paragraph]:
    yield from _opening(session, facts)
    yield from _without_bare_places([it for it in told if it.style not in LISTED_APART])
    yield from _gathered("Gained", told, "gain")
    yield from _gathered("Not yet revealed" if view.seat.is_gm else "In private", told, "secret")


def _without_bare_places(told: list[Paragraph]) -> Iterator[Paragraph]:
    """Places where nothing was told share a line. The last keeps its heading: they are there."""
    starts = [at for at, paragraph in enumerate(told) if paragraph.style == "place"]
    yield from told[: starts[0]] if starts else told
    passed: list[str] = []
    for start, end in pairwise([*starts, len(told)]):
        place, *there = told[start:end]
        bare = all(it.style == "facts" for it in there) and not (place.starred or place.audience)
        if bare and end < len(told):
            passed.append(place.text)
            continue
        if passed:
            yield Paragraph(style="narration", text=f"They pass through {listed(passed)}.")
        yield from (place, *there)
        passed = []


def _opening(session: Session, facts: str) -> Iterator[Paragraph]:
    lines: dict[StoryStyle, str] = {
        "session": session.heading,
        "facts": facts,
        "summary": session.summary,
    }
    return (Paragraph(style=style, text=text) for style, text in lines.items() if text)


def _facts(entries: list[Entry], view: View) -> str:
    # The GM's prep can come days apart, so only play in the open dates a session.
    played = [entry for entry in entries if entry.kind in PLAY and entry.audience is None]
    actors = (view.state.get(Character, id) for id in {entry.actor for entry in played})
    party = sorted((it.name for it in actors if it and not it.npc), key=fold)
    return " · ".join(filter(None, (day((played or entries)[0].at), listed(party))))


def _gathered(title: str, told: list[Paragraph], style: StoryStyle) -> Iterator[Paragraph]:
    return titled_list(title, (paragraph for paragraph in told if paragraph.style == style))


def titled_list(title: str, paragraphs: Iterable[Paragraph]) -> Iterator[Paragraph]:
    """Nothing, if the list is empty."""
    for at, paragraph in enumerate(paragraphs):
        if not at:
            yield Paragraph(style="heading", text=title)
        yield paragraph.but(style="item")


def labelled(paragraph: Paragraph) -> str:
    """Its words as plain text, with its star and with who knows it."""
    words = paragraph.words
    return f"{'★ ' * paragraph.starred}{words}{paragraph.audience and f' ({paragraph.audience})'}"
