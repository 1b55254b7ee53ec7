"""The main screens, cell for cell. To accept a change, run with NKR_SNAPSHOTS=write."""

import os
import re
from pathlib import Path

import pytest

from nkr_tui.game.seats import GM, Seat
from tests.tui.driver import seated

SNAPSHOTS = Path(__file__).with_name("snapshots")
EXAMPLE = Path(__file__).parents[2] / "examples" / "the-drowned-bell.md"
ANA = Seat(name="Ana", role="player")
# The seat, its keys, and words that show when the screen is ready.
SCREENS = {
    "encounter": (GM, ["1"], "Goblins"),
    "builder": (GM, ["r", "1", "1", "f", "1"], "Net "),
    "picker": (GM, ["r"], "Who rolls?"),
    "sheet": (GM, ["2", "e"], "Notes"),
    "call": (ANA, [], "Roll!"),
    "review": (GM, ["R", "enter"], "Step"),
    "place": (GM, [("/scene The belfry",), "enter"], "You tie up"),
    "book": (GM, ["B", ("belfry",), "enter"], "You tie up"),
}


@pytest.mark.parametrize("size", [(120, 36), (80, 24), (50, 30)], ids="{0[0]}x{0[1]}".format)
@pytest.mark.parametrize("name", SCREENS)
async def test_screen(ford, name, size):
    seat, keys, ready = SCREENS[name]
    ford.gm.do("/clock Alarm 4", "/check Oskar calm the horses +Teamster +1 oats dice=17,4")
    ford.gm.do("/intent Oskar hold the wagon", "/note the ferryman lies", "/call Mira cut the rope")
    if name in ("place", "book"):
        ford.gm.do(f"/import {EXAMPLE}")
    async with seated(ford, seat, size) as screen:
        await screen.press(*keys)
        await screen.see(ready)
        while any(worker.node is not screen.app for worker in screen.app.workers):
            await screen.settle()
        await screen.settle()
        rows = [row.rstrip() for row in screen.text.split("\n")]
    # Dates and times are shown in the local zone.
    shown = (
        re.sub(r"[0-9]{2} Mar 2030( [0-9:]{5})?", lambda it: "#" * len(it[0]), "\n".join(rows))
        + "\n"
    )
    file = SNAPSHOTS / f"{name}-{size[0]}x{size[1]}.txt"
    if os.environ.get("NKR_SNAPSHOTS") == "write":
        file.write_text(shown, encoding="utf-8")
    assert shown == file.read_text(encoding="utf-8")
