"""A character, a saved table or the pins as a Markdown file of an export, and back again."""

from collections.abc import Mapping

import yaml

from nkr_tui.book.page_contents import named_properties, properties
from nkr_tui.book.parsing import clean_markdown, front_matter
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import clean_line
from nkr_tui.game.characters import Character
from nkr_tui.game.commands.sheets import Sheet
from nkr_tui.game.importing.exported_pins import pins_text
from nkr_tui.game.importing.party import character_row, party_from_rows
from nkr_tui.game.view import View
from nkr_tui.rules.ruleset import Ruleset
from nkr_tui.rules.table_reading import parse_table
from nkr_tui.rules.tables import RandomTable

# What the links in rows know a table by.
_LINK_KEYS = ("file", "heading", "block_id")


def character_markdown(character: Character, ruleset: Ruleset) -> str:
    """Obsidian shows the sheet as the note's properties, and the notes as its text."""
    row = dict(character_row(character, ruleset))
    notes = row.pop("notes", "")
    return _markdown({"nkr": "character", **row}, str(notes))


def table_markdown(table: RandomTable) -> str:
    known_by = {key: getattr(table, key) for key in _LINK_KEYS if getattr(table, key)}
    values = {"nkr": "table", "name": table.name, "dice": table.dice, **known_by}
    return _markdown(values, table.written())


def pins_markdown(view: View, paths: Mapping[str, str]) -> str:
    return _markdown({"nkr": "pins"}, pins_text(view, paths))


def _markdown(values: Mapping[str, object], text: str) -> str:
    front = yaml.safe_dump(dict(values), allow_unicode=True, sort_keys=False, width=10_000)
    return f"---\n{front}---\n\n{text}".rstrip() + "\n"


def exported_kind(text: str) -> str:
    """Nothing for any other file, or for a page of the book."""
    opening = text[:20].removeprefix("\ufeff").startswith("---") and "nkr" in text
    kind = opening and named_properties(clean_markdown(text), "nkr").get("nkr")
    return str(kind) if kind in ("character", "table", "pins") else ""


def read_exported(
    text: str, ruleset: Ruleset | None
) -> tuple[tuple[Sheet, ...], tuple[RandomTable, ...]]:
    text = clean_markdown(text)
    values, body = properties(text), text[len(front_matter(text)) :].strip()
    if not values:
        raise Refusal("its properties are not sound YAML.")
    if (kind := values.pop("nkr")) == "pins":
        raise Refusal("pins come in with the rest of their export. Import its folder.")
    if kind == "character":
        return party_from_rows([{**values, **({"notes": body} if body else {})}], ruleset), ()
    words = {key: clean_line(str(value)) for key, value in values.items()}
    table = parse_table(words.get("name") or "Table", body, words.get("dice", ""))
    return (), (table.but(**{key: words.get(key, "") for key in _LINK_KEYS}),)
