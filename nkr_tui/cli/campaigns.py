"""`nkr new` and `nkr list`."""

import shlex
from datetime import datetime
from pathlib import Path

import click

from nkr_tui.cli.options import ruleset_option, saves_option, shelf_at


@click.command("new")
@click.argument("name")
@ruleset_option
@saves_option
def new_command(name: str, ruleset: str, saves: Path | None) -> None:
    """Make a campaign."""
    from nkr_tui.rules.loading import load_source

    folder = shelf_at(saves).create(name, *load_source(ruleset))
    click.echo(f"Made {folder}. To play: nkr play {shlex.quote(folder.name)}")


@click.command("list")
@saves_option
def list_command(saves: Path | None) -> None:
    """List the campaigns, and say where they are."""
    shelf = shelf_at(saves)
    listings = shelf.listings()
    click.echo(f"Campaigns in {shelf.folder}")
    for listing in listings:
        played = datetime.fromtimestamp(listing.played).strftime("%Y-%m-%d %H:%M")
        click.echo(f"  {played}  {listing.name} ({listing.folder}) {listing.trouble}".rstrip())
    if not listings:
        click.echo("  None yet. nkr new NAME makes one.")
