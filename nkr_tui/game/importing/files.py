"""From a user's file or folder to an `Import` of characters, tables and pages."""

import os
from collections import Counter
from pathlib import Path, PurePath

from nkr_tui.book.manifest import read_manifest
from nkr_tui.book.parsing import clean_markdown
from nkr_tui.book.reading import read_book
from nkr_tui.common.refusal import Refusal, placed
from nkr_tui.common.text import NAME_LIMIT, clean_name, fold_text, printable
from nkr_tui.common.user_files import (
    EXPORT_LIST,
    FILE_LIMIT,
    FolderGiven,
    ReadFile,
    is_markdown,
    read_folder,
)
from nkr_tui.game.commands.campaign import Import
from nkr_tui.game.commands.sheets import Sheet
from nkr_tui.game.importing.exported import exported_kind, read_exported
from nkr_tui.game.importing.exported_pins import read_pins
from nkr_tui.game.importing.markdown_kinds import holds_only_one_grid, holds_only_tables
from nkr_tui.game.importing.party import find_heading, party_from_grid, party_from_toml
from nkr_tui.rules.ruleset import Ruleset
from nkr_tui.rules.table_reading import read_tables
from nkr_tui.rules.table_reading.formats import TableFormat
from nkr_tui.rules.tables import RandomTable, UniqueNames, with_note

_WORKBOOKS = (".xls", ".xlsx", ".xlsm", ".ods", ".numbers")
_FORMATS: dict[str, TableFormat] = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".csv": "csv",
    ".tsv": "csv",
    ".json": "json",
    ".db": "json",
}
# In a folder, these are lines of text like any list, and would pass for tables.
_PAPERWORK = ("readme", "license", "licence", "changelog", "requirements")


def import_path(
    path: PurePath,
    read_file: ReadFile,
    table: str = "",
    dice: str = "",
    ruleset: Ruleset | None = None,
) -> Import:
    """Reads a file or a folder. Naming a `table`, or its `dice`, says that it is one table."""
    if path.suffix.lower() in _WORKBOOKS:
        raise Refusal(f"{path.name} is a workbook. Save the sheet as CSV, and import that.")
    try:
        text = read_file(str(path))
    except FolderGiven as given:
        if table or dice:
            raise Refusal("A name or dice can be given to one file, not to a folder.") from None
        return _import_folder(given.path, *read_folder(given.path, _why_not_read), ruleset)
    return read_import(path, text, table, dice, ruleset)


def read_import(
    path: PurePath, text: str, table: str = "", dice: str = "", ruleset: Ruleset | None = None
) -> Import:
    source = _source_name(path.name)
    if is_markdown(path) and not (table or dice) and _is_prose(text, ruleset):
        whole_path = Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111
        book = read_book({_file_name(PurePath(path.name)): text}, _source(whole_path), alone=True)
        return Import(source=source, pages=tuple(book.pages), left_out=tuple(book.faults))
    with placed(source):
        sheets, tables, left_out = _read(PurePath(path.name), text, ruleset, table, dice)
    notes = tuple(f"{source}: {note}" for note in left_out)
    return Import(source=source, sheets=sheets, tables=tables, left_out=notes)


def _is_prose(text: str, ruleset: Ruleset | None) -> bool:
    is_party = (
        len(text) <= FILE_LIMIT and find_heading(text, False, ruleset) and holds_only_one_grid(text)
    )
    return bool(text.strip()) and not (is_party or exported_kind(text) or holds_only_tables(text))


def _source(path: Path) -> str:
    return printable(path.as_posix())


def _file_name(path: PurePath) -> str:
    return " ".join(printable(path.as_posix()).split())


def _source_name(name: str) -> str:
    return clean_name(name[-NAME_LIMIT:])


def _read(
    path: PurePath,
    text: str,
    ruleset: Ruleset | None,
    table: str = "",
    dice: str = "",
    alone: bool = True,
) -> tuple[tuple[Sheet, ...], tuple[RandomTable, ...], list[str]]:
    """A file's characters or its tables, and what is left out. `alone` is false in a folder."""
    file = _file_name(path)
    # Notepad adds .txt to whatever name it is given.
    path = path.with_suffix("") if path.suffix.lower() == ".txt" else path
    suffix = path.suffix.lower()
    form, is_table = _FORMATS.get(suffix, "text"), bool(table or dice)
    if not text.strip():
        raise Refusal("the file is empty.")
    if suffix == ".toml":
        if is_table:
            raise Refusal("a table comes from Markdown, text, CSV or JSON. TOML holds a party.")
        return party_from_toml(text, ruleset), (), []
    if form == "markdown" and not is_table and exported_kind(text):
        return *read_exported(text, ruleset), []
    may_be_party = not is_table and form != "json" and (alone or form != "markdown")
    heading = find_heading(text, form == "csv", ruleset) if may_be_party else None
    if not heading or form == "markdown":
        name = (path.stem if suffix in _FORMATS else path.name).replace("_", " ")[:NAME_LIMIT]
        try:
            reading = read_tables(text, form, table or name.strip() or "Table", dice, is_table)
        except Refusal:
            if not heading:
                raise
        else:
            return (), tuple(it.but(file=file) for it in reading.tables), reading.left_out
    sheets, left_out = party_from_grid(text, heading, ruleset)
    return sheets, (), left_out


def _is_paperwork(path: PurePath) -> bool:
    return any(word in path.stem.lower() for word in _PAPERWORK)


def _holds_book(markdown: dict[PurePath, str], files: int) -> bool:
    """A README does not make a book of a folder of tables."""
    others = [text for path, text in markdown.items() if not _is_paperwork(path)]
    texts = others if others or files > len(markdown) else markdown.values()
    return any(text.strip() and not holds_only_tables(text) for text in texts)


def _why_not_read(path: PurePath) -> str:
    suffix = path.suffix.lower()
    if suffix in _WORKBOOKS:
        return "a workbook. Save the sheet as CSV"
    if suffix == ".txt":
        return "not a table" if _is_paperwork(path) else ""
    if path.name.lower().endswith(".excalidraw.md"):
        return "a drawing"
    return "" if suffix in (*_FORMATS, ".toml") else "not text that nkr reads"


def _import_folder(
    folder: Path, files: dict[PurePath, str], skipped: dict[PurePath, str], ruleset: Ruleset | None
) -> Import:
    """A file that cannot be read is named, and does not hold up the others."""
    sheets: list[Sheet] = []
    tables: list[RandomTable] = []
    name = folder.name or "/"
    left_out = [f"{path.as_posix()}: {reason}" for path, reason in skipped.items()]
    markdown = {
        path: text for path, text in files.items() if is_markdown(path) and not exported_kind(text)
    }
    pinned = {path: text for path, text in files.items() if exported_kind(text) == "pins"}
    manifest = None
    if listing := files.pop(PurePath(EXPORT_LIST), ""):
        try:
            manifest = read_manifest(listing)
        except Refusal as refusal:
            left_out.append(str(refusal))
    markdown = markdown if manifest or _holds_book(markdown, len(files)) else {}
    texts = {_file_name(path): text for path, text in markdown.items()}
    book = read_book(texts, _source(folder), manifest=manifest)
    notes = book.faults
    # The file that each character comes from, by their name.
    files_of: dict[str, PurePath] = {}
    for path, text in files.items():
        if path in markdown or path in pinned:
            continue
        try:
            party, found, unread = _read(path, text, ruleset, alone=False)
        except Refusal as refusal:
            party, found, unread = (), (), [str(refusal)]
        for sheet in party:
            if (first := files_of.setdefault(fold_text(sheet.name), path)) == path:
                sheets.append(sheet)
            else:
                unread.append(f"{sheet.name}, who is also in {first.as_posix()}")
        tables += found
        notes += [f"{path.as_posix()}: {note}" for note in unread]
    notes += left_out
    if not (sheets or tables or book.pages):
        raise Refusal(f"{name} holds no pages, characters or tables. {' '.join(notes[:1])}".strip())
    return Import(
        source=_source_name(name),
        sheets=tuple(sheets),
        tables=_with_own_names(tables),
        pages=tuple(book.pages),
        pins=tuple(pin for text in pinned.values() for pin in read_pins(clean_markdown(text))),
        unread=(*map(_file_name, skipped), *book.unread),
        left_out=tuple(notes),
    )


def _with_own_names(tables: list[RandomTable]) -> tuple[RandomTable, ...]:
    """Tables that share a name are told apart by their files, or else by their folders."""
    uses, names = Counter(fold_text(table.name) for table in tables), UniqueNames()
    named = []
    for table in tables:
        name, file = table.name, PurePath(table.file)
        if uses[fold_text(name)] > 1:
            named_for_file = fold_text(file.stem.replace("_", " ")) == fold_text(name)
            name = with_note(name, file.parent.name if named_for_file else file.stem)
        named.append(table.but(name=names.free(name)))
    return tuple(named)
