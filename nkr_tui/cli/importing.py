"""`nkr import`."""

import shlex
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import click

from nkr_tui.cli.options import campaign_argument, find_campaign, saves_option
from nkr_tui.cli.progress import ProgressLine
from nkr_tui.common.refusal import Refusal

if TYPE_CHECKING:
    from nkr_tui.game.commands.campaign import Import
    from nkr_tui.link.messages import Link
    from nkr_tui.storage.archive import Archive

_OPEN_ELSEWHERE = (
    "That campaign is open in an nkr that this shell cannot reach, such as another user's. "
    "Type /import PATH there, or close it."
)


@click.command("import")
@campaign_argument
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--table", default="", metavar="NAME", help="Read it as a table with this name.")
@click.option("--roll", default="", metavar="DICE", help="The table's dice, such as 2d6.")
@click.option("--dry-run", is_flag=True, help="Say what would be imported, and change nothing.")
@click.option("--json", "as_json", is_flag=True, help="Print what was found as JSON.")
@saves_option
def import_command(
    name: str, path: Path, table: str, roll: str, dry_run: bool, as_json: bool, saves: Path | None
) -> None:
    """Bring in an adventure, a party or tables, from files."""
    import orjson

    from nkr_tui.common.user_files import read_text
    from nkr_tui.game.importing import report
    from nkr_tui.game.importing.files import import_path
    from nkr_tui.storage.opening import open_archive

    folder = find_campaign(saves, name)
    archive = open_archive(folder)
    ruleset = archive.gm_view().ruleset()
    command = import_path(path, lambda typed: read_text(Path(typed)), table, roll, ruleset)
    if dry_run:
        notice = _try_out(command, folder, archive)
        lines = [*report.preview_lines(command), notice]
        lines.append("This was a dry run, so nothing has changed.")
    else:
        notice, is_open = _apply(command, folder)
        done = f"Imported {report.import_summary(command)}. /undo at the table takes it back."
        if notice.startswith("Nothing changed"):  # so /undo would take back something else
            done = f"The campaign already has the {report.import_summary(command)}."
        lines = [done, notice, *report.left_out_lines(command.left_out)]
        if command.pages:
            opening = "at the table," if is_open else f"nkr play {shlex.quote(folder.name)}, then"
            lines.append(f"Next: {opening} B for the book.")
    click.echo(
        orjson.dumps(report.import_json(command)) if as_json else "\n".join(filter(None, lines))
    )


def _try_out(command: "Import", folder: Path, archive: "Archive") -> str:
    """Refuses, or gives a notice, as the table would, from the campaign as it is saved."""
    import time
    from random import Random

    from nkr_tui.game.handlers.deciding import decide
    from nkr_tui.hosting.owner_link import OwnerFile
    from nkr_tui.storage.campaign_folder import CampaignFolder
    from nkr_tui.storage.locking import AlreadyOpen, take_lock

    try:
        take_lock(CampaignFolder(folder)).close()
    except AlreadyOpen:
        if OwnerFile(folder).link() is None:
            raise Refusal(_OPEN_ELSEWHERE) from None
    return decide(command, archive.gm_view(), archive.state, archive, Random(), time.time()).notice


def _apply(command: "Import", folder: Path) -> tuple[str, bool]:
    """The table's notice, and whether another nkr has the campaign open."""
    import asyncio

    from nkr_tui.hosting.owner_link import OwnerFile
    from nkr_tui.storage.locking import AlreadyOpen
    from nkr_tui.table.table import Table

    with ExitStack() as opened:
        link: Link | None
        is_open = False
        try:
            link = opened.enter_context(Table(folder, show=ProgressLine().show)).link()
        except AlreadyOpen:
            link, is_open = OwnerFile(folder).link(), True
        if link is None:
            raise Refusal(_OPEN_ELSEWHERE)
        return asyncio.run(_send(command, link)), is_open


async def _send(command: "Import", link: "Link") -> str:
    from nkr_tui.link.client import Client

    client = Client(link)
    await client.open()
    try:
        return await client.send(command)
    finally:
        client.close()
