"""`nkr demo`."""

import click

from nkr_tui.cli.playing import run_app, run_plain


@click.command("demo")
@click.option("--plain", is_flag=True, help="Read commands line by line, and print each entry.")
def demo_command(plain: bool) -> None:
    """Play a throwaway copy of the sample campaign."""
    (run_plain if plain else run_app)(None, demo=True)
