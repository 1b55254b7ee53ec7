"""What is where in a campaign's folder."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from nkr_tui.common.model import Model
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import printable
from nkr_tui.storage.files import put_file, read_file, read_rows, write_rows

FORMAT = 2
PAGE_EVENTS = 100
PAGE_BYTES = 128_000
MOST_MISSING_PAGES = 10_000
# What a parser or a validator raises, given the wrong bytes.
MALFORMED = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)
_NUMBERED = re.compile(r"(?!0{6})[0-9]{6}\.json")
# As sync tools name the version that lost: "000002 (conflicted copy).json", "000002-LAPTOP.json",
# "000002.json.conflict1". Hidden files, and those with other endings, are unfinished downloads.
_COPY = re.compile(
    r"(?![.~])[^0-9]*(?!0{6})([0-9]{6})(?![0-9]).*\.json(?:[. (]+(?:conflict|path)[^.]*)?", re.I
)

Stamp = tuple[int, int]  # (size, time)


class Damage(Refusal):
    """A file that cannot be trusted."""

    def __init__(self, path: Path, fault: str) -> None:
        self.finding = f"{inner_name(path)} {fault}"
        super().__init__(
            f"The campaign's file {self.finding}. Nothing was changed. nkr doctor mends it; "
            "if the folder is being synced, let that finish first."
        )


def inner_name(path: Path) -> str:
    """A file's name from inside the campaign, since seats must not learn where that is."""
    is_inner = _COPY.fullmatch(path.name) or (path.parent.name == "book" and len(path.stem) == 12)
    return printable(f"{path.parent.name}/{path.name}") if is_inner else path.name


def is_full(events: int, size: int) -> bool:
    """Whether the next event starts a new page."""
    return events >= PAGE_EVENTS or size >= PAGE_BYTES


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn whatever a broken file raises into one line that names it."""
    try:
        yield
    except FileNotFoundError:
        raise Damage(path, "is missing") from None
    except OSError as error:
        raise Damage(path, f"cannot be read ({error.strerror})") from None
    except MALFORMED:
        raise Damage(path, "is damaged" if path.stat().st_size else "is empty") from None


class Header(Model):
    format: int = FORMAT
    name: str
    # How many pages there are at least, which shows when the newest has gone missing.
    pages: int
    # The size of each full page when it was last found sound.
    sizes: tuple[int, ...] = ()
    # Set while some pages may still be in format 1.
    upgrading: bool = False

    @property
    def has_checksums(self) -> bool:
        return self.format > 1 and not self.upgrading


class CampaignFolder(NamedTuple):
    path: Path

    @property
    def header(self) -> Path:
        return self.path / "campaign.json"

    @property
    def lock(self) -> Path:
        return self.path / "table.lock"

    @property
    def invites(self) -> Path:
        return self.path / "invites.json"

    @property
    def host_key(self) -> Path:
        return self.path / "host_key"

    @property
    def log(self) -> Path:
        return self.path / "log"

    @property
    def snapshots(self) -> Path:
        return self.path / "snapshots"

    @property
    def spares(self) -> Path:
        return self.path / "spare"

    @property
    def damaged(self) -> Path:
        return self.path / "damaged"

    @property
    def merged(self) -> Path:
        """Where a copy of a page goes once the page's own file holds all of it."""
        return self.damaged / "copies"

    def page(self, number: int) -> Path:
        return self.log / f"{number:06d}.json"

    def book_file(self, name: str) -> Path:
        return self.path / "book" / f"{int(name, 16):012x}.json"

    def book_files(self) -> list[Path]:
        return sorted(self.path.glob("book/[!.]*.json"))

    def spare(self, page: int) -> Path:
        """A second copy of the newest page."""
        return self.spares / f"{page:06d}.json"

    def snapshot(self, page: int) -> Path:
        """The state at the end of a page. It is written only once the next page exists."""
        return self.snapshots / f"{page:06d}.json"

    def table_files(self) -> Iterator[Path]:
        """The random tables that the snapshots share."""
        return self.snapshots.glob("tables/[!.]*.json")

    def page_numbers(self) -> list[int]:
        return _numbers(self.log)

    def page_stamps(self, only: str = "") -> dict[str, Stamp]:
        """Of the files in log/, or of one of them, by name."""
        log, stamps = os.fspath(self.log), {}
        for name in [only] if only else os.listdir(log):  # noqa: PTH208  (a Path for each is slow)
            try:
                file = os.stat(f"{log}/{name}")  # noqa: PTH116
            except FileNotFoundError:
                continue
            if not name.startswith("."):
                stamps[name] = file.st_size, file.st_mtime_ns
        return stamps

    def snapshot_numbers(self) -> list[int]:
        return _numbers(self.snapshots)

    def page_copies(self) -> dict[Path, int]:
        """The other versions of pages that are in log/, each with its page's number."""
        return _versions(self.log, copies_only=True)

    def other_copies(self) -> list[Path]:
        """What sync tools have left beside the header, the snapshots and the invites."""
        copies = (
            *self.path.glob("campaign?*.json"),
            *self.path.glob("invites?*.json"),
            *self.snapshots.glob(f"{'[0-9]' * 6}?*.json"),
        )
        return sorted(copies)

    def merged_copies(self) -> dict[Path, int]:
        return _versions(self.merged, copies_only=False)

    def spare_files(self) -> dict[Path, int]:
        return _versions(self.spares, copies_only=False)

    def hosting_files(self) -> list[Path]:
        """The invites, the host's identity, and each guest's own settings."""
        named = (self.invites, self.host_key, self.path / "hosting.json")
        seats = (
            *self.path.glob("seats/[!.]*.json"),
            *self.path.glob("seats/themes/[!.]*.toml"),
        )
        return [path for path in (*named, *seats) if path.is_file()]

    def saved_files(self) -> Iterator[Path]:
        """All that makes up the campaign. Read in this order during play, they still agree."""
        yield from self.hosting_files()
        yield self.header
        yield from map(self.snapshot, self.snapshot_numbers())
        yield from self.table_files()
        yield from self.spare_files()
        yield from map(self.page, self.page_numbers())
        yield from self.page_copies()
        yield from self.book_files()

    def copy_files(self, paths: Iterable[Path], to: Path) -> None:
        """Each to the same place in another folder."""
        for path in paths:
            put_file(to / path.relative_to(self.path), read_file(path))

    def pages_shown(self) -> int:
        """How many pages there must be, going by the files that are here."""
        # Snapshots are written after their pages, so they are listed before them.
        return max([1, *(page + 1 for page in self.snapshot_numbers()), *self.page_numbers()])

    def read_header(self) -> Header:
        with reading(self.header):
            [row] = read_rows(self.header, "campaign")
            if row["format"] > FORMAT:
                raise Refusal(
                    f"This campaign was saved by a newer nkr (format {row['format']}; this one "
                    f"reads up to {FORMAT}). Nothing was changed. Upgrade nkr to open it."
                )
            return Header.model_validate(row)

    def write_header(self, header: Header) -> None:
        row = header.model_dump(mode="json", exclude_defaults=True)
        write_rows(self.header, "campaign", [{"format": FORMAT, **row}])


def _names(folder: Path) -> list[str]:
    return os.listdir(folder) if folder.is_dir() else []  # noqa: PTH208  (a Path for each is slow)


def _numbers(folder: Path) -> list[int]:
    return sorted(int(name[:6]) for name in _names(folder) if _NUMBERED.fullmatch(name))


def _versions(folder: Path, copies_only: bool) -> dict[Path, int]:
    names = (name for name in _names(folder) if not (copies_only and _NUMBERED.fullmatch(name)))
    return {folder / it[0]: int(it[1]) for it in map(_COPY.fullmatch, sorted(names)) if it}
