"""TinyDB files that are replaced whole, so that a crash leaves the old one or the new."""

import errno
import os
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from pydantic_core import from_json, to_json
from tinydb import Storage, TinyDB

Row = dict[str, Any]
Tables = dict[str, dict[str, Any]]
T = TypeVar("T")

# Windows denies a rename while a reader or a virus scanner has the file open, and the reverse.
BUSY_RETRIES = 100 if os.name == "nt" else 0


class AtomicStorage(Storage):
    """Serves one read or one write. TinyDB's id counter would outlive a failed write."""

    def __init__(self, path: Path, fresh: bool = False) -> None:
        self._path = path
        self._fresh = fresh

    def read(self) -> Tables:
        tables: Tables = {} if self._fresh else from_json(read_file(self._path))
        return tables

    def write(self, data: Tables) -> None:
        # ASCII, because stock TinyDB reads in the locale's encoding.
        replace_file(self._path, to_json(data, ensure_ascii=True))


def read_rows(path: Path, table: str) -> list[Row]:
    # Plain dicts: TinyDB's documents would bring their old ids to the next file.
    return [dict(row) for row in TinyDB(path, storage=AtomicStorage).table(table)]


def write_rows(path: Path, table: str, rows: Iterable[Row]) -> None:
    TinyDB(path, fresh=True, storage=AtomicStorage).table(table).insert_multiple(rows)


def read_file(path: Path) -> bytes:
    return _when_free(path.read_bytes)


def replace_file(path: Path, data: bytes) -> None:
    """Only its owner can read the file, since a campaign holds the GM's secrets."""
    draft = path.with_name(f".{path.name}.tmp")
    try:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        _when_free(lambda: draft.replace(path))
    except OSError:
        with suppress(OSError):
            draft.unlink()
        raise
    sync_folder(path.parent)


def remove_drafts(folder: Path) -> None:
    """Clear away what a crash left half written. No one may be writing in the folder."""
    with suppress(OSError):
        for draft in folder.glob(".*.json.tmp"):
            draft.unlink()


def make_folder(folder: Path) -> None:
    if not folder.is_dir():
        make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        sync_folder(folder.parent)


def sync_folder(folder: Path) -> None:
    """Without this, a power cut can forget a rename. Windows has no way to do it."""
    if os.name == "nt":
        return
    handle = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(handle)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # nor have some network drives
            raise
    finally:
        os.close(handle)


def _when_free(action: Callable[[], T]) -> T:
    for _ in range(BUSY_RETRIES):
        with suppress(PermissionError):
            return action()
        time.sleep(0.01)
    return action()
