"""`nkr demo`."""

from pathlib import Path

import click

from nkr_tui.cli.playing import run_app, run_plain


@click.command("demo")
@click.option("--plain", is_flag=True, help="Read commands line by line, and print each entry.")
@click.option(
    "--example",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="Write the demo's adventure into this folder as Markdown, and do not play.",
)
def demo_command(plain: bool, example: Path | None) -> None:
    """Play a throwaway copy of the sample campaign."""
    if not example:
        (run_plain if plain else run_app)(None, demo=True)
        return
    from nkr_tui.common.new_files import write_new_file
    from nkr_tui.storage.sample import example_adventure

    adventure = example_adventure()
    written = write_new_file(str(example / adventure.name), [adventure.read_text("utf-8")])
    click.echo(f"Wrote {written}. nkr import brings it into a campaign of your own.")
