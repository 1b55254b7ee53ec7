"""`nkr export`."""

from pathlib import Path

import click

from nkr_tui.cli.options import campaign_argument, find_campaign, saves_option
from nkr_tui.common.refusal import Refusal


@click.command("export")
@campaign_argument
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@saves_option
def export_command(name: str, folder: Path, saves: Path | None) -> None:
    """Write the book, the cast and the tables as Markdown."""
    from nkr_tui.book.export_folder import write_export
    from nkr_tui.book.file_names import Paths
    from nkr_tui.book.manifest import Manifest
    from nkr_tui.book.writing import write_book
    from nkr_tui.common.text import counted, listed
    from nkr_tui.game.characters import Character
    from nkr_tui.game.entities import SavedTable
    from nkr_tui.game.importing.exported import character_markdown, pins_markdown, table_markdown
    from nkr_tui.game.threads import threads_of
    from nkr_tui.storage.opening import open_archive

    archive = open_archive(find_campaign(saves, name))
    view, paths = archive.gm_view(), Paths()
    rules = view.ruleset()
    cast = [it for it in archive.state.all(Character) if it.npc]
    tables = [it.table for it in archive.state.all(SavedTable)]
    book = write_book(view.book, {it.id: it.done for it in threads_of(view)}, paths)
    files = {
        **book.files,
        # With the bare name, a link to Mira in Obsidian could open her sheet and not her page.
        **{paths.file("Cast", f"{it.name} (sheet)"): character_markdown(it, rules) for it in cast},
        **{paths.file("Tables", f"{it.name} (table)"): table_markdown(it) for it in tables},
    }
    if not files:
        raise Refusal(f"{view.campaign.name} has no pages, NPCs or tables to export.")
    if view.pins:
        files[paths.file("", "Pins")] = pins_markdown(view, {it.id: it.path for it in book.pages})
    manifest = Manifest(campaign=view.campaign.name, pages=tuple(book.pages))
    write_export(folder, files, manifest, view.book)
    counts = {"page": len(book.pages), "NPC": len(cast), "saved table": len(tables)}
    counts["pin"] = len(view.pins)
    click.echo(
        f"Wrote {listed(counted(n, what) for what, n in counts.items() if n)} to {folder}.\n"
        "It holds all your secrets, so keep it from your players.\n"
        "Obsidian opens the folder as a vault, and nkr import reads it back."
    )
