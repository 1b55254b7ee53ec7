"""`nkr review`, `nkr log` and `nkr stats`."""

import sys
from contextlib import closing
from pathlib import Path

import click

from nkr_tui.cli.options import (
    campaign_argument,
    find_campaign,
    json_option,
    saves_folder_at,
    saves_option,
)
from nkr_tui.common.refusal import Refusal

session_option = click.option("--session", type=int, metavar="N", help="Only this session.")
reader_option = click.option(
    "--as", "reader", metavar="gm|PLAYER", help="Include the secrets that this seat may see."
)


@click.command("review")
@campaign_argument
@click.option("--as", "reader", metavar="PLAYER", help="See only what this player may see.")
@saves_option
def review_command(name: str, reader: str | None, saves: Path | None) -> None:
    """Read, search and replay a campaign's sessions."""
    from nkr_tui.cli.campaign_reader import find_seat
    from nkr_tui.cli.local_campaigns import LocalCampaigns
    from nkr_tui.cli.terminal import ready_for_screen
    from nkr_tui.table.review_table import ReviewTable

    with LocalCampaigns(saves_folder_at(saves)) as campaigns:
        campaigns.close_on_signals()
        table = campaigns.enter_context(ReviewTable(find_campaign(saves, name)))
        seat = find_seat(reader or "gm", table.archive)
        settings_file = ready_for_screen(instead="nkr log NAME")
        from nkr_tui.tui.app import ReviewApp

        app = ReviewApp(table.link(seat), campaigns, settings_file)
        app.run()
    if app.farewell:
        raise Refusal(app.farewell)


@click.command("log")
@campaign_argument
@session_option
@click.option("--story", is_flag=True, help="Tell it as a story, in text, md or html.")
@click.option(
    "--search",
    default="",
    metavar="TEXT",
    help="Only entries with these words. It takes who=, kind=, outcome=, encounter= and starred=.",
)
@reader_option
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "md", "html", "json", "csv"], case_sensitive=False),
    help="Text, unless the name of the output file says otherwise.",
)
@click.option("-o", "--output", metavar="FILE", help="Write to a new file.")
@saves_option
def log_command(
    name: str,
    session: int | None,
    story: bool,
    search: str,
    reader: str | None,
    form: str | None,
    output: str | None,
    saves: Path | None,
) -> None:
    """Print a campaign's log: public entries only, unless --as."""
    from nkr_tui.cli.campaign_reader import CampaignReader
    from nkr_tui.cli.progress import ProgressLine
    from nkr_tui.common.new_files import write_new_file
    from nkr_tui.common.progress import unshown
    from nkr_tui.journal.exports import ExportFormat, format_of

    if story and search:
        raise Refusal("The story cannot be searched. Use --story or --search.")
    output = None if output == "-" else output
    chosen = ExportFormat(form or (format_of(output) if output else "text"), story)
    reading = CampaignReader(find_campaign(saves, name), reader, session)
    show = ProgressLine().show if output or not sys.stdout.isatty() else unshown
    pieces = reading.export_found(search, chosen, show) if search else reading.export(chosen, show)
    with closing(pieces):
        if output:
            click.echo(f"Wrote {write_new_file(output, pieces)}", err=True)
        else:
            sys.stdout.writelines(pieces)
            sys.stdout.flush()
    reading.print_warnings()


@click.command("stats")
@campaign_argument
@session_option
@reader_option
@json_option
@saves_option
def stats_command(
    name: str, session: int | None, reader: str | None, as_json: bool, saves: Path | None
) -> None:
    """Print a campaign's figures: from public rolls only, unless --as."""
    import shutil

    from nkr_tui.cli.campaign_reader import CampaignReader
    from nkr_tui.common.text import counted
    from nkr_tui.journal.charts import plain_chart_lines
    from nkr_tui.journal.figures import figures_of
    from nkr_tui.journal.filters import session_of

    reading = CampaignReader(find_campaign(saves, name), reader, session)
    figures = figures_of(reading.roll_counter())
    if as_json:
        click.echo(figures.model_dump_json())
    else:
        span = session_of(session, reading.view.state).heading if session else "All sessions"
        click.echo(f"{reading.view.campaign.name} · {span} · {counted(figures.rolls, 'roll')}\n")
        width = min(shutil.get_terminal_size().columns, 100)
        click.echo("\n".join(plain_chart_lines(figures, width)))
    reading.print_warnings()
