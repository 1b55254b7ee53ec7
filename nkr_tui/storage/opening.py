"""Opening a campaign: finding its newest page, and refusing files that do not agree."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from nkr_tui.game.state import State
from nkr_tui.storage.archive import Archive
from nkr_tui.storage.book_files import BookFiles
from nkr_tui.storage.campaign_folder import CampaignFolder, Damage, Header, Stamp, inner_name
from nkr_tui.storage.checksums import id_of, link
from nkr_tui.storage.files import read_file
from nkr_tui.storage.pages import (
    FORKED,
    TOO_SHORT,
    PageFile,
    PageReader,
    check_page,
    longest_version,
    read_page_file,
)
from nkr_tui.storage.snapshots import Snapshots

# Copying a folder gives every file a new time, and reading them all would slow the launch.
MOST_RECHECKED = 20


class Opened(NamedTuple):
    archive: Archive
    newest: PageFile
    # Of each page that has copies: all its versions, the longest first.
    versions: dict[int, list[PageFile]]
    # Of each full page. It is 0 for one that is not sound.
    sizes: list[int]
    stamps: dict[str, Stamp]


def open_archive(folder: Path) -> Archive:
    return open_campaign(CampaignFolder(folder)).archive


def open_campaign(campaign_folder: CampaignFolder) -> Opened:
    """Nothing is written. Files are read in the reverse of the order in which a table writes."""
    header = campaign_folder.read_header()
    spares = list(_spares(campaign_folder))
    versions = _versions(campaign_folder, header)
    pages = max(
        header.pages, campaign_folder.pages_shown(), *versions, *(page for page, _, _ in spares)
    )
    reader = PageReader(campaign_folder, header.has_checksums)
    reader.elsewhere.update((number, found[0].path) for number, found in versions.items())
    listed = {*campaign_folder.page_numbers(), *versions}
    for number in range(1, pages + 1):
        # A listing can miss a file that is being replaced.
        if number not in listed and not campaign_folder.page(number).exists():
            raise Damage(campaign_folder.page(number), "is missing")
    newest = reader.read(pages)
    snapshots, book_files = Snapshots(campaign_folder), BookFiles(campaign_folder)
    archive = Archive(campaign_folder, pages, newest.rows, State(), reader, snapshots, book_files)
    for page, path, data in spares:
        if data != newest.data:
            _check_against_spare(archive, page, path, data)
    for number in versions:
        archive.rows(number)
    state = archive.state_at(id_of(newest.rows[-1]), pages)
    stamps = campaign_folder.page_stamps()
    sizes, warning = _check_full_pages(archive, header, stamps)
    return Opened(replace(archive, state=state, warning=warning), newest, versions, sizes, stamps)


def _spares(campaign_folder: CampaignFolder) -> Iterator[tuple[int, Path, bytes]]:
    for path, page in campaign_folder.spare_files().items():
        with suppress(OSError):  # the table has gone on to the next page
            yield page, path, read_file(path)


def _check_against_spare(archive: Archive, page: int, path: Path, data: bytes) -> None:
    try:
        spare = [link(row) for row in check_page(path, data, has_checksums=True).rows]
    except Damage:
        return  # a spare is not synced to the disk, so a power cut can spoil it
    links = [link(row) for row in archive.rows(page)]
    if spare[-1] not in links:
        fault = TOO_SHORT if links[-1] in spare else f"{FORKED} {inner_name(path)}"
        raise Damage(archive.reader.path(page), fault)


def _versions(campaign_folder: CampaignFolder, header: Header) -> dict[int, list[PageFile]]:
    paths = defaultdict(list)
    for path, number in campaign_folder.page_copies().items():
        paths[number].append(path)
    versions = {}
    for number, copies in sorted(paths.items()):
        own = [campaign_folder.page(number)] if campaign_folder.page(number).exists() else []
        found = [read_page_file(path, header.has_checksums) for path in (*own, *copies)]
        longest = longest_version(found)
        versions[number] = [longest, *(other for other in found if other is not longest)]
    return versions


def _check_full_pages(
    archive: Archive, header: Header, stamps: dict[str, Stamp]
) -> tuple[list[int], str]:
    """Read the full pages that look changed since the header was written."""
    reader = archive.reader
    copies = {number: path.name for number, path in reader.elsewhere.items()}
    files = [stamps.get(copies.get(n) or f"{n:06d}.json", (0, 0)) for n in range(1, archive.pages)]
    sizes = [size for size, _ in files]
    written = archive.campaign_folder.header.stat().st_mtime_ns
    touched = [n for n, (_, time) in enumerate(files, 1) if time > written]
    resized = [n for n, size in enumerate(sizes, 1) if header.sizes[n - 1 : n] != (size,)]
    warning = ""
    for number in sorted({*touched[-MOST_RECHECKED:], *(resized if reader.has_checksums else ())}):
        try:
            archive.rows(number)
        except Damage as damage:
            sizes[number - 1] = 0
            warning = warning or f"The campaign's file {damage.finding}. nkr doctor mends it."
    return sizes, warning
