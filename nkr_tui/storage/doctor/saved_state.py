"""A state as the rows that a snapshot saves. Models are made only of the entities that change."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from nkr_tui.game.events import Change, apply
from nkr_tui.game.state import KINDS, State, dump
from nkr_tui.storage.files import Row


def _by_id(kind: str, rows: Iterable[Row]) -> dict[str, Row]:
    """An id that is its kind's default, as the campaign's is, is not saved."""
    default = KINDS[kind].model_fields["id"].default
    return {row.get("id", default): row for row in rows}


@dataclass
class SavedState:
    # By kind and id. No kind is empty.
    rows: dict[str, dict[str, Row]] = field(default_factory=dict)

    @classmethod
    def of(cls, dumped: Mapping[str, Sequence[Row]]) -> "SavedState":
        return cls({kind: _by_id(kind, rows) for kind, rows in dumped.items() if rows})

    def dumped(self, kinds: Iterable[str]) -> dict[str, list[Row]]:
        return {kind: list(self.rows[kind].values()) for kind in kinds if kind in self.rows}

    def apply(self, changes: Sequence[Change]) -> None:
        edited = defaultdict(list)
        for kind, id in {(kind, id) for kind, id, name, _, _ in changes if name is not None}:
            if (row := self.rows.get(kind, {}).get(id)) is not None:
                edited[kind].append(row)
        state = apply(State.load(edited), changes)
        for kind, id in {change[:2] for change in changes}:
            if entity := state.at((kind, id)):
                self.rows.setdefault(kind, {})[id] = dump(entity)
            else:
                self.rows.get(kind, {}).pop(id, None)
        self.rows = {kind: rows for kind, rows in self.rows.items() if rows}
