"""Checking a whole campaign, and working out how to mend it. Nothing is written here."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from nkr_tui.common.progress import ShowProgress, tracked, unshown
from nkr_tui.common.refusal import Refusal
from nkr_tui.storage.campaign_folder import (
    MOST_MISSING_PAGES,
    CampaignFolder,
    Damage,
    Header,
    inner_name,
)
from nkr_tui.storage.doctor.branches import Branch, find_branches
from nkr_tui.storage.doctor.paging import into_pages
from nkr_tui.storage.doctor.rebuild import Rebuilder, Rebuilt
from nkr_tui.storage.doctor.salvage import LogFile, bytes_of, salvage
from nkr_tui.storage.invites import GuestList
from nkr_tui.storage.snapshots import Snapshot, SnapshotSeries


@dataclass
class Diagnosis:
    campaign_folder: CampaignFolder
    # None if it cannot be used, and then the fault says why.
    header: Header | None
    header_fault: str = ""
    files: list[LogFile] = field(default_factory=list)
    # The first stays in this campaign.
    branches: list[Branch] = field(default_factory=list)
    rebuilt: Rebuilt = field(default_factory=Rebuilt)
    other_copies: list[Path] = field(default_factory=list)
    invites_lost: bool = False

    @property
    def has_checksums(self) -> bool:
        return bool(self.header and self.header.has_checksums)

    @property
    def standing_snapshots(self) -> set[int]:
        """Those that need not be written again."""
        return self.rebuilt.sound_snapshots if self.has_checksums else set()

    @property
    def changed_pages(self) -> list[LogFile]:
        """The pages' own files that are to be rewritten, or removed."""
        pages = self.rebuilt.pages
        return [
            file
            for file in self.files
            if file.own
            and (
                file.fault
                or any(event.id_restored for event in file.events)
                or [[event.data for event in file.events]] != pages[file.page - 1 : file.page]
            )
        ]

    def beyond_main(self, files: Iterable[LogFile]) -> list[LogFile]:
        """Those that hold an event which is not in the branch that stays."""
        held = {"", *(node.event.link for node in self.branches[0] if not node.event.by_doctor)}
        return [it for it in files if any(not (e.by_doctor or e.link in held) for e in it.events)]

    def rebuild(
        self, branch: Branch, at_least: int = 0, new_name: str = "", show: ShowProgress = unshown
    ) -> Rebuilt:
        campaign_folder, snapshots = self.campaign_folder, SnapshotSeries(self.campaign_folder)
        numbers = set(campaign_folder.snapshot_numbers())
        own = {node.event.link for node in branch}
        foreign = {node.event.link for other in self.branches for node in other} - own

        def read_snapshot(page: int) -> Snapshot | None:
            if page not in numbers:
                return None
            bytes_of(campaign_folder.snapshot(page))
            try:
                found = snapshots.read(page)
            except Damage:
                return None
            unsure = found.after is None and len(self.branches) > 1
            return None if unsure or found.after in foreign else found

        pages = into_pages(branch)
        pages += [[None] for _ in range(at_least - len(pages))]
        name = self.header.name if self.header else campaign_folder.path.name
        return Rebuilder(pages, name, read_snapshot).rebuild(new_name, show)


def diagnose(campaign_folder: CampaignFolder, show: ShowProgress) -> Diagnosis:
    copies, spares = campaign_folder.page_copies(), campaign_folder.spare_files()
    shown = max([campaign_folder.pages_shown(), *copies.values(), *spares.values()])
    if shown - len(campaign_folder.page_numbers()) > MOST_MISSING_PAGES:
        raise Refusal(
            f"The highest number in log/ or snapshots/ means that over {MOST_MISSING_PAGES:,} "
            "log files are missing. If that file does not belong, move it away and try again."
        )
    diagnosis = _check_header(campaign_folder, shown)
    pages = max(shown, diagnosis.header.pages if diagnosis.header else 0)
    numbers = tracked(range(1, pages + 1), pages, "Reading the log", show)
    diagnosis.files += (_own_page(campaign_folder, number) for number in numbers)
    diagnosis.files += (salvage(*named, own=False) for named in (copies | spares).items())
    diagnosis.branches = find_branches(diagnosis.files)
    while needed := _needed_again(diagnosis):
        diagnosis.files += needed
        diagnosis.branches = find_branches(diagnosis.files)
    main, *others = diagnosis.branches
    # The header and the snapshots may be counting another branch's pages.
    accounted_for = any(max(other[-1].pages) >= pages for other in others)
    diagnosis.rebuilt = diagnosis.rebuild(main, at_least=0 if accounted_for else pages, show=show)
    # A merged copy can be of a later page than any that is left in log/.
    for number in range(pages + 1, len(diagnosis.rebuilt.pages) + 1):
        diagnosis.files.append(_own_page(campaign_folder, number))
    diagnosis.other_copies = campaign_folder.other_copies()
    bytes_of(campaign_folder.invites)
    try:
        GuestList(campaign_folder.path).read()
    except Refusal:
        diagnosis.invites_lost = True
    return diagnosis


def _own_page(campaign_folder: CampaignFolder, number: int) -> LogFile:
    file = salvage(campaign_folder.page(number), number, own=True)
    if not file.path.exists():
        file.fault = "is missing"
    return file


def _needed_again(diagnosis: Diagnosis) -> list[LogFile]:
    """A sync can replace a page after its copy was merged, which leaves only that copy."""
    read = {file.path for file in diagnosis.files}
    merged = diagnosis.campaign_folder.merged_copies().items()
    return diagnosis.beyond_main(
        salvage(path, page, own=False) for path, page in merged if path not in read
    )


def _check_header(campaign_folder: CampaignFolder, pages_shown: int) -> Diagnosis:
    bytes_of(campaign_folder.header)
    try:
        header = campaign_folder.read_header()
    except Damage as damage:
        return Diagnosis(campaign_folder, None, damage.finding)
    if header.pages > pages_shown + MOST_MISSING_PAGES:
        return Diagnosis(
            campaign_folder,
            None,
            f"{inner_name(campaign_folder.header)} counts log files that never were",
        )
    return Diagnosis(campaign_folder, header)
