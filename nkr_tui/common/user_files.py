"""Reading the files that users bring: bytes into text, folders, and TOML into a model."""

import logging
import os
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from nkr_tui.common.model import WITH_PLACES
from nkr_tui.common.refusal import Refusal, placed
from nkr_tui.common.text import did_you_mean, quoted

FILE_LIMIT = 2_000_000
FOLDER_LIMIT = 20_000_000
MOST_FILES = 20_000
EXPORT_LIST = "nkr-export.json"
MARKDOWN = (".md", ".markdown")

M = TypeVar("M", bound=BaseModel)
# Gives the text of the file at a path, as `read_text` does.
ReadFile = Callable[[str], str]


class FolderGiven(Refusal):
    """A file was asked for. A caller that can also take a folder passes `path` to `read_folder`."""

    def __init__(self, path: Path) -> None:
        super().__init__(f"{path.name} is a folder. Name a file.")
        self.path = path


def read_text(path: Path) -> str:
    found = Path(os.path.expanduser(path))  # noqa: PTH111  (Path's own can raise)
    try:
        if found.is_dir():
            raise FolderGiven(found.resolve())
        with found.open("rb") as file:
            data = file.read(_size_limit(found) + 1)
    except OSError as error:
        raise Refusal(f"{path}: {error.strerror}.") from None
    with placed(path.name):
        return _decoded(data, path)


def is_markdown(path: PurePath) -> bool:
    """Notepad adds .txt to whatever name it is given."""
    return path.name.lower().removesuffix(".txt").endswith(MARKDOWN)


def _size_limit(path: PurePath) -> int:
    """A whole adventure may be one file, and an export lists its every page."""
    return FOLDER_LIMIT if is_markdown(path) or path.name == EXPORT_LIST else FILE_LIMIT


def _decoded(data: bytes, path: PurePath) -> str:
    from bs4.dammit import UnicodeDammit

    if len(data) > _size_limit(path):
        raise Refusal(f"a file can be at most {_size_limit(path) // 1_000_000} MB.")
    logging.getLogger("bs4.dammit").disabled = True  # it would print over the screen
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup
    if text is None or "\0" in text or (text and decoded.contains_replacement_characters):
        raise Refusal("not a text file in an encoding that nkr reads. Save it as UTF-8.")
    return text


def read_folder(
    folder: Path, why_not_read: Callable[[PurePath], str]
) -> tuple[dict[PurePath, str], dict[PurePath, str]]:
    """The text of each file by its path within the folder, and why each other was skipped.

    `why_not_read` gives the reason to skip a file, or nothing if it is wanted.
    """
    files: dict[PurePath, str] = {}
    skipped: dict[PurePath, str] = {}
    size = 0
    for count, (path, reason) in enumerate(_walk(folder, folder), 1):
        if count > MOST_FILES:
            raise Refusal(f"{folder.name}: an import can have at most {MOST_FILES:,} files.")
        inner = path.relative_to(folder)
        if not (reason := reason or why_not_read(inner)):
            try:
                with path.open("rb") as file:
                    data = file.read(_size_limit(path) + 1)
                files[inner] = _decoded(data, path)
                size += len(data)
            except (OSError, Refusal) as error:
                reason = getattr(error, "strerror", None) or str(error)
        if reason:
            skipped[inner] = reason
        if size > FOLDER_LIMIT:
            raise Refusal(f"{folder.name}: an import can be at most 20 MB. Take it in parts.")
    return files, skipped


def _walk(folder: Path, top: Path) -> Iterator[tuple[Path, str]]:
    """Each file under a folder, with the reason to skip it if there is one."""
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        yield folder, error.strerror or "cannot be read"
        return
    for path in paths:
        target = Path(os.path.realpath(path))
        if path.name.startswith("."):
            yield path, "hidden"
        elif not target.is_relative_to(top):
            yield path, "a link that leads out of the folder"
        elif target != path:
            yield path, f"a link to {target.relative_to(top).as_posix()}"
        elif os.path.isdir(path):  # noqa: PTH112  (Path's own can raise)
            yield from _walk(path, top)
        else:
            yield path, "" if os.path.isfile(path) else "not a file"  # noqa: PTH113


def parse_toml(source: str) -> dict[str, Any]:
    if len(source) > FILE_LIMIT:
        raise Refusal("a file can be at most 2 MB.")
    try:
        return tomllib.loads(source)
    except ValueError as error:
        raise Refusal(f"not valid TOML: {error}.") from None
    except RecursionError:
        raise Refusal("not valid TOML: it is nested too deeply.") from None


@contextmanager
def refusing_invalid() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise Refusal(describe(error)) from None


def validated(model: type[M], data: Any) -> M:
    with refusing_invalid():
        return model.model_validate(data, context=WITH_PLACES)


def describe(error: ValidationError) -> str:
    """The first fault in one line, with its place. Rows are counted from 1."""
    faults = error.errors()
    # A misspelt key is both unknown and missing, and the unknown one is the cause.
    fault = next((fault for fault in faults if fault["type"] == "extra_forbidden"), faults[0])
    steps = [f" {step + 1}" if isinstance(step, int) else f", {step}" for step in fault["loc"]]
    if fault["type"] == "extra_forbidden":
        key = str(fault["loc"][-1])
        missing = [str(other["loc"][-1]) for other in faults if other["type"] == "missing"]
        steps, cause = steps[:-1], f"unknown key {quoted(key)}.{did_you_mean(key, missing)}"
    elif fault["type"] == "missing":
        steps, cause = steps[:-1], f"the key “{fault['loc'][-1]}” is missing."
    else:
        cause = fault["msg"].removeprefix("Value error, ").replace("Input should", "it should")
        cause = cause.rstrip(".") + "."
    place = "".join(steps).removeprefix(", ")
    return " ".join(f"{place}: {cause}".removeprefix(": ").split())
