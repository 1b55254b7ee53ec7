"""Counting the changes to a seat's view, so that a roll has little of the page drawn again."""

from collections import Counter
from collections.abc import Mapping

from nkr_tui.game.characters import Character
from nkr_tui.game.entity import Entity
from nkr_tui.game.state import State


class Changes:
    def __init__(self) -> None:
        self._seen = State()
        self._counts: Counter[str] = Counter()

    def take(self, state: State) -> None:
        old, new, self._seen = self._seen.entities, state.entities, state
        self._counts.update(
            kind for kind in {*old, *new} if _differ(old.get(kind, {}), new.get(kind, {}))
        )

    def count(self, *kinds: type[Entity]) -> int:
        return sum(self._counts[it.kind] for it in kinds)


def _differ(old: Mapping[str, Entity], new: Mapping[str, Entity]) -> bool:
    if old is new:
        return False
    replaced = ((old.get(id), it) for id, it in new.items() if old.get(id) is not it)
    return len(old) != len(new) or any(_as_shown(was) != _as_shown(now) for was, now in replaced)


def _as_shown(entity: Entity | None) -> Entity | None:
    """Each roll changes when someone last acted, and often nothing else."""
    return entity.but(acted=0) if isinstance(entity, Character) else entity
