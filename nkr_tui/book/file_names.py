"""Names for an export's files, which every system can keep and Obsidian can link to."""

import re

from nkr_tui.book.names import folded
from nkr_tui.common.new_files import is_reserved_name

_UNSAFE = re.compile(r'[<>:"/\\|?*#^\[\]]')
_MOST_BYTES = 150


def safe_name(name: str) -> str:
    name = " ".join(_UNSAFE.sub(" ", name).split()).encode()[:_MOST_BYTES].decode(errors="ignore")
    name = name.strip(". ") or "Untitled"
    return f"_{name}" if is_reserved_name(name) else name


class Paths:
    """Hands out paths that differ even on a disk that ignores case and accents."""

    def __init__(self) -> None:
        self._counts: dict[str, int] = {}
        self._folders: dict[str, str] = {}

    def folder(self, path: str) -> str:
        """With a / at its end, or nothing for the top. Paths that fold alike share a folder."""
        above = ""
        for name in filter(None, path.split("/")):
            # It must not have the name of a file beside it.
            name = re.sub(r"(?i)\.(md|json)$", r" \1", safe_name(name))
            above = self._folders.setdefault(folded(f"{above}{name}/"), f"{above}{name}/")
        return above

    def file(self, folder: str, name: str) -> str:
        stem = wanted = self.folder(folder) + re.sub(r"(?i)\.excalidraw$", "", safe_name(name))
        while folded(stem) in self._counts:
            self._counts[folded(wanted)] += 1
            stem = f"{wanted} ({self._counts[folded(wanted)]})"
        self._counts[folded(stem)] = 1
        return f"{stem}.md"
