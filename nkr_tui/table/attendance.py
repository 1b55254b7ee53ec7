"""How far the log had got when each guest was last at the table."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from nkr_tui.common.text import fold
from nkr_tui.game.seats import Seat
from nkr_tui.storage.archive import Archive
from nkr_tui.storage.checksums import id_of
from nkr_tui.storage.files import encode, read_rows, replace_file


class Absence(NamedTuple):
    """The ids of the last entry before a guest left, and of the last before they came back."""

    after: int
    until: int


class Attendance:
    """It only decides what a guest is told on returning, so losing its file stops nothing."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "attendance.json"
        self._here: set[str] = set()
        self._absences: dict[str, Absence] = {}

    @cached_property
    def _last_seen(self) -> dict[str, int]:
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            return {row["name"]: int(row["entry"]) for row in read_rows(self._path, "attendance")}
        return {}

    def note(self, seats: Iterable[Seat], archive: Archive) -> None:
        """These are the seats that are connected now."""
        here = {fold(seat.name) for seat in seats if not seat.is_gm}
        if here == self._here:
            return
        newest = id_of(archive.tail[-1])
        for name in here - self._here:
            self._absences[name] = Absence(self._last_seen.get(name, newest), newest)
        self._last_seen.update(dict.fromkeys(here | self._here, newest))
        self._here = here
        rows = [{"name": name, "entry": entry} for name, entry in self._last_seen.items()]
        with suppress(OSError):
            replace_file(self._path, encode("attendance", rows), durable=False)

    def take_absence(self, seat: Seat) -> Absence | None:
        """Once for each return, however many screens the guest opens."""
        return self._absences.pop(fold(seat.name), None)
