"""Tables in plain lines: numbered rows or a list, one table or several."""

import re
from collections.abc import Iterator
from itertools import pairwise

from nkr_tui.rules.table_reading.drafts import DraftRow, Findings, TableDraft
from nkr_tui.rules.table_reading.lines import (
    TextLine,
    are_numbered,
    named_lines,
    read_lines,
    with_counting_title,
)
from nkr_tui.rules.table_reading.numbered_lines import read_numbered
from nkr_tui.rules.table_reading.ranges import RANGE, split_range
from nkr_tui.rules.table_reading.title_lines import (
    all_open_with_titles,
    draft_under,
    opens_with_title,
)
from nkr_tui.rules.table_titles import dice_in, is_result_heading

_MOST_TITLES = 10
_CREDIT = re.compile(r"(?i)\(?(?:(?:source|credits?|from|by|notes?):|https?://|©|copyright )")


def find_in_one_line(text: str) -> Findings:
    """Rows that are set apart by semicolons, or else by commas."""
    if ";" in text:
        parts = text.split(";")
    elif split_range(text)[0]:
        parts = re.split(rf"(?:(?<![0-9]),|, ) *+(?={RANGE}\W+\w)", text)
    else:
        parts = text.split(",")
    return Findings([listed_draft(read_lines(enumerate(map(str.strip, parts), 1)))])


def listed_draft(lines: list[TextLine]) -> TableDraft:
    """Lines that are each known to be a row."""
    if len(lines) > 1 and not are_numbered(lines):
        lines = [line.unnumbered() for line in lines]
    return TableDraft([DraftRow(line.number, line.range, [line.rest]) for line in lines])


def find_in_lines(lines: list[TextLine], name: str) -> Findings:
    findings = Findings()
    parts = [(part, are_numbered(part)) for part in _parts(with_counting_title(lines), name)]
    # In a document, lines with no numbers and no dice are its text.
    is_document = any(
        _is_prose(part) or (len(parts) > 1 and _is_in_groups(part))
        for part, numbered in parts
        if not numbered
    )
    for part, numbered in parts:
        if numbered:
            read_numbered(part, findings)
        else:
            _read_list(part, name, findings, is_document)
    return findings


def _is_in_groups(lines: list[TextLine]) -> bool:
    return sum(len(block) > 1 for block in _blocks(lines)) > 1


def _blocks(lines: list[TextLine]) -> list[list[TextLine]]:
    starts = [at for at, line in enumerate(lines) if not at or line.after_gap or line.heading]
    return [lines[start:end] for start, end in pairwise([*starts, len(lines)])]


def _parts(lines: list[TextLine], name: str) -> Iterator[list[TextLine]]:
    """The lines, cut before each title that follows rows."""
    blocks = _blocks(lines)
    if all_open_with_titles(blocks):
        yield from ([block[0]._replace(heading=True), *block[1:]] for block in blocks)
        return
    part: list[TextLine] = []
    has_rows = False
    for block in blocks:
        titled = opens_with_title(block, name)
        if titled and has_rows and not is_result_heading(block[0].text):
            yield part
            part, has_rows = [], False
        # A line by itself at the top is a title too, if a title or a list comes after it.
        has_rows = has_rows or bool(block[0].range) or len(block) > 1 or (bool(part) and not titled)
        part += block
    if part:
        yield part


def _read_list(lines: list[TextLine], name: str, findings: Findings, needs_dice: bool) -> None:
    first = _title_count(_blocks(lines), name)
    titles, rows = lines[:first], lines[first:]
    if len(rows) > 2 and rows[-1].after_gap and _CREDIT.match(rows[-1].text):
        findings.left_out.append(f"{named_lines([rows.pop()])}, under the rows")
    too_short = len(rows) < (2 if findings.drafts else 1)
    if too_short or (needs_dice and not any(dice_in(line.text) for line in titles)):
        findings.left_out.append(f"{named_lines(lines)}: not a table")
        return
    draft = draft_under(titles, findings)
    draft.rows = [DraftRow(line.number, "", [line.text]) for line in rows]
    if _is_in_groups(rows):
        findings.left_out.append(
            "the blank lines, so that the groups are one table. "
            "If each group has a title, end it with a colon"
        )
    findings.add(draft)


def _title_count(blocks: list[list[TextLine]], name: str) -> int:
    """How many lines at the top of a list are not outcomes."""
    # Lines that stand alone are titles when no blank line sets the rows apart.
    *above, rows = blocks
    apart = len(above) <= 3 and len(rows) > 1 and all(len(block) == 1 for block in above)
    count = 0
    if apart and not any(block[0].inset and rows[0].inset for block in above):
        count, blocks = len(above), [rows]
    for block in blocks:
        for at in range(len(block)):
            if count == _MOST_TITLES or not opens_with_title(block[at:], name):
                return count
            count += 1
    return count if any(block[0].heading for block in blocks) else 0


def _is_prose(lines: list[TextLine]) -> bool:
    """Whether sentences run on from one line to the next."""
    run_on = sum(
        len(line.text) > 55
        and not line.ends_sentence
        and later.text[0].islower()
        and not (later.after_gap or later.inset)
        for line, later in pairwise(lines)
    )
    return (
        4 * run_on >= len(lines)
        and any(line.text[0].isupper() for line in lines)
        and any(line.ends_sentence for line in lines)
    )
