import pytest

from nkr_tui.common.refusal import Refusal

HOUR = 3600


def test_reopening_resumes_the_session(game):
    game.gm.do("hello")
    game.now += 7.9 * HOUR
    game.restart()
    game.gm.do("/roll d6")
    assert game.gm.last.session == 1


@pytest.mark.parametrize("play", ["hello", "/roll d6", "/check", "/scene Ford"])
def test_play_after_eight_quiet_hours_begins_a_session(game, play):
    game.gm.do("hello")
    game.now += 8.1 * HOUR
    game.gm.do(play)
    opening, entry = game.gm.entries[-2:]
    assert (opening.text, entry.session) == ("Session 2", 2)


def test_prep_neither_begins_a_session_nor_keeps_one_alive(game):
    game.gm.do("hello")
    game.now += 48 * HOUR
    game.gm.do("/pc Mira", "/prep Crypt", "/npc Lich", "/note hm", "/check to=gm", "/prep")
    assert game.gm.view.session.number == 1
    game.gm.do("hello again")
    assert game.gm.view.session.number == 2


def test_a_session_that_was_started_ahead_waits_for_its_play(game):
    game.gm.do("hello", "/session new The Crypt")
    game.now += 48 * HOUR
    game.gm.do("hello again")
    assert game.gm.view.session.heading == "Session 2: The Crypt"


def test_play_after_an_end_begins_the_next_with_its_summary(gm):
    gm.do("hello", "/session end They crossed the ford")
    with pytest.raises(Refusal, match="No session is running"):
        gm.do("/session end")
    gm.do("morning")
    assert "== Session 2 ==\n    Previously: They crossed the ford" in gm.log


def test_previously_is_built_from_what_was_public_and_stands(ford):
    gm = ford().gm
    gm.do(
        "/check Mira duel fight=Ogre dice=1",
        "/check Oskar steal to=gm dice=20",
        "/check Oskar cheat dice=20",
        "/void",
        "/session new",
    )
    assert [detail.text for detail in gm.last.details] == [
        "Previously:",
        "Ford — Mira: duel, fighting Ogre → Critical failure. Mira is downed.",
        "Mira is downed",
    ]


def test_previously_passes_over_places_where_nothing_was_told(gm):
    gm.do("/scene Inn", "/scene Mill", "The wheel turns. It creaks.", "/scene Inn", "/scene Road")
    gm.do("/session new")
    told = [detail.text for detail in gm.last.details]
    assert told == ["Previously:", "Mill — The wheel turns.", "They reached Road"]
