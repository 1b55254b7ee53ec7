"""A player taps whatever is offered, while the GM plays on."""

import asyncio
from contextlib import suppress
from random import Random

import pytest

from nkr_tui.common.refusal import Refusal
from tests.hosting.markers import MARKER
from tests.web.adventure import import_book
from tests.web.frames import Frames

TAPS = 80
TYPED = ("", "2", "Rope", "+1 luck", "2d6", "/rules", "/odds Mira", "/sheet", "<b>", "/w Ben hi")
GM_LINES = (
    "/call Mira leap vs=Wolf",
    "/call Mira bite fight=Wolf",
    "/call Mira listen -1 zzfog blind=yes",
    "/call Oskar swim",
    "/check Wolf pounce fight=Mira",
    "/check Mira look vs=zzlurker",
    "/accept",
    "/refuse",
    "/undo",
    "/rest",
    "/show The letter",
    "/w Ben zzaside",
    "/scene The weir",
    "/npc Wolf",
    "/clock Dusk 4",
    "/mod -1 Rain",
    "/item party 3 coins",
    "/set Mira retired=yes",
    "/set Mira retired=no",
    "/option trust=yes",
)


async def assert_up_to_date(ana, game):
    """A part is drawn again only when what it shows may have changed, so one could be missed."""
    fresh = await Frames(game, "Ana").open()
    fresh.seat.close()
    for name in ("heading", "awaited", "encounter", "sheets", "reading", "menu"):
        assert ana.text(name) == fresh.text(name)


@pytest.mark.parametrize("ruleset", ["nkr-horror", "one-roll", "scale"])
async def test_no_tap_causes_a_fault_or_shows_a_secret(game, gm, ruleset):
    random, faults = Random(ruleset), []
    asyncio.get_running_loop().set_exception_handler(lambda _, fault: faults.append(fault))
    import_book(gm)
    gm.do("/pc Mira player=Ana skills=Charm items=9 arrows, +1 Rope", "/pc Oskar player=Ben")
    gm.do("/scene The ford", "/npc Wolf", "/npc zzlurker hidden=yes")
    ana, tv = await Frames(game, "Ana").open(), await Frames(game, "TV", "spectator").open()
    done = 0
    for _ in range(TAPS):
        if random.random() < 0.25:
            with suppress(Refusal):
                gm.do(random.choice(GM_LINES))
            await ana.catch_up()
            await assert_up_to_date(ana, game)
        names = ["dialog"] if ana.text("dialog") else ["move", "move", *ana.parts]
        name = random.choice([it for it in names if ana.parts[it].select("[data-do]")])
        control = random.choice(ana.parts[name].select("[data-do]"))
        if control.name == "form":
            typed = {it["name"]: random.choice(TYPED) for it in control.select("input, textarea")}
            answer = await ana.submit(name, **typed)
        else:
            answer = await ana.send(ana.frame_for(name, control, {}))
        done += answer["answer"]["done"]
    assert faults == []
    assert done > TAPS / 2
    assert not MARKER.findall(str([ana.received, tv.received]))
