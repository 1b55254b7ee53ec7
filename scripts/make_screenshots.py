"""Take the pictures in docs/images from the real app, playing the sample campaign.

uv run python -m scripts.make_screenshots
"""

import asyncio
import re
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from nkr_tui.cli.local_campaigns import LocalCampaigns
from nkr_tui.game.seats import GM, Seat
from nkr_tui.storage.sample import copy_sample
from nkr_tui.storage.saves_folder import SavesFolder
from nkr_tui.table.table import Table
from nkr_tui.tui.app import NkrApp
from tests.support import ScriptedSeat
from tests.tui.driver import Terminal, running

IMAGES = Path(__file__).parent.parent / "docs" / "images"


def keep(screen: Terminal, name: str) -> None:
    with screen.app._context():
        picture = screen.app.export_screenshot(title="nkr", simplify=True)
    # The picture must not fetch a font from elsewhere, nor change with each run's ids.
    picture = re.sub(r"@font-face \{.*?\}", "", picture, flags=re.DOTALL)
    picture = picture.replace("Fira Code,", "Menlo, Consolas, DejaVu Sans Mono,")
    picture = re.sub(r"terminal-[0-9]+", "terminal", picture)
    # Without this, some viewers drop the spaces at the start of each run of text.
    picture = picture.replace("<svg ", '<svg xml:space="preserve" ', 1)
    (IMAGES / f"{name}.svg").write_text(picture, encoding="utf-8")


def play_a_little(table: Table) -> None:
    """Enough play that the log shows it, in place of the demo's welcome."""
    gm, ana = ScriptedSeat(table, GM), ScriptedSeat(table, Seat(name="Ana", role="player"))
    gm.do("The choir turns to look at you, all at once, and draws breath.")
    gm.do("/check Odile jam the bell +Clockwork", "/narrate The wheel is slick with weed.")
    ana.do("Then I had better be quick about it. Hold the lantern, Odile.")
    gm.do("/w Ana Something below you has stopped singing.", "/tick The bell tolls")


async def shoot(table: Table) -> None:
    play_a_little(table)
    async with running(NkrApp(table.link())) as gm:
        await gm.see("5 Place")
        await gm.enter("/check Wren swing across on the bell rope +Rooftop +Grapnel +Quick")
        await gm.press("5")
        keep(gm, "table")
        await gm.press(("/check Brother Tam sing the burial hymn +Exor +Funeral +Stub fight=Drow",))
        await gm.press("escape")
        keep(gm, "builder")
        await gm.press("c")
        async with running(NkrApp(table.link(Seat(name="Ben", role="player"))), (80, 24)) as ben:
            keep(ben, "player")
    for name, line, words in (
        ("book", "/find tongue", "Found"),
        ("review", "/review bell", "entries match"),
        ("workshop", "/workshop nkr-horror", "Stress"),
    ):
        campaigns = LocalCampaigns(SavesFolder(table.folder.parent))
        async with running(NkrApp(table.link(), campaigns)) as gm:
            await gm.press((line,), "enter")
            await gm.see(words)
            await gm.pilot.pause(1)
            keep(gm, name)


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    with TemporaryDirectory() as scratch, Table(copy_sample(Path(scratch)), Random(5)) as table:
        asyncio.run(shoot(table))


if __name__ == "__main__":
    main()
