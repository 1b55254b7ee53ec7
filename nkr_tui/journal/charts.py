"""The figures as lines of text, with charts drawn in block characters."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from rich.cells import cell_len, set_cell_size

from nkr_tui.journal import labels
from nkr_tui.journal.figures import Faces, Figures, Luck
from nkr_tui.rules.check import GRADE_LABELS, Grade, percent

Tone = Literal["", "heading", "name", "quiet", "bar", "lucky", "unlucky"] | Grade

MARK = "┃"
HEIGHT = 4
WIDEST_NAME = 20
WIDEST_BAR = 40


class Span(NamedTuple):
    text: str
    tone: Tone = ""


Line = Sequence[Span]


def luck_lines(figures: Figures, width: int) -> list[Line]:
    charts = [line for luck in figures.luck for line in ([], *_luck(luck, width))]
    key = [Span(labels.luck_key(MARK), "quiet")]
    return _section(labels.LUCK, [key, *charts] if charts else [], width)


def other_lines(figures: Figures, width: int) -> list[Line]:
    faces = [line for faces in figures.faces for line in ([], *_faces(faces))][1:]
    return [
        *_section(labels.LEAST_LIKELY, list(_moments(figures)), width),
        *_section(labels.SPOTLIGHT, list(_spotlight(figures, width)), width),
        *_section(labels.SKILLS, list(_skills(figures)), width),
        *_section(labels.FACES, faces, width),
    ]


def chart_lines(figures: Figures, width: int) -> list[Line]:
    if not figures.rolls:
        return [[Span("No dice have been rolled here yet.", "quiet")]]
    return [*luck_lines(figures, width), *other_lines(figures, width)][:-1]


def plain_chart_lines(figures: Figures, width: int) -> list[str]:
    return ["".join(span.text for span in line).rstrip() for line in chart_lines(figures, width)]


def _bar(share: float, room: int) -> str:
    """Short of the line's height, so that bars stay apart. Anything above nothing shows."""
    return "▆" * max(round(share * room), bool(share))


def _section(title: str, lines: Sequence[Line], width: int) -> list[Line]:
    return [[Span(f"── {title} ".ljust(width, "─"), "heading")], *lines, []] if lines else []


def _luck(luck: Luck, width: int) -> Iterator[Line]:
    yield [Span(luck.name, "name"), Span(": "), Span(luck.verdict, luck.mood)]
    yield [Span(f"  {' '.join(luck.evidence)}", "quiet")]
    most = max(max(count.rolled, count.expected) for count in luck.grades)
    digits = len(f"{round(most):,}")
    room = max(min(width - 25 - 2 * digits, WIDEST_BAR), 3)
    for count in luck.grades:
        drawn = _bar(count.rolled / most, room).ljust(room)
        mark = min(int(count.expected / most * room), room - 1)
        yield [
            Span(f"  {GRADE_LABELS[count.grade]:<17}{count.rolled:>{digits},} "),
            Span(drawn[:mark], count.grade),
            Span(MARK, "name"),
            Span(drawn[mark + 1 :], count.grade),
            Span(f" {count.expected_words:>{digits + 3}}", "quiet"),
        ]


def _moments(figures: Figures) -> Iterator[Line]:
    for entry in figures.least_likely:
        assert entry.roll and entry.roll.chance
        yield [
            Span(percent(entry.roll.chance), "name"),
            Span(f" {entry.roll.label}", entry.roll.grade or ""),
            Span(f" {labels.in_session(entry.session)}", "quiet"),
        ]
        yield [Span(f"  {entry.title}")]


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
            Span(_bar(share.checks / most, room).ljust(room), "bar"),
            Span(f" {share.words}", "quiet"),
        ]


def _skills(figures: Figures) -> Iterator[Line]:
    for skills in figures.skills:
        yield [Span(skills.name, "name"), Span(f": {skills.used_words or labels.NONE_USED}")]
        if skills.never_used:
            yield [Span(f"  {labels.NEVER_USED}: {', '.join(skills.never_used)}", "quiet")]


def _faces(faces: Faces) -> Iterator[Line]:
    columns = faces.columns
    most = max(count for _, count in columns)
    yield [Span(faces.title, "name"), Span(f": {faces.caption}; tallest {most:,}", "quiet")]
    cell = max(len(str(faces.sides)), 2)
    # Anything that fell shows.
    eighths = [max(round(count / most * HEIGHT * 8), bool(count)) for _, count in columns]
    for level in reversed(range(HEIGHT)):
        blocks = (" ▁▂▃▄▅▆▇█"[min(max(height - level * 8, 0), 8)] * cell for height in eighths)
        yield [Span("  " + " ".join(blocks), "bar")]
    yield [Span("  " + " ".join(f"{face:>{cell}}" for face, _ in columns), "quiet")]
