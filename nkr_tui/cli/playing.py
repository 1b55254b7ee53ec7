"""`nkr play`, and `nkr` on its own."""

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from nkr_tui.cli.hosting_options import hosting_options, hosting_request
from nkr_tui.cli.options import campaign_argument, find_campaign, saves_folder_at, saves_option
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.tuning import settle

if TYPE_CHECKING:
    from nkr_tui.link.hosting_queries import StartHosting

HOSTING_DELAY = 0.3


@click.command("play")
@campaign_argument
@click.option("--plain", is_flag=True, help="Read commands line by line, and print each entry.")
@click.option(
    "--host/--no-host",
    default=None,
    help="Let invited players join. With neither, a table that was left hosting hosts again.",
)
@hosting_options
@saves_option
def play_command(
    name: str, plain: bool, host: bool | None, saves: Path | None, **options: Any
) -> None:
    """Open a campaign's table."""
    given = {key for key, value in options.items() if value is not None and value is not False}
    hosting = host or (host is None and given & {"web", "web_port", "web_url", "tunnel"})
    if not hosting and (given or options["web"] is False):
        raise Refusal("--port, --public, --address and the options for browsers go with --host.")
    run = run_plain if plain else run_app
    request = hosting_request(options) if hosting else None
    run(saves, find_campaign(saves, name).name, request=request, resume=host is None)


def run_plain(
    saves: Path | None,
    name: str = "",
    *,
    demo: bool = False,
    request: "StartHosting | None" = None,
    resume: bool = False,
) -> None:
    """A script hosts only when it asks to, and leaves no hosting to be resumed."""
    import asyncio

    from nkr_tui.cli.local_campaigns import LocalCampaigns
    from nkr_tui.hosting.plain_alerts import add_plain_alerts
    from nkr_tui.plain.console import input_lines
    from nkr_tui.plain.session import PlainSession
    from nkr_tui.present.hosting_commands import hosting_lines
    from nkr_tui.storage.config import config_folder

    typed = sys.stdin.isatty()
    complain = partial(click.echo, err=True)
    with LocalCampaigns(saves_folder_at(saves), attended=typed) as campaigns:
        campaigns.close_on_signals()
        link = campaigns.open_table(None if demo else name)
        hosting = campaigns.attach_hosting()
        if request:
            hosting.start(request)
            click.echo("\n".join(hosting_lines(hosting.await_tunnel())))
        elif resume and (words := hosting.resume()):
            click.echo(words)
        settings_file = config_folder() / "settings.json"
        session = PlainSession(link, click.echo, complain, campaigns, typed, settings_file)
        ring = partial(complain, nl=False) if typed else None
        add_plain_alerts(session, ring, settings_file)
        settle()
        clean = asyncio.run(session.run(input_lines(), greet=typed))
    if not (clean or typed):
        sys.exit(1)


def run_app(
    saves: Path | None,
    name: str = "",
    *,
    demo: bool = False,
    request: "StartHosting | None" = None,
    resume: bool = False,
) -> None:
    """With no name and no demo, the app asks which campaign to open."""
    from nkr_tui.cli.local_campaigns import LocalCampaigns
    from nkr_tui.cli.terminal import ready_for_screen

    with LocalCampaigns(saves_folder_at(saves), attended=True) as campaigns:
        campaigns.close_on_signals()
        link = campaigns.open_table(None if demo else name) if demo or name else None
        settings_file = ready_for_screen(instead="nkr play NAME --plain")
        from nkr_tui.tui.app import NkrApp

        app = NkrApp(link, campaigns, settings_file)

        def host() -> object:
            hosting = campaigns.attach_hosting()
            if resume and not request:
                hosting.resume_in_background()
            if not request:
                return None
            from nkr_tui.present.hosting_commands import start_hosting

            return start_hosting(app.client, request)

        if link:
            # Hosting's imports wait for the first paint, and if it can, for the first key.
            app.input.add(partial(app.once_painted, host, 0 if request else HOSTING_DELAY))
        app.run()
    if app.farewell:
        raise Refusal(app.farewell)
