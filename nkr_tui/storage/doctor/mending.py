"""Writing what a diagnosis has worked out, in an order that can be cut short and run again."""

from pydantic_core import from_json

from nkr_tui.common.progress import ShowProgress, tracked, unshown
from nkr_tui.storage.campaign_folder import CampaignFolder, Header
from nkr_tui.storage.doctor.diagnosis import Diagnosis
from nkr_tui.storage.doctor.rebuild import Rebuilt
from nkr_tui.storage.doctor.salvage import LogFile
from nkr_tui.storage.files import (
    FileChanged,
    encode,
    make_folder,
    move,
    read_if_there,
    replace_file,
)
from nkr_tui.storage.snapshots import Snapshots


def mend(diagnosis: Diagnosis, show: ShowProgress) -> None:
    """Every other branch must already be a campaign of its own."""
    campaign_folder, rebuilt = diagnosis.campaign_folder, diagnosis.rebuilt
    pages = len(rebuilt.pages)
    # nkr 0.1.0 would take checksums for damage, so the header shuts it out first.
    upgrading = not diagnosis.has_checksums
    campaign_folder.write_header(
        Header(name=rebuilt.state.campaign.name, pages=pages, upgrading=upgrading)
    )
    for number in campaign_folder.snapshot_numbers():
        if number >= pages:
            campaign_folder.snapshot(number).unlink()
    make_folder(campaign_folder.log)
    # From the end, so that what is left of another branch always starts at its fork.
    replaced = [*diagnosis.changed_pages, *(file for file in diagnosis.files if not file.own)]
    split_off = diagnosis.beyond_main(replaced)
    replaced.sort(key=lambda file: (-file.page, not file.own))
    for file in tracked(replaced, len(replaced), "Writing the log", show):
        if file.own and file.page <= pages:
            _rewrite(file, rebuilt.pages[file.page - 1])
        elif not _is_unchanged(file):
            raise FileChanged
        elif (
            file.own
            or file.fault
            or file in split_off
            or file.path.parent == campaign_folder.spares
        ):
            file.path.unlink(missing_ok=True)
        elif file.path.parent != campaign_folder.merged:
            move(file.path, campaign_folder.merged / file.path.name)
    for number in set(campaign_folder.snapshot_numbers()) - rebuilt.snapshots.keys():
        campaign_folder.snapshot(number).unlink()
    _finish(campaign_folder, rebuilt, diagnosis.standing_snapshots, show)
    for path in diagnosis.other_copies:
        path.unlink()
    if diagnosis.invites_lost:
        campaign_folder.invites.unlink()


def write_campaign(campaign_folder: CampaignFolder, rebuilt: Rebuilt) -> None:
    """Into an empty folder."""
    campaign_folder.log.mkdir()
    for number, rows in enumerate(rebuilt.pages, 1):
        replace_file(campaign_folder.page(number), _page(rows))
    _finish(campaign_folder, rebuilt, set(), unshown)


def _is_unchanged(file: LogFile) -> bool:
    return hash(read_if_there(file.path)) == file.hash


def _rewrite(file: LogFile, rows: list[bytes]) -> None:
    replace_file(file.path, _page(rows), lambda: _is_unchanged(file))


def _page(rows: list[bytes]) -> bytes:
    return encode("events", map(from_json, rows))


def _finish(
    campaign_folder: CampaignFolder, rebuilt: Rebuilt, standing: set[int], show: ShowProgress
) -> None:
    snapshots, pages = Snapshots(campaign_folder), len(rebuilt.pages)
    needed = [number for number in rebuilt.snapshots if number not in standing]
    for number in tracked(needed, len(needed), "Writing snapshots", show):
        snapshots.write(number, rebuilt.snapshots[number])
    sizes = tuple(campaign_folder.page(number).stat().st_size for number in range(1, pages))
    campaign_folder.write_header(Header(name=rebuilt.state.campaign.name, pages=pages, sizes=sizes))
