"""How a table that is hosting tells other nkr processes where it listens, and who is there."""

import secrets
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import ConfigDict, Field

from nkr_tui.common.model import Model
from nkr_tui.common.refusal import Refusal
from nkr_tui.game.seats import Knock
from nkr_tui.link.hosting_queries import ListenAddress
from nkr_tui.storage.files import read_rows, write_rows

# What reading a missing or damaged file of one row raises.
UNREADABLE = (OSError, ValueError, TypeError, AttributeError, Refusal)


class Status(Model):
    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    # Tells this campaign from any other that is later put in its folder or on its port.
    id: str = Field(default_factory=lambda: secrets.token_hex(8), pattern="^[0-9a-f]{16}$")
    # Saved under the key that 0.1.0 gave it.
    listening: ListenAddress = Field(default=ListenAddress(), alias="door")
    tunnel_url: str = ""
    online: tuple[str, ...] = ()  # logins
    knocks: tuple[Knock, ...] = ()

    def closed(self) -> "Status":
        return Status(id=self.id, listening=self.listening.closed())


class StatusFile:
    """It counts only while its lock is held, so a table that was killed leaves nothing stale."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "hosting.json"
        self._lock = FileLock(folder / "hosting.lock", thread_local=False)

    def write(self, status: Status) -> None:
        with suppress(OSError):  # play goes on, though the ports will not be remembered
            if status.listening.open and not self._lock.is_locked:
                self._lock.acquire(timeout=5)
            write_rows(self._path, "status", [status.model_dump(mode="json")])
        if not status.listening.open:
            self._lock.release()

    def read(self) -> Status:
        try:
            [row] = read_rows(self._path, "status")
            status = Status.model_validate(row)
        except UNREADABLE:
            return Status()
        try:
            with self._lock.acquire(blocking=False):
                return status.closed()
        except Timeout:
            return status
