"""TinyDB files that are replaced whole, so that a crash leaves the old one or the new."""

import errno
import json
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import IO, Any, TypeVar

import orjson
from pydantic_core import from_json, to_json
from tinydb import Storage, TinyDB

Row = dict[str, Any]
Tables = dict[str, dict[str, Any]]
T = TypeVar("T")

# Windows denies a rename while a reader or a virus scanner has the file open, and the reverse.
BUSY_RETRIES = 100 if os.name == "nt" else 0


class FileChanged(Exception):
    """A file is no longer as nkr last read or wrote it, so it was not replaced."""


class BytesStorage(Storage):
    """Serves one read or one write. TinyDB's id counter would outlive a failed write."""

    def __init__(self, data: bytes | None = None) -> None:
        self.data = data

    def read(self) -> Tables:
        tables: Tables = {} if self.data is None else _parsed(self.data)
        return tables

    def write(self, data: Tables) -> None:
        # ASCII, because stock TinyDB reads in the locale's encoding.
        self.data = to_json(data, ensure_ascii=True)


def _parsed(data: bytes) -> Any:
    try:
        return orjson.loads(data)
    except orjson.JSONDecodeError:  # it is the quicker by a third, but takes only strict UTF-8 JSON
        return from_json(json_text(data))


def json_text(data: bytes, errors: str = "strict") -> str:
    """Editors on Windows add a byte order mark, or save as UTF-16."""
    return data.decode(json.detect_encoding(data), errors)


def decode(data: bytes, table: str) -> list[Row]:
    """In the order of TinyDB's numbers, which need not be that of the file."""
    # Asking a table for its length would parse the file once more.
    documents = iter(TinyDB(data, storage=BytesStorage).table(table))
    # Plain dicts: TinyDB's documents would bring their old numbers to the next file.
    return [dict(row) for row in sorted(documents, key=lambda row: row.doc_id)]


def encode(table: str, rows: Iterable[Row]) -> bytes:
    database = TinyDB(storage=BytesStorage)
    database.table(table).insert_multiple(rows)
    assert isinstance(database.storage, BytesStorage) and database.storage.data
    return database.storage.data


def read_rows(path: Path, table: str) -> list[Row]:
    return decode(read_file(path), table)


def write_rows(path: Path, table: str, rows: Iterable[Row]) -> None:
    replace_file(path, encode(table, rows))


def read_file(path: Path) -> bytes:
    return _when_free(path.read_bytes)


def read_if_there(path: Path) -> bytes:
    try:
        return read_file(path)
    except FileNotFoundError:
        return b""


def open_private(path: Path, mode: str) -> IO[bytes]:
    """Only its owner can read the file, since a campaign holds the GM's secrets."""
    return open(path, mode, opener=lambda name, flags: os.open(name, flags, 0o600))


def replace_file(
    path: Path, data: bytes, unchanged: Callable[[], bool] | None = None, durable: bool = True
) -> None:
    """`unchanged` is asked at the last moment. If it says no, FileChanged is raised."""
    draft = path.with_name(f".{path.name}.tmp")

    def rename() -> None:
        if unchanged and not unchanged():
            raise FileChanged
        draft.replace(path)

    try:
        with open_private(draft, "wb") as file:
            file.write(data)
            if durable:
                sync_file(file)
        _when_free(rename)
    except (OSError, FileChanged):
        with suppress(OSError):
            draft.unlink()
        raise
    if durable:
        sync_folder(path.parent)


def put_file(path: Path, data: bytes) -> None:
    """As `replace_file`, in a folder that may not be there yet."""
    make_folder(path.parent)
    replace_file(path, data)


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


@dataclass
class NewFolder:
    # Where it is being filled, and afterwards where it is.
    path: Path


@contextmanager
def new_folder(wanted: Path) -> Iterator[NewFolder]:
    """A folder that only its owner can enter, and that appears whole or not at all."""
    make_folder(wanted.parent)
    draft = Path(tempfile.mkdtemp(prefix=".new-", dir=wanted.parent))
    try:
        yield (folder := NewFolder(draft))
        folder.path = move(draft, wanted)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def move(source: Path, target: Path) -> Path:
    """Rename a file or a folder. Where the target is taken, a number is added to its name."""
    make_folder(target.parent)
    free = free_path(target)
    _when_free(lambda: source.rename(free))
    sync_folder(target.parent)
    return free


def free_path(path: Path) -> Path:
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(it for it in chain([path], numbered) if not it.exists())


def sync_file(file: IO[bytes]) -> None:
    file.flush()
    _sync(file.fileno())


def sync_folder(folder: Path) -> None:
    """Without this, a power cut can forget a rename. Windows has no way to do it."""
    if os.name == "nt":
        return
    handle = os.open(folder, os.O_RDONLY)
    try:
        _sync(handle)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # nor have some network drives
            raise
    finally:
        os.close(handle)


def _sync(handle: int) -> None:
    if sys.platform == "darwin":
        import fcntl

        # A Mac's fsync leaves the data in the drive's cache. Network drives refuse this one.
        with suppress(OSError):
            fcntl.fcntl(handle, fcntl.F_FULLFSYNC)
            return
    os.fsync(handle)


def _when_free(action: Callable[[], T]) -> T:
    for _ in range(BUSY_RETRIES):
        with suppress(PermissionError):
            return action()
        time.sleep(0.01)
    return action()
