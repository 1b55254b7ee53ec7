"""Which columns of a table hold its ranges, and which its results."""

import re
from itertools import pairwise

from nkr_tui.rules.table_reading.csv_rows import CsvRow
from nkr_tui.rules.table_reading.drafts import DraftRow, TableDraft
from nkr_tui.rules.table_reading.ranges import is_range_or_date, outer_ends
from nkr_tui.rules.table_titles import dice_in, is_roll_heading

NO_RANGE = ("", "-", "–", "—", "−")


def drafts_in(headings: list[str], body: list[CsvRow], column: int) -> list[TableDraft]:
    width = len(body[0].cells)
    titles = headings or [""] * width
    if digits := _digit_grid(titles, body) or _digit_columns(titles, body):
        return [digits]
    if _has_upper_bounds(titles, body, column):
        body = [_with_bounds_joined(row, column) for row in body]
        others = [at for at in range(width) if at not in (column, column + 1)]
        return [draft_of(titles, body, column, others)]
    if column == 0 and (count := _leading_range_columns(titles, body)) > 1:
        return [_one_of_several(titles, body, at, range(count, width)) for at in range(count)]
    starts = [column]
    for at in range(column + 2, width - 1):
        if at > starts[-1] + 1 and _starts_another(titles, body, column, at):
            starts.append(at)
    if len(starts) == 1:
        return [draft_of(titles, body, column, [at for at in range(width) if at != column])]
    drafts = [
        draft_of(titles, body, start, [*range(column), *range(start + 1, end)])
        for start, end in pairwise([*starts, width])
    ]
    return _halves_joined(drafts)


def draft_of(
    titles: list[str], body: list[CsvRow], column: int | None, results: range | list[int]
) -> TableDraft:
    """A column with no heading is joined to the one before it."""
    groups: list[list[int]] = []
    for at in results:
        if titles[at] or not groups:
            groups.append([])
        groups[-1].append(at)
    headings = [titles[group[0]] for group in groups]
    dice = [] if column is None else dice_in(titles[column])
    if not dice and len(headings) == 1 and re.search(r"^\S*[0-9]|\)$", headings[0]):
        dice = dice_in(headings[0])
    rows: list[DraftRow] = []
    for row in body:
        span = "" if column is None else row.cells[column]
        cells = [", ".join(row.cells[at] for at in group if row.cells[at]) for group in groups]
        if span in NO_RANGE and all(cell in NO_RANGE for cell in cells):
            continue
        if not span and dice and rows and rows[-1].range:  # the row above runs on
            cells = [f"{a} {b}".strip() for a, b in zip(rows[-1].cells, cells, strict=True)]
            rows[-1] = rows[-1]._replace(cells=cells)
        else:
            rows.append(DraftRow(row.number, span, cells))
    subtitle = next(filter(None, headings), "")
    draft = TableDraft(rows, dice, headings=headings if any(headings) else [], subtitle=subtitle)
    draft.range_heading = "" if column is None else titles[column]
    return draft


def _has_upper_bounds(titles: list[str], body: list[CsvRow], column: int) -> bool:
    """Whether each range is in two columns, From and To."""
    if len(titles) < 3 or column + 1 == len(titles):
        return False
    if re.fullmatch(r"(?:\w+[ _])?(?:to|max|high|end)", titles[column + 1].lower()):
        return True
    bounds = [row.cells[column : column + 2] for row in body]
    if not all(re.fullmatch("[0-9]{1,4}", cell) for pair in bounds for cell in pair):
        return False
    if all(low == high for low, high in bounds) or (dice_in(titles[column]) and titles[column + 1]):
        return False
    return all(int(low) == int(high) + 1 for (_, high), (low, _) in pairwise(bounds))


def _with_bounds_joined(row: CsvRow, column: int) -> CsvRow:
    cells = list(row.cells)
    cells[column] = " to ".join(filter(None, cells[column : column + 2]))
    return CsvRow(row.number, cells)


def _digit_grid(titles: list[str], body: list[CsvRow]) -> TableDraft | None:
    """A d66 with one die down the side and the other along the top."""
    faces = list("123456")
    if titles[1:] != faces or [row.cells[0] for row in body] != faces:
        return None
    rows = [
        DraftRow(row.number, row.cells[0] + face, [cell])
        for row in body
        for face, cell in zip(faces, row.cells[1:], strict=True)
    ]
    return TableDraft(rows, ["d66"])


def _digit_columns(titles: list[str], body: list[CsvRow]) -> TableDraft | None:
    """A d66 with a column for each die. The first may be filled only where it changes."""
    if len(titles) < 3 or [row.cells[1] for row in body] != list("123456") * 6:
        return None
    if any(row.cells[0] not in ("", str(at // 6 + 1)) for at, row in enumerate(body)):
        return None
    body = [
        CsvRow(row.number, [f"{at // 6 + 1}{row.cells[1]}", *row.cells[1:]])
        for at, row in enumerate(body)
    ]
    return draft_of(["d66", *titles[1:]], body, 0, range(2, len(titles)))


def _leading_range_columns(titles: list[str], body: list[CsvRow]) -> int:
    """How many columns, such as Day and Night, give their own ranges for the same outcomes."""
    tops = set()
    for count, title in enumerate(titles[:-1]):
        cells = [row.cells[count] for row in body if row.cells[count] not in NO_RANGE]
        ends = [found for found in map(outer_ends, cells) if found]
        if not title or len(ends) != len(cells) or len(ends) < 2 or not run_on(cells, gaps=False):
            return count
        if count and cells == [row.cells[0] for row in body]:
            return count
        tops.add(ends[-1][1] or 100)
        unlike_first = len(tops) > 1 or is_roll_heading(titles[0])
        if ends[0][0] > 3 or (unlike_first and count and not dice_in(title)):
            return count
    return len(titles) - 1


def _one_of_several(
    titles: list[str], body: list[CsvRow], column: int, results: range
) -> TableDraft:
    drawn = [row for row in body if row.cells[column] not in NO_RANGE]
    draft = draft_of(titles, drawn, column, results)
    draft.subtitle = titles[column]
    return draft


def _starts_another(titles: list[str], body: list[CsvRow], first: int, column: int) -> bool:
    """Whether a later column holds ranges too, as in a table printed in two halves."""
    cells = [row.cells[column] for row in body if row.cells[column] not in NO_RANGE]
    if not cells or 2 * sum(map(is_range_or_date, cells)) <= len(cells):
        return False
    if titles[column] and titles[column] == titles[first]:
        return True
    if titles[column]:
        return is_roll_heading(titles[column]) and run_on(cells, gaps=True)
    firsts = [row.cells[first] for row in body]
    ends = [outer_ends(cell) for cell in (*firsts, *cells)]
    return run_on(cells, gaps=True) and (cells == firsts or len(set(ends)) == len(ends))


def _halves_joined(drafts: list[TableDraft]) -> list[TableDraft]:
    """Parts that start at the same number, or have other dice, are tables of their own."""
    joined = drafts[:1]
    for draft in drafts[1:]:
        earlier = joined[-1]
        starts = [outer_ends(it.rows[0].range) if it.rows else None for it in (earlier, draft)]
        if (
            draft.is_laid_out_as(earlier)
            and starts[0]
            and starts[1]
            and starts[0][0] != starts[1][0]
        ):
            earlier.rows += draft.rows
        else:
            joined.append(draft)
    return joined


def run_on(cells: list[str], gaps: bool) -> bool:
    """Whether the ranges among the cells rise with no overlap."""
    ends = [found for found in map(outer_ends, cells) if found and found != (0, 0)]
    steps = [later[0] - earlier[1] for earlier, later in pairwise(ends)]
    return all(step >= 1 if gaps else step == 1 for step in steps)
