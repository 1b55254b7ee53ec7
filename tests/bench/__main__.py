"""The benchmark: `uv run python -m tests.bench`."""

import os
import platform
import sys
import tempfile
from pathlib import Path

import click

from tests.bench import book, features, local, remote, review, shell, workshop
from tests.bench.campaign import generate_in_view
from tests.bench.report import markdown
from tests.bench.rig import SIZES, Rig, install

GROUPS = {
    group.__name__: group
    for group in (
        local.launch,
        local.keys,
        local.full_panes,
        remote.seats,
        remote.browsers,
        local.saving,
        review.search,
        review.reading,
        book.book,
        workshop.workshop,
        remote.endurance,
        local.commands,
        features.features,
        shell.subcommands,
    )
}


@click.command()
@click.argument("groups", nargs=-1, type=click.Choice(list(GROUPS)))
@click.option("--here", is_flag=True, help="Measure this environment's nkr, and install nothing.")
@click.option("--trial", is_flag=True, help="Take a tenth of the samples.")
@click.option(
    "--campaigns",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Keep the generated campaigns here, and use any that already are.",
)
def main(groups, here, trial, campaigns):
    """Measure nkr from outside, and print Markdown. Name groups of rows to run only those."""
    rows = []
    if campaigns:
        campaigns.mkdir(parents=True, exist_ok=True)
    # Beside the campaigns, so that saves are timed on the disk that was chosen for them.
    with tempfile.TemporaryDirectory(prefix=".nkr-bench-", dir=campaigns) as folder:
        scratch = Path(folder).resolve()
        campaigns = (campaigns or scratch).resolve()
        python = Path(sys.executable) if here else install(scratch / "venv")
        for size, entries in SIZES.items():
            if not (campaigns / size).exists():
                generate_in_view(scratch / size, entries).rename(campaigns / size)
        rig = Rig(python, campaigns, scratch, share=0.1 if trial else 1)
        book.add_to_large(rig)
        try:
            for name in groups or GROUPS:
                click.echo(f"Measuring {name}", err=True)
                rig.reset()
                rows += GROUPS[name](rig)
        finally:
            machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
            click.echo(f"Python {platform.python_version()} on {machine}\n")
            click.echo("\n".join(markdown(rows)))


if __name__ == "__main__":
    main()
