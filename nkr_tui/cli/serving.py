"""`nkr serve` and `nkr invite`."""

import json
import shlex
import sys
from collections.abc import Awaitable, Callable, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from nkr_tui.cli.hosting_options import hosting_options, hosting_request
from nkr_tui.cli.options import campaign_argument, find_campaign, json_option, saves_option
from nkr_tui.cli.progress import ProgressLine
from nkr_tui.cli.signals import catch_ending_signals
from nkr_tui.cli.streams import disconnect
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.tuning import settle

if TYPE_CHECKING:
    from nkr_tui.game.seats import Knock, SeatRole
    from nkr_tui.hosting.invite_service import InviteService
    from nkr_tui.link.client import Client
    from nkr_tui.link.hosting_queries import HostingStatus, Invitation


def _how_to_go_public(folder: Path) -> str:
    return f"host with --public, as in nkr serve {shlex.quote(folder.name)} --public"


def _knock_lines(knocks: "Sequence[Knock]", folder: Path, invites: "InviteService") -> list[str]:
    from nkr_tui.present.knocks import handover, knock_words
    from nkr_tui.storage.opening import open_archive

    if not knocks:
        return []
    view = invites.gm_view(open_archive(folder).state)
    # A guest's name is kept out of a line that will be pasted into a shell.
    return [
        f"{knock_words(knock, view)} To let them in: nkr invite {shlex.quote(folder.name)} "
        f"--admit {knock.id}{' --handover' * bool(handover(knock, view))}"
        for knock in knocks
    ]


def _show_qr_code(status: "HostingStatus") -> None:
    from nkr_tui.present.qr_code import qr_rows

    drawable = sys.stdout.isatty() and sys.stdout.encoding.lower().startswith("utf")
    if drawable and status.table_link and status.web_reachable:
        for row in qr_rows(status.table_link):
            click.secho(row, fg=231, bg=16)  # white and black, whatever the terminal's theme


@click.command("serve")
@campaign_argument
@hosting_options
@saves_option
def serve_command(name: str, saves: Path | None, **options: Any) -> None:
    """Host a campaign with no screen. The GM joins over ssh, like anyone else."""
    from nkr_tui.hosting.host import Hosting
    from nkr_tui.present.hosting_commands import status_lines
    from nkr_tui.table.table import Table

    folder = find_campaign(saves, name)
    request = hosting_request(options)
    signals = catch_ending_signals()
    with Table(folder, show=ProgressLine().show) as table, Hosting(table) as hosting:
        hosting.start(request)
        status = hosting.await_tunnel(lambda: not signals.empty())
        click.echo("\n".join(status_lines(status, _how_to_go_public(folder))))
        _show_qr_code(status)
        if not any(guest.is_gm for guest in status.guests):
            click.echo(f"For the GM's seat: nkr invite {shlex.quote(folder.name)} GM --role gm")
        if table.notice:
            click.echo(table.notice, err=True)
        settle()
        warned: set[str] = set()
        knocked: Sequence[Knock] = ()
        while signals.empty() and not hosting.stopped.wait(0.2):
            warnings, knocks = {table.warning, hosting.tunnel_trouble} - {""}, hosting.knocks
            with suppress(OSError, Refusal):  # the table plays on, even if this cannot be told
                for words in warnings - warned:
                    click.echo(words, err=True)
                new = [knock for knock in knocks if knock not in knocked]
                for line in _knock_lines(new, folder, hosting.invite_service):
                    click.echo(line)
            warned, knocked = warnings, knocks
    try:
        click.echo("Stopped hosting.")
    except OSError:  # its terminal has hung up, which is no failure of the table's
        disconnect(1)


@click.command("invite")
@campaign_argument
@click.argument("player", required=False)
@click.option(
    "--role",
    type=click.Choice(["player", "gm", "spectator"], case_sensitive=False),
    help="Player, unless given or already invited as something else.",
)
@click.option(
    "--key",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE.pub",
    help="Let this ssh public key in without the code.",
)
@click.option("--revoke", is_flag=True, help="Withdraw the invite, and disconnect its holder.")
@click.option("--kick", is_flag=True, help="Disconnect the player, who can join again.")
@click.option("--admit", type=int, metavar="N", help="Let in whoever made that knock.")
@click.option("--handover", is_flag=True, help="With --admit: even under a name that is someone's.")
@click.option("--deny", type=int, metavar="N", help="Turn that knock away.")
@click.option("--new-link", is_flag=True, help="Replace the table's link.")
@json_option
@saves_option
def invite_command(
    name: str,
    player: str | None,
    role: "SeatRole | None",
    key: Path | None,
    revoke: bool,
    kick: bool,
    admit: int | None,
    handover: bool,
    deny: int | None,
    new_link: bool,
    as_json: bool,
    saves: Path | None,
) -> None:
    """Print the ssh line, code and link for a player to join with.

    With no PLAYER, list who is invited, who is here and who is knocking. Inviting someone again
    replaces their code.
    """
    from nkr_tui.common.user_files import read_text, validated
    from nkr_tui.hosting.invite_service import InviteService
    from nkr_tui.hosting.remembered import last_hosting
    from nkr_tui.link.hosting_queries import InviteGuest, KickGuest, RevokeGuest
    from nkr_tui.present import hosting_commands as told
    from nkr_tui.present.knocks import answer_by_id

    inviting, knock = bool(role or key), deny if admit is None else admit
    at_table = (admit is not None) + (deny is not None) + new_link
    if revoke + kick + inviting > 1:
        raise Refusal("--revoke and --kick each go alone, with a player's name.")
    if player is None and (revoke or kick or inviting):
        raise Refusal("Name a player after the campaign.")
    if at_table + (player is not None) > 1:
        raise Refusal("--admit, --deny and --new-link each go alone, with no player's name.")
    if handover and admit is None:
        raise Refusal("--handover goes with --admit.")
    folder = find_campaign(saves, name)
    invites = InviteService(folder, partial(last_hosting, folder))
    opener = _how_to_go_public(folder)
    if player is not None and not (revoke or kick):
        asked = {"name": player, "role": role, "key": _key_text(read_text(key)) if key else ""}
        invitation = invites.invite(validated(InviteGuest, asked))
        lines = told.invitation_lines(invitation, opener)
        click.echo(json.dumps(_invite_facts(invitation)) if as_json else "\n".join(lines))
        return
    if player is not None:
        query = RevokeGuest(name=player) if revoke else KickGuest(name=player)
        invites.disconnect(query)
        lines = [told.parting_words(query)]
    elif knock is not None:
        answer = partial(answer_by_id, id=knock, admit=deny is None, hand_over=handover)
        lines = [_at_open_table(folder, answer)]
    elif new_link:
        lines = [_at_open_table(folder, told.replace_link)]
    else:
        status = invites.status()
        lines = [*told.status_lines(status, opener), *_knock_lines(status.knocks, folder, invites)]
    click.echo(json.dumps(_seating_facts(invites.status())) if as_json else "\n".join(lines))
    if player is None and knock is None and not as_json:
        _show_qr_code(invites.status())


def _at_open_table(folder: Path, work: "Callable[[Client], Awaitable[str]]") -> str:
    import asyncio

    from nkr_tui.hosting.owner_link import OwnerFile
    from nkr_tui.link.client import Client

    async def run(client: Client) -> str:
        await client.open()
        with closing(client):
            return await work(client)

    if not (link := OwnerFile(folder).link()):
        raise Refusal("That campaign's table is not open.")
    return asyncio.run(run(Client(link)))


def _key_text(text: str) -> str:
    if not text.strip():
        raise Refusal("The key file is empty.")
    return text


def _seating_facts(status: "HostingStatus") -> dict[str, object]:
    return {
        "hosting": status.listening.open,
        "host": status.host,
        "port": status.port,
        "link": status.table_link or None,
        "knocks": [knock.model_dump(include={"name", "role", "id"}) for knock in status.knocks],
        "guests": [guest.model_dump() for guest in status.guests],
    }


def _invite_facts(invitation: "Invitation") -> dict[str, object]:
    return {
        **invitation.guest.model_dump(include={"name", "role", "login"}),
        "code": invitation.code,
        "host": invitation.status.host,
        "port": invitation.status.port,
        "command": invitation.line,
        "link": invitation.link,
        "fingerprint": invitation.fingerprint,
    }
