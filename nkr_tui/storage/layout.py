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


class Damage(Refusal):
    """A file that cannot be read. It is named from inside the campaign, since seats see this."""

    def __init__(self, path: Path, fault: str) -> None:
        name = path.name if path.name == "campaign.json" else f"{path.parent.name}/{path.name}"
        super().__init__(
            f"The campaign's file {name} {fault}. Nothing was changed. "
            "nkr doctor recovers the rest."
        )


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn whatever a broken file raises into one line that names it."""
    try:
        yield
    except FileNotFoundError:
        raise Damage(path, "is missing") from None
    except OSError as error:
        raise Damage(path, f"cannot be read ({error.strerror})") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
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

    def page(self, number: int) -> Path:
        return self.folder / "log" / f"{number:06d}.json"

    def snapshot(self, page: int) -> Path:
        """The state at the end of a page."""
        return self.folder / "snapshots" / f"{page:06d}.json"

    def page_numbers(self) -> list[int]:
        return _numbers(self.page(0).parent)

    def snapshot_numbers(self) -> list[int]:
        return _numbers(self.snapshot(0).parent)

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
    return sorted(int(name[:6]) for name in names if re.fullmatch(r"[0-9]{6}\.json", name))
