"""A scene in each system, with two phones and the real ssh client."""

import pytest
from playwright.sync_api import expect

from nkr_tui.journal.wording import die_words
from tests.hosting.markers import MARKER, SECRETS, WHISPERED
from tests.web.adventure import import_book


def argue_in_the_nkr(gm, ana):
    ana.tap("Argue a skill", "Knife Work")
    ana.sees("Waiting for the GM", within=ana.move)
    gm.do("/accept")
    ana.sees("+1 Knife Work", within=ana.move)


def raise_the_ante(gm, ana):
    before = gm.view.pending[0].entry.roll.dice
    ana.tap("Raise ante")
    assert gm.view.pending[0].entry.roll.dice != before


def pull_a_stunt(gm, ana):
    ana.tap("Stunt")
    ana.fill("Stunt", "disarm")
    ana.tap("Done")
    ana.sees("stunt: disarm", within=ana.move)


def choose_a_fate(gm, ana):
    gm.do("/npc Wolf", "/check Mira stab fight=Wolf harm=chosen dice=15")
    ana.tap("Leave the loser downed")
    assert gm.sheet("Wolf").harm == "downed"


def spend_the_margin(gm, ana):
    gm.do("/check Mira hunt vs=Goblins attrition=d6 dice=10,6,6")
    expect(ana.move.locator("output").first).to_have_text("1")
    ana.tap("Mira takes: more", "Mira takes: more", "Spend")
    assert "3 attrition to Mira" in gm.last.text


def pick_a_die(gm, ana):
    gm.do("/check Mira greet +Knife table=gradient dice=2,9")
    ana.tap("2: Very bad")
    assert "Very bad" in gm.last.text


@pytest.mark.parametrize(
    ("ruleset", "terms", "haggle", "choose"),
    [
        ("nkr-d20", "", argue_in_the_nkr, choose_a_fate),
        ("one-roll", "attrition=d4", raise_the_ante, spend_the_margin),
        ("scale", "", pull_a_stunt, pick_a_die),
    ],
)
def test_a_scene_is_played_and_no_frame_holds_another_seats_secret(
    hosted, gm, terms, haggle, choose
):
    import_book(gm)
    ana, ben, cy = hosted.phone("Ana"), hosted.phone("Ben"), hosted.join("Cy")
    ana.tap("Make your character")
    ana.fill("Name", "Mira")
    ana.fill("Skills", "Knife Work, Lullabies")
    ana.tap("Create")
    ben.say("/pc Oskar")
    cy.enter("/pc Wren")
    ana.sees("Oskar joins", "Wren joins")
    gm.do("/scene Ambush at the ford", "/npc Goblins", "/show The letter")
    gm.do(*(line.replace("dice=20", "") for line in SECRETS))
    ben.say("zzaside", to="Whisper to Cy")
    cy.expect("zzaside")
    ana.tap("Say what Mira does")
    ana.fill("Intent", "cut the rope")
    ana.tap("Done")
    cy.expect("Mira wants to: cut the rope")

    gm.do(f"/call Mira cut the rope vs=Goblins {terms} stakes=they reach the wagon")
    ana.sees("they reach the wagon", "%", within=ana.move)
    ben.sees("Waiting for Ana to roll")
    haggle(gm, ana)

    ana.box.fill("half a thought")
    ana.unplug()
    gm.do("/w Ben zzwhileaway", "the wagon creaks", "/note zzmeanwhile")
    ana.plug_in()
    ana.sees("the wagon creaks")
    expect(ana.box).to_have_value("half a thought")

    ana.tap("Roll!")
    roll = next(it for it in reversed(gm.entries) if it.kind == "check")
    assert (roll.author, roll.text) == ("Ana", "cut the rope")
    cy.expect(", ".join(map(die_words, roll.roll.dice)))
    for phone in (ana, ben):
        dice = phone.log.locator(f'[data-entry="{roll.id}"] .die')
        expect(dice).to_have_count(len(roll.roll.dice))
        labels = dice.evaluate_all("dice => dice.map(die => die.ariaLabel)")
        assert labels == [die_words(die) for die in roll.roll.dice]
    if gm.view.pending:
        gm.do("/accept")
    choose(gm, ana)
    assert not gm.view.pending

    for phone in (ana, ben):
        for line, shown in (
            ("/story", "Ambush"),
            ("/find the", "letter"),
            ("/log", "creaks"),
            ("/replay", "then stood"),
        ):
            phone.say(line, to="Say to everyone")
            phone.sees(shown, within=phone.dialog)
            phone.tap("Close")
        phone.tap("Open The letter")
        phone.sees("dusk", within=phone.dialog)
    assert set(MARKER.findall("".join(ana.received))) == {WHISPERED}
    assert set(MARKER.findall("".join(ben.received))) == {"zzaside", "zzwhileaway"}
    assert set(MARKER.findall(cy.text)) == {"zzaside"}
