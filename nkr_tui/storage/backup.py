"""A campaign as one zip file, and bringing one back."""

import os
import re
import shutil
import time
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import fold
from nkr_tui.storage.campaign_folder import CampaignFolder, Damage
from nkr_tui.storage.config import inherited_host_key
from nkr_tui.storage.files import (
    free_path,
    make_folder,
    move,
    new_folder,
    open_private,
    read_file,
    sync_file,
    sync_folder,
)
from nkr_tui.storage.opening import open_archive
from nkr_tui.storage.saves_folder import SavesFolder, set_name

MOST_BYTES = 4_000_000_000
MOST_FILES = 200_000
# A name that stays inside the campaign's folder on any system.
_MEMBER = re.compile(
    r"campaign\.json|invites\.json|hosting\.json|host_key"
    r"|(log|book|spare|snapshots|snapshots/tables|seats|seats/themes)/[^./\\:][^/\\:]*"
)


def back_up(folder: Path, target: Path | None = None) -> str:
    """It needs no lock. A target that is a folder, or none, gets a file named for today.

    Returns words that say where the file is, and anything that is wrong with the campaign.
    """
    target = Path(os.path.expanduser(target or "."))  # noqa: PTH111  (Path's own can raise)
    if target.is_dir():
        target = free_path(target / f"{folder.name}-{time.strftime('%Y-%m-%d')}.zip")
    if target.exists():
        raise Refusal(f"{target} already exists, and was left alone. Choose another name.")
    # Under another name until it is whole, so that half a backup never passes for one.
    draft = free_path(target.with_name(f".{target.name}.tmp"))
    try:
        with open_private(draft, "xb") as file:
            with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=3) as archive:
                for name, data in _contents(CampaignFolder(folder)):
                    archive.writestr(name, data)
            sync_file(file)
        target = move(draft, target).absolute()
    except OSError as error:
        raise Refusal(f"{target} was not written: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()
    words = f"Wrote {target}. It holds every secret, so keep it to yourself."
    return f"{words} {_trouble(folder)}".strip()


def _trouble(folder: Path) -> str:
    try:
        return open_archive(folder).warning
    except Refusal as refusal:
        return str(refusal)


def _contents(campaign_folder: CampaignFolder) -> Iterator[tuple[str, bytes]]:
    for path in campaign_folder.saved_files():
        with suppress(FileNotFoundError):  # the table has replaced a snapshot with a newer one
            yield path.relative_to(campaign_folder.path).as_posix(), read_file(path)
    if key := inherited_host_key(campaign_folder.path):
        yield campaign_folder.host_key.name, key


def restore(saves_folder: SavesFolder, source: str, name: str = "") -> tuple[Path, str]:
    """From a backup file, or by the name of a deleted campaign. Nothing is ever replaced.

    Returns the campaign's folder, and words about anything that is wrong with it.
    """
    name = name and saves_folder.unused_name(name)
    path = Path(os.path.expanduser(source))  # noqa: PTH111
    if path.is_file():
        with new_folder(saves_folder.deleted.folder / "restoring") as unpacked:
            _unpack(path, CampaignFolder(unpacked.path))
        folder = unpacked.path
    else:
        folder = _find_deleted(saves_folder, source)
    try:
        saved = CampaignFolder(folder).read_header().name
    except Refusal:
        saved = folder.name
    if not name and saves_folder.is_taken(saved):
        name = saves_folder.free_name(saved, "restored")
    folder = saves_folder.take_in(folder, name or saved)
    try:
        if name:
            set_name(folder, name)
    except Refusal as refusal:
        return folder, f"It still has its old name. {refusal}"
    return folder, _trouble(folder)


def _find_deleted(saves_folder: SavesFolder, source: str) -> Path:
    """Of several with one name, the last to be deleted."""
    deleted, wanted = saves_folder.deleted, fold(Path(source).name)
    for listing in sorted(deleted.listings(), key=lambda it: it.folder.rpartition("~")[2])[::-1]:
        names = (listing.folder, listing.folder.rpartition("~")[0], listing.name)
        if wanted in map(fold, names) or fold(source) == fold(listing.name):
            return deleted.folder / listing.folder
    if Path(source).is_dir():
        raise Refusal(
            f"{source} is a folder. To play a copied campaign, put it in {saves_folder.folder}."
        )
    raise Refusal(f"There is no file {source}, and no deleted campaign of that name.")


def _unpack(path: Path, campaign_folder: CampaignFolder) -> None:
    try:
        with ZipFile(path) as archive:
            for name, member in _members(archive, path.name, campaign_folder.path):
                make_folder((target := campaign_folder.path / name).parent)
                with archive.open(member) as packed, open_private(target, "xb") as file:
                    shutil.copyfileobj(packed, file)
                    sync_file(file)
    except (BadZipFile, zlib.error, EOFError, RuntimeError, FileExistsError):
        raise Refusal(f"{path.name} is damaged, or is not a backup that nkr made.") from None
    for inner in (campaign_folder.path, *filter(Path.is_dir, campaign_folder.path.rglob("*"))):
        sync_folder(inner)
    with suppress(Damage):
        campaign_folder.read_header()  # a newer format is refused


def _members(archive: ZipFile, title: str, folder: Path) -> Iterator[tuple[str, ZipInfo]]:
    members = [member for member in archive.infolist() if not member.is_dir()]
    size = sum(member.file_size for member in members)
    if size > MOST_BYTES or len(members) > MOST_FILES:
        raise Refusal(f"{title} unpacks to more than 4 GB or {MOST_FILES:,} files.")
    if size > shutil.disk_usage(folder).free:
        raise Refusal(f"There is no room for the {size // 1_000_000:,} MB in {title}.")
    names = [PurePosixPath(member.filename).as_posix() for member in members]
    if not any(name.startswith("log/") for name in names) or not all(map(_MEMBER.fullmatch, names)):
        raise Refusal(f"{title} is not a backup that nkr made.")
    return zip(names, members, strict=True)
