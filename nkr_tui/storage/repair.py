"""`nkr doctor`: diagnose, keep copies, split off other branches, mend, and report."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from nkr_tui.common.progress import ShowProgress, unshown
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import counted
from nkr_tui.storage.book_files import BookFiles
from nkr_tui.storage.campaign_folder import CampaignFolder
from nkr_tui.storage.checksums import to_event
from nkr_tui.storage.config import keep_host_key
from nkr_tui.storage.doctor.book import damaged_book_files
from nkr_tui.storage.doctor.branches import Branch
from nkr_tui.storage.doctor.diagnosis import Diagnosis, diagnose
from nkr_tui.storage.doctor.findings import consequences, findings, fork_words
from nkr_tui.storage.doctor.mending import mend, write_campaign
from nkr_tui.storage.doctor.quick_check import prove_sound
from nkr_tui.storage.files import FileChanged, new_folder, put_file
from nkr_tui.storage.locking import take_lock
from nkr_tui.storage.opening import open_archive
from nkr_tui.storage.saves_folder import SavesFolder

OTHER_COPY = "other copy"
NO_CHECKSUMS = (
    "It is in format 1, which has no checksums, so changed words would not show. "
    "Playing it upgrades it."
)


def repair(folder: Path, show: ShowProgress = unshown) -> list[str]:
    """Check a campaign and mend it. Returns the report's lines."""
    campaign_folder = CampaignFolder(folder)
    with take_lock(campaign_folder):
        if sound := prove_sound(campaign_folder, show):
            return [_sound_words(sound.name, sound.events, sound.pages)]
        diagnosis = diagnose(campaign_folder, show)
        main, *others = diagnosis.branches
        name = diagnosis.rebuilt.state.campaign.name
        book = list(damaged_book_files(campaign_folder, diagnosis.rebuilt.state))
        report = [*findings(diagnosis), *(file.words for file in book)]
        upgrading = diagnosis.header and diagnosis.header.upgrading
        if not (report or others or upgrading):
            words = _sound_words(name, len(main), len(diagnosis.rebuilt.pages))
            return [words] if diagnosis.has_checksums else [words, NO_CHECKSUMS]
        try:
            keep_host_key(campaign_folder)
            for other in others:
                report += fork_words(main, other, _split_off(diagnosis, other))
            report += consequences(diagnosis)
            if diagnosis.header and not diagnosis.has_checksums:
                report.append("The save is upgraded to format 2, which nkr 0.1.0 cannot open.")
            copies = _keep_copies(diagnosis, [file.path for file in book], report)
            for file in book:
                BookFiles(campaign_folder).write(file.path.stem, file.salvaged)
            mend(diagnosis, show)
        except (OSError, FileChanged) as error:
            cause = error.strerror if isinstance(error, OSError) else "the files are still changing"
            raise Refusal(
                f"The repair could not be saved: {cause}. "
                "Nothing more is lost. Mend that, and run nkr doctor again."
            ) from None
    return [
        *report,
        f"The files as they were, and this report, are kept in {copies}",
        f"{name} is mended, with {counted(len(main), 'event')} recovered.",
    ]


def _sound_words(name: str, events: int, pages: int) -> str:
    size = f"{counted(events, 'event')} in {counted(pages, 'log file')}"
    return f"{name} is sound: {size}. Nothing was changed."


def _split_off(diagnosis: Diagnosis, branch: Branch) -> str:
    """Make a branch a campaign of its own, unless it already is one. Returns its name."""
    campaign_folder = diagnosis.campaign_folder
    saves_folder = SavesFolder(campaign_folder.path.parent)
    for listing in saves_folder.listings():
        folder = saves_folder.folder / listing.folder
        if not folder.samefile(campaign_folder.path) and _has_split_off(folder, branch):
            return listing.name
    name = saves_folder.free_name(diagnosis.rebuilt.state.campaign.name, OTHER_COPY)
    with saves_folder.adding(name) as draft:
        write_campaign(CampaignFolder(draft.path), diagnosis.rebuild(branch, new_name=name))
        shared = (*campaign_folder.hosting_files(), *campaign_folder.book_files())
        campaign_folder.copy_files(shared, draft.path)
    return name


def _has_split_off(folder: Path, branch: Branch) -> bool:
    """A mere copy of the folder does not count, since its owner may be about to delete it."""
    try:
        archive = open_archive(folder)
        # One that was split off during a sync can lack events that have arrived since.
        return OTHER_COPY in archive.state.campaign.name and all(
            node.event.by_doctor or archive.event(node.event.id) == to_event(node.event.row)
            for node in reversed(branch)
        )
    except Refusal:
        return False


def _keep_copies(diagnosis: Diagnosis, book_files: list[Path], report: list[str]) -> Path:
    campaign_folder = diagnosis.campaign_folder
    with new_folder(campaign_folder.damaged / f"{datetime.now():%Y-%m-%d-%H%M%S}") as draft:
        touched = (*_touched(diagnosis), *book_files)
        campaign_folder.copy_files(filter(Path.exists, touched), draft.path)
        put_file(draft.path / "report.txt", "\n".join([*report, ""]).encode())
    return draft.path


def _touched(diagnosis: Diagnosis) -> Iterator[Path]:
    campaign_folder = diagnosis.campaign_folder
    yield from (campaign_folder.header, campaign_folder.invites, *diagnosis.other_copies)
    yield from (file.path for file in diagnosis.changed_pages)
    yield from (file.path for file in diagnosis.files if not file.own)
    yield from campaign_folder.table_files()  # a damaged one is written again with its snapshot
    yield from map(
        campaign_folder.snapshot,
        set(campaign_folder.snapshot_numbers()) - diagnosis.standing_snapshots,
    )
