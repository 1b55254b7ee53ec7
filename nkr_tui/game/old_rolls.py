"""Rolls saved by 0.1.0 do not mark NPCs' skills, stats and items. The sheets say which they are."""

import re
from collections.abc import Iterable, Iterator, Mapping

from nkr_tui.common.text import fold
from nkr_tui.game.characters import Character, TraitKind
from nkr_tui.game.entities import PARTY
from nkr_tui.game.entity import Entity
from nkr_tui.game.entries import HELPS, Entry
from nkr_tui.game.state import State
from nkr_tui.rules.check import Factor


def _held(characters: Iterable[Character], *kinds: TraitKind) -> set[str]:
    return {fold(trait.name) for c in characters for kind in kinds for trait in c.traits(kind)}


class _Cast:
    def __init__(self, state: State) -> None:
        self.source: Mapping[str, Entity] | None = state.entities.get(Character.kind)
        everyone = sorted(state.all(Character), key=lambda character: not character.npc)
        self.by_name = {character.name: character for character in everyone}
        self.party = [character for character in everyone if not character.npc]
        self.npc_items = _held((c for c in everyone if c.npc), "items")

    def named(self, words: str) -> Iterator[Character | None]:
        """Those in a list of names. None stands for a side of a clash, or a name since changed."""
        for name in [words] if words in self.by_name else re.split(", | and ", words):
            if name == PARTY:
                yield from self.party
            elif name:
                yield self.by_name.get(name)


_last_cast = _Cast(State())


def _cast_of(state: State) -> _Cast:
    """An export asks once for each roll, and always of the same state."""
    global _last_cast
    cast = _last_cast
    if cast.source is not state.entities.get(Character.kind):
        cast = _last_cast = _Cast(state)
    return cast


def with_private_marked(entry: Entry, state: State) -> Entry:
    roll = entry.roll
    if not roll or roll.private_marked or not roll.factors:
        return entry
    cast = _cast_of(state)
    actor = state.get(Character, entry.actor)
    helpers = (f.label.removesuffix(HELPS) for f in roll.factors if f.label.endswith(HELPS))
    ours = [*([actor] if actor else cast.named(entry.who)), *map(cast.by_name.get, helpers)]
    theirs = list(cast.named(roll.against))

    def is_private(factor: Factor) -> bool:
        label = fold(factor.label)
        if factor.kind == "stunt" or (factor.kind == "modifier" and label not in cast.npc_items):
            return False
        side = {"opposing": theirs, "modifier": ours + theirs}.get(factor.kind, ours)
        party = [character for character in side if character and not character.npc]
        return len(party) < len(side) and label not in _held(party, "skills", "stats", "items")

    factors = tuple(f.but(hidden=True) if is_private(f) else f for f in roll.factors)
    return entry if factors == roll.factors else entry.but(roll=roll.but(factors=factors))
