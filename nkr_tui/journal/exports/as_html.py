"""The log as one web page that needs no other file."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from jinja2 import Environment, Template
from markupsafe import Markup

from nkr_tui.common.templates import html_templates
from nkr_tui.game.entities import Session
from nkr_tui.game.entries import Entry
from nkr_tui.game.view import View
from nkr_tui.journal import labels
from nkr_tui.journal.exports.html_entries import article
from nkr_tui.journal.exports.recap import dated
from nkr_tui.journal.exports.source import ExportSource
from nkr_tui.journal.figures import figures_of
from nkr_tui.journal.filters import KINDS, OUTCOMES, session_of
from nkr_tui.journal.roll_counts import RollCounter, RollCounts
from nkr_tui.journal.wording import paragraphs
from nkr_tui.rules.check import GRADE_LABELS, percent


class SessionSection(NamedTuple):
    session: Session
    day: str
    html: Markup
    # For the parts of the page that follow the log.
    scenes: list[Entry]
    rolls: RollCounts


@cache
def _templates() -> Environment:
    templates = html_templates(__package__, (paragraphs, percent))
    templates.globals.update(grade_labels=GRADE_LABELS, labels=labels)
    return templates


def template(name: str) -> Template:
    return _templates().get_template(name)


def part(session: int, entries: Iterator[Entry], view: View) -> SessionSection:
    day, entries = dated(entries)
    counter, there = RollCounter(view), list(entries)
    counter.add(there)
    scenes = [entry for entry in there if entry.kind == "scene"]
    html = Markup("".join(map(article, there)))
    return SessionSection(session_of(session, view.state), day, html, scenes, counter.tally())


def write(source: ExportSource, parts: Iterable[SessionSection]) -> Iterator[str]:
    counter, outline = RollCounter(source.view), []

    def noted(section: SessionSection) -> SessionSection:
        counter.absorb(section.rolls)
        outline.append((section.session, section.scenes))
        return section

    return template("page.html").generate(
        source=source,
        sections=map(noted, parts),
        outline=outline,
        counter=counter,
        figures_of=figures_of,
        kinds=KINDS,
        outcomes=OUTCOMES,
    )
