"""Addressing people, and Tab."""

import pytest

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.grammar.complete import complete


def test_names_of_every_kind(gm):
    spellings = {
        "O'Hare": "o’hare",
        'Jinx "Chef" III': "jinx “chef” iii",
        "Zoe\u0308": "ZOË",
        "李雷": "李雷",
        "🐉 Smaug": "🐉 smaug",
        "[b]=1+1<script>": "[b]=1+1<script>",
    }
    for name, typed in spellings.items():
        gm.do(f"/pc {name}", f"/check {typed} climbs +1")
        assert (gm.last.actor, gm.last.text) == (gm.sheet(name).id, "climbs")
    assert gm.sheet("zoe").name == "Zoë"


def test_control_characters_are_dropped(gm):
    gm.do("/pc Ev\x1b[31mil\x07", "/note a\x1b]0;b\x9b\u202ec")
    assert (gm.view.party[0].name, gm.last.text) == ("Evil", "a]0;bc")


def test_a_name_has_at_most_eighty_characters(gm):
    gm.do("/pc " + "x" * 80)
    with pytest.raises(Refusal, match="at most 80"):
        gm.do("/pc " + "y" * 81)


def test_the_longest_whole_name_leads(gm):
    gm.do("/pc Bob", "/pc Bob Smith", "/pc Pickett")
    titles = {
        "Bob Smith runs": "Bob Smith: runs",
        "Bob runs": "Bob: runs",
        "Bob: Smith is pushed": "Bob: Smith is pushed",
        "pick the lock": "pick the lock",
        "Pi: runs vs=bob s": "Pickett: runs vs Bob Smith",
    }
    for typed, title in titles.items():
        gm.do(f"/check {typed}")
        assert gm.last.title == title
    with pytest.raises(Refusal, match="could go to Bob Smith or Bob"):
        gm.do("/w Bob Smith is lying")
    gm.do("/w Bob: Smith is lying")
    assert gm.last.audience == ("Bob",)


@pytest.mark.parametrize("typed", ["Mria climbs", "Mir climbs", "mira climbs", "al climbs"])
def test_a_slip_in_a_name_does_not_roll_for_no_one(gm, typed):
    gm.do("/pc Mira Vane", "/pc Al Stone", "/npc Guard Captain", "/check guard the door")
    with pytest.raises(Refusal, match=r"Did you mean (Mira Vane|Al Stone)"):
        gm.do(f"/check {typed}")


COMPLETIONS = {
    "/che": ["/check "],
    "/check mi": ["/check Mira "],
    "/check Mira cut +kn": ["/check Mira cut +Knife Work "],
    "/check Mira ++wo": ["/check Mira ++Knife Work "],
    "/check Mira vs=o": ["/check Mira vs=Ogre ", "/check Mira vs=Oskar "],
    "/check Mira vs=Ogre −b": ["/check Mira vs=Ogre −Brawling "],
    "/check Mira fi": ["/check Mira fight="],
    "/check Mira WITHOUT=": ["/check Mira WITHOUT=Rain "],
    "/check Mira di": ["/check Mira dice="],
    "/check rules=one-roll affinity=p": ["/check rules=one-roll affinity=physical "],
    "/check rules=sc": ["/check rules=scale "],
    "/save Cut: Mira +kn": ["/save Cut: Mira +Knife Work "],
    "/clash vs=o": ["/clash vs=Opponents "],
    "/set Mira harm=d": ["/set Mira harm=downed ", "/set Mira harm=dead "],
    "/drop Mira po": ["/drop Mira Poetry "],
    "/w a": ["/w Ana "],
    "/tick ": ["/tick Alarm "],
    "/help ora": ["/help oracle "],
    "talk": [],
    "/nonsense x": [],
}


def test_tab(ford):
    gm = ford().gm
    gm.do("/mod -1 Rain", "/clock Alarm 4")
    view = gm.view
    assert {line: [c.line for c in complete(line, view)] for line in COMPLETIONS} == COMPLETIONS


def test_tab_and_help_offer_a_seat_only_its_own_commands(ford):
    ana = ford().seat("Ana")
    words = [completion.word for completion in complete("/", ana.view)]
    assert "/intent" in words and "/npc" not in words
    assert "/intent" in ana.do("/help") and "/npc" not in ana.do("/help")
