"""Events, and the one way in which they change a state."""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from operator import eq
from typing import Any, Literal, NamedTuple, Protocol
from zlib import crc32

from pydantic_core import to_json

from nkr_tui.common.model import Model
from nkr_tui.game.entities import Mark
from nkr_tui.game.entity import Entity
from nkr_tui.game.entries import Entry
from nkr_tui.game.state import KINDS, Key, State, dump
from nkr_tui.rules.check import Harm
from nkr_tui.rules.harm import HarmStep

# Saving a longer list whole at each addition would take space with the square of its length.
LONG_LIST_BYTES = 500


class Change(NamedTuple):
    """One field's JSON values. With no field, the whole entity comes or goes.

    For a long list, the values are slices: see `_slices`.
    """

    kind: str
    id: str
    field: str | None
    before: Any
    after: Any

    @property
    def key(self) -> Key:
        return self.kind, self.id

    def inverse(self) -> "Change":
        return self._replace(before=self.after, after=self.before)


class Effect(Model):
    """What a roll does to a character, or to an encounter."""

    target: str
    # As on a character: what the harm amounts to, and the ladder's own word for it.
    harm: Harm = "unharmed"
    step: str = ""
    attrition: int = 0
    tracks: tuple[tuple[str, int], ...] = ()  # (a track's name, its change)
    # How many dealt it, which caps a group's losses. With none, there is no cap.
    strikers: int = 0
    # Whom it cannot kill.
    spares: Literal["", "unhurt", "everyone"] = ""
    # A chosen fate is the step that someone ends at, and not one more blow.
    fate: bool = False
    seconds: float = 0
    # The side that is beaten, or with `members`, the name of the part of one that is.
    beaten: str = ""
    members: tuple[str, ...] = ()

    def with_harm(self, step: HarmStep) -> "Effect":
        return self.but(harm=step.harm, step="" if step.name == step.harm else step.name)


class Event(Model):
    entry: Entry
    changes: tuple[Change, ...] = ()
    # A secret roll's effects on what others can see, which wait for its reveal.
    held: tuple[Effect, ...] = ()


class Log(Protocol):
    """The events so far."""

    def backwards(self, before: int | None = None) -> Iterator[Event]: ...

    def forwards(self, after: int = 0) -> Iterator[Event]: ...

    def pointing_at(self, entry_id: int) -> Iterator[Event]: ...

    def event(self, entry_id: int) -> Event | None: ...


class NoLog:
    def backwards(self, before: int | None = None) -> Iterator[Event]:
        return iter(())

    def forwards(self, after: int = 0) -> Iterator[Event]:
        return iter(())

    def pointing_at(self, entry_id: int) -> Iterator[Event]:
        return iter(())

    def event(self, entry_id: int) -> Event | None:
        return None


def _entity(state: State, key: Key) -> Entity | None:
    # Every entry has a blank mark, so that two additions to one never conflict.
    return state.mark(int(key[1])) if key[0] == Mark.kind else state.at(key)


def apply(state: State, changes: Iterable[Change]) -> State:
    """Fold changes into a state. No rule runs here, so editing one cannot rewrite history."""
    rows: dict[Key, dict[str, Any] | None] = {}
    for change in changes:
        key = change.key
        if change.field is None:
            rows[key] = change.after
            continue
        if key not in rows:
            entity = _entity(state, key)
            rows[key] = dump(entity) if entity else None
        if (row := rows[key]) is not None:
            rows[key] = {**row, change.field: _new_value(row.get(change.field), change)}
    if not rows:
        return state
    return state.updated((key, _revive(key, row)) for key, row in rows.items())


def _new_value(old: Any, change: Change) -> Any:
    if not _is_slice(change.after):
        return change.after
    items, start = old or [], change.after["slice"]
    return [*items[:start], *change.after["items"], *items[start + len(change.before["items"]) :]]


def _is_slice(value: Any) -> bool:
    return isinstance(value, dict) and "slice" in value


def list_items(value: Any) -> list[Any]:
    """The items that a change holds of a list: all of them, or of a long one, those that differ."""
    return list(value["items"] if _is_slice(value) else value)


def _slices(before: list[Any], after: list[Any]) -> Iterator[dict[str, Any]]:
    """The part of each list that differs, where it starts, and a checksum of the whole list."""
    start = _alike(before, after)
    end = _alike(before[start:][::-1], after[start:][::-1])
    for items in (before, after):
        yield {"slice": start, "items": items[start : len(items) - end], "of": _crc(items)}


def _alike(one: list[Any], other: list[Any]) -> int:
    """How many items two lists open with in common."""
    return sum(1 for _ in takewhile(bool, map(eq, one, other)))


def _crc(items: list[Any]) -> int:
    return crc32(to_json(items))


def _revive(key: Key, row: dict[str, Any] | None) -> Entity | None:
    entity = KINDS[key[0]].model_validate(row) if row else None
    return None if isinstance(entity, Mark) and entity == Mark(id=entity.id) else entity


def changes_between(old: State, new: State, keys: Iterable[Key]) -> Iterator[Change]:
    for key in keys:
        before, after = _entity(old, key), _entity(new, key)
        if before and after:
            for field in type(before).model_fields:
                if getattr(before, field) != getattr(after, field):
                    old_value, new_value = _value(before, field), _value(after, field)
                    if isinstance(old_value, list) and len(to_json(old_value)) > LONG_LIST_BYTES:
                        old_value, new_value = _slices(old_value, new_value)
                    yield Change(*key, field, old_value, new_value)
        elif before or after:
            yield Change(*key, None, before and dump(before), after and dump(after))


def all_changes_between(old: State, new: State) -> Iterator[Change]:
    both = (*old.entities.items(), *new.entities.items())
    keys = dict.fromkeys((kind, id) for kind, ids in both for id in ids)
    changed = (key for key in keys if old.at(key) is not new.at(key) and old.at(key) != new.at(key))
    return changes_between(old, new, changed)


def _value(entity: Entity, field: str) -> Any:
    return entity.model_dump(mode="json", include={field})[field]


def fits(state: State, change: Change) -> bool:
    """Whether the state is still as the change expects to find it."""
    entity = _entity(state, change.key)
    if entity is None:
        return change.field is None and change.before is None
    if change.field and _is_slice(change.before):
        return bool(change.before["of"] == _crc(_value(entity, change.field)))
    return bool(change.before == (_value(entity, change.field) if change.field else dump(entity)))
