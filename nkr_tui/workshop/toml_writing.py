"""Writing a ruleset's data into the text that it came from, so that comments and layout stay."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any

import tomlkit
from tomlkit.container import Container
from tomlkit.items import AoT, InlineTable, Item, Null, Table

from nkr_tui.common.user_files import parse_toml

Data = dict[str, Any]


def written(data: Data, original: str) -> str:
    before = parse_toml(original)
    if data == before:
        return original
    document = tomlkit.parse(original.replace("\r\n", "\n").rstrip("\n") + "\n")
    # tomlkit keeps the comments over a header at the end of the table before it. They are held
    # aside, so that they stay with their own table when a neighbour comes or goes.
    above: dict[int, tuple[Table, str]] = {}
    loose = _take_ending(document)
    for table in _tables(document):
        above[id(table)] = table, loose + table.trivia.indent
        loose = _take_ending(table.value)
    _merge_table(document, before, data, top=True)
    _take_ending(document)
    for table in _tables(document):
        table.trivia.indent = above.get(id(table), (table, "\n"))[1]
        _take_ending(table.value)
    text = document.as_string().lstrip("\n") + loose
    return text.replace("\n", "\r\n") if "\r\n" in original else text


def _tables(container: Container) -> Iterator[Table]:
    """Those that have a header, in the order of the file."""
    for _, item in container.body:
        for table in item.body if isinstance(item, AoT) else [item]:
            if isinstance(table, Table):
                if not table.is_super_table():
                    yield table
                yield from _tables(table.value)


def _take_ending(container: Container) -> str:
    """Remove and return the comments and blank lines after a table's own last key."""
    ending = ""
    for place, (key, item) in reversed(list(enumerate(container.body))):
        if key is None:
            ending = item.as_string() + ending
            container.body[place] = None, Null()
        elif key.is_dotted() or not isinstance(item, Table | AoT):
            break
    return ending


def _merge_table(table: Any, before: Data, after: Data, top: bool = False) -> None:
    for key, value in after.items():
        if key not in before:
            table[key] = _section(value) if top else _value(value)
        elif value != before[key]:
            _merge(table, key, before[key], value)
    for key in before.keys() - after.keys():
        del table[key]


def _merge(parent: Any, key: str | int, before: Any, after: Any) -> None:
    item = parent[key]
    if isinstance(after, dict) and isinstance(item, dict) and not isinstance(item, InlineTable):
        _merge_table(item, before, after)
    elif _is_rows(after) and _is_rows(before):
        _merge_rows(item, before, after)
    else:
        parent[key] = _value(after)


def _merge_rows(rows: Any, before: list[Data], after: list[Data]) -> None:
    old, new = ([_name(row) for row in it] for it in (before, after))
    changes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    for _, start, end, new_start, new_end in reversed(changes):
        paired = min(end - start, new_end - new_start)
        for at, row in enumerate(after[new_start:new_end], start):
            if at >= start + paired:
                rows.insert(at, _table(row) if isinstance(rows, AoT) else _value(row))
            elif row != before[at]:
                _merge(rows, at, before[at], row)
        for at in reversed(range(start + paired, end)):
            del rows[at]


def _name(row: Data) -> str:
    """What tells a row from its neighbours, whatever else has changed."""
    return str(row.get("name") or row.get("label") or row.get("grade") or row.get("harm"))


def _is_rows(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(it, dict) for it in value)


def _section(value: Any) -> Item:
    if _is_rows(value):
        return AoT([_table(row) for row in value])
    return _table(value) if isinstance(value, dict) else _value(value)


def _table(data: Data) -> Table:
    table = tomlkit.table()
    table.update({key: _value(value) for key, value in data.items()})
    return table


def _value(value: Any) -> Item:
    """Several rows have a line each."""
    if _is_rows(value) and len(value) > 1:
        return tomlkit.value("[\n" + "".join(f"    {_inline(row)},\n" for row in value) + "]")
    return tomlkit.value(_inline(value))


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        pairs = (f"{tomlkit.key(key).as_string()} = {_inline(it)}" for key, it in value.items())
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    return str(tomlkit.item(value).as_string())
