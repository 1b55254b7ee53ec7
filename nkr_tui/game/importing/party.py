"""Characters from the rows of a spreadsheet, or from TOML."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, takewhile
from typing import NamedTuple

from nkr_tui.common.refusal import Refusal, placed
from nkr_tui.common.text import NAME_LIMIT, did_you_mean, fold_text, listed, quoted, yes_or_no
from nkr_tui.common.user_files import parse_toml
from nkr_tui.game.characters import TRAIT_KINDS
from nkr_tui.game.commands.sheets import Sheet
from nkr_tui.game.sheets import FIELDS, SPELLINGS, character_from, parse_traits, required_name
from nkr_tui.rules.table_reading.csv_rows import (
    DELIMITERS,
    HEADING_REACH,
    MOST_COLUMNS,
    Row,
    check_cells,
    read_rows,
)
from nkr_tui.rules.table_reading.ranges import is_range
from nkr_tui.rules.table_titles import is_roll_heading

MOST_CHARACTERS = 1000
KEYS = (*FIELDS, *TRAIT_KINDS, "npc")
_SYNONYMS = {
    **SPELLINGS,
    **{kind.removesuffix("s"): kind for kind in TRAIT_KINDS},
    **dict.fromkeys(("character", "pc"), "name"),
    **dict.fromkeys(("player name", "played by"), "player"),
    **dict.fromkeys(("gear", "equipment", "inventory"), "items"),
}
_SOMEONE = r"(?:(?:party |team |crew )?member|(?:player )?character|char|pc|hero|adventurer)(?: s)?"
_NAME_HEADING = re.compile(
    rf"{_SOMEONE}|(?:{_SOMEONE}|npc|monster|creature|full) ?name|name of (?:the )?{_SOMEONE}"
)


class Heading(NamedTuple):
    row: Row
    delimiter: str


def _key(title: str) -> str:
    """The sheet's key for a column, if it has one. "Skill 1" and "Skill 2" are both skills."""
    words = " ".join(re.findall(r"[^\W_]+", fold_text(title[:NAME_LIMIT]))).rstrip(" 0123456789")
    key = "name" if _NAME_HEADING.fullmatch(words) else _SYNONYMS.get(words, words)
    return key if key in KEYS else ""


def find_heading(text: str, is_grid: bool) -> Heading | None:
    """The row that names a party's columns, if the file has one."""
    found: list[tuple[int, Heading]] = []
    for delimiter in DELIMITERS:
        for row in islice(read_rows(text, delimiter, strict=False), HEADING_REACH):
            titles = row.filled
            if len(titles) > 1 and is_range(titles[0]):
                break  # what follows is rows of data, even if one reads "3, Character"
            keys = set(map(_key, titles)) - {""}
            if keys and is_roll_heading(titles[0]):
                break
            named = is_grid and "name" in keys and not any(map(is_roll_heading, titles))
            # Far down a plain list, "Character" is one of its entries.
            named = named and (len(titles) > 1 or row.number <= 3)
            if named or len(keys) > 1:
                found.append((len(keys) * MOST_COLUMNS + len(titles), Heading(row, delimiter)))
    return max(found, key=lambda pair: pair[0])[1] if found else None


def party_from_grid(text: str, heading: Heading) -> tuple[tuple[Sheet, ...], list[str]]:
    """The characters, and what is left out: titles, and columns that a sheet has no place for."""
    titles = heading.row.cells
    with placed(f"row {heading.row.number}"):
        keys = _column_keys(titles)

    def entries() -> Iterator[tuple[str, dict[str, str]]]:
        for row in read_rows(text, heading.delimiter):
            if row.number > heading.row.number and row.cells != titles:
                with placed(place := f"row {row.number}"):
                    values = _values(row, titles, keys)
                    if fold_text(values.get("name", "")) in ("total", "totals"):
                        raise Refusal("this looks like a row of totals. Delete it, or rename it.")
                yield place, values

    above = takewhile(
        lambda row: row.number < heading.row.number,
        read_rows(text, heading.delimiter, strict=False),
    )
    left_out = [f"row {row.number}, {quoted(' '.join(row.filled))}" for row in above]
    unused = [title[:30] for title, key in zip(titles, keys, strict=True) if title and not key]
    if unused:
        left_out.append(f"the {'column' if len(unused) == 1 else 'columns'} {listed(unused)}")
    return _sheets(entries()), left_out


def _column_keys(titles: list[str]) -> list[str]:
    from rapidfuzz.distance import OSA

    keys = [_key(title) if title else "" for title in titles]
    for title, key in zip(titles, keys, strict=True):
        if key and key not in TRAIT_KINDS and keys.count(key) > 1:
            raise Refusal(f"two columns hold the {key}. Give one of them another heading.")
        for known in KEYS if title and not key else ():
            if known not in keys and OSA.distance(fold_text(title), known, score_cutoff=1) <= 1:
                raise Refusal(
                    f"a sheet has no {quoted(title)}. Did you mean {known}? "
                    "If not, give that column another heading."
                )
    if "name" not in keys:
        raise Refusal("a party needs a column headed Name.")
    return keys


def _values(row: Row, titles: list[str], keys: list[str]) -> dict[str, str]:
    cells: dict[str, list[str]] = defaultdict(list)
    for column, cell in enumerate(row.cells):
        # Some programs write row numbers in a first column that has no title.
        if cell and column and not any(titles[column : column + 1]):
            raise Refusal(f"{quoted(cell)} is under no heading. Put quotes around a list.")
        if cell and keys[column]:
            check_cells([cell])
            # A column formatted with decimals saves 2 as 2.0 or 2,00. But 1.000 may be a thousand.
            cells[keys[column]].append(re.sub(r"^([-+]?[0-9]+)[.,]00?$", r"\1", cell))
    return {key: "\n".join(found) for key, found in cells.items()}


def party_from_toml(text: str) -> tuple[Sheet, ...]:
    data = parse_toml(text)
    if "system" in data:
        raise Refusal("this is a ruleset. /rules FILE brings one in.")
    for key in data:
        if key != "characters":
            raise Refusal(f"unknown key {quoted(key)}. Start each character with [[characters]].")
    rows = data.get("characters", [])
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise Refusal("start each character with [[characters]], in double brackets.")

    def entries() -> Iterator[tuple[str, dict[str, str]]]:
        for number, row in enumerate(rows, 1):
            with placed(place := f"character {number}"):
                values = dict(_toml_value(key, value) for key, value in row.items())
            yield place, values

    return _sheets(entries())


def _toml_value(title: str, value: object) -> tuple[str, str]:
    key = _key(title)
    if not key:
        raise Refusal(f"unknown key {quoted(title)}.{did_you_mean(title, KEYS)}")
    parts = value if isinstance(value, list) and key in TRAIT_KINDS else [value]
    if not all(isinstance(part, str | int) for part in parts):
        wanted = "a list of text" if key in TRAIT_KINDS else "text, a whole number, true or false"
        raise Refusal(f"{key} should be {wanted}.")
    return key, "\n".join(map(str, parts))


def _sheets(entries: Iterable[tuple[str, Mapping[str, str]]]) -> tuple[Sheet, ...]:
    sheets: list[Sheet] = []
    places: dict[str, str] = {}
    for place, values in entries:
        if len(sheets) == MOST_CHARACTERS:
            raise Refusal(f"an import can have at most {MOST_CHARACTERS:,} characters.")
        with placed(place):
            sheet = _sheet(values)
            if (first := places.setdefault(fold_text(sheet.name), place)) != place:
                raise Refusal(f"{sheet.name} is already in {first}.")
        sheets.append(sheet)
    if not sheets:
        raise Refusal("there are no characters in it.")
    return tuple(sheets)


def _with_named_gear_as_items(values: Mapping[str, str]) -> dict[str, str]:
    """Weapon and Armour are numbers on a sheet, so a Cudgel is kept as an item."""
    values = dict(values)
    for key in ("weapon", "armour"):
        text = values.get(key, "")
        if fold_text(text) in ("none", "n/a", "-", "–", "—"):
            del values[key]
        elif re.search(r"[^\W\d_]{2}", text) or (text.isalpha() and not text.isascii()):
            values["items"] = f"{values.get('items', '')}\n{values.pop(key)}"
    return values


def _sheet(values: Mapping[str, str]) -> Sheet:
    values = _with_named_gear_as_items(values)
    sheet = Sheet(
        name=required_name(values.get("name", "")),
        npc=yes_or_no(values.get("npc", "no"), "npc"),
        values={key: text for key, text in values.items() if key in FIELDS and key != "name"},
        traits={kind: parse_traits(values[kind], kind) for kind in TRAIT_KINDS if kind in values},
    )
    # The table would refuse a bad value too, but could not say which row it was in.
    character_from(sheet, "")
    return sheet
