"""Opening a game's file, and saving over it."""

import os
import shutil
import tempfile
from pathlib import Path

from nkr_tui.common.new_files import write_new_file
from nkr_tui.common.refusal import Refusal
from nkr_tui.rules import loading
from nkr_tui.workshop.design import Design


def full_path(typed: str) -> Path:
    """Links are followed, so that saving changes the file and not the link."""
    return Path(os.path.realpath(os.path.expanduser(typed)))  # noqa: PTH111  (Path's can raise)


def short_path(path: Path) -> str:
    """As it would be typed here."""
    here = full_path(".")
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


def is_bundled(path: Path) -> bool:
    return path.is_relative_to(full_path(loading.__file__).parent)


def open_design(name_or_path: str) -> Design:
    """A bundled game has no file of its own to be saved to."""
    source = loading.load_source(name_or_path)[1]
    path = full_path(name_or_path)
    return Design(
        source, path if loading.is_file_name(name_or_path) and not is_bundled(path) else None
    )


def replace_file(path: Path, text: str) -> None:
    """The file is whole at every moment: it has either its old text or the new."""
    if not os.path.lexists(path):
        write_new_file(str(path), [text])
        return
    if not (path.is_file() and os.access(path, os.W_OK)):
        raise Refusal(f"{path.name} is not a file that you can change. Choose another name.")
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".nkr-") as folder:
            draft = Path(folder, path.name)
            with draft.open("w", encoding="utf-8", newline="") as file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            shutil.copymode(path, draft)
            draft.replace(path)
    except OSError as error:
        raise Refusal(f"{path.name} was not written: {error.strerror}.") from None
