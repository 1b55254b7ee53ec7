"""Entities that stay as their saved rows until they are asked for."""

from collections.abc import Iterator, MutableMapping
from typing import Any

from nkr_tui.game.entity import Entity


class SavedEntities(MutableMapping[str, Entity]):
    """By id. The rows must be known to be sound."""

    def __init__(self, kind: type[Entity], held: dict[str, Entity | dict[str, Any]]) -> None:
        self._kind, self.held = kind, held

    def __getitem__(self, id: str) -> Entity:
        found = self.held[id]
        if isinstance(found, dict):
            found = self.held[id] = self._kind.model_validate(found)
        return found

    def get(self, id: str, default: Any = None) -> Any:
        """Most ids are not here, and a KeyError for each is slow."""
        return self[id] if id in self.held else default

    def __setitem__(self, id: str, entity: Entity) -> None:
        self.held[id] = entity

    def __delitem__(self, id: str) -> None:
        del self.held[id]

    def __iter__(self) -> Iterator[str]:
        return iter(self.held)

    def __len__(self) -> int:
        return len(self.held)

    def __copy__(self) -> "SavedEntities":
        return SavedEntities(self._kind, self.held.copy())
