"""What an import holds, in words and as JSON."""

from collections import Counter, defaultdict
from typing import TYPE_CHECKING

from nkr_tui.book.names import first_few
from nkr_tui.book.pages import STAYS, BookEdit
from nkr_tui.common.text import counted, listed, shortened
from nkr_tui.game.commands.campaign import Import
from nkr_tui.game.view import book_of
from nkr_tui.rules.tables import RandomTable, TableRow

if TYPE_CHECKING:
    from nkr_tui.book.book import Book

# With more tables than this, a summary counts them and does not name them.
_MOST_NAMED = 3
# A preview of a book has at most this many lines of pages, and of their tables.
_MOST_LINES = 12


def table_words(table: RandomTable) -> str:
    return f"{table.name} ({counted(len(table.rows), 'row')} on {table.dice})"


def import_summary(command: Import) -> str:
    """As in "2 characters and the table Tide (2 rows on 1d6) from coast"."""
    found = [counted(len(command.pages), "page")] if command.pages else []
    found += [counted(len(command.sheets), "character")] if command.sheets else []
    found += [counted(len(command.pins), "pin")] if command.pins else []
    tables = len(command.tables) + sum(len(page.tables) for page in command.pages)
    if tables > (0 if command.pages else _MOST_NAMED):
        found.append(counted(tables, "table"))
    else:
        found += [f"the table {table_words(table)}" for table in command.tables]
    return f"{listed(found)} from {command.source}"


def _book(command: Import) -> "Book":
    return book_of([BookEdit(pages=command.pages)])


def _all_tables(command: Import) -> list[RandomTable]:
    return [*command.tables, *_book(command).tables]


def preview_lines(command: Import) -> list[str]:
    """A summary, an outline of any pages, and each character, table and thing left out."""
    return [f"Found {import_summary(command)}.", *detail_lines(command)]


def detail_lines(command: Import) -> list[str]:
    book = _book(command)
    tables = [f"Table: {_table_line(table)}" for table in book.tables[:_MOST_LINES]]
    return [
        *_outline(book),
        *_with_rest(tables, len(book.tables), "more table"),
        *(f"{'NPC' if sheet.npc else 'Character'}: {sheet.name}" for sheet in command.sheets),
        *(f"Table: {_table_line(table)}" for table in command.tables),
        *left_out_lines(command.left_out),
    ]


def _outline(book: "Book") -> list[str]:
    """The top pages. Under one that is alone, such as a file's, the top pages of that."""
    lines: list[str] = []
    pages = book.children("")
    while len(pages) == 1 and len(lines) < _MOST_NAMED:
        lines.append(f"Page: {'  ' * len(lines)}{pages[0].title}")
        pages = book.children(pages[0].id)
    indent, total = "  " * len(lines), len(lines) + len(pages)
    for page in pages[:_MOST_LINES]:
        under = sum(1 for _ in book.under(page.id))
        more = f", with {counted(under, 'page')} under it" if under else ""
        lines.append(f"Page: {indent}{page.title}{more}")
    return _with_rest(lines, total, "more such page")


def _with_rest(lines: list[str], total: int, what: str) -> list[str]:
    return [*lines, f"…and {counted(total - len(lines), what)}"] if total > len(lines) else lines


def left_out_lines(left_out: tuple[str, ...]) -> list[str]:
    """Many files that are skipped for one reason, as a vault's pictures are, share a line."""
    reasons = Counter(_reason(note) for note in left_out)
    lines, files = [], defaultdict(list)
    for note in left_out:
        if _reason(note) and reasons[_reason(note)] > _MOST_LINES:
            files[_reason(note)].append(note.partition(": ")[0])
        else:
            lines.append(f"{'Not understood' if STAYS in note else 'Left out'}: {note}")
    for reason, names in files.items():
        named = first_few(names, _MOST_NAMED, "more file")
        lines.append(f"Left out: {named}: {reason}. nkr import --json names them all.")
    return lines


def _reason(note: str) -> str:
    return "" if STAYS in note else note.partition(": ")[2].rstrip(".")


def _table_line(table: RandomTable) -> str:
    ends = (f"{it.range} {shortened(it.label, 30)}" for it in (table.rows[0], table.rows[-1]))
    line = f"{table_words(table)}: {' … '.join(ends)}"
    secret = [column.heading or "every row" for column in table.columns if column.secret]
    return f"{line}. For the GM alone: {listed(secret)}" if secret else line


def import_json(command: Import) -> dict[str, object]:
    return {
        "characters": [sheet.name for sheet in command.sheets],
        "tables": [
            {"name": it.name, "dice": it.dice, "rows": [_row_json(it, row) for row in it.rows]}
            for it in _all_tables(command)
        ],
        "pages": [page.title for page in command.pages],
        "left_out": list(command.left_out),
    }


def _row_json(table: RandomTable, row: TableRow) -> dict[str, str]:
    secrets = [
        f"{column.heading}: {cell}".removeprefix(": ")
        for column, cell in zip(table.columns, row.cells, strict=True)
        if column.secret and cell
    ]
    secret = "; ".join(filter(None, (*secrets, row.secret)))
    return {"range": row.range, "label": row.label, **({"gm": secret} if secret else {})}
