"""A game that is being made. It is a valid ruleset after every change, and each can be undone."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from nkr_tui.common.model import Model
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.user_files import parse_toml
from nkr_tui.rules.loading import ruleset_from, saved_ruleset
from nkr_tui.rules.ruleset import Ruleset
from nkr_tui.rules.systems.one_roll import OneRoll
from nkr_tui.workshop.toml_writing import Data, written

# Keys and row numbers that lead to a value, as in ("outcomes", 2, "label").
KeyPath = tuple[Any, ...]
# A value for a place. None takes the key out.
Put = tuple[KeyPath, Any]

NEW_GAME = """\
name = "My game"
system = "nkr"
base = "2d6"

[[outcomes]]
range = "2-6"
grade = "failure"

[[outcomes]]
range = "7-9"
grade = "mixed"

[[outcomes]]
range = "10-12"
grade = "success"
"""


class Version(NamedTuple):
    data: Data
    ruleset: Ruleset
    # Where it differs from the version before.
    place: KeyPath = ()


class Design:
    def __init__(self, source: str = NEW_GAME, path: Path | None = None) -> None:
        data = parse_toml(source)
        # A campaign's old copy may have keys that do nothing, which no file is allowed.
        for key in saved_ruleset(source).idle_harm_keys:
            data.get("harm", {}).pop(key, None)
        self._versions = [Version(data, ruleset_from(data))]
        self._now = 0
        # Told where the game has changed.
        self.changed: Callable[[KeyPath], None] = lambda place: None
        self.path = path
        # The text that was opened or last saved. The next save keeps its comments.
        self.source = source
        # What is safe elsewhere: in a file, in a campaign, or among the bundled games.
        self.kept: Data | None = data

    @property
    def data(self) -> Data:
        return self._versions[self._now].data

    @property
    def ruleset(self) -> Ruleset:
        return self._versions[self._now].ruleset

    @property
    def unsaved(self) -> bool:
        return self.data != self.kept

    def text(self) -> str:
        return written(self.data, self.source)

    def saved(self, path: Path, text: str) -> None:
        self.path, self.source, self.kept = path, text, self.data
        self.changed(())

    def at(self, place: KeyPath) -> Any:
        """What is there, or None. A table that the file leaves out is given as it stands."""
        return _at(self._spelled_out(self.data, place), place)

    def rows(self, place: KeyPath) -> list[Data]:
        return list(self.at(place) or ())

    def tables(self) -> Iterator[tuple[KeyPath, Data]]:
        """Every table and row that the file itself has."""
        return _tables(self.data, ())

    def change(self, *puts: Put, place: KeyPath | None = None) -> None:
        """`place` is what changed, if that is not where the first value goes."""
        data = self.data
        for where, value in puts:
            data = _with(self._spelled_out(data, where[:-1]), where, value)
        data = {key: it for key, it in data.items() if it != {} or self.data.get(key) == {}}
        if data != self.data:
            version = Version(data, ruleset_from(data), puts[0][0] if place is None else place)
            self._now += 1
            self._versions[self._now :] = [version]
            self.changed(version.place)

    def append(self, place: KeyPath, row: Data) -> None:
        rows = self.rows(place)
        self.change((place, [*rows, row]), place=(*place, len(rows)))

    def before_changes_to(self, place: KeyPath) -> Data:
        """The game as it was before the latest run of changes to one place."""
        at = self._now
        while self._versions[at].place == place:
            at -= 1
        return self._versions[at].data

    def undo(self) -> None:
        if not self._now:
            raise Refusal("There is nothing to undo.")
        self._now -= 1
        self.changed(self._versions[self._now + 1].place)

    def redo(self) -> None:
        if self._now + 1 == len(self._versions):
            raise Refusal("There is nothing to redo.")
        self._now += 1
        self.changed(self._versions[self._now].place)

    def _spelled_out(self, data: Data, place: KeyPath) -> Any:
        """With what the file only implies written out, if this place is within that."""
        ruleset, harm = self.ruleset, self.ruleset.harm
        match place:
            case ("stunts", name, *_) if isinstance(cost := _at(data, place[:2]), int):
                return _with(data, ("stunts", name), {"cost": cost})
            case ("harm", key, *_) if _at(data, place[:2]) is None:
                implied = {
                    "steps": _dumped(harm.ladder[1:]),
                    "rolled": _dumped(harm.rolled_rows),
                    "automatic": harm.severities,
                    "tally": harm.tallies,
                }
                return _with(data, ("harm", key), implied.get(key))
            case (("time" | "impact") as key, *_) if isinstance(ruleset, OneRoll):
                return {key: _dumped(getattr(ruleset, key))} | data
        return data


def _dumped(rows: Sequence[Model]) -> list[Data]:
    return [row.model_dump(mode="json", exclude_defaults=True) for row in rows]


def _at(value: Any, place: KeyPath) -> Any:
    for step in place:
        value = value[step] if isinstance(value, list) else (value or {}).get(step)
    return value


def _with(within: Any, place: KeyPath, value: Any) -> Any:
    """A copy that shares all that is unchanged."""
    if not place:
        return value
    step, rest = place[0], place[1:]
    if isinstance(within, list):
        row = _with(within[step], rest, value)
        return [*within[:step], *([] if row is None else [row]), *within[step + 1 :]]
    table = dict(within or {})
    table[step] = _with(table.get(step), rest, value)
    if table[step] in (None, []):
        del table[step]
    return table


def _tables(value: Any, place: KeyPath) -> Iterator[tuple[KeyPath, Data]]:
    if isinstance(value, dict):
        yield place, value
    if isinstance(value, dict | list):
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _tables(inner, (*place, step))
