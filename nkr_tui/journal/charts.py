"""The figures as lines of text, with charts drawn in block characters."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from rich.cells import cell_len, set_cell_size

from nkr_tui.journal.figures import Faces, Figures, Luck
from nkr_tui.journal.reports import bar
from nkr_tui.rules.check import GRADE_LABELS, Grade, percent

Tone = Literal["", "heading", "name", "quiet", "bar", "lucky", "unlucky"] | Grade

NO_ROLLS = "No dice have been rolled here yet."
HEIGHT = 4
WIDEST_NAME = 20
WIDEST_BAR = 40


class Span(NamedTuple):
    text: str
    tone: Tone = ""


Line = Sequence[Span]


def chart_lines(figures: Figures, width: int) -> Iterator[Line]:
    if not figures.rolls:
        yield [Span(NO_ROLLS, "quiet")]
        return
    sections = {
        "Luck": [line for luck in figures.luck for line in _luck(luck, width)][:-1],
        "Least likely moments": list(_moments(figures)),
        "Spotlight": list(_spotlight(figures, width)),
        "Skills": list(_skills(figures)),
        "Faces": [line for faces in figures.faces for line in _faces(faces)][:-1],
    }
    for at, title in enumerate(title for title, lines in sections.items() if lines):
        yield from [[]] if at else []
        yield [Span(f"── {title} ".ljust(width, "─"), "heading")]
        yield from sections[title]


def _luck(luck: Luck, width: int) -> Iterator[Line]:
    yield [Span(luck.name, "name"), Span(": "), Span(luck.verdict, luck.mood)]
    yield from ([Span(f"  {sentence}", "quiet")] for sentence in luck.evidence)
    most = max(max(count.rolled, count.expected) for count in luck.grades)
    digits = len(f"{round(most):,}")
    room = max(min((width - 40 - 2 * digits) // 2, WIDEST_BAR // 2), 3)
    for count in luck.grades:
        expected = "░" * round(count.expected / most * room)
        yield [
            Span(f"  {GRADE_LABELS[count.grade]:<17}{count.rolled:>{digits},} "),
            Span(bar(count.rolled / most, room).ljust(room), count.grade),
            Span(f"  expected {count.expected:>{digits + 2},.1f} {expected}", "quiet"),
        ]
    yield []


def _moments(figures: Figures) -> Iterator[Line]:
    for entry in figures.least_likely:
        assert entry.roll and entry.roll.chance
        yield [
            Span(f"{percent(entry.roll.chance):>6}  ", "name"),
            Span(f"{entry.title} → "),
            Span(entry.roll.label, entry.roll.grade or ""),
            Span(f"  session {entry.session}", "quiet"),
        ]


def _spotlight(figures: Figures, width: int) -> Iterator[Line]:
    if not figures.spotlight:
        return
    names = min(max(cell_len(share.name) for share in figures.spotlight), WIDEST_NAME)
    most = figures.spotlight[0].checks
    room = max(min(width - names - 24, WIDEST_BAR), 3)
    for share in figures.spotlight:
        yield [
            Span(set_cell_size(share.name, names), "name"),
            Span(f" {percent(share.share):>6} "),
            Span(bar(share.checks / most, room), "bar"),
            Span(f" {share.words}", "quiet"),
        ]


def _skills(figures: Figures) -> Iterator[Line]:
    for skills in figures.skills:
        yield [Span(skills.name, "name"), Span(f": {skills.used_words or 'none used'}")]
        if skills.never_used:
            yield [Span(f"  Never used: {', '.join(skills.never_used)}", "quiet")]


def _faces(faces: Faces) -> Iterator[Line]:
    yield [Span(faces.title, "name"), Span(f": {faces.caption}", "quiet")]
    columns = faces.columns
    most = max(count for _, count in columns)
    cell = max(len(str(faces.sides)), 2)
    # Anything that fell shows.
    eighths = [max(round(count / most * HEIGHT * 8), bool(count)) for _, count in columns]
    for level in reversed(range(HEIGHT)):
        blocks = (" ▁▂▃▄▅▆▇█"[min(max(height - level * 8, 0), 8)] * cell for height in eighths)
        scale = f" {most:,}" if level == HEIGHT - 1 else ""
        yield [Span("  " + " ".join(blocks), "bar"), Span(scale, "quiet")]
    yield [Span("  " + " ".join(f"{face:>{cell}}" for face, _ in columns), "quiet")]
    yield []
