"""What a browser's seat does with each frame, against a real table."""

import asyncio
import json
import re
import time

import pytest

from nkr_tui.game.commands.campaign import UseRuleset
from nkr_tui.present.panes.anywhere import ANYWHERE
from nkr_tui.rules.loading import bundled_sources
from nkr_tui.web import seat, views
from tests.web.adventure import import_book
from tests.web.frames import Frames

TRACKS = """
[[tracks]]
name = "Doom"
size = 4

[[tracks]]
name = "Luck"
size = 5
start = 1
players = true
"""


@pytest.fixture
async def ana(game, gm):
    gm.do("/pc Mira player=Ana skills=Charm items=20 arrows, +1 Rope", "/pc Oskar player=Ben")
    gm.do("/scene The ford")
    return await Frames(game, "Ana").open()


def count(gm, kind):
    return sum(entry.kind == kind for entry in gm.entries)


def about(entry, do="about"):
    return {"part": "log", "do": do, "values": {"entry": str(entry.id)}}


async def test_the_second_of_a_double_tap_does_nothing_and_says_nothing(gm, ana):
    gm.do("/call Mira leap")
    await ana.catch_up()
    roll = ana.button("move", "Roll!")
    await ana.send(roll)
    gm.do("/call Mira leap")
    await ana.catch_up()
    assert "notice" not in await ana.send(roll)
    await ana.tap("talk", "Free dice")
    dice = ana.form("dialog", formula="2d6")
    await ana.send(dice)
    await ana.send(dice)
    assert (count(gm, "check"), count(gm, "dice"), len(gm.view.pending)) == (1, 1, 1)


async def test_a_stale_tap_is_refused_once_the_terms_have_changed(game, gm, ana):
    gm.do("/call Mira leap")
    await ana.catch_up()
    roll = ana.button("move", "Roll!")
    game.seat("Ana").do("/stunt disarm")
    # The first time, the change has not yet reached the seat.
    for _ in range(2):
        answer = await ana.send(roll)
        assert answer["notice"]["trouble"] and not answer["answer"]["done"]
    assert not count(gm, "check") and "disarm" in ana.text("move")


async def test_a_line_that_is_sent_again_is_said_once_even_after_a_restart(game, gm, ana):
    line = ana.form("talk", text="hello") | {"id": "same"}
    await ana.send(line)
    ana.seat.close()
    await ana.reopen()
    assert (await ana.send(line))["answer"] == {"id": "same", "done": True}
    restarted = await Frames(game, "Ana").open()
    assert not (await restarted.send(line))["answer"]["done"]
    assert count(gm, "say") == 1


async def test_a_tap_that_a_dropped_socket_cut_short_is_done_again_only_if_that_is_safe(gm, ana):
    async def cut_short(frame):
        sending = asyncio.create_task(ana.send(frame))
        await asyncio.sleep(0)
        sending.cancel()
        await asyncio.wait([sending])
        ana.seat.close()
        await ana.reopen()
        return await ana.send(frame)

    answer = await cut_short(ana.form("talk", text="/roll 1d6") | {"id": "roll"})
    assert (answer["notice"]["text"], count(gm, "dice")) == (seat.INTERRUPTED, 1)
    await cut_short(ana.form("reading", words="ford") | {"id": "search"})
    assert "The ford" in ana.text("dialog")


async def test_a_draft_and_a_dialog_outlive_the_socket(gm, ana):
    await ana.tap("move", "Ask for a roll", "Charm")
    await ana.tap("move", "Add modifier")
    form = ana.form("dialog", text="+2 moonlight")
    ana.seat.close()
    await ana.reopen()
    await ana.send(form)
    await ana.tap("move", "Ask the GM")
    assert [it.label for it in gm.view.pending[0].entry.roll.factors] == ["Charm", "moonlight"]
    await ana.tap("move", "Withdraw")
    assert not gm.view.pending


@pytest.mark.parametrize(
    "change",
    [
        {"part": "kitchen"},
        {"extra": 1},
        {"values": {"text": 1}},
        {"values": {"text": "no audience"}},
        {"id": "x" * 100},
        {"part": "log", "do": "about", "values": {"entry": "x"}},
    ],
)
async def test_a_frame_that_is_not_understood_is_refused(gm, ana, change):
    before = gm.entries
    with pytest.raises(ValueError):
        await ana.send(ana.form("talk", text="hi") | change)
    assert gm.entries == before


async def test_a_choice_or_an_audience_that_was_not_offered_is_refused(gm, ana):
    for to in ("{", '["Nobody"]'):
        assert not (await ana.say("psst", to))["answer"]["done"]
    await ana.tap("talk", "Free dice")
    with pytest.raises(ValueError):
        await ana.submit(secret="Yes")
    assert gm.last.kind == "scene"


async def test_only_what_has_changed_is_sent_and_nothing_for_a_secret(gm, ana):
    await ana.catch_up()
    ana.received.clear()
    gm.do("/note a secret", "/npc Lurker hidden=yes", "hello", "/clock Dusk 4")
    await ana.catch_up()
    said, clock, _ = ana.received
    assert (said["parts"], len(said["news"]["entries"])) == ({}, 1)
    assert list(clock["parts"]) == ["encounter"]


async def test_seats_that_see_an_entry_differently_are_each_sent_their_own(game, gm, ana):
    ben = await Frames(game, "Ben").open()
    gm.do("/npc Wolf", "/check Wolf pounce vs=Mira dice=3")
    for page in (ana, ben):
        await page.catch_up()
    mine, theirs = (page.received[-2]["news"]["entries"][-1] for page in (ana, ben))
    assert "You win" in mine and "You win" not in theirs


async def test_pasted_commands_run_in_turn_and_a_refusal_gives_back_the_rest(gm, ana):
    answer = await ana.say("/roll 1d6\n/nonsense\n/roll 1d8")
    assert answer["line"] == "/nonsense\n/roll 1d8"
    assert count(gm, "dice") == 1


async def test_a_typed_whisper_or_note_goes_on_and_its_lines_are_never_commands(gm, ana):
    to = (await ana.say("/w Ben psst"))["audience"]
    await ana.say("/roll 1d6", to["value"])
    assert [(it.text, it.audience) for it in gm.entries[-2:]] == [
        ("psst", ("Ana", "Ben")),
        ("/roll 1d6", ("Ana", "Ben")),
    ]
    await ana.say("remember", (await ana.say("/note"))["audience"]["value"])
    assert gm.last.kind == "note"


async def test_an_entry_is_starred_taken_back_and_brought_back(gm, ana):
    await ana.say("a slip")
    said = gm.last
    await ana.send(about(said))
    await ana.tap("dialog", "Star")
    assert gm.last.starred
    await ana.send(about(said))
    await ana.tap("dialog", "Take back")
    assert not count(gm, "say")
    await ana.tap("menu", "Redo")
    assert gm.last.text == "a slip"
    gm.do("/note unseen")
    assert "taken back" in (await ana.send(about(gm.last)))["notice"]["text"]


async def test_items_are_used_given_and_taken_from_the_stash(gm, ana):
    await ana.tap("sheets", "arrows", "Use")
    await ana.submit(text="3")
    await ana.tap("sheets", "Rope", "Give", "stash")
    assert re.search("17 arrows.*stash.*Rope", ana.text("sheets"))
    await ana.tap("sheets", "Rope", "Give", "Oskar")
    assert [it.name for it in gm.sheet("Oskar").items] == ["Rope"]


async def test_a_player_moves_only_a_track_that_is_theirs_to_move(new_game, tmp_path):
    rules = tmp_path / "luck.toml"
    rules.write_text(bundled_sources()["nkr-d20"] + TRACKS, encoding="utf-8")
    game = new_game(rules, "Lucky")
    game.gm.do("/pc Mira player=Ana skills=Charm", "/pc Oskar player=Ben")
    ana = await Frames(game, "Ana").open()
    for _ in range(2):
        await ana.tap("sheets", "Luck +1")
    await ana.tap("sheets", "Charm", "Build check")
    assert "Luck 3/5" in ana.text("sheets") and "Charm +1" in ana.text("move")
    assert len(ana.parts["sheets"].select(".own .track")) == 2
    assert len(ana.parts["sheets"].select(".track:has(button)")) == 1
    assert not ana.parts["sheets"].select(".sheet:not(.own) button")


async def test_handouts_are_kept_and_link_to_each_other(gm, ana):
    import_book(gm)
    gm.do("/show The map", "/show The letter")
    await ana.send(about(gm.last, "open"))
    page = ana.parts["dialog"]
    assert (page.strong.text, page.td.text) == ("dusk", "low")
    assert [link.text for link in page.select("a")] == ["The map"]
    await ana.tap("dialog", "The map")
    assert "mill" in ana.text("dialog")
    await ana.tap("dialog", "Back", "Close")
    await ana.tap("reading", "The letter")
    assert "dusk" in ana.text("dialog")


async def test_the_log_is_searched_and_read_by_session(gm, ana):
    gm.do("/check Mira leap the weir", "other talk")
    await ana.submit("reading", words="weir")
    assert ana.parts["dialog"].select(".die") and "other talk" not in ana.text("dialog")
    await ana.tap("reading", "Session 1", "Read its whole log")
    assert "other talk" in ana.text("dialog")


async def test_everything_in_the_menus_can_be_done(game, gm, ana):
    await ana.say("something to undo")
    for page in (ana, await Frames(game, "Sam", "spectator").open()):
        for part in ("menu", "reading"):
            for button in page.parts[part].select("button[data-do]"):
                await page.tap(part, button.span.contents[0])
    assert ANYWHERE["rules"].description in ana.text("menu")


async def test_a_blind_roll_and_a_private_encounter_are_shown_as_such(gm, ana):
    gm.do("/call Mira listen -2 zzfog blind=yes")
    await ana.catch_up()
    await ana.tap("move", "Roll!")
    assert count(gm, "check") == 1
    assert not re.search('zzfog|class=."die', json.dumps(ana.received))
    gm.do("/scene The cellar with=Mira private=yes")
    await ana.catch_up()
    assert ana.parts["talk"].option.text == "Say to GM and Ana"
    assert "Private" in ana.text("encounter")


async def test_a_second_call_does_not_take_the_place_of_a_result(gm, ana):
    gm.do("/pc Pell player=Ana", "/call Pell duck", "/call Mira leap")
    await ana.catch_up()
    await ana.tap("move", "Roll!")
    assert "Roll!" not in ana.text("move")
    await ana.tap("move", "See what is waiting")
    await ana.tap("move", "Roll!")
    assert count(gm, "check") == 2


async def test_what_was_missed_is_told_after_an_absence_but_not_after_a_nap(gm, ana, monkeypatch):
    await ana.say("/rules")  # a page that was left open does not keep it back
    for seconds, told in ((60, False), (seat.AWAY_SECONDS + 60, True)):
        ana.seat.close()
        gm.do(f"/scene Later by {seconds}", "/check Oskar swim")
        monkeypatch.setattr(seat, "time", lambda seconds=seconds: time.time() + seconds)
        await ana.reopen()
        monkeypatch.setattr(seat, "time", time.time)
        assert ("Since you were last here" in ana.text("dialog")) == told


async def test_a_spectator_is_shown_the_latest_and_can_change_nothing(game, gm, ana):
    import_book(gm)
    tv = await Frames(game, "TV", "spectator").open()
    for line, shown in (
        ("/call Mira leap", "Waiting for Ana"),
        ("/accept", "% chance"),
        ("/show The map", "mill"),
        ("/show The letter to=Ana", "mill"),
        ("/scene The weir", "The weir"),
    ):
        gm.do(line)
        await tv.catch_up()
        assert shown in tv.text("display")
    assert not any(tv.parts[it].select("button") for it in ("move", "sheets", "awaited"))
    assert "only watch" in (await tv.say("boo"))["notice"]["text"]


def test_the_pages_load_only_their_own_files_and_have_nothing_inline():
    name = "<b>Ana</b>"
    pages = [views.seat_page(), views.joining_page()]
    for page in (*pages, views.knocking_page(name), views.refusal_page(name)):
        assert not re.search(r"<style|style=| on\w+=|<script(?![^>]*src=)|<b>Ana", page)
        for address in re.findall(r'(?:src|href)="([^#"]+)"', page):
            assert address == "/" or views.static_file(address.removeprefix("/static/"))
    assert views.static_file("../views.py") is None


@pytest.mark.parametrize("line", ["/note zzmine", "/w gm zzmine", "/roll d20 zzmine to=gm"])
async def test_what_is_meant_for_other_ears_is_not_whispered(gm, ana, line):
    to = (await ana.say("/w Ben psst"))["audience"]
    assert "still open" in (await ana.say(line, to["value"]))["notice"]["text"]
    assert gm.last.text == "psst"


async def test_a_player_is_asked_before_leaving_the_loser_dead(gm, ana):
    gm.do("/npc Thug", "/check Mira stab fight=Thug harm=chosen dice=19")
    await ana.catch_up()
    await ana.tap("move", "Leave the loser dead")
    assert gm.sheet("Thug").harm == "unharmed"
    await ana.tap("dialog", "Yes")
    assert gm.sheet("Thug").harm == "dead"


async def test_a_waiting_fate_is_still_drawn_after_the_ladder_has_changed(gm, ana):
    gm.do("/npc Thug", "/check Mira stab fight=Thug harm=chosen dice=19")
    gm.request(UseRuleset(name="nkr-d20", source=bundled_sources()["nkr-horror"]))
    assert "downed" not in gm.view.ruleset().harm.names
    await ana.catch_up()
    await ana.tap("move", "Leave the loser unharmed")
    assert not gm.view.pending
