"""The state at the end of a page, saved so that opening need not read the whole log."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from nkr_tui.game.entities import Campaign, SavedTable
from nkr_tui.game.entity import Entity
from nkr_tui.game.state import KINDS, State, dump, key_of
from nkr_tui.storage.campaign_folder import PAGE_BYTES, CampaignFolder, reading
from nkr_tui.storage.checksums import checksum, is_sound, with_whole_numbers
from nkr_tui.storage.files import Row, encode, put_file, read_if_there, read_rows

PAGES_PER_SNAPSHOT = 10
# The older snapshots take at most this many bytes for each page of the log.
BYTES_PER_PAGE = PAGE_BYTES // 4


class Snapshot(NamedTuple):
    state: State
    # The link of the page's last event. It is None in format 1.
    after: str | None


class SavedSnapshot(NamedTuple):
    # The rows of each kind of entity.
    state: Row
    # The id of each random table, and the name of its file.
    tables: list[tuple[str, str]]
    after: str | None


def is_kept(page: int, size: float) -> bool:
    """Whether a snapshot stays once there is a newer one. The larger they are, the fewer stay."""
    stride = PAGES_PER_SNAPSHOT
    while stride * BYTES_PER_PAGE < size:
        stride *= 2
    return page % stride == 0


class Snapshots:
    """A random table can be large and seldom changes, so snapshots share one file for each."""

    def __init__(self, campaign_folder: CampaignFolder) -> None:
        self._campaign_folder = campaign_folder
        # By table: the version that is known to be on disk, and its checksum.
        self._tables: dict[str, tuple[SavedTable, str]] = {}

    def read(self, page: int) -> Snapshot:
        with reading(self._campaign_folder.snapshot(page)):
            saved = self.read_saved(page)
            tables = (self._read_table(*named) for named in saved.tables)
            state = self._load(saved).updated((key_of(it), it) for it in tables)
            return Snapshot(state, saved.after)

    def read_saved(self, page: int) -> SavedSnapshot:
        [row] = read_rows(self._campaign_folder.snapshot(page), "snapshot")
        if "checksum" not in row:
            saved = SavedSnapshot(row, [], None)
        elif is_sound(row):
            saved = SavedSnapshot(row["state"], row["tables"], row["after"])
        else:
            raise ValueError
        if not saved.state[Campaign.kind]:
            raise ValueError
        return saved

    def read_saved_table(self, name: str) -> Row:
        [row] = read_rows(self._table_file(name), "table")
        if checksum(row) != name:
            raise ValueError
        return row

    def write(self, page: int, snapshot: Snapshot) -> None:
        tables = [(table.id, self._write_table(table)) for table in snapshot.state.all(SavedTable)]
        row = {"after": snapshot.after, "tables": tables, "state": _dump(snapshot.state)}
        put_file(
            self._campaign_folder.snapshot(page),
            encode("snapshot", [row | {"checksum": checksum(row)}]),
        )

    def _load(self, saved: SavedSnapshot) -> State:
        return State.load(saved.state, sound=saved.after is not None)

    def _table_file(self, name: str) -> Path:
        return self._campaign_folder.snapshots / "tables" / f"{int(name, 16):016x}.json"

    def _read_table(self, id: str, name: str) -> SavedTable:
        known = self._tables.get(id)
        if not known or known[1] != name:
            known = self._tables[id] = SavedTable.model_validate(self.read_saved_table(name)), name
        return known[0]

    def _write_table(self, table: SavedTable) -> str:
        known = self._tables.get(table.id)
        if not (known and known[0] is table and self._table_file(known[1]).exists()):
            row = dump(table)
            known = self._tables[table.id] = table, checksum(row)
            path, data = self._table_file(known[1]), encode("table", [row])
            if read_if_there(path) != data:
                put_file(path, data)
        return known[1]


class SnapshotSeries(Snapshots):
    """For reading many in turn. Each shares the entities that it has in common with the last."""

    def __init__(self, campaign_folder: CampaignFolder) -> None:
        super().__init__(campaign_folder)
        # By kind and id: the row that was last read, and its entity.
        self._known: dict[str, dict[str, tuple[Row, Entity]]] = defaultdict(dict)

    def _load(self, saved: SavedSnapshot) -> State:
        return State({k: self._entities(k, rows) for k, rows in saved.state.items() if rows})

    def _entities(self, kind: str, rows: list[Row]) -> dict[str, Entity]:
        known, entities = self._known[kind], {}
        for row in rows:
            last = known.get(id := row.get("id", ""))  # the campaign's own id is not saved
            if not last or last[0] != row:
                last = known[id] = row, KINDS[kind].model_validate(row)
            entities[id or last[1].id] = last[1]
        return entities


def is_due(page: int, state: State) -> bool:
    """Whether a page that ends in this state should have a snapshot for good."""
    return is_kept(page, 0) and is_small_enough(page, _dump(state))


def is_small_enough(page: int, dumped: Row) -> bool:
    # The file holds checksums too, so the table may have removed one that is near the limit.
    return is_kept(page, 1.01 * len(encode("snapshot", [dumped])))


def _dump(state: State) -> Row:
    dumped = State({k: ids for k, ids in state.entities.items() if k != SavedTable.kind}).dump()
    # These hold the elapsed time. One 5.0 would make the whole checksum slower, at each launch.
    return dumped | {k: with_whole_numbers(dumped[k]) for k in ("campaign", "scene") if k in dumped}
