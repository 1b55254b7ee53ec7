"""`nkr import`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from nkr_tui.cli.options import campaign_argument, saves_option, shelf_at
from nkr_tui.rules.refusal import Refusal

if TYPE_CHECKING:
    from nkr_tui.game.commands import Import
    from nkr_tui.link.messages import Link


@click.command("import")
@campaign_argument
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--table", default="", metavar="NAME", help="Read it as a table with this name.")
@click.option("--roll", default="", metavar="DICE", help="The table's dice, such as 2d6.")
@saves_option
def import_command(name: str, file: Path, table: str, roll: str, saves: Path | None) -> None:
    """Bring in a party (CSV, TOML) or a table (text, CSV)."""
    import asyncio

    from nkr_tui.game.importing import check_file_type, read_import
    from nkr_tui.rules.files import read_text
    from nkr_tui.storage.store import AlreadyOpen
    from nkr_tui.table.table import Table

    folder = shelf_at(saves).find(name)
    check_file_type(file)
    command = read_import(file, read_text(file), table, roll)
    try:
        opened = Table(folder)
    except AlreadyOpen:
        raise Refusal("That campaign is open. Type /import FILE there, or close it.") from None
    with opened:
        click.echo(asyncio.run(_send(command, opened.link())))


async def _send(command: "Import", link: "Link") -> str:
    from nkr_tui.link.client import Client
    from nkr_tui.link.queries import History

    client = Client(link)
    await client.open()
    await client.send(command)
    [entry] = (await client.ask(History(limit=1))).entries
    lines = (f"{entry.text}. /undo at the table takes it back.", *(d.text for d in entry.details))
    return "\n".join(lines)
