"""The figures as lines of text, with charts drawn in block characters."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from rich.cells import cell_len, set_cell_size

from nkr_tui.journal import labels
from nkr_tui.journal.figures import Faces, Figures, Luck
from nkr_tui.rules.check import GRADE_LABELS, Grade, percent

ChartTone = Literal["", "heading", "name", "quiet", "bar", "lucky", "unlucky"] | Grade

MARK = "┃"
HEIGHT = 4
WIDEST_NAME = 20
WIDEST_BAR = 40


class ChartSpan(NamedTuple):
    text: str
    tone: ChartTone = ""


ChartLine = Sequence[ChartSpan]


def luck_lines(figures: Figures, width: int) -> list[ChartLine]:
    charts = [line for luck in figures.luck for line in ([], *_luck(luck, width))]
    key = [ChartSpan(labels.luck_key(MARK), "quiet")]
    return _section(labels.LUCK, [key, *charts] if charts else [], width)


def other_lines(figures: Figures, width: int) -> list[ChartLine]:
    faces = [line for faces in figures.faces for line in ([], *_faces(faces))][1:]
    return [
        *_section(labels.LEAST_LIKELY, list(_moments(figures)), width),
        *_section(labels.SPOTLIGHT, list(_spotlight(figures, width)), width),
        *_section(labels.SKILLS, list(_skills(figures)), width),
        *_section(labels.FACES, faces, width),
    ]


def chart_lines(figures: Figures, width: int) -> list[ChartLine]:
    if not figures.rolls:
        return [[ChartSpan("No dice have been rolled here yet.", "quiet")]]
    return [*luck_lines(figures, width), *other_lines(figures, width)][:-1]


def plain_chart_lines(figures: Figures, width: int) -> list[str]:
    return ["".join(span.text for span in line).rstrip() for line in chart_lines(figures, width)]


def _bar(share: float, room: int) -> str:
    """Short of the line's height, so that bars stay apart. Anything above nothing shows."""
    return "▆" * max(round(share * room), bool(share))


def _section(title: str, lines: Sequence[ChartLine], width: int) -> list[ChartLine]:
    return [[ChartSpan(f"── {title} ".ljust(width, "─"), "heading")], *lines, []] if lines else []


def _luck(luck: Luck, width: int) -> Iterator[ChartLine]:
    yield [ChartSpan(luck.name, "name"), ChartSpan(": "), ChartSpan(luck.verdict, luck.mood)]
    yield [ChartSpan(f"  {' '.join(luck.evidence)}", "quiet")]
    most = max(max(count.rolled, count.expected) for count in luck.grades)
    digits = len(f"{round(most):,}")
    room = max(min(width - 25 - 2 * digits, WIDEST_BAR), 3)
    for count in luck.grades:
        drawn = _bar(count.rolled / most, room).ljust(room)
        mark = min(int(count.expected / most * room), room - 1)
        yield [
            ChartSpan(f"  {GRADE_LABELS[count.grade]:<17}{count.rolled:>{digits},} "),
            ChartSpan(drawn[:mark], count.grade),
            ChartSpan(MARK, "name"),
            ChartSpan(drawn[mark + 1 :], count.grade),
            ChartSpan(f" {count.expected_words:>{digits + 3}}", "quiet"),
        ]


def _moments(figures: Figures) -> Iterator[ChartLine]:
    for entry in figures.least_likely:
        assert entry.roll and entry.roll.chance
        yield [
            ChartSpan(percent(entry.roll.chance), "name"),
            ChartSpan(f" {entry.roll.label}", entry.roll.grade or ""),
            ChartSpan(f" {labels.in_session(entry.session)}", "quiet"),
        ]
        yield [ChartSpan(f"  {entry.title}")]


def _spotlight(figures: Figures, width: int) -> Iterator[ChartLine]:
    if not figures.spotlight:
        return
    names = min(max(cell_len(share.name) for share in figures.spotlight), WIDEST_NAME)
    most = figures.spotlight[0].checks
    room = max(min(width - names - 24, WIDEST_BAR), 3)
    for share in figures.spotlight:
        yield [
            ChartSpan(set_cell_size(share.name, names), "name"),
            ChartSpan(f" {percent(share.share):>6} "),
            ChartSpan(_bar(share.checks / most, room).ljust(room), "bar"),
            ChartSpan(f" {share.words}", "quiet"),
        ]


def _skills(figures: Figures) -> Iterator[ChartLine]:
    for skills in figures.skills:
        yield [
            ChartSpan(skills.name, "name"),
            ChartSpan(f": {skills.used_words or labels.NONE_USED}"),
        ]
        if skills.never_used:
            yield [ChartSpan(f"  {labels.NEVER_USED}: {', '.join(skills.never_used)}", "quiet")]


def _faces(faces: Faces) -> Iterator[ChartLine]:
    columns = faces.columns
    most = max(count for _, count in columns)
    yield [
        ChartSpan(faces.title, "name"),
        ChartSpan(f": {faces.caption}; tallest {most:,}", "quiet"),
    ]
    cell = max(len(str(faces.sides)), 2)
    # Anything that fell shows.
    eighths = [max(round(count / most * HEIGHT * 8), bool(count)) for _, count in columns]
    for level in reversed(range(HEIGHT)):
        blocks = (" ▁▂▃▄▅▆▇█"[min(max(height - level * 8, 0), 8)] * cell for height in eighths)
        yield [ChartSpan("  " + " ".join(blocks), "bar")]
    yield [ChartSpan("  " + " ".join(f"{face:>{cell}}" for face, _ in columns), "quiet")]
