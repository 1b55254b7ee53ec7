"""Bringing a campaign from format 1 to format 2."""

import shutil

from nkr_tui.common.progress import ShowProgress, tracked
from nkr_tui.common.refusal import Refusal
from nkr_tui.storage.campaign_folder import CampaignFolder
from nkr_tui.storage.config import keep_host_key
from nkr_tui.storage.doctor.diagnosis import diagnose
from nkr_tui.storage.doctor.findings import harm_to_the_log
from nkr_tui.storage.doctor.mending import mend
from nkr_tui.storage.files import new_folder
from nkr_tui.storage.opening import open_campaign

ORIGINAL = "format-1"


def upgrade(campaign_folder: CampaignFolder, show: ShowProgress) -> str:
    """Call it with the lock held. After a kill, calling it again finishes the job."""

    def show_step(words: str) -> None:
        show(words and f"Upgrading the save, just this once. {words}")

    open_campaign(campaign_folder)  # it names the usual faults best
    diagnosis = diagnose(campaign_folder, show_step)
    harm = next(harm_to_the_log(diagnosis), "")
    if harm or diagnosis.rebuilt.losses or len(diagnosis.branches) > 1:
        raise Refusal(
            f"The campaign's file {harm or 'log/ does not hold one whole log'}. "
            "Nothing was changed. nkr doctor mends it."
        )
    # The doctor sets those aside, and says what was in them.
    diagnosis.invites_lost, diagnosis.other_copies = False, []
    for unfinished in campaign_folder.path.glob(".new-*"):
        shutil.rmtree(unfinished, ignore_errors=True)
    try:
        if diagnosis.header and diagnosis.header.format == 1:
            with new_folder(campaign_folder.path / ORIGINAL) as draft:
                paths = list(campaign_folder.saved_files())
                shown = tracked(paths, len(paths), "Keeping the original", show_step)
                campaign_folder.copy_files(shown, draft.path)
        keep_host_key(campaign_folder)
        mend(diagnosis, show_step)
    except OSError as error:
        raise Refusal(
            f"The campaign could not be upgraded to format 2: {error.strerror}. "
            "Nothing is lost. Mend that, and open it again."
        ) from None
    return (
        f"Upgraded the save to format 2. The original is in its folder, under {ORIGINAL}. "
        "Fights now follow fairer rulings, where its ruleset sets none: /rules shows them."
    )
