"""A spare copy of unsaved work, for when the terminal closes and no question can be asked."""

import os
from datetime import datetime
from pathlib import Path
from threading import Lock

from nkr_tui.common.refusal import Refusal
from nkr_tui.workshop.design import Design
from nkr_tui.workshop.files import open_design, replace_file


def left_behind(folder: Path | None) -> list[Path]:
    """The newest first."""
    return sorted(folder.glob("*.toml"), reverse=True) if folder else []


def rescued(spare: Path) -> Design:
    design = Design(open_design(str(spare)).source)
    design.kept = None
    return design


class SpareCopy:
    def __init__(self, design: Design, folder: Path | None, path: Path | None = None) -> None:
        """With a `path`, it goes on with a copy that was left behind."""
        self._design = design
        name = f"{datetime.now():%Y-%m-%d %H.%M.%S.%f} {os.getpid()}.toml"
        self.path = path or (folder and folder / name)
        self._lock = Lock()

    def update(self) -> None:
        """Any thread may call this. There is a copy only while there is something to lose."""
        with self._lock:
            try:
                if self.path and self._design.unsaved:
                    self.path.parent.mkdir(parents=True, exist_ok=True)
                    replace_file(self.path, self._design.text())
                elif self.path:
                    self.path.unlink(missing_ok=True)
            except OSError as error:
                raise Refusal(f"No spare copy of your work is kept: {error.strerror}.") from None

    def discard(self) -> None:
        with self._lock:
            path, self.path = self.path, None
            if path and path.exists():
                path.unlink()
