"""`nkr workshop`."""

from pathlib import Path

import click

from nkr_tui.cli.options import ruleset_argument, saves_folder_at, saves_option
from nkr_tui.common.refusal import Refusal


@click.command("workshop")
@ruleset_argument
@saves_option
def workshop_command(ruleset: str | None, saves: Path | None) -> None:
    """Make or tune a game, with live odds.

    Start from a ruleset or a TOML file, or with neither, from a new game.
    """
    from nkr_tui.cli.local_campaigns import LocalCampaigns
    from nkr_tui.cli.terminal import ready_for_screen
    from nkr_tui.workshop.design import Design
    from nkr_tui.workshop.files import open_design

    design = open_design(ruleset) if ruleset else Design()
    settings_file = ready_for_screen(instead="nkr rules or nkr odds")
    from nkr_tui.tui.workshop_app import WorkshopApp

    with LocalCampaigns(saves_folder_at(saves)) as campaigns:
        campaigns.close_on_signals()
        app = WorkshopApp(design, campaigns, settings_file)
        app.run()
    if app.farewell:
        raise Refusal(app.farewell)
