"""A blind roll is the player's to make, and the GM's alone to see."""

import re

import pytest

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.seats import Seat
from nkr_tui.journal.exports import ENDINGS
from tests.game.test_secrets import received, refusal
from tests.game.test_track_effects import TRACKED
from tests.journal.test_exports import exported
from tests.review.asking import figures, found, outlines
from tests.tui.driver import seated

TERMS = "+Knife -2 poison fight=Ogre stakes=ambush"
IDS_AND_TIMES = r"\d{9,}(\.\d+)?|\b[0-9a-f]{12}\b|\d\d:\d\d(:\d\d)?"


def all_told(seat):
    """Everything that a seat is sent or can ask for."""
    return [
        received(seat),
        seat.do("/look"),
        repr((figures(seat), outlines(seat))),
        *(found(seat, words) for words in ("search", "poison", "outcome=success", "kind=checks")),
        *(exported(seat, form) for form in ENDINGS),
    ]


@pytest.mark.parametrize(
    "rules, one, other",
    [
        ("nkr-d20", (f"{TERMS} harm=chosen", "20"), ("", "1")),
        ("one-roll", ("fight=Oskar time=1h", "10,3,1,6"), ("+Knife", "1")),
        ("scale", ("++Poetry table=trap, safe", "1,1,9"), ("diff=2", "5")),
        (TRACKED, ("fight=Ogre stunt=push -1", "1,4"), ("dice=none", "")),
    ],
)
def test_players_are_told_the_same_whatever_the_terms_and_the_result(new_game, rules, one, other):
    told = []
    for saves, (terms, faces) in enumerate((one, other)):
        game = new_game(rules, f"Game {saves}")
        gm = game.gm
        gm.do("/pc Mira player=Ana skills=Knife 2, Poetry", "/pc Oskar player=Ben")
        gm.do("/scene Ford", "/npc Ogre")
        seats = [game.seat("Ana"), game.seat("Ben"), game.seat("Di", "spectator")]
        gm.do(f"/call Mira search {terms} blind=yes", f"/accept dice={faces}".removesuffix("dice="))
        assert gm.last.roll.label
        if gm.view.pending:
            gm.do("/accept")
        before = all_told(seats[0])
        gm.do("/void")
        text = repr([before, *map(received, seats)]).lower().replace(f"game {saves}", "")
        told.append(re.sub(IDS_AND_TIMES, "", text))
    assert told[0] == told[1]


def test_the_player_rolls_and_a_reveal_shows_it_all(ford):
    game = ford()
    ana = game.seat("Ana")
    game.gm.do("/set Mira harm=injured")
    game.gm.do(f"/call Mira search {TERMS} -10 blind=yes", "/mod -1 Fog")
    assert "Only the GM sees" in ana.do("/accept")
    assert (ana.sheet("Mira").harm, ana.view.pending) == ("injured", [])
    assert [word for word in ("poison", "ambush", "penalty") if word in received(ana)] == []
    assert (found(ana, "poison"), "rolled blind" in ana.log) == ([], True)
    game.gm.do("/reveal")
    assert (ana.sheet("Mira").harm, found(ana, "poison")) == ("downed", ["search"])
    assert "−1 Fog" in ana.log and "Stakes: ambush" in ana.log
    game.gm.do("/undo")
    assert (ana.sheet("Mira").harm, found(ana, "poison")) == ("injured", [])


def test_a_choice_that_is_left_goes_public_with_the_reveal(ford):
    game = ford()
    game.gm.do("/check Mira fight=Ogre harm=chosen blind=yes dice=15", "/reveal")
    assert game.seat("Ana").view.pending[0].entry.roll.label == "Success"
    game.gm.do("/fate dead")
    assert game.seat("Ana").sheet("Ogre").harm == "dead"


def test_a_player_cannot_bring_real_dice_or_probe_the_terms(ford):
    game = ford("one-roll")
    ana = game.seat("Ana")
    game.gm.do("/option trust=yes", f"/call Mira search {TERMS} blind=yes", "/stunt leap", "/ante")
    assert "real dice" in refusal(ana, "/accept dice=4")
    assert "Only the GM" in refusal(ana, "/check stab fight=Oskar blind=yes")
    for line in ("/argue Knife", "/stunt leap", "/ante"):
        assert "the GM's alone" in refusal(ana, line)
    assert "leap" not in received(ana) and "raises" not in received(ana)
    with pytest.raises(Refusal, match="yes or no"):
        game.gm.do("/call Mira blind=maybe")


async def test_on_screen_the_gm_ticks_it_and_the_player_has_one_button(ford):
    game = ford()
    game.gm.do("/option trust=yes")
    async with seated(game) as gm:
        await gm.press("t", ("/check Mira search -2 poison",), "escape")
        gm.table.session.build(gm.table.session.check.draft or gm.table.session.check.set_aside)
        await gm.press("3")
        await gm.click("Blind")
        await gm.press("c")
    async with seated(game, Seat(name="Ana", role="player")) as ana:
        await ana.see("Roll!")
        assert not re.search("poison|Real dice|Argue|%", ana.text)
        await ana.click("Roll!")
        await ana.see("rolled blind")
        assert "rolled blind" in ana.pane("check")
        assert not re.search("poison|d20 |%", ana.pane("check") + ana.pane("log"))
    assert game.gm.last.roll.label
