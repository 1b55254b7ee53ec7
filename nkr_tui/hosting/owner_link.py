"""How a shell command reaches a table that its own user has open."""

from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from nkr_tui.hosting.remembered import private_file, remembered_file
from nkr_tui.link.socket_link import SocketLink
from nkr_tui.storage.files import read_file, replace_file


class OwnerFile:
    """The link's port and a GM's token. It is kept out of the campaign, which may be synced."""

    def __init__(self, folder: Path) -> None:
        self._path = private_file(folder, "hosting")
        # A table that was killed leaves its file, and the port may now be another program's.
        self._lock = FileLock(remembered_file(folder).with_suffix(".lock"), thread_local=False)

    def write(self, port: int, token: str) -> None:
        with suppress(OSError):  # play goes on; only shell commands read this
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            replace_file(self._path, f"{port} {token}".encode(), durable=False)
            self._lock.acquire(timeout=5)

    def remove(self) -> None:
        self._lock.release()
        with suppress(OSError):
            self._path.unlink()
            Path(self._lock.lock_file).unlink()

    def link(self) -> SocketLink | None:
        with suppress(OSError, ValueError):
            port, token = read_file(self._path).decode().split()
            try:
                self._lock.acquire(blocking=False)
            except Timeout:
                return SocketLink(int(port), token)
            self._lock.release()
        return None
