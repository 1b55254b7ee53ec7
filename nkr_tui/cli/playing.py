"""`nkr play`, and `nkr` on its own."""

import sys
from pathlib import Path

import click

from nkr_tui.cli.options import campaign_argument, saves_option, shelf_at
from nkr_tui.rules.refusal import Refusal


@click.command("play")
@campaign_argument
@click.option("--plain", is_flag=True, help="Read commands line by line, and print each entry.")
@saves_option
def play_command(name: str, plain: bool, saves: Path | None) -> None:
    """Open a campaign's table."""
    if plain:
        run_plain(saves, name)
    else:
        run_app(saves, name)


def run_plain(saves: Path | None, name: str) -> None:
    import asyncio

    from nkr_tui.cli.lobby import LocalLobby
    from nkr_tui.plain.console import input_lines
    from nkr_tui.plain.session import PlainSession

    typed = sys.stdin.isatty()
    with LocalLobby(shelf_at(saves)) as lobby:
        session = PlainSession(
            lobby.open(name), click.echo, lambda text: click.echo(text, err=True), lobby.read_file
        )
        clean = asyncio.run(session.run(input_lines(), greet=typed))
    if not (clean or typed):
        sys.exit(1)


def run_app(saves: Path | None, name: str = "") -> None:
    from nkr_tui.cli.lobby import LocalLobby

    with LocalLobby(shelf_at(saves)) as lobby:
        link = lobby.open(name) if name else None
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            raise Refusal("The screen needs a terminal. For a pipe, use nkr play NAME --plain.")
        from nkr_tui.ui.app import NkrApp

        app = NkrApp(link, lobby)
        app.run()
    if app.farewell:
        raise Refusal(app.farewell)
