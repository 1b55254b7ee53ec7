"""`nkr log`."""

import json
from pathlib import Path

import click

from nkr_tui.cli.options import campaign_argument, saves_option, shelf_at


@click.command("log")
@campaign_argument
@click.option("--as", "reader", metavar="gm|PLAYER", help="Include what this seat may see.")
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text")
@saves_option
def log_command(name: str, reader: str | None, form: str, saves: Path | None) -> None:
    """Print a campaign's log: public entries only, unless --as."""
    from nkr_tui.game.seats import GM, PUBLIC, Seat
    from nkr_tui.journal.pages import visible
    from nkr_tui.journal.wording import entry_text
    from nkr_tui.storage.archive import Archive

    archive = Archive.open(shelf_at(saves).find(name))
    seat = Seat(name=reader, role="player") if reader else PUBLIC
    entries = visible(archive.forwards(), GM if seat.name.lower() == "gm" else seat, archive.state)
    if form == "json":
        click.echo(json.dumps([entry.model_dump(mode="json") for entry in entries]))
    else:
        for entry in entries:
            click.echo(entry_text(entry))
