"""Putting an export's files in a folder, where it replaces none but its own."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from nkr_tui.book.book import Book
from nkr_tui.book.manifest import Manifest, read_manifest
from nkr_tui.book.names import first_few
from nkr_tui.book.pages import digest
from nkr_tui.book.reading import read_book
from nkr_tui.common.new_files import write_new_file
from nkr_tui.common.refusal import Refusal, placed
from nkr_tui.common.user_files import EXPORT_LIST, read_text

_MOST_NAMED = 3


def write_export(folder: Path, files: Mapping[str, str], manifest: Manifest, book: Book) -> None:
    """Refuses before it writes anything. Files of an earlier export that are now stale go."""
    folder = Path(os.path.realpath(folder))
    if folder.exists() and not folder.is_dir():
        raise Refusal(f"{folder} is a file. Name a folder.")
    earlier = _earlier(folder, manifest.campaign)
    there = {path: _text(folder, path) for path in {*files, *earlier.files}}
    found = {path: text for path, text in there.items() if text is not None}
    known = set(earlier.files.values())
    own = {path for path, text in found.items() if digest(text) in known}
    own |= {path for path, text in found.items() if _is_imported(path, text, earlier, book)}
    clashes = [it for it in files if it in found and it not in own and found[it] != files[it]]
    _refuse_clashes(folder, sorted(clashes), earlier)
    manifest = manifest.but(files={path: digest(text) for path, text in files.items()})
    try:
        for path in own:
            if found[path] != files.get(path):
                (folder / path).unlink(missing_ok=True)
        for path, text in files.items():
            if found.get(path) != text or not (folder / path).exists():
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                write_new_file(str(folder / path), [text])
        (folder / EXPORT_LIST).unlink(missing_ok=True)
        write_new_file(str(folder / EXPORT_LIST), [manifest.as_json()])
    except OSError as error:
        raise Refusal(f"{error.filename} was not written: {error.strerror}.") from None


def _earlier(folder: Path, campaign: str) -> Manifest:
    text = _text(folder, EXPORT_LIST)
    with placed(str(folder)):
        earlier = Manifest(campaign=campaign) if text is None else read_manifest(text)
    if earlier.campaign != campaign:
        raise Refusal(
            f"{folder} holds the export of another campaign, {earlier.campaign}. "
            "Choose another folder."
        )
    return earlier


def _text(folder: Path, path: str) -> str | None:
    """None if nothing is there. A link, or what cannot be read, is no text that nkr wrote."""
    file = folder / path
    with suppress(Refusal, OSError, ValueError):
        if Path(os.path.realpath(file)) == file and file.is_relative_to(folder):
            if not file.exists():
                return None
            if file.is_file():
                return read_text(file)
    return "\0"


def _is_imported(path: str, text: str, earlier: Manifest, book: Book) -> bool:
    """Whether a file was edited after it was exported, and the book has taken in every edit."""
    if earlier.files.get(path, digest(text)) == digest(text) or text == "\0":
        return False
    entries = tuple(it for it in earlier.pages if it.path == path)
    known = {it.written for it in entries}
    known.update(it for page in book.pages.values() for it in (page.imported, page.exported[1]))
    with suppress(Refusal):
        pages = read_book({path: text}, "", manifest=earlier.but(pages=entries)).pages
        return bool(entries) and all(page.digest in known for page in pages if not page.is_folder)
    return False


def _refuse_clashes(folder: Path, paths: Sequence[str], earlier: Manifest) -> None:
    if not paths:
        return
    names = first_few(paths, _MOST_NAMED, "more file")
    if all(path in earlier.files for path in paths):
        cause = f"changed in {folder} since the last export. Import the folder first, or"
    else:
        cause = f"already in {folder}, and not from an export. Move it, or"
    raise Refusal(f"Nothing was written. {names}: {cause} choose another folder.")
