"""A campaign's state: entities by kind and id. It is replaced, never changed in place."""

from collections.abc import Collection, Iterable, Mapping, MutableMapping
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar, cast

from nkr_tui.common.model import declared_in
from nkr_tui.game import book_entities, characters, entities, pending
from nkr_tui.game.entities import Campaign, Mark
from nkr_tui.game.entity import Entity
from nkr_tui.game.saved_entities import SavedEntities

KINDS: dict[str, type[Entity]] = {
    kind.kind: kind
    for module in (book_entities, characters, entities, pending)
    for kind in declared_in(module, Entity)
}
E = TypeVar("E", bound=Entity)
Key = tuple[str, str]  # (kind, id)


@dataclass(frozen=True)
class State:
    entities: Mapping[str, MutableMapping[str, Entity]] = field(default_factory=dict)

    def all(self, kind: type[E]) -> Collection[E]:
        return cast("Collection[E]", self.entities.get(kind.kind, {}).values())

    def get(self, kind: type[E], id: str) -> E | None:
        return cast("E | None", self.entities.get(kind.kind, {}).get(id))

    def at(self, key: Key) -> Entity | None:
        return self.entities.get(key[0], {}).get(key[1])

    @cached_property
    def campaign(self) -> Campaign:
        return self.get(Campaign, "campaign") or Campaign()

    def mark(self, entry_id: int) -> Mark:
        return self.get(Mark, str(entry_id)) or Mark(id=str(entry_id))

    def updated(self, updates: Iterable[tuple[Key, Entity | None]]) -> "State":
        """With some entities put in place, and those given as None removed."""
        copied: dict[str, MutableMapping[str, Entity]] = {}
        for (kind, id), entity in updates:
            if kind not in copied:
                copied[kind] = copy(self.entities.get(kind, {}))
            if entity is None:
                copied[kind].pop(id, None)
            else:
                copied[kind][id] = entity
        return State({kind: ids for kind, ids in {**self.entities, **copied}.items() if ids})

    def dump(self) -> dict[str, list[dict[str, Any]]]:
        return {kind: _rows(ids) for kind, ids in self.entities.items()}

    @classmethod
    def load(cls, data: Mapping[str, Iterable[dict[str, Any]]], sound: bool = False) -> "State":
        """A long campaign has thousands of marks. If the data is sound, they wait to be needed."""
        loaded: dict[str, MutableMapping[str, Entity]] = {}
        for kind, rows in data.items():
            if sound and kind == Mark.kind:
                loaded[kind] = SavedEntities(Mark, {row["id"]: row for row in rows})
            else:
                loaded[kind] = {it.id: it for it in map(KINDS[kind].model_validate, rows)}
        return cls({kind: ids for kind, ids in loaded.items() if ids})


def _rows(entities: Mapping[str, Entity]) -> list[dict[str, Any]]:
    held = entities.held if isinstance(entities, SavedEntities) else entities
    return [it if isinstance(it, dict) else dump(it) for it in held.values()]


def key_of(entity: Entity) -> Key:
    return entity.kind, entity.id


def dump(entity: Entity) -> dict[str, Any]:
    return entity.model_dump(mode="json", exclude_defaults=True)
