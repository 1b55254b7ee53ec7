"""The templates, and the words and tests that they are given. All text in them is escaped."""

import re
from functools import cache
from zlib import crc32

from nkr_tui.book.blocks import PageBlock
from nkr_tui.common.templates import html_templates
from nkr_tui.common.text import fold, signed
from nkr_tui.game.characters import Character
from nkr_tui.game.entries import Entry
from nkr_tui.game.perspective import as_seen_by
from nkr_tui.game.seats import ROLE_WORDS
from nkr_tui.game.tracks import gauges
from nkr_tui.journal import labels, sheet_wording, wording
from nkr_tui.journal.outline import time_of_day
from nkr_tui.present import browser_words
from nkr_tui.present.book.handouts import handout_of_page
from nkr_tui.present.log_reading import FiguresPage
from nkr_tui.present.pieces import DiceShown, Item, Text
from nkr_tui.rules.check import GRADE_LABELS, percent
from nkr_tui.rules.durations import write_duration

NAME_COLOURS = 6
MOST_VERSIONS = 4


def name_colour(name: str) -> str:
    return f"colour-{crc32(fold(name).encode()) % NAME_COLOURS}"


def in_columns(text: str) -> bool:
    """Whether a line is laid out with spaces or bars, and so needs letters of one width."""
    return bool(re.search(r"\S {2,}\S|[▀-▟]", text))


_FILTERS = (
    as_seen_by,
    gauges,
    name_colour,
    percent,
    signed,
    time_of_day,
    write_duration,
    sheet_wording.character_line,
    sheet_wording.status_words,
    wording.face_words,
    wording.factor_words,
    wording.outcome_words,
    wording.paragraphs,
    wording.tags,
    wording.wording,
)
_templates = html_templates(__package__, _FILTERS)
_templates.globals.update(
    handout_of_page=handout_of_page,
    WORDS=browser_words,
    LABELS=labels,
    GRADE_LABELS=GRADE_LABELS,
    ROLE_WORDS=ROLE_WORDS,
)
_templates.tests["in_columns"] = in_columns
_templates.tests.update(
    (kind.__name__, lambda it, kind=kind: isinstance(it, kind))
    for kind in (Character, DiceShown, Entry, FiguresPage, Item, PageBlock, Text)
)


@cache
def _macros(template: str) -> object:
    return _templates.get_template(f"{template}.html").module


def draw(macro: str, *arguments: object, **named: object) -> str:
    """`macro` is a template's name and a macro's, as in "entries.entry"."""
    template, name = macro.split(".")
    return str(getattr(_macros(template), name)(*arguments, **named))


class SharedDrawings:
    """A macro's HTML, made once for all the seats that would give it an equal value."""

    def __init__(self, macro: str, most: int) -> None:
        self._macro, self._most = macro, most
        self._drawn: dict[object, list[tuple[object, str]]] = {}

    def html(self, key: object, value: object) -> str:
        """`key` only says where to look. It is `value` that decides what a seat is given."""
        versions = self._drawn.setdefault(key, [])
        html = next((html for seen, html in versions if seen == value), None)
        if html is None:
            html = draw(self._macro, value)
            versions[:] = [(value, html), *versions][:MOST_VERSIONS]
        if len(self._drawn) > self._most:
            del self._drawn[next(iter(self._drawn))]
        return html
