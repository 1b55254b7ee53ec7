"""What is checked here is everything that was ever sent to a player's seat."""

import pytest

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.commands.rolls import Check
from nkr_tui.game.grammar.complete import complete


def received(seat):
    entries = seat.entries
    return repr((seat.updates, entries)).lower()


def refusal(seat, line):
    with pytest.raises(Refusal) as raised:
        seat.do(line)
    return str(raised.value)


def test_secrets_send_a_player_nothing_at_all(ford):
    game = ford()
    ana = game.seat("Ana")
    ben = game.seat("Ben")
    before = (ana.entries, len(ana.updates))
    ben.do("/note mine", "/w GM psst", "/roll d20 to=gm", "/set notes=spy", "/undo")
    game.gm.do(
        "/check Ogre smash fight=Mira to=gm dice=20",
        "/check Mira rules=one-roll fight=Ogre time=1h to=gm dice=9,5,4,4",
        "/accept",
        "/void",
        "/oracle trap? to=gm",
        "/w Ben psst",
        "/star",
        "/npc Wraith hidden=yes",
        "/mod Wraith -1 Sunlight",
        "/intent Wraith lurk",
        "/harm Wraith to=gm dice=5",
        "/rest Wraith",
        "/clock Doom 4 hidden=yes",
        "/tick Doom",
        "/skill Ogre Lying",
        "/table Loot: gold, gems",
        "/save Watch: keep watch",
        "/prep Crypt",
        "/npc Lich",
        "/mod -2 Dark",
        "/clock Ritual 6",
        "/prep",
        "/call Oskar notice to=gm",
    )
    ben.do("/accept")
    assert (ana.entries, len(ana.updates)) == before


def test_a_secret_rolls_effects_wait_for_its_reveal_across_a_restart(ford):
    game = ford()
    game.gm.do("/check Ogre smash fight=Mira to=gm dice=20")
    game.restart()
    ana = game.seat("Ana")
    assert ana.sheet("Mira").harm == "unharmed"
    game.gm.do("/reveal")
    assert ana.sheet("Mira").harm == "downed"
    assert "Critical success" in ana.log
    game.gm.do("/undo")
    assert (ana.sheet("Mira").harm, "smash" in ana.log) == ("unharmed", False)


def test_a_choice_after_a_secret_roll_is_held_and_revealed_with_it(ford):
    game = ford("one-roll")
    game.gm.do("/check Mira fight=Ogre to=gm dice=7,4,2", "/accept")
    assert game.gm.sheet("Mira").tally == 0
    game.gm.do("/reveal")
    assert game.seat("Ana").sheet("Mira").tally == 3


def test_a_voided_secret_does_nothing_when_revealed(ford):
    gm = ford().gm
    gm.do("/harm Mira to=gm dice=20", "/void", "/reveal")
    assert gm.sheet("Mira").harm == "unharmed"


@pytest.mark.parametrize(
    "lines",
    [
        ["/check Mira sneak fight=Wraith -Chill stakes=the wraith hears and Doom ticks", "/void"],
        ["/check Wraith haunt +Chill fight=Mira harm=chosen", "/accept"],
        ["/check Ogre smash help=Wraith +Chill"],
        ["/harm Mira vs=Wraith", "/harm Wraith"],
        ["/call Mira sneak fight=Wraith rules=one-roll affinity=spiritual", "/ante", "/accept"],
        ["/check Mira ++Poetry rules=scale table=Wraith flees; Wraith stays dice=1,9,9", "/accept"],
        ["/check Mira sneak fight=Wraith to=gm", "/reveal"],
        ["/roll d6 for the Wraith", "/oracle does Doom come?"],
        ["/clash", "/tick Doom", "/end", "/session new"],
        ["/scene Cellar with=Mira, Wraith"],
    ],
    ids=lambda lines: lines[0][:40],
)
def test_a_public_roll_does_not_name_what_is_hidden(ford, lines):
    game = ford()
    game.gm.do("/npc Wraith hidden=yes rating=2 weapon=1 spiritual=1 skills=Chill")
    game.gm.do("/clock Doom 4 hidden=yes")
    ana = game.seat("Ana")
    before = ana.last
    game.gm.do(*lines)
    assert ana.last != before
    assert [word for word in ("wraith", "chill", "doom", "bees") if word in received(ana)] == []


@pytest.fixture
def haunted(ford):
    game = ford()
    game.gm.do("/npc Wraith hidden=yes rating=2", "/clock Doom 4 hidden=yes")
    return game.gm, game.seat("Ana")


def test_a_hidden_npcs_number_is_public(haunted):
    gm, ana = haunted
    gm.do("/check Mira sneak vs=Wraith")
    assert "−2 unseen" in ana.log
    gm.do("/reveal Wraith", "/reveal Doom")
    assert "Wraith" in ana.do("/look") and "Doom 0/4" in ana.do("/look")


def test_errors_and_completion_know_nothing_hidden(haunted):
    gm, ana = haunted
    for line in ("/check vs=Wrait", "/sheet Wraith", "/w Wraith hi", "/check vs=Ogre -Brawlin"):
        cause = refusal(ana, line)
        assert "Did you mean" not in cause and "no " in cause
    assert [c.word for c in complete("/check vs=W", gm.view)] == ["Wraith"]
    for line in ("/check vs=W", "/sheet W", "/tick D", "/reveal ", "/check vs=Ogre -B", "/drop D"):
        assert complete(line, ana.view) == []


def test_a_hidden_name_is_not_taken(haunted):
    gm, ana = haunted
    ana.do("/set name=Wraith")
    gm.do("/check Wraith: dance")
    assert ana.last.who == "Wraith"
    assert "already someone called Ogre" in refusal(ana, "/set name=ogre")


def test_a_players_guess_is_not_confirmed_by_being_veiled(haunted):
    gm, ana = haunted
    ana.do("/check look for a wraith")
    gm.do("/accept")
    ana.do("/check look for doom")
    [proposal] = gm.view.pending
    gm.request(Check(draft=proposal.draft, replacing=proposal.id))
    ana.do("/intent call the wraith")
    gm.do("/check Mira call the wraith")
    gm.do("/npc Wraith Hunter", "/mod -1 Doom Bells", "/check Mira bribe Wraith Hunter")
    assert "unseen" not in ana.log


def test_an_undo_notice_does_not_name_a_hidden_roller(haunted):
    gm, ana = haunted
    gm.do("/call Wraith fight=Mira rules=one-roll")
    ana.do("/ante")
    assert "Wraith" not in ana.do("/undo") + ana.do("/redo")


def test_a_secret_entry_is_as_absent_as_one_that_never_was(haunted):
    gm, ana = haunted
    gm.do("/note the ferryman lies")
    causes = set()
    for selected in (gm.last.id, 1234):
        for line in ("/star", "/undo", "/remark hm"):
            with pytest.raises(Refusal) as raised:
                ana.do(line, selected=selected)
            causes.add(str(raised.value))
    assert len(causes) == 1


def test_an_edit_to_an_npc_is_logged_as_secret_only_if_it_is(ford):
    game = ford()
    ana = game.seat("Ana")
    for line in (
        "/set Ogre weapon=3",
        "/set Ogre notes=cursed",
        "/mod Ogre -1 Drunk",
        "/item Ogre Key",
        "/drop Ogre Drunk",
        "/drop Ogre Key",
    ):
        before = ana.sheet("Ogre")
        game.gm.do(line)
        assert (game.gm.last.audience is None) == (ana.sheet("Ogre") != before), line


def test_a_whisper_reaches_its_audience_and_the_gm(ford):
    game = ford()
    seats = [game.gm, *map(game.seat, ("Ana", "Ben", "Cy")), game.seat("Di", "spectator")]
    seats[1].do("/w Oskar psst")
    seats[0].do("/check Mira lie to=Ben to=Cy")
    assert ["psst" in seat.log for seat in seats] == [True, True, True, False, False]
    assert ["Mira: lie" in seat.log for seat in seats] == [True, False, True, True, False]


def test_a_waiting_choice_does_not_tell_the_size_of_a_hidden_group(ford):
    game = ford("one-roll")
    game.gm.do("/npc Wraiths hidden=yes count=777", "/check Mira fight=Wraiths dice=10,1,1")
    assert game.gm.view.pending[0].heads == (1, 777)
    assert game.seat("Ana").view.pending[0].heads == (0, 0)
