"""Random tables. `table_reading` reads them from files and pasted text."""

from collections import Counter
from collections.abc import Iterable, Sequence

from nkr_tui.common.model import Line, Model, Name
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import NAME_LIMIT, clean_name, find, fold_text
from nkr_tui.rules.bands import Band, check_totals, write_range
from nkr_tui.rules.free import saved_formula

MOST_ROWS = 1000
# The label of a row that has nothing for players to see.
ALL_SECRET = "(for the GM)"


class Column(Model):
    heading: Line
    # Only the GM sees its cells.
    secret: bool = False


class TableRow(Band):
    """`label` is all that players may see of the row, with any columns under their headings."""

    # One for each of the table's columns, and empty where the table's cell is.
    cells: tuple[Line, ...] = ()
    # Text that was marked as the GM's. It is in neither the label nor the cells.
    secret: Line = ""


class RandomTable(Model):
    name: Name
    dice: str
    rows: tuple[TableRow, ...]
    # A table with one result, which players may see, has no columns.
    columns: tuple[Column, ...] = ()
    # For links: the imported file's path within its folder, as in "Coast/Tides.md", the heading
    # over the table, and its Obsidian id without the ^.
    file: Line = ""
    heading: Line = ""
    block_id: Line = ""

    def written(self, between: str = "\n") -> str:
        """The rows, secrets included. On lines of their own, `parse_table` reads them back."""
        if not self.columns:
            return between.join(f"{row.range} {_with_secret(row.label, row)}" for row in self.rows)
        lines = [["Roll", *map(_marked_heading, self.columns)], ["---"] * (len(self.columns) + 1)]
        lines += [[it.range, *it.cells[:-1], _with_secret(it.cells[-1], it)] for it in self.rows]
        return between.join(f"| {' | '.join(map(_escaped, cells))} |" for cells in lines)


def _with_secret(text: str, row: TableRow) -> str:
    return f"{text} %%{row.secret}%%".strip() if row.secret else text


def _marked_heading(column: Column) -> str:
    from nkr_tui.rules.table_titles import is_secret_heading

    unmarked = column.secret and not is_secret_heading(column.heading, only_column=True)
    return f"{column.heading} (GM)".strip() if unmarked else column.heading


def _escaped(cell: str) -> str:
    return cell.replace("|", "\\|").replace("*", "\\*")


class UniqueNames:
    """Hands out names, with a number after any that is already taken."""

    def __init__(self) -> None:
        self._taken: Counter[str] = Counter()

    def free(self, wanted: str) -> str:
        name = wanted = clean_name(wanted[:NAME_LIMIT])
        while self._taken[fold_text(name)]:
            self._taken[fold_text(wanted)] += 1
            name = f"{wanted[: NAME_LIMIT - 6].rstrip()} {self._taken[fold_text(wanted)]}"
        self._taken[fold_text(name)] += 1
        return name


def with_note(name: str, note: str) -> str:
    """A name such as Names (Elf), cut to fit."""
    note = note[: NAME_LIMIT // 2].strip()
    if not note or fold_text(note) == fold_text(name):
        return name
    return f"{name[: NAME_LIMIT - len(note) - 3].rstrip()} ({note})"


def find_table(typed: str, tables: Iterable[RandomTable]) -> RandomTable:
    return find(typed, tables, "There is no table", lambda table: table.name)


def make_table(name: str, outcomes: Sequence[tuple[str, str]], dice: str = "") -> RandomTable:
    """A table from (range, label) rows. Without ranges, the rows are equally likely."""
    formula = saved_formula(dice or f"1d{len(outcomes)}")
    ranges = [span for span, _ in outcomes]
    if not any(ranges):
        ranges = [write_range(*ends) for ends in even_ranges(formula.totals, len(outcomes))]
    rows = tuple(
        TableRow(range=span, label=label) for span, (_, label) in zip(ranges, outcomes, strict=True)
    )
    table = RandomTable(name=name, dice=str(formula), rows=rows)
    check_table(table)
    return table


def even_ranges(totals: Sequence[int], rows: int) -> list[tuple[int, int]]:
    width, spare = divmod(len(totals), rows)
    if spare or not width:
        raise Refusal(
            f"{rows} rows do not share {totals[0]} to {totals[-1]} evenly. Give each a range."
        )
    return [(totals[at], totals[at + width - 1]) for at in range(0, len(totals), width)]


def check_row_count(rows: int, fewest: int = 1) -> None:
    if not fewest <= rows <= MOST_ROWS:
        raise Refusal(
            f"A table has from 2 to {MOST_ROWS:,} rows, as in: 1-3 hostile; 4-10 friendly. "
            f"This has {rows:,}."
        )


def check_table(table: RandomTable) -> None:
    """Refuse unless every roll of the dice gives exactly one whole row."""
    check_row_count(len(table.rows))
    if any(len(row.cells) != len(table.columns) for row in table.rows):
        raise Refusal("Each row of a table needs one cell for each column.")
    check_totals(table.rows, saved_formula(table.dice).totals, f"The rows do not fit {table.dice}")
