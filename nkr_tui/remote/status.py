"""How a table that is hosting tells other nkr processes where it listens, and who is there."""

from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from nkr_tui.link.hosting import Door
from nkr_tui.rules.model import Model
from nkr_tui.storage.files import read_rows, write_rows


class Status(Model):
    door: Door = Door()
    online: tuple[str, ...] = ()  # logins

    def closed(self) -> "Status":
        return Status(door=self.door.but(open=False, public=False))


class StatusFile:
    """It counts only while its lock is held, so a table that was killed leaves nothing stale."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "hosting.json"
        self._lock = FileLock(folder / "hosting.lock", thread_local=False)

    def write(self, status: Status) -> None:
        with suppress(OSError):  # play goes on; only `nkr invite` reads this
            if status.door.open and not self._lock.is_locked:
                self._lock.acquire(timeout=5)
            write_rows(self._path, "status", [status.model_dump(mode="json")])
        if not status.door.open:
            self._lock.release()

    def read(self) -> Status:
        try:
            [row] = read_rows(self._path, "status")
            status = Status.model_validate(row)
        except (OSError, ValueError, TypeError, AttributeError):
            return Status()
        try:
            with self._lock.acquire(blocking=False):
                return status.closed()
        except Timeout:
            return status
