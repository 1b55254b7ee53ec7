"""Reading pages of the log, each checked in itself and against the next."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from nkr_tui.storage.campaign_folder import CampaignFolder, Damage, is_full, reading
from nkr_tui.storage.checksums import id_of, is_sound, link, to_event
from nkr_tui.storage.files import Row, decode, encode, read_file

CACHED_PAGES = 4
# The author of the events that stand in for lost ones.
DOCTOR = "nkr doctor"
# Ids are microseconds, so this is in the year 2255.
HIGHEST_ID = 2**53
TOO_SHORT = "ends too soon"
FORKED = "holds other play than"


class PageFile(NamedTuple):
    path: Path
    data: bytes
    rows: Sequence[Row]


def read_page_file(path: Path, has_checksums: bool) -> PageFile:
    with reading(path):
        return check_page(path, read_file(path), has_checksums)


def check_page(path: Path, data: bytes, has_checksums: bool) -> PageFile:
    with reading(path):
        rows = decode(data, "events")
        if not rows:
            raise ValueError
        if has_checksums:
            check_chain(path, rows)
        else:
            ids = [0, *map(id_of, rows), HIGHEST_ID]
            if ids != sorted(ids) or not all(map(has_possible_time, rows)):
                raise ValueError
        return PageFile(path, data, rows)


def check_chain(path: Path, rows: Sequence[Row]) -> None:
    for row in rows:
        if not is_sound(row):
            to_event(row)
            fault = "has been edited" if "checksum" in row else "has entries with no checksum"
            raise Damage(path, fault)
    if any(after["previous"] != link(before) for before, after in pairwise(rows)):
        raise Damage(path, "has entries missing")


def has_possible_time(row: Row) -> bool:
    """An id is never behind the clock from which it was taken."""
    at = row["entry"].get("at", 0)
    return bool(0 <= at <= (HIGHEST_ID if by_doctor(row) else id_of(row)) / 1e6 + 1)


def by_doctor(row: Row) -> bool:
    return bool(row["entry"].get("author") == DOCTOR)


def could_be_full(rows: Sequence[Row]) -> bool:
    """With no checksums, this is the only sign of a page that was put back from an older copy."""
    return (
        is_full(len(rows), 0)
        or any(map(by_doctor, rows))
        or is_full(0, len(encode("events", rows)))
    )


def longest_version(versions: Sequence[PageFile]) -> PageFile:
    """The version of a page that holds all the others. Refuses if there is none."""
    longest = max(versions, key=lambda version: len(version.rows))
    for version in versions:
        if version.rows != longest.rows[: len(version.rows)]:
            one, other = sorted((version.path, longest.path), key=lambda path: len(path.name))
            raise Damage(other, f"{FORKED} {one.name}")
    return longest


class PageReader:
    """Shared by every `Archive` of one open campaign."""

    def __init__(self, campaign_folder: CampaignFolder, has_checksums: bool) -> None:
        self.has_checksums = has_checksums
        # The pages that are in a copy, and not in the file of their own name.
        self.elsewhere: dict[int, Path] = {}
        self._campaign_folder = campaign_folder
        # The id and the `previous` of each page's first row.
        self._starts: dict[int, tuple[int, str]] = {}
        self._cached = lru_cache(CACHED_PAGES)(lambda number: self.read(number).rows)

    def path(self, number: int) -> Path:
        return self.elsewhere.get(number) or self._campaign_folder.page(number)

    def read(self, number: int) -> PageFile:
        file = read_page_file(self.path(number), self.has_checksums)
        self.note_start(number, file.rows[0])
        return file

    def note_start(self, number: int, row: Row) -> None:
        """The newest page's must always be known, so that the cache never holds that page."""
        self._starts[number] = id_of(row), row.get("previous", "")

    def start(self, number: int) -> tuple[int, str]:
        if number not in self._starts:
            self._cached(number)
        return self._starts[number]

    def full_page(self, number: int, cached: bool = True) -> Sequence[Row]:
        rows = self._cached(number) if cached else self.read(number).rows
        following = None
        with suppress(Damage):  # that page is named when it is needed
            following = self.start(number + 1)
        if self.has_checksums:
            if following and following[1] != link(rows[-1]):
                short = not could_be_full(rows) and id_of(rows[-1]) < following[0]
                raise Damage(self.path(number), TOO_SHORT if short else "does not lead to the next")
        elif not could_be_full(rows):
            raise Damage(self.path(number), TOO_SHORT)
        elif following and following[0] <= id_of(rows[-1]):
            raise Damage(self.path(number + 1), "is damaged")
        return rows
