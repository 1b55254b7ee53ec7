import pytest

from nkr_tui.common.refusal import Refusal

EDITS = (
    "/pc Tam skills=Juggling",
    "/set Tam name=Tamsin weapon=2",
    "/skill Tamsin Sailing",
    "/drop Mira Poetry",
    "/npc Goblins count=12 hidden=yes",
    "/reveal Goblins",
    "/mod -1 Rain",
    "/mod Mira -1 Tired",
    "/clock Alarm 4",
    "/tick Alarm 2",
    "/intent Mira run",
    "/table Mood: glad, sad",
    "/save Watch: Mira keep watch",
    "/call Mira climb",
    "/refuse",
    "/note hm",
    "/star",
    "/option trust=yes",
    "/rules scale",
    "/prep Crypt",
    "/npc Lich",
    "/scene Crypt with=Oskar",
    "/leave Lich",
    "/end",
    "/set Mira retired=yes",
    "/session end It rained",
    "/session new Two",
)


def test_a_revealed_note_is_hidden_by_undo_and_shown_by_redo(ford):
    game = ford()
    game.gm.do("/note the ferryman lies")
    game.gm.do("/reveal", selected=game.gm.last.id)
    for line, public in (("/undo", False), ("/redo", True)):
        game.restart()
        game.gm.do(line)
        assert ("ferryman" in game.seat("Ana").log) == public


def test_every_edit_is_undone_and_redone_across_restarts(ford):
    game = ford()

    def now():
        return game.gm.view.state, game.gm.log, game.seat("Ana").view.state

    steps = [now()]
    for line in EDITS:
        game.gm.do(line)
        steps.append(now())
    game.restart()
    for step in steps[-2::-1]:
        game.gm.do("/undo")
        assert now() == step
    game.restart()
    for step in steps[1:]:
        game.gm.do("/redo")
        assert now() == step
    with pytest.raises(Refusal, match="nothing to redo"):
        game.gm.do("/redo")


def test_undo_takes_ones_own_last(ford):
    game = ford()
    ana = game.seat("Ana")
    ana.do("oops")
    game.gm.do("fine")
    with pytest.raises(Refusal, match="only take back what is your own"):
        ana.do("/undo", selected=ana.last.id)
    ana.do("/undo")
    assert "oops" not in game.gm.log and "fine" in game.gm.log


def test_undo_refuses_where_the_field_has_changed_since(ford):
    gm = ford().gm
    gm.do("/set Mira weapon=1")
    first = gm.last.id
    gm.do("/set Mira weapon=2 armour=1")
    with pytest.raises(Refusal, match="changed since"):
        gm.do("/undo", selected=first)
    assert gm.sheet("Mira").weapon == 2


def test_a_new_edit_ends_the_chance_to_redo(gm):
    gm.do("one", "/undo", "two")
    with pytest.raises(Refusal, match="nothing to redo"):
        gm.do("/redo")


def test_a_roll_is_final_but_undo_can_reach_past_it(gm):
    gm.do("/pc Mira", "/roll d6")
    with pytest.raises(Refusal, match="which you can /void"):
        gm.do("/undo")
    with pytest.raises(Refusal, match="A roll is final"):
        gm.do("/undo", selected=gm.last.id)
    gm.do("/undo edit")
    assert (gm.view.party, gm.last.kind) == ([], "dice")


def test_a_voided_roll_stays_visible_and_its_effects_go(ford):
    game = ford("one-roll")
    game.gm.do("/clash time=10m attrition=d6 dice=9,5,6,6", "/accept")
    assert game.gm.sheet("Ogre").harm == "injured"
    game.restart()
    game.gm.do("/void wrong dice")
    ana = game.seat("Ana")
    scene = ana.view.encounter
    assert (ana.sheet("Ogre").tally, scene.beaten, scene.elapsed) == (0, (), 0)
    assert "[voided] Party: clash" in ana.log and "wrong dice" in ana.log
    game.gm.do("/undo")
    assert (ana.sheet("Ogre").tally, "[voided]" in ana.log) == (6, False)


def test_void_says_what_it_left(ford):
    gm = ford().gm
    gm.do("/harm Mira dice=5", "/set Mira harm=downed", "/void")
    assert gm.sheet("Mira").harm == "downed"
    assert "Left alone, having changed since: Mira's harm" in gm.log


def test_void_withdraws_the_choice_that_a_roll_left(ford):
    gm = ford().gm
    gm.do("/check Mira fight=Ogre harm=chosen dice=15", "/void")
    assert gm.view.pending == []


def test_a_player_narrates_only_their_own_roll(ford):
    game = ford()
    game.gm.do("/check Mira leap")
    with pytest.raises(Refusal, match="no roll of yours"):
        game.seat("Ben").do("/narrate she trips")
    game.seat("Ana").do("/narrate she soars")
    game.restart()
    assert game.gm.last.marks.narration == "she soars"


def test_a_logged_roll_keeps_its_whole_story(ford):
    game = ford()
    game.gm.do("/check Mira cut the rope +Knife -1 rain vs=Ogre stakes=it gets away dice=4,17")
    game.restart()
    assert game.seat("Ben").log.endswith(
        "Mira: cut the rope vs Ogre\n"
        "    Stakes: it gets away\n"
        "    +2 Knife Work, −1 rain\n"
        "    Net +1: roll 2 dice (1 base + 1 bonus d20), keep the highest\n"
        "    Dice: d20 4 (dropped), bonus d20 17\n"
        "    Success (on 17, 70% chance, real dice)"
    )


def test_a_void_cannot_be_undone_past_a_reveal_that_left_out_the_harm(gm):
    gm.do("/pc Mira", "/harm Mira dice=5 to=gm", "/void")
    void = gm.last.id
    gm.do("/reveal")
    with pytest.raises(Refusal, match="Undo the reveal first"):
        gm.do("/undo", selected=void)
    gm.do("/undo", "/undo", "/reveal")
    assert gm.sheet("Mira").harm == "injured"
