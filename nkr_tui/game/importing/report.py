"""What an import holds, in words and as JSON."""

from nkr_tui.common.text import counted, listed
from nkr_tui.game.commands.campaign import Import
from nkr_tui.rules.tables import RandomTable, TableRow

# With more tables than this, a summary counts them and does not name them.
_MOST_NAMED = 3


def table_words(table: RandomTable) -> str:
    return f"{table.name} ({counted(len(table.rows), 'row')} on {table.dice})"


def import_summary(command: Import) -> str:
    """As in "2 characters and the table Tide (2 rows on 1d6) from coast"."""
    found = [counted(len(command.sheets), "character")] if command.sheets else []
    if len(command.tables) > _MOST_NAMED:
        found.append(counted(len(command.tables), "table"))
    else:
        found += [f"the table {table_words(table)}" for table in command.tables]
    return f"{listed(found)} from {command.source}"


def preview_lines(command: Import) -> list[str]:
    """A summary, then a line for each character, each table and each thing left out."""
    return [f"Found {import_summary(command)}.", *detail_lines(command)]


def detail_lines(command: Import) -> list[str]:
    return [
        *(f"{'NPC' if sheet.npc else 'Character'}: {sheet.name}" for sheet in command.sheets),
        *(f"Table: {_table_line(table)}" for table in command.tables),
        *left_out_lines(command.left_out),
    ]


def left_out_lines(left_out: tuple[str, ...]) -> list[str]:
    return [f"Left out: {note}" for note in left_out]


def _table_line(table: RandomTable) -> str:
    ends = (table.rows[0], table.rows[-1])
    line = f"{table_words(table)}: {' … '.join(f'{it.range} {_cut(it.label)}' for it in ends)}"
    secret = [column.heading or "every row" for column in table.columns if column.secret]
    return f"{line}. For the GM alone: {listed(secret)}" if secret else line


def _cut(label: str) -> str:
    return label if len(label) <= 30 else f"{label[:29].rstrip()}…"


def import_json(command: Import) -> dict[str, object]:
    return {
        "characters": [sheet.name for sheet in command.sheets],
        "tables": [
            {"name": it.name, "dice": it.dice, "rows": [_row_json(it, row) for row in it.rows]}
            for it in command.tables
        ],
        "pages": [],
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
