"""What is worked out from a campaign's pages, kept for next time. It may vanish or be spoiled."""

import os
import shutil
import sys
from array import array
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from hashlib import sha256
from itertools import accumulate, chain
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from platformdirs import user_cache_path

from nkr_tui.storage.campaign_folder import reading
from nkr_tui.storage.config import config_folder
from nkr_tui.storage.files import read_file, replace_file

# The code that decides what a cache holds.
_PACKAGES = ("common", "game", "journal", "rules", "storage", "table")
# Holds the path of the campaign that a cache is for.
_OWNER = "campaign"
# Every table stays in memory, and four bytes are enough for an offset or a checksum.
_NUMBER = "I"

# Where some bytes start, their checksum if they have one, and where they end.
_Span = tuple[int, int | None, int]


class Unusable(Exception):
    """The file is gone, damaged, or made from something else."""


def _caches() -> Path:
    apart = os.getenv("NKR_CONFIG")
    root = config_folder() / "cache" if apart else user_cache_path("nkr", appauthor=False)
    return root / "index"


def _path_of(campaign: Path) -> bytes:
    return os.fsencode(campaign.resolve())


def cache_folder(campaign: Path) -> Path:
    return _caches() / sha256(_path_of(campaign)).hexdigest()[:16]


def delete_cache(campaign: Path) -> None:
    shutil.rmtree(cache_folder(campaign), ignore_errors=True)


def _make_folder(campaign: Path) -> None:
    """This is also when the caches go of campaigns that were moved or removed by hand."""
    folder = cache_folder(campaign)
    if not (folder / _OWNER).exists():
        folder.mkdir(0o700, parents=True, exist_ok=True)
        replace_file(folder / _OWNER, _path_of(campaign), durable=False)
        for owner in _caches().glob(f"*/{_OWNER}"):
            with suppress(OSError, ValueError):
                if not Path(os.fsdecode(owner.read_bytes())).exists():
                    shutil.rmtree(owner.parent)


@cache
def _code_version() -> bytes:
    """The version's number would not do: it stays the same between installs from git."""
    package = Path(__file__).parents[1]
    sources = sorted(path for name in _PACKAGES for path in (package / name).glob("*.py"))
    return repr((sys.version, [crc32(path.read_bytes()) for path in sources])).encode()


def stamp_of(pages: Sequence[Path]) -> bytes:
    """The last page's checksums are chained to all before it, and an edit shows in the times."""
    stamp = sha256(_code_version())
    for page in pages:
        with reading(page):
            file = page.stat()
            stamp.update(f"{page.name} {file.st_size} {file.st_mtime_ns}".encode())
            if page is pages[-1]:
                stamp.update(str(crc32(read_file(page))).encode())
    return stamp.digest()


def _read(path: Path, spans: Iterable[_Span]) -> list[bytes]:
    found = []
    try:
        with path.open("rb", buffering=0) as file:
            size = file.seek(0, os.SEEK_END)
            for start, checksum, end in spans:
                # A damaged number must not become a request for that much memory.
                if end > size:
                    raise Unusable
                file.seek(start)
                found.append(data := file.read(end - start))
                if len(data) != end - start or checksum not in (None, crc32(data)):
                    raise Unusable
    except OSError:
        raise Unusable from None
    return found


class Parts(NamedTuple):
    """Every read is checked and opens the file anew, so any process may replace it at any time."""

    path: Path
    start: int
    # Offsets from `start`, and between each two the checksum of the part that they bound.
    table: Sequence[int]

    def read(self, parts: Sequence[int]) -> list[bytes]:
        spans = (self.table[2 * part : 2 * part + 3] for part in parts)
        return _read(self.path, ((self.start + a, crc, self.start + b) for a, crc, b in spans))


class CacheFile(NamedTuple):
    """A stamp, the size and checksum of a table, that table, and the parts that it lists."""

    campaign: Path
    name: str

    def open(self, stamp: bytes) -> Parts:
        path = cache_folder(self.campaign) / self.name
        [opening] = _read(path, [(0, None, len(stamp) + 2 * array(_NUMBER).itemsize)])
        if not opening.startswith(stamp):
            raise Unusable
        size, checksum = array(_NUMBER, opening[len(stamp) :])
        [table] = _read(path, [(len(opening), checksum, len(opening) + size)])
        return Parts(path, len(opening) + size, array(_NUMBER, table))

    def write(self, stamp: bytes, parts: Sequence[bytes]) -> Parts:
        """The table is not read back: by then the file may be another process's."""
        ends = accumulate(map(len, parts))
        table = array(_NUMBER, [0, *chain.from_iterable(zip(map(crc32, parts), ends, strict=True))])
        packed = table.tobytes()
        front = stamp + array(_NUMBER, [len(packed), crc32(packed)]).tobytes() + packed
        path = cache_folder(self.campaign) / self.name
        try:
            _make_folder(self.campaign)
            replace_file(path, b"".join([front, *parts]), durable=False)
        except OSError:
            raise Unusable from None
        return Parts(path, len(front), table)
