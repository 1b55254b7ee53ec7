"""The story as one web page that needs no other file."""

from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from markupsafe import Markup

from nkr_tui.game.entries import Entry
from nkr_tui.game.story import Paragraph
from nkr_tui.game.view import View
from nkr_tui.journal.exports.as_html import template
from nkr_tui.journal.exports.source import ExportSource
from nkr_tui.journal.exports.story_parts import to_the_end
from nkr_tui.journal.story import chapters


class Chapter(NamedTuple):
    # It is numbered, as a link's target, only once the chapters before it are known.
    heading: Paragraph | None
    html: Markup
    paragraphs: int


def _part_of(paragraphs: Iterable[Paragraph]) -> Chapter | None:
    if not (told := list(paragraphs)):
        return None
    heading = told[0] if told[0].style in ("session", "prep") else None
    html = template("chapter.html").render(told=told[1:] if heading else told)
    return Chapter(heading, Markup(html), len(told))


def part(session: int, entries: Iterator[Entry], view: View) -> Chapter | None:
    return _part_of(chapters(entries, view))


def write(source: ExportSource, parts: Iterable[Chapter | None]) -> Iterator[str]:
    told = list(filter(None, to_the_end(parts, source.view, _part_of)))
    starts = accumulate((chapter.paragraphs for chapter in told), initial=1)
    numbered = list(zip(starts, told, strict=False))
    yield from template("story.html").generate(source=source, chapters=numbered)
