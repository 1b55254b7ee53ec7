"""What is where in a campaign's folder."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from nkr_tui.rules.model import Model
from nkr_tui.rules.refusal import Refusal
from nkr_tui.storage.files import read_rows, write_rows

FORMAT = 1
PAGE_EVENTS = 100
PAGE_BYTES = 128_000
PAGES_PER_SNAPSHOT = 10
# What a parser or a validator raises, given the wrong bytes.
MALFORMED = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)
_NUMBERED = re.compile(r"(?!0{6})[0-9]{6}\.json")


class Damage(Refusal):
    """A file that cannot be read."""

    def __init__(self, path: Path, fault: str) -> None:
        self.finding = f"{inner_name(path)} {fault}"
        super().__init__(
            f"The campaign's file {self.finding}. Nothing was changed. "
            "nkr doctor recovers the rest."
        )


def inner_name(path: Path) -> str:
    """A file's name from inside the campaign, since seats must not learn where that is."""
    return f"{path.parent.name}/{path.name}" if _NUMBERED.fullmatch(path.name) else path.name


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
    format: int
    name: str
    # How many pages there are at least, which shows when the newest has gone missing.
    pages: int


@dataclass(frozen=True)
class Layout:
    folder: Path

    @property
    def header(self) -> Path:
        return self.folder / "campaign.json"

    @property
    def lock(self) -> Path:
        return self.folder / "table.lock"

    @property
    def invites(self) -> Path:
        return self.folder / "invites.json"

    @property
    def log(self) -> Path:
        return self.folder / "log"

    @property
    def snapshots(self) -> Path:
        return self.folder / "snapshots"

    def page(self, number: int) -> Path:
        return self.log / f"{number:06d}.json"

    def snapshot(self, page: int) -> Path:
        """The state at the end of a page. It is written only once the next page exists."""
        return self.snapshots / f"{page:06d}.json"

    def page_numbers(self) -> list[int]:
        return _numbers(self.log)

    def snapshot_numbers(self) -> list[int]:
        return _numbers(self.snapshots)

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

    def write_header(self, name: str, pages: int) -> None:
        header = Header(format=FORMAT, name=name, pages=pages)
        write_rows(self.header, "campaign", [header.model_dump()])


def _numbers(folder: Path) -> list[int]:
    names = os.listdir(folder) if folder.is_dir() else []  # noqa: PTH208  (a Path for each is slow)
    return sorted(int(name[:6]) for name in names if _NUMBERED.fullmatch(name))
