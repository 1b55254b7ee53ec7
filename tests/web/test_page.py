"""What the page's own scripts and styles do, in Chromium."""

import json
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from nkr_tui.link.hosting_queries import (
    AnswerKnock,
    KickGuest,
    ListSeats,
    StartHosting,
    StopHosting,
)
from tests.web.adventure import import_book

TV = (1280, 720)
MARKUP = '<img src=x onerror="document.title=1">{{7*7}}&amp;'


@pytest.fixture
def ana(hosted, gm):
    gm.do("/pc Mira player=Ana skills=Charm, Knife Work", "/pc Oskar player=Ben", "/scene The ford")
    return hosted.phone("Ana")


def kinds(gm, kind):
    return [entry for entry in gm.entries if entry.kind == kind]


def test_every_view_is_accessible_and_fits_a_small_phone(hosted, gm):
    def check(device):
        assert device.accessibility_faults() == []
        assert device.too_wide() == []

    import_book(gm)
    ana = hosted.device((360, 640))
    ana.page.goto(hosted.status.web_address)
    ana.sees("Not at the table")
    check(ana)
    ana.page.goto(hosted.status.table_link)
    ana.page.get_by_label("What do your friends call you?").fill("Ana")
    check(ana)
    ana.button("Ask to play").click()
    ana.sees("Hello, Ana")
    check(ana)
    hosted.ask(AnswerKnock(id=hosted.ask(ListSeats()).knocks[0].id, admit=True))
    ana.tap("Make your character")
    check(ana)
    ana.tap("Close")
    gm.do("/pc Mira player=Ana skills=Charm items=+1 Rope", "/scene The ford", "/npc Wolves")
    gm.do("/clock Dusk 4", "/mod -1 Rain", "/show The letter", f"/w Ana {'long' * 40}")
    gm.do("/check Mira leap +Charm +Rope", "/call Mira howl fight=Wolves stakes=they come")
    ana.sees("they come")
    check(ana)
    for tab in ("Encounter", "Party", "More", "Story"):
        ana.tab(tab)
        check(ana)
    ana.tap("The letter")
    check(ana)
    ana.tap("Close")
    ana.tab("Play")
    ana.say("/figures")
    ana.sees("Spotlight", "d20", within=ana.dialog)
    check(ana)
    ana.tap("Close")

    ana.page.emulate_media(color_scheme="dark")
    ana.tap("Refuse", "Ask for a roll")
    check(ana)
    ana.tap("Charm")
    check(ana)
    ana.tap("Clear")
    ana.say("psst", to="Whisper to GM")
    check(ana)
    hosted.ask(KickGuest(name="Ana"))
    ana.sees("Join again")
    check(ana)
    check(hosted.phone("TV", "spectator", size=TV, color_scheme="dark"))


def test_a_guests_text_is_never_markup(hosted, gm, ana):
    ana.say(MARKUP)
    ana.say(f"/intent {MARKUP}")
    ana.tab("Party")
    ana.tap("Edit")
    for field in ("Name", "Skills", "Notes"):
        ana.fill(field, "</textarea><img src=x>" if field == "Notes" else '"><img src=x>')
    ana.tap("Save", "Edit")
    expect(ana.dialog.get_by_label("Notes")).to_have_value("</textarea><img src=x>")
    assert ana.page.locator("img[src=x]").count() == 0
    ana.tap("Close", '"><img src=x>', "Build check")
    ana.sees('"><img src=x>', within=ana.move)
    ana.tap("Action")
    ana.page.keyboard.type("<img src=x>\n")
    expect(ana.dialog).to_be_hidden()
    ana.tap("Ask the GM")
    ana.sees(f"Ana: {MARKUP}", f"wants to: {MARKUP}", within=ana.log)
    assert gm.view.pending[0].entry.text.endswith("<img src=x>")
    assert ana.page.locator("img[src=x]").count() == 0


def test_a_double_tap_rolls_once_and_presses_nothing_that_takes_the_buttons_place(gm, ana):
    gm.do("/call Mira greet +Charm rules=scale table=gradient")
    ana.button("Roll!").click(trial=True)
    box = ana.button("Roll!").bounding_box()
    place = box["x"] + box["width"] / 2, box["y"] + box["height"] - 10
    # The second tap comes just as the choice takes the button's place, however slow the machine.
    ana.page.evaluate(
        """([x, y]) => new MutationObserver((_, observer) => {
          if (!document.querySelector('.choice')) return;
          observer.disconnect();
          document.elementFromPoint(x, y).click();
        }).observe(document.querySelector('#move'), {childList: true, subtree: true})""",
        place,
    )
    ana.page.touchscreen.tap(*place)
    ana.sees("pick a die")
    ana.say("done")
    ana.sees("Ana: done")
    assert len(kinds(gm, "check")) == 1
    assert gm.view.pending[0].choice


def test_a_tap_made_offline_is_sent_later_but_never_answers_changed_terms(gm, ana):
    gm.do("/call Mira leap")
    ana.button("Roll!").click(trial=True)
    ana.unplug()
    ana.button("Roll!").click()
    gm.do("/refuse", "/call Mira leap -5 blindfold")
    ana.plug_in()
    ana.sees("That has just changed", "−5 blindfold")
    assert not kinds(gm, "check")
    ana.unplug()
    ana.button("Roll!").click()
    ana.plug_in()
    expect(ana.log.locator(".rolled")).to_have_count(1)


def test_a_whisper_stays_a_whisper_through_a_reload_and_when_its_hearer_has_gone(gm, ana):
    ana.box.fill("the key is")
    ana.page.get_by_label("Who hears").select_option(label="Whisper to Ben")
    ana.page.reload()
    expect(ana.box).to_have_value("the key is")
    ana.sees("Read by GM, Ana and Ben")
    ana.tap("Back to talk")
    expect(ana.box).to_have_value("")
    ana.page.get_by_label("Who hears").select_option(label="Whisper to Ben")
    gm.do("/set Oskar player=Cy")
    expect(ana.page.get_by_label("Who hears")).to_contain_text("Whisper to Cy")
    ana.box.press("Enter")
    ana.sees("Ben is no longer at this table")
    expect(ana.box).to_have_value("the key is")
    gm.do("/set Oskar player=Ben")
    ana.sees("Oskar", within=ana.log.locator(".entry").last)
    ana.box.press("Enter")
    ana.sees("Ana whispers: the key is")
    assert gm.last.audience == ("Ana", "Ben")
    assert not kinds(gm, "say")


def test_the_page_waits_for_a_table_that_has_stopped_hosting_and_comes_back(hosted, gm, ana):
    ana.box.fill("still here")
    hosted.ask(StopHosting())
    expect(ana.page.locator("#offline")).to_contain_text("hosting")
    gm.do("while you were out")
    port = urlsplit(ana.page.url).port
    hosted.ask(StartHosting(port=hosted.port, web=True, web_port=port))
    ana.sees("Since you were last here", "while you were out", within=ana.dialog)
    ana.tap("Close")
    expect(ana.page.locator("#offline")).to_be_empty()
    ana.box.press("Enter")
    ana.sees("Ana: still here")


def test_a_form_keeps_what_was_typed_and_offers_ideas(hosted, gm):
    ana = hosted.phone("Ana")
    ana.tap("Make your character", "Create")
    expect(ana.dialog.locator(".notice")).to_contain_text("name")
    ana.fill("Name", "Mira")
    expect(ana.dialog.locator(".notice")).to_be_empty()
    ana.page.keyboard.press("Enter")
    top = ana.dialog.bounding_box()["y"]
    ana.page.keyboard.type("Juggling\nlockp")
    expect(ana.dialog.locator(".ideas button")).to_have_count(1)
    assert ana.dialog.bounding_box()["y"] == pytest.approx(top, abs=1)
    ana.tap("Lockpicking")
    ana.page.reload()
    ana.sees("2 skills so far")
    ana.tap("Close", "Make your character")
    expect(ana.dialog.get_by_label("Skills")).to_have_value("Juggling, Lockpicking, ")
    ana.tap("Create")
    assert [skill.name for skill in gm.sheet("Mira").skills] == ["Juggling", "Lockpicking"]


def test_the_log_pages_back_keeps_its_place_and_follows_changes(hosted, gm):
    gm.do(*(f"line {number}." for number in range(50)))
    ana = hosted.phone("Ana")
    expect(ana.log).not_to_contain_text("line 0.")
    ana.tap("Earlier")
    first = ana.log.get_by_text("line 0.")
    first.scroll_into_view_if_needed()
    place = first.bounding_box()["y"]
    gm.do("a slip", "/undo", "news")
    ana.sees("GM: news", "Newest")
    expect(ana.log).not_to_contain_text("a slip")
    assert first.bounding_box()["y"] == pytest.approx(place, abs=1)
    ana.tap("Newest")
    expect(ana.log.get_by_text("news")).to_be_in_viewport()


def test_a_call_alerts_a_player_unless_they_have_turned_that_off(gm, ana):
    ana.page.evaluate("() => { window.buzzes = 0; navigator.vibrate = () => buzzes++; }")
    ana.tab("More")
    ana.page.get_by_label("When you are wanted").select_option("sound")
    gm.do("/call Mira leap")
    expect(ana.page).to_have_title("● Your roll · Test")
    ana.tap("Refuse")
    expect(ana.page).to_have_title("Test")
    ana.tab("More")
    ana.page.get_by_label("When you are wanted").select_option("off")
    ana.page.get_by_label("Colours").select_option("dark")
    gm.do("/call Mira duck")
    ana.sees("Mira: duck", within=ana.move)
    assert (ana.page.title(), ana.page.evaluate("buzzes")) == ("Test", 1)
    expect(ana.page.locator("html")).to_have_attribute("data-theme", "dark")


def test_talk_stays_on_the_phone_until_it_is_sent_and_a_command_is_completed(gm, ana):
    ana.box.fill("second thoughts")
    ana.box.fill("/rol")
    ana.tap("/roll")
    ana.page.keyboard.type("2d6\n")
    expect(ana.log.locator(".die")).to_have_count(2)
    ana.box.fill("é" * 40_000)
    ana.box.press("Enter")
    ana.sees("That is too long to send.")
    assert len(ana.box.input_value()) == 40_000
    assert not any("second" in json.loads(frame)["values"].get("text", "") for frame in ana.sent)


def test_talk_begun_in_private_is_held_back_once_when_the_party_is_together_again(ana, gm):
    gm.do("/scene The vault with=Mira private=yes")
    ana.sees("The vault")
    ana.box.fill("I kept the idol")
    gm.do("/scene The chapel with=Mira, Oskar")
    ana.sees("The chapel")
    ana.box.press("Enter")
    ana.sees("would now go to everyone")
    assert kinds(gm, "say") == []
    ana.box.press("Enter")
    ana.sees("Ana: I kept the idol")


def test_a_closed_table_keeps_no_tap_for_later(hosted, ana, gm):
    gm.do("/call Mira leap")
    ana.sees("leap")
    hosted.ask(StopHosting())
    expect(ana.page.locator("#offline")).to_contain_text("hosting")
    ana.button("Roll!").click()
    ana.box.fill("one")
    ana.box.press("Enter")
    expect(ana.box).to_have_value("one")
    hosted.ask(StartHosting(port=hosted.port, web=True, web_port=urlsplit(ana.page.url).port))
    expect(ana.page.locator("#offline")).to_be_empty()
    ana.box.press("Enter")
    ana.sees("Ana: one")
    assert gm.view.pending and kinds(gm, "check") == []
