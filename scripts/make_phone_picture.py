"""Take docs/images/phone.png from the real page, playing the sample campaign. It needs chromium.

uv run python -m scripts.make_phone_picture
"""

import os
from base64 import b64encode
from collections.abc import Iterator
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from nkr_tui.game.seats import GM
from nkr_tui.hosting.host import Hosting
from nkr_tui.link.hosting_queries import InviteGuest, StartHosting
from nkr_tui.storage.sample import copy_sample
from nkr_tui.table.table import Table
from scripts.make_screenshots import IMAGES
from tests.support import ScriptedSeat
from tests.web.browser import Chromium, Device

SIZE = (375, 740)
DENSITY = 1.25
SIDE_BY_SIDE = """<body style="margin: 0"><main style="display: inline-flex; gap: 24px">{}</main>"""
PHONE = """<img src="data:image/png;base64,{}" width="{}"
style="border: 7px solid #3a404a; border-radius: 30px">"""


def shots(gm: ScriptedSeat, phone: Device) -> Iterator[bytes]:
    gm.do("The choir turns to look at you, all at once, and draws breath.")
    phone.say("Keep them singing, Tam. I only need a moment.")
    phone.sees("Keep them singing")
    gm.do("/w Ana The rope is frayed, a yard above your hands.", "/tick The bell tolls")
    gm.do("/call Wren swing across on the bell rope +Rooftop +Grapnel stakes=the bell sounds")
    phone.sees("the bell sounds")
    phone.box.blur()
    yield phone.page.screenshot()
    phone.page.emulate_media(color_scheme="dark")
    phone.tap("Roll!")
    gm.do("/narrate The bell shudders, and does not sound.")
    phone.sees("shudders")
    yield phone.page.screenshot()
    phone.page.emulate_media(color_scheme="light")
    phone.tab("Party")
    yield phone.page.screenshot()


def shoot(table: Table, chromium: Chromium) -> None:
    gm = ScriptedSeat(table, GM)
    gm.request(StartHosting(port=0, web=True, web_port=0))
    link = gm.request(InviteGuest(name="Ana")).response.link
    with chromium.device(SIZE, device_scale_factor=DENSITY, reduced_motion="reduce") as phone:
        taken = [b64encode(shot).decode() for shot in shots(gm, phone.join(link))]
    with chromium.device((1280, 800), device_scale_factor=DENSITY) as desk:
        desk.page.set_content(
            SIDE_BY_SIDE.format("".join(PHONE.format(it, SIZE[0]) for it in taken))
        )
        desk.page.locator("main").screenshot(path=IMAGES / "phone.png", omit_background=True)


def main() -> None:
    with TemporaryDirectory() as scratch, Chromium() as chromium:
        # Hosting keeps a key and the guests' links there, and these are not the user's own.
        os.environ["NKR_CONFIG"] = str(Path(scratch) / "config")
        with Table(copy_sample(Path(scratch)), Random(5)) as table, Hosting(table):
            shoot(table, chromium)


if __name__ == "__main__":
    main()
