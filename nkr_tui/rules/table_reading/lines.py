"""Lines of text, each with its range set apart, and whether they are numbered rows."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from nkr_tui.common.text import printable, quoted
from nkr_tui.rules.table_reading.ranges import is_range, outer_ends, plain_dashes, split_range
from nkr_tui.rules.table_titles import TITLE_LIMIT, dice_in

RULE = re.compile(r"(?:[-=_*~#+|:─━═—–] ?){3,}+|```\w*")
_BULLET = re.compile(r"[-*+•◦▪●‣·–—] |[•◦▪●‣]|-(?=[^\W\d])")
_HEADING = re.compile(r"#{1,6}[ !]\S|// ?\S|([=~-])\1+ ?\w.*\1\1$")
_NUMBER_THEN_MARK = re.compile(r"([0-9]{1,4})(?: ?- |,(?![0-9]{3}) ?)(?=\S)")


class TextLine(NamedTuple):
    number: int
    text: str
    range: str = ""
    # The text after the range.
    rest: str = ""
    after_gap: bool = False
    # It has a bullet or an indent.
    inset: bool = False
    # It is marked as a heading, as by # or by a rule under it.
    heading: bool = False

    @property
    def ends_sentence(self) -> bool:
        return self.text.endswith(tuple('.!?…"”)。'))

    def unnumbered(self) -> "TextLine":
        return self._replace(range="", rest=self.text)


def read_lines(numbered: Iterable[tuple[int, str]]) -> list[TextLine]:
    """The lines that hold words. Blank lines and rules leave only a gap."""
    lines: list[TextLine] = []
    gap = True
    for number, raw in numbered:
        text = " ".join(printable(raw).split())
        if not text or RULE.fullmatch(text):
            if (
                text
                and not gap
                and lines[-1].after_gap
                and not (lines[-1].range or lines[-1].inset)
            ):
                lines[-1] = lines[-1]._replace(heading=True)
            gap = True
            continue
        bullet = _BULLET.match(text)
        text = text[bullet.end() :] if bullet else text
        span, rest = split_range(text)
        heading = not bullet and not span and bool(_HEADING.match(text[:TITLE_LIMIT]))
        lines.append(
            TextLine(number, text, span, rest, gap, bool(bullet) or raw[0] in " \t", heading)
        )
        gap = False
    return _with_marks_as_separators(_with_lone_numbers_joined(_without_false_headings(lines)))


def with_counting_title(lines: list[TextLine]) -> list[TextLine]:
    """A first line such as "100 Trinkets" is a title, if the rows under it bear that out."""
    if len(lines) < 4 or not re.match(r"[0-9]+ ", lines[0].text) or not lines[0].range.isdigit():
        return lines
    title, *rows = lines
    count = int(title.range)
    first = next((outer_ends(row.range) for row in rows[:4] if row.range), None)
    counted = count == len(rows) and not any(row.range for row in rows)
    if count > 2 and (counted or (first and first[0] == 1 and are_numbered(rows))):
        return [title.unnumbered()._replace(heading=True), *rows]
    return lines


def _without_false_headings(lines: list[TextLine]) -> list[TextLine]:
    """Where a rule is under every line, none stands out."""
    if len(lines) > 2 and all(line.heading for line in lines[1:-1]):
        return [line._replace(heading=line.text.startswith("#")) for line in lines]
    return lines


def _with_lone_numbers_joined(lines: list[TextLine]) -> list[TextLine]:
    """Copied from a page, each cell may come on a line of its own."""
    lone = [at for at, line in enumerate(lines) if is_range(line.text)]
    if len(lone) < 2 or lone[-1] == len(lines) - 1 or any(b - a < 2 for a, b in pairwise(lone)):
        return lines
    if 8 * len(lone) < len(lines) or not counts_up([lines[at].text for at in lone]):
        return lines
    joined = [line.unnumbered() for line in lines]
    for at in lone:
        span, rest = lines[at].text, lines[at + 1].text
        joined[at] = lines[at]._replace(text=f"{span} {rest}", range=span, rest=rest)
    taken = {at + 1 for at in lone}
    return [line for at, line in enumerate(joined) if at not in taken]


def _with_marks_as_separators(lines: list[TextLine]) -> list[TextLine]:
    """Between "1 - A bear" and "3 - Fog", "2 - 4 wolves" is row 2. So it is with commas."""
    rows = {at: line for at, line in enumerate(lines) if line.range}
    marked = {
        at: found
        for at, line in rows.items()
        if (found := _NUMBER_THEN_MARK.match(plain_dashes(line.text[:20])))
    }
    # One row such as "6- Miss" is 6 or less. Several are numbers with a dash after them.
    dashed = {at for at in marked if plain_dashes(rows[at].range).endswith("-")}
    all_single = (
        len(marked) == len(rows)
        and any(line.range.isdigit() or len(dashed) > 1 for line in rows.values())
        and all(int(b[1]) - int(a[1]) == 1 for a, b in pairwise(marked.values()))
    )
    lines = list(lines)
    for at, found in marked.items():
        if all_single or (at in dashed and len(dashed) > 1):
            lines[at] = lines[at]._replace(range=found[1], rest=lines[at].text[found.end() :])
    return lines


def counts_up(ranges: list[str]) -> bool:
    """Whether most of the ranges start where the one before ended."""
    ends = [found for found in map(outer_ends, ranges) if found]
    # One stray number, as on a wrapped line, does not break the count.
    steps = [
        any(ends[at][0] - earlier[1] == 1 for earlier in ends[max(at - 2, 0) : at])
        for at in range(1, len(ends))
    ]
    return bool(steps) and 3 * sum(steps) >= 2 * len(steps)


def are_numbered(lines: list[TextLine]) -> bool:
    """Among plain rows, "3 wolves" is an outcome, but "1-3 wolves" has a range."""
    rows = [line for line in lines if line.range]
    if not rows:
        return False
    first = lines.index(rows[0])
    ends = [outer_ends(line.range) for line in rows]
    lowest = min((found[0] for found in ends if found), default=0)
    most = 2 * len(rows) > len(lines)
    if 8 * len(rows) > len(lines) and counts_up([line.range for line in rows]):
        has_dice = any(dice_in(line.text) for line in lines[:first])
        if most or (has_dice and len(rows) > 3) or (lowest <= 1 and (has_dice or len(rows) > 2)):
            return True
    if 4 * len(rows) >= len(lines) and any(not it or it[0] != it[1] for it in ends):
        return True
    # Numbers with gaps or out of order: those with a mark after them are surely not amounts.
    if 2 * sum(not line.text.startswith(f"{line.range} ") for line in rows) > len(lines):
        return True
    every_row = len(rows) == len(lines) - first > max(first, 1)
    if every_row and any(dice_in(line.text) for line in lines[:first]):
        return True
    signed = any(line.range.startswith("+") for line in rows)
    return every_row and not signed and lowest in (0, 1, 2, 3, 11) and len(set(ends)) == len(ends)


def named_lines(lines: list[TextLine]) -> str:
    first, last = lines[0], lines[-1]
    if first is last:
        return f"line {first.number}, {quoted(first.text)}"
    return f"lines {first.number}-{last.number}, {quoted(first.text)} to {quoted(last.text)}"
