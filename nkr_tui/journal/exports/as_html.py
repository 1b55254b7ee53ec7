"""The log as one web page that needs no other file."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from nkr_tui.game.entities import Session
from nkr_tui.game.entries import Entry
from nkr_tui.journal.exports.source import SessionLog, Source, opens_session, recap_lines
from nkr_tui.journal.figures import figures_of
from nkr_tui.journal.filters import KINDS, OUTCOMES
from nkr_tui.journal.outline import time_of_day
from nkr_tui.journal.roll_counts import RollCounter
from nkr_tui.journal.wording import die_notes, die_words, face_words, factor_words, paragraphs, tags
from nkr_tui.rules.check import GRADE_LABELS, percent


@dataclass
class Notes:
    """What is gathered while the entries go by, for the parts of the page that follow them."""

    counter: RollCounter
    outline: list[tuple[Session, list[Entry]]] = field(default_factory=list)

    def session_logs(self, source: Source) -> Iterator[SessionLog]:
        for session_log in source.session_logs():
            self.outline.append((session_log.session, []))
            yield session_log._replace(entries=map(self._note, session_log.entries))

    def _note(self, entry: Entry) -> Entry:
        self.counter.add(entry)
        if entry.kind == "scene":
            self.outline[-1][1].append(entry)
        return entry


def template(name: str) -> Template:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    helpers = (
        die_notes,
        die_words,
        face_words,
        factor_words,
        opens_session,
        paragraphs,
        percent,
        recap_lines,
        tags,
        time_of_day,
    )
    templates.filters.update({helper.__name__: helper for helper in helpers})
    templates.globals.update(grade_labels=GRADE_LABELS)
    return templates.get_template(name)


def write(source: Source) -> Iterator[str]:
    notes = Notes(RollCounter(source.view))
    return template("page.html").generate(
        source=source,
        session_logs=notes.session_logs(source),
        outline=notes.outline,
        counter=notes.counter,
        figures_of=figures_of,
        kinds=KINDS,
        outcomes=OUTCOMES,
    )
