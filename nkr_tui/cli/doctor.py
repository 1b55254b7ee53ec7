"""`nkr doctor`."""

from pathlib import Path

import click

from nkr_tui.cli.options import campaign_argument, find_campaign, saves_option
from nkr_tui.cli.progress import ProgressLine


@click.command("doctor")
@campaign_argument
@saves_option
def doctor_command(name: str, saves: Path | None) -> None:
    """Check a campaign's files, and repair any damage.

    A copy is kept of each file before it is changed, and the report says what is gone.
    """
    from nkr_tui.storage.repair import repair

    click.echo("\n".join(repair(find_campaign(saves, name), ProgressLine().show)))
