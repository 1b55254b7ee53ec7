"""TinyDB files that are replaced whole, so that a crash leaves the old one or the new."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from tinydb import Storage, TinyDB

Row = dict[str, Any]
Tables = dict[str, dict[str, Any]]


class AtomicStorage(Storage):
    """Reads its file once. What it holds in memory changes only when a write has succeeded."""

    def __init__(self, path: Path, fresh: bool = False) -> None:
        self.path = path
        data = b"{}" if fresh else path.read_bytes()
        self.size = len(data)
        self._tables: Tables = json.loads(data)

    def read(self) -> Tables:
        return dict(self._tables)

    def write(self, data: Tables) -> None:
        # ASCII, because stock TinyDB reads in the locale's encoding.
        encoded = json.dumps(data, separators=(",", ":")).encode("ascii")
        replace_file(self.path, encoded)
        self._tables, self.size = data, len(encoded)


def open_db(path: Path, fresh: bool = False) -> TinyDB:
    return TinyDB(path, fresh, storage=AtomicStorage)


def read_rows(path: Path, table: str) -> list[Row]:
    return [*open_db(path).table(table)]


def write_rows(path: Path, table: str, rows: list[Row]) -> None:
    open_db(path, fresh=True).table(table).insert_multiple(rows)


def replace_file(path: Path, data: bytes) -> None:
    """Only its owner can read the file, since a campaign holds the GM's secrets."""
    draft = path.with_name(f".{path.name}.tmp")
    try:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError:
        with suppress(OSError):
            draft.unlink()
        raise
    sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    """Without this, a power cut can forget a rename. Windows has no way to do it."""
    if os.name != "nt":
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
