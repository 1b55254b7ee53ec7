"""Counting the changes to a seat's view, so that a roll has little of a screen drawn again."""

from collections import Counter

from nkr_tui.game.characters import Character
from nkr_tui.game.entity import Entity
from nkr_tui.game.state import State
from nkr_tui.link.messages import Update


class Changes:
    def __init__(self, state: State) -> None:
        self._seen = state
        self._counts: Counter[str] = Counter()

    def take(self, update: Update, state: State) -> bool:
        """`state` has the update in it. Returns whether anything that is shown has changed."""
        before = self._counts.total()
        for key, entity in update.entities:
            self._counts[key[0]] += _as_shown(entity) != _as_shown(self._seen.at(key))
        self._seen = state
        return self._counts.total() > before

    def count(self, *kinds: type[Entity]) -> int:
        return sum(self._counts[it.kind] for it in kinds)


def _as_shown(entity: Entity | None) -> Entity | None:
    """Each roll changes when someone last acted, and often nothing else."""
    return entity.but(acted=0) if isinstance(entity, Character) else entity
