"""Writing a file for the user, without ever replacing one."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from nkr_tui.common.refusal import Refusal

# Given a path as typed and the text in pieces, returns where the file is.
WriteFile = Callable[[str, Iterable[str]], str]


def is_reserved_name(name: str) -> bool:
    """Whether Windows keeps a file's name for a device."""
    return bool(re.match(r"(?i)(?:con|prn|aux|nul|(?:com|lpt)[0-9¹²³]) *(?:\.|$)", name))


def write_new_file(typed: str, pieces: Iterable[str]) -> str:
    """A file that cannot be finished is removed, so that it never passes for a whole one."""
    try:
        path = Path(os.path.expanduser(typed)).absolute()  # noqa: PTH111  (Path's raises on "~x")
        # Excel reads a CSV file as UTF-8 only if it starts with a byte order mark.
        encoding = "utf-8-sig" if path.suffix.lower() == ".csv" else "utf-8"
        file = path.open("x", encoding=encoding, newline="")
        try:
            with file:
                file.writelines(pieces)
        except BaseException:
            path.unlink()
            raise
    except FileExistsError:
        raise Refusal(f"{typed} already exists, and was left alone. Choose another name.") from None
    except OSError as error:
        raise Refusal(f"{typed} was not written: {error.strerror}.") from None
    return str(path)
