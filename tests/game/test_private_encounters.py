import pytest

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.commands.encounters import MakePrivate
from nkr_tui.link.wire import write_message


@pytest.fixture
def split(ford):
    """Mira has gone alone into the vault, and Ben has been at the table all along."""
    game = ford()
    game.ana, game.ben = game.seat("Ana"), game.seat("Ben")
    game.sam = game.seat("Sam", "spectator")
    game.gm.do("/scene Zzvault with=Mira private=yes", "/npc Zzwarden", "/clock Zzalarm 4")
    return game


def all_sent(seat):
    return seat.log + b"".join(map(write_message, seat.updates)).decode()


def test_nothing_of_a_private_encounter_reaches_those_outside_it(split):
    split.gm.do("/mod -1 Zzdark", "zzdescription", "/roll 2d6 zzlabel", "/tick Zzalarm")
    split.ana.do("zztalk", "/intent zzplan")
    split.gm.do("/call Mira zzsneak vs=Zzwarden")
    assert split.ana.view.pending
    split.gm.do("/scene Ford")
    split.ana.do("/accept", "/intent zzagain")
    split.ben.do("meanwhile")
    split.gm.do("/scene Zzvault", "/set Zzwarden harm=injured", "/void", "/npc Zzrat")
    split.ben.do("still here")
    split.gm.do("/leave Zzrat", "/end zzoutcome", "/scene Ford with=Mira, Oskar", "/session new")
    for words in ("zzdescription", "zztalk", "zzsneak", "zzoutcome", "Zzalarm 1/4", "meanwhile"):
        assert words in split.ana.log
    for outsider in (split.ben, split.sam, split.seat("Late")):
        assert "still here" in outsider.log
        assert "zz" not in all_sent(outsider).lower()


def test_harm_in_a_private_encounter_lands_at_once(split):
    split.gm.do("/check Mira fight=Zzwarden dice=1")
    assert split.gm.last.audience == ("Ana",)
    assert split.ben.sheet("Mira").harm != "unharmed"


def test_the_other_half_of_the_party_still_plays_in_the_open(split):
    split.gm.do("/check Oskar haul", "/set Oskar rating=1", "/option trust=yes")
    assert [it.audience for it in split.gm.entries[-3:]] == [None] * 3
    assert "Zzvault" not in {it.scene for it in split.ben.entries}
    assert split.sam.view.encounter.title == "Ford"


def test_an_encounter_that_is_opened_up_shows_what_is_there_but_not_what_was_said(split):
    split.ana.do("zztalk")
    split.gm.request(MakePrivate(scene=split.gm.view.encounter.id, private=False))
    assert split.ben.sheet("Zzwarden")
    assert "zztalk" not in split.ben.log
    split.gm.do("/undo")
    assert "zzwarden" not in split.ben.view.by_name


def test_a_revealed_npc_is_named_in_their_older_rolls(ford):
    game = ford()
    ana = game.seat("Ana")
    game.gm.do("/npc Killer hidden=yes", "/check Mira listen vs=Killer")
    assert "vs unseen" in ana.log
    game.gm.do("/set Killer hidden=no")
    assert "listen vs Killer" in ana.log
    assert "listen vs Killer" in {it.title.removeprefix("Mira: ") for it in ana.updates[-1].entries}
    game.gm.do("/undo")
    assert "Killer" not in ana.log


@pytest.mark.parametrize(
    "lines",
    [
        ["/clash zzbrawl dice=20"],
        ["/clash zzbrawl dice=20", "/scene Ford", "/fate dead zzwords"],
        ["/call Mira zzsneak", "/end"],
        ["/call Mira zzsneak", "/end", "/accept"],
        ["/call Mira zzsneak", "/leave Mira", "/refuse"],
        ["/intent Mira zzplan", "/scene Yard with=Mira"],
        ["/roll 2d6 to=Ben"],
        ["/call Mira climb to=Ben", "/accept"],
        ["/check Mira zzlisten to=gm", "/reveal"],
        ["/check Mira zzlisten blind=yes", "/reveal"],
    ],
)
def test_what_waits_or_is_shown_to_someone_stays_inside(split, lines):
    split.gm.do(*lines)
    assert "zz" not in all_sent(split.ben).lower()


def test_someone_in_no_encounter_does_not_roll_in_the_private_one(game):
    gm, ben = game.gm, game.seat("Ben")
    gm.do("/pc Mira player=Ana", "/pc Oskar player=Ben", "/scene Zzvault with=Mira private=yes")
    gm.do("/mod -1 Zzdark", "/check Oskar haul")
    assert "haul" in ben.log
    assert "zz" not in all_sent(ben).lower()


@pytest.mark.parametrize("check", ["Oskar vs=Zzwarden", "Mira help=Oskar", "Ogre fight=Mira"])
def test_an_open_roll_cannot_join_those_inside_and_outside(split, check):
    with pytest.raises(Refusal, match=r"private encounter.*Add to="):
        split.gm.do(f"/check {check}")
    split.gm.do(f"/check {check} to=gm")


def test_a_secret_is_revealed_inside_first_and_its_harm_lands_once(split):
    split.gm.do("/check Mira stab fight=Zzwarden dice=5 to=gm", "/reveal")
    assert ("stab" in split.ana.log, "stab" in split.ben.log) == (True, False)
    split.gm.do("/reveal")
    assert "stab" in split.ben.log
    assert "Zzvault" not in all_sent(split.ben)
    assert split.gm.sheet("Mira").harm == "injured"
    split.gm.do("/undo")
    assert ("stab" in split.ana.log, "stab" in split.ben.log) == (True, False)


def test_an_npc_who_comes_out_of_a_private_encounter_is_seen_at_once(split):
    split.gm.do("/scene Ford", "/npc Zzwarden")
    assert split.ben.sheet("Zzwarden")


def test_an_npc_who_is_revealed_inside_stays_unseen_in_open_rolls(split):
    split.gm.do("/scene Ford", "/npc Zzspy hidden=yes", "/check Oskar listen vs=Zzspy")
    split.gm.do("/scene Zzvault", "/npc Zzspy", "/reveal Zzspy")
    assert split.ana.sheet("Zzspy")
    assert "zz" not in all_sent(split.ben).lower()


def test_everyone_hears_of_a_change_of_rules(split):
    split.gm.do("/rules nkr-dungeon", "/track Zzwarden HP -1", "/rules nkr-d6")
    assert split.gm.last.audience is None


def test_play_in_private_starts_the_next_session(split):
    split.gm.do("/session end", "/check Mira sneak")
    assert split.gm.last.session == 2


def test_a_new_character_does_not_land_in_the_private_encounter(split):
    split.gm.do("/pc Wren player=Cy", "zzdescription")
    assert "zz" not in all_sent(split.seat("Cy")).lower()


def test_a_change_to_a_sheet_there_is_told_only_to_those_inside(split):
    split.gm.do("/item Mira zzidol", "/mod Mira -1 zzcursed", "/item Oskar lamp")
    assert "zzidol" in split.ana.log and "zzcursed" in split.ana.log
    assert "zz" not in split.ben.log and "lamp" in split.ben.log
    split.gm.do("/give Oskar Mira lamp")
    assert split.ben.last.text == "Oskar gives Mira lamp"
