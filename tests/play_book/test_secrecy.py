"""No word of the book reaches a player until it is read aloud or shown."""

import re

import pytest

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.commands.book import WritePage
from nkr_tui.game.grammar.complete import complete
from nkr_tui.game.grammar.parse import VERBS
from nkr_tui.game.seats import PUBLIC, Seat
from nkr_tui.game.view import book_file_names
from nkr_tui.journal.exports import ENDINGS
from nkr_tui.link.queries import ReadBookFile, ShowPlayersView
from nkr_tui.link.wire import write_message
from nkr_tui.present.forms.book import written
from tests.play_book.plain import typed
from tests.support import run_nkr
from tests.tui.driver import seated

ANA = Seat(name="Ana", role="player")
BEN = Seat(name="Ben", role="player")


def secrets_in(text):
    return set(re.findall(r"zz[a-z]{3,}", text.lower()))


async def play(game):
    await typed(
        game,
        "/read",
        "/show The letter",
        "/pin zzpinned",
        "/thread zzopen",
        "/done who rang",
        "/table Zztreasure to=gm",
        "/run Zzslip Mira",
        "/prep Zzhall",
        "/prep",
        "/scene Zzhall as=Upstairs",
        "/end",
        "/session end",
        "/session new",
    )


async def test_nothing_that_is_sent_to_a_player_holds_a_secret(game, adventure):
    seats = [game.seat("Ana"), game.seat("Sam", "spectator")]
    game.gm.do("/pc Mira player=Ana", f"/import {adventure}")
    game.gm.do("/scene Zzcrypt of the Lich as=A damp cave")
    await play(game)
    assert secrets_in(game.gm.log) > {"zzpinned", "zzfile", "zzhall"}
    for seat in (*seats, game.seat("Late")):
        assert "Dust lies" in seat.log
        assert not seat.view.book.pages
        sent = b"".join(map(write_message, seat.updates)).decode()
        assert "the old house" in sent
        assert secrets_in(sent + seat.log) == set()


async def test_no_command_completion_or_error_gives_a_secret_away(crypt):
    await play(crypt)
    view = crypt.seat("Ana").view
    verbs = [name for name in VERBS if name not in ("quit", "menu", "note", "w", "say")]
    lines = [f"/{verb} {start}" for verb in verbs for start in ("", "zz", "zzhall"[:4])]
    offered = " ".join(it.word for line in lines for it in complete(line, view))
    assert "The letter" in offered
    said = await typed(crypt, *lines, seat=ANA)
    assert "Come to the old house" in said or "The letter" in said
    assert secrets_in(offered + said) == set()


async def test_no_export_or_story_holds_a_secret(crypt):
    await play(crypt)
    forms = [["--format", form] for form in ENDINGS] + [["--story"], ["--story", "--as", "Ana"]]
    for options in forms:
        done = run_nkr("log", "Test", *options)
        assert "Dust lies" in done.stdout
        assert secrets_in(done.stdout + done.stderr) == set()


def test_only_the_gm_can_fetch_the_book_and_not_in_the_players_view(crypt):
    query = ReadBookFile(name=book_file_names(crypt.gm.view.state)[0])
    crypt.gm.request(ShowPlayersView(on=True))
    for seat in (crypt.gm, crypt.seat("Ana"), crypt.seat("Sam", "spectator")):
        with pytest.raises(Refusal):
            seat.request(query)


async def test_the_players_view_takes_the_book_off_the_gms_screen(crypt):
    async with seated(crypt) as screen:
        await screen.see("Zzadvice")
        await screen.press("5", "v")
        await screen.see("PLAYERS' VIEW")
        for keys in ((), ("5",), ("B",), (("/find zz",), "enter"), ("escape", ("/page ",))):
            await screen.press(*keys)
            assert secrets_in(screen.text) == set()


async def test_a_handout_is_kept_as_it_was_shown_by_those_it_went_to(crypt, adventure):
    crypt.gm.do("/show the letter to=Ana")
    assert [it.title for it in crypt.seat("Ana").view.handouts] == ["The letter"]
    assert crypt.seat("Ben").view.handouts == crypt.seat("Sam", "spectator").view.handouts == []
    adventure.write_text(adventure.read_text().replace("Come to", "Hurry to"))
    crypt.gm.do(f"/import {adventure}", "/show The letter to=Ben as=A torn note")
    crypt.restart()
    assert "Come to the old house, and bring The map." in await typed(
        crypt, "/page the l", seat=ANA
    )
    assert "Hurry to the old house" in await typed(crypt, "/page a torn", seat=BEN)
    crypt.gm.do("/show The letter")
    for seat in (ANA, PUBLIC):
        assert "Hurry to" in await typed(crypt, "/page The letter", seat=seat)


async def test_a_link_in_a_handout_leads_only_to_another_that_is_held(crypt):
    crypt.gm.do("/show The letter")
    async with seated(crypt, ANA) as screen:
        await screen.shortcut("B")
        await screen.press("1")
        assert "1 The map" not in screen.text
        await screen.press("escape")
        crypt.gm.do("/show The map")
        await screen.see("The map")
        await screen.shortcut("B")
        await screen.press("2")
        await screen.see("1 The map")
        await screen.press("1")
        await screen.see("North is up.")


def test_a_part_of_a_title_shows_nothing(crypt):
    with pytest.raises(Refusal, match="Did you mean The letter"):
        crypt.gm.do("/show The let")
    with pytest.raises(Refusal, match="Did you mean Zzhall"):
        crypt.gm.do("/scene Zzha")
    crypt.gm.do("/scene Zzha page=no")
    assert (crypt.gm.view.encounter.title, crypt.gm.view.place) == ("Zzha", None)
    with pytest.raises(Refusal, match="give it whole: Zztreasure"):
        crypt.gm.do("/table Zztrea")


async def test_a_page_written_in_plain_mode_stays_private_across_empty_lines(crypt):
    await typed(crypt, "/write Fresh", "zzone", "", "> zztwo", ".")
    assert crypt.gm.view.book.named("Fresh")[0].text.strip() == "zzone\n\n> zztwo"
    assert secrets_in(crypt.seat("Ana").log) == set()


@pytest.mark.parametrize("gap", ["", "\n", "\n\n"])
def test_front_matter_stays_hidden_when_something_is_typed_above_it(game, gap):
    game.gm.request(WritePage(title="Inn", text="---\ntruth: zzkiller\n---\n\nA warm inn."))
    [page] = game.gm.view.book.pages.values()
    game.gm.request(written(page, "Inn", f"It rains.{gap}{page.text}"))
    game.gm.do("/show Inn")
    shown = repr(game.seat("Ana").view.handouts)
    assert "It rains." in shown and "A warm inn." in shown and "zz" not in shown
