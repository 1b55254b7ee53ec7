"""Characters from the rows of a spreadsheet, or from TOML."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, takewhile
from typing import NamedTuple

from nkr_tui.common.refusal import Refusal, placed
from nkr_tui.common.text import (
    NAME_LIMIT,
    did_you_mean,
    fold_text,
    listed,
    quoted,
    required_name,
    yes_or_no,
)
from nkr_tui.common.user_files import parse_toml
from nkr_tui.game.characters import TRAIT_KINDS, Character
from nkr_tui.game.commands.sheets import Sheet
from nkr_tui.game.sheet_keys import sheet_keys
from nkr_tui.game.sheets import character_from, parse_traits, write_trait
from nkr_tui.rules.ruleset import Ruleset
from nkr_tui.rules.table_reading.csv_rows import (
    DELIMITERS,
    HEADING_REACH,
    MOST_COLUMNS,
    CsvRow,
    check_cells,
    read_rows,
)
from nkr_tui.rules.table_reading.ranges import is_range
from nkr_tui.rules.table_titles import is_roll_heading
from nkr_tui.rules.tracks import SHEET_KEYS, SPELLINGS, key_form

MOST_CHARACTERS = 1000
KEYS = (*(key for key in SHEET_KEYS if key != "side"), *TRAIT_KINDS, "npc")
# Before the name of a track, for a column that holds its size. No field's name has a colon.
_SIZE = "max: "
_BLANKS = ("none", "n/a", "-", "–", "—")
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
    row: CsvRow
    delimiter: str


def _added_keys(ruleset: Ruleset | None) -> dict[str, str]:
    """The ruleset's own keys, under each heading that can stand for one."""
    keys = {}
    for track in ruleset.tracks if ruleset else ():
        for heading in ("max {}", "{} max", "maximum {}", "{} maximum", "{} size"):
            keys[key_form(heading.format(track.name))] = _SIZE + track.name
        keys[key_form(f"current {track.name}")] = track.name
    parts = (*ruleset.tracks, *ruleset.fields) if ruleset else ()
    return keys | {key_form(part.name): part.name for part in parts}


def _key(title: str, added: Mapping[str, str]) -> str:
    """The sheet's key for a column, if it has one. "Skill 1" and "Skill 2" are both skills."""
    if own := added and added.get(key_form(title[:NAME_LIMIT])):
        return own
    words = " ".join(re.findall(r"[^\W_]+", fold_text(title[:NAME_LIMIT]))).rstrip(" 0123456789")
    key = "name" if _NAME_HEADING.fullmatch(words) else _SYNONYMS.get(words, words)
    return key if key in KEYS else ""


def find_heading(text: str, is_grid: bool, ruleset: Ruleset | None = None) -> Heading | None:
    """The row that names a party's columns, if the file has one."""
    found: list[tuple[int, Heading]] = []
    added = _added_keys(ruleset)
    for delimiter in DELIMITERS:
        for row in islice(read_rows(text, delimiter, strict=False), HEADING_REACH):
            titles = row.filled
            if len(titles) > 1 and is_range(titles[0]):
                break  # what follows is rows of data, even if one reads "3, Character"
            keys = {_key(title, added) for title in titles} - {""}
            if keys and is_roll_heading(titles[0]):
                break
            named = is_grid and "name" in keys and not any(map(is_roll_heading, titles))
            # Far down a plain list, "Character" is one of its entries.
            named = named and (len(titles) > 1 or row.number <= 3)
            if named or len(keys) > 1:
                found.append((len(keys) * MOST_COLUMNS + len(titles), Heading(row, delimiter)))
    return max(found, key=lambda pair: pair[0])[1] if found else None


def party_from_grid(
    text: str, heading: Heading, ruleset: Ruleset | None = None
) -> tuple[tuple[Sheet, ...], list[str]]:
    """The characters, and what is left out: titles, and columns that a sheet has no place for."""
    titles = heading.row.cells
    with placed(f"row {heading.row.number}"):
        keys = _column_keys(titles, _added_keys(ruleset))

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
    return _sheets(entries(), ruleset), left_out


def _column_keys(titles: list[str], added: Mapping[str, str]) -> list[str]:
    from rapidfuzz.distance import OSA

    keys = [_key(title, added) if title else "" for title in titles]
    # XP is no slip for HP.
    spelled = (*KEYS, *(key for key in added.values() if len(key.removeprefix(_SIZE)) > 3))
    for title, key in zip(titles, keys, strict=True):
        if key and key not in TRAIT_KINDS and keys.count(key) > 1:
            raise Refusal(f"two columns hold the {key}. Give one of them another heading.")
        for known in spelled if title and not key else ():
            if (
                known not in keys
                and OSA.distance(fold_text(title), fold_text(known), score_cutoff=1) <= 1
            ):
                raise Refusal(
                    f"a sheet has no {quoted(title)}. Did you mean {known}? "
                    "If not, give that column another heading."
                )
    if "name" not in keys:
        raise Refusal("a party needs a column headed Name.")
    return keys


def _values(row: CsvRow, titles: list[str], keys: list[str]) -> dict[str, str]:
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


def party_from_toml(text: str, ruleset: Ruleset | None = None) -> tuple[Sheet, ...]:
    data = parse_toml(text)
    if "system" in data:
        raise Refusal("this is a ruleset. /rules FILE brings one in.")
    for key in data:
        if key != "characters":
            raise Refusal(f"unknown key {quoted(key)}. Start each character with [[characters]].")
    rows = data.get("characters", [])
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise Refusal("start each character with [[characters]], in double brackets.")
    return party_from_rows(rows, ruleset)


def character_row(
    character: Character, ruleset: Ruleset
) -> dict[str, str | int | bool | list[str]]:
    """What is not blank on a sheet, as `party_from_rows` reads it back."""
    step = ruleset.harm.step_of(character.harm_word, character.harm)
    character = character.at_step(step.name, step.harm).but(count=character.count or 1)
    blank = Character(id="", name="", npc=character.npc)
    row: dict[str, str | int | bool | list[str]] = {}
    for key in sheet_keys(ruleset):
        if (text := key.text(character)) != key.text(blank) and (
            key.is_on(character.npc) or not key.added
        ):
            is_number = key.kind in ("number", "modifier") and re.fullmatch("-?[0-9]+", text)
            row[key.key] = True if key.kind == "flag" else int(text) if is_number else text
    for kind in TRAIT_KINDS:
        if traits := character.traits(kind):
            row[kind] = [write_trait(trait, kind) for trait in traits]
    return row | ({"npc": True} if character.npc else {})


def party_from_rows(
    rows: Iterable[Mapping[str, object]], ruleset: Ruleset | None = None
) -> tuple[Sheet, ...]:
    added = _added_keys(ruleset)

    def entries() -> Iterator[tuple[str, dict[str, str]]]:
        for number, row in enumerate(rows, 1):
            with placed(place := f"character {number}"):
                values = dict(_toml_value(key, value, added) for key, value in row.items())
            yield place, values

    return _sheets(entries(), ruleset)


def _toml_value(title: str, value: object, added: Mapping[str, str]) -> tuple[str, str]:
    key = _key(title, added)
    if not key:
        raise Refusal(
            f"unknown key {quoted(title)}.{did_you_mean(title, (*KEYS, *added.values()))}"
        )
    parts = value if isinstance(value, list) and key in TRAIT_KINDS else [value]
    if not all(isinstance(part, str | int) for part in parts):
        wanted = "a list of text" if key in TRAIT_KINDS else "text, a whole number, true or false"
        raise Refusal(f"{key} should be {wanted}.")
    return key, "\n".join(map(str, parts))


def _sheets(
    entries: Iterable[tuple[str, Mapping[str, str]]], ruleset: Ruleset | None
) -> tuple[Sheet, ...]:
    sheets: list[Sheet] = []
    places: dict[str, str] = {}
    for place, values in entries:
        if len(sheets) == MOST_CHARACTERS:
            raise Refusal(f"an import can have at most {MOST_CHARACTERS:,} characters.")
        with placed(place):
            sheet = _sheet(values, ruleset)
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
        if fold_text(text) in _BLANKS:
            del values[key]
        elif re.search(r"[^\W\d_]{2}", text) or (text.isalpha() and not text.isascii()):
            values["items"] = f"{values.get('items', '')}\n{values.pop(key)}"
    return values


def _with_sizes_joined(values: Mapping[str, str], ruleset: Ruleset) -> dict[str, str]:
    """HP 7 and Max HP 12 are 7/12. A dash stands for no number."""
    values = dict(values)
    numbers = (*ruleset.tracks, *(field for field in ruleset.fields if field.kind == "number"))
    for key in (prefix + part.name for part in numbers for prefix in ("", _SIZE)):
        if fold_text(values.get(key, "")) in _BLANKS:
            del values[key]
    for track in ruleset.tracks:
        if size := values.pop(_SIZE + track.name, ""):
            start = size if track.counts_down else track.start
            values[track.name] = f"{values.get(track.name, start)}/{size}"
    return values


def _sheet(values: Mapping[str, str], ruleset: Ruleset | None) -> Sheet:
    values = _with_named_gear_as_items(_with_sizes_joined(values, ruleset) if ruleset else values)
    sheet = Sheet(
        name=required_name(values.get("name", "")),
        npc=yes_or_no(values.get("npc", "no"), "npc"),
        values={
            key: text for key, text in values.items() if key not in ("name", "npc", *TRAIT_KINDS)
        },
        traits={kind: parse_traits(values[kind], kind) for kind in TRAIT_KINDS if kind in values},
    )
    # The table would refuse a bad value too, but could not say which row it was in.
    character_from(sheet, "", ruleset)
    return sheet
