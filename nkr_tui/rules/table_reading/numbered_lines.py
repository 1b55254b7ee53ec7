"""Rows that open with a range, and the wrapped lines that belong to them."""

import re
from itertools import pairwise

from nkr_tui.rules.table_reading.drafts import DraftRow, Findings, TableDraft
from nkr_tui.rules.table_reading.lines import TextLine, named_lines
from nkr_tui.rules.table_reading.ranges import outer_ends, starts_again
from nkr_tui.rules.table_reading.title_lines import draft_under
from nkr_tui.rules.table_titles import dice_in

# A line this long may have been cut at the edge of a page.
_FULL_LINE = 35


def read_numbered(lines: list[TextLine], findings: Findings) -> None:
    lines = _without_false_rows(lines)
    rows = [at for at, line in enumerate(lines) if line.range]
    draft = draft_under(lines[: rows[0]], findings)
    first = outer_ends(lines[rows[0]].range)
    if not first or first[0] > 1:
        draft.rows += [_without_range(line) for line in lines[: rows[0]] if _is_mistyped(line)]
    for at, following in pairwise([*rows, len(lines)]):
        line, extra = lines[at], lines[at + 1 : following]
        later = lines[following] if following < len(lines) else None
        restarts = bool(
            later
            and draft.rows
            and (extra or later.after_gap)
            and starts_again(draft.rows[0].range, line.range, later.range)
        )
        last = later is None or restarts
        wrapped = _wrapped(line, extra, draft, last)
        extra = extra[len(wrapped) :]
        draft.rows.append(DraftRow(line.number, line.range, [_joined(line, wrapped)]))
        if restarts:
            findings.add(draft)
            draft = draft_under(extra, findings)
        elif extra and (draft.dice or (last and extra[0].after_gap)):
            findings.left_out.append(f"{named_lines(extra)}: in no row")
        else:  # with no dice to check against, it may be a row whose number is missing
            draft.rows += map(_without_range, extra)
    findings.add(draft)


def _without_range(line: TextLine) -> DraftRow:
    return DraftRow(line.number, "", [line.text])


def _is_mistyped(line: TextLine) -> bool:
    """As "1x Lamp" is, which must not pass for a title."""
    return bool(re.match(r"[0-9]\S{0,4} ", line.text)) and not dice_in(line.text)


def _joined(row: TextLine, wrapped: list[TextLine]) -> str:
    parts = [row.rest]
    for line in wrapped:
        parts.append(line.text if re.search(r"[^\W\d]-$", parts[-1][-2:]) else f" {line.text}")
    return "".join(parts)


def _without_false_rows(lines: list[TextLine]) -> list[TextLine]:
    """A wrapped line may open with a number, as "10 feet of rope" does."""
    rows = [at for at, line in enumerate(lines) if line.range]
    if _reads_on(lines[rows[0]]):  # every row is in lower case, so nothing tells them apart
        return lines
    lines, reached = list(lines), None
    for at, following in zip(rows, [*rows[1:], None], strict=True):
        line, before = lines[at], lines[at - 1]
        ends = outer_ends(line.range)
        next_ends = outer_ends(lines[following].range) if following else None
        if not ends:
            continue
        expected = ends[0] if reached is None else reached + 1
        out_of_turn = ends[0] not in (0, expected) or (next_ends and next_ends[0] == expected)
        mid_sentence = len(before.text) >= 20 and not (line.after_gap or before.ends_sentence)
        if reached is not None and out_of_turn and mid_sentence and _reads_on(line):
            lines[at] = line.unnumbered()
        else:
            reached = ends[1]
    return lines


def _reads_on(line: TextLine) -> bool:
    return line.text.startswith(f"{line.range} ") and line.rest[0].islower()


def _wrapped(row: TextLine, extra: list[TextLine], draft: TableDraft, last: bool) -> list[TextLine]:
    """Those of the lines after a row that belong to it."""
    for at, (before, line) in enumerate(pairwise([row, *extra])):
        indented = line.inset and not row.inset
        if line.heading or line.text.isdigit() or (line.text.endswith(":") and last):
            return extra[:at]
        if not indented and (line.after_gap or not _runs_on(before, line, draft, last)):
            return extra[:at]
    return extra


def _runs_on(before: TextLine, line: TextLine, draft: TableDraft, last: bool) -> bool:
    if re.match(r"[dD][0-9]+ [A-Z]", line.text):  # the heading, again or of the next table
        return False
    is_prose = not line.text[0].isupper() or line.ends_sentence
    if not before.ends_sentence and len(before.text) >= _FULL_LINE:
        return is_prose or not last
    if not last:
        return is_prose or len(line.text) >= _FULL_LINE
    if _most_rows_wrap(draft):
        return is_prose or len(line.text) >= _FULL_LINE
    return bool(draft.dice) and not before.ends_sentence and line.text[0].islower()


def _most_rows_wrap(draft: TableDraft) -> bool:
    steps = [later.number - row.number > 1 for row, later in pairwise(draft.rows[-10:])]
    return 2 * sum(steps) > len(steps)
