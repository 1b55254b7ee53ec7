"""The cache of the index: it changes no answer, and shows no seat what it may not see."""

import os
import shutil
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

from nkr_tui.cli.local_campaigns import LocalCampaigns
from nkr_tui.common.refusal import Refusal
from nkr_tui.game.entries import ROLLS
from nkr_tui.game.seats import GM
from nkr_tui.journal.figures import figures_of
from nkr_tui.journal.filters import Filters
from nkr_tui.journal.index import words_of
from nkr_tui.journal.roll_counts import RollCounter
from nkr_tui.journal.saved_entries import as_saved
from nkr_tui.link.review_queries import Search
from nkr_tui.storage import cache, campaign_folder
from nkr_tui.storage.cache import CacheFile, Unusable, cache_folder
from nkr_tui.storage.opening import open_archive
from nkr_tui.storage.saves_folder import SavesFolder
from nkr_tui.table import search_index
from nkr_tui.table.table import Table
from tests.review.asking import SECRETS, ask, figures, found, outlines, play_with_secrets, search
from tests.support import ScriptedSeat, needs_unix, run_nkr
from tests.tui.driver import seated

WORDS = ("", "e", "雷", "lurker", "unseen", "poison", "moss", "critical", "grip", "the rope")
LINES = (
    "/npc Lurker rating=2 hidden=yes",
    "/set Lurker hidden=no",
    "/check Mira cut the rope +Knife vs=Lurker",
    "/check Oskar hold the rope dice=20",
    "/check Mira sneak +1 moss blind=yes dice=20,20",
    "/check Mira taste the poison to=gm dice=1",
    "/w Ben You smell poison",
    "/note 李雷 lies",
    "/scene Ford",
    "/scene Cellar with=Mira private=yes",
    "/roll 3d6",
    "/end",
    "/session new",
    "/undo",
    "/undo",
    "/redo",
)
# These act on any earlier entry.
MARKS = ("/reveal", "/reveal", "/void", "/star", "/remark a firm grip")


@pytest.fixture(autouse=True)
def small_files(monkeypatch):
    monkeypatch.setattr(campaign_folder, "PAGE_EVENTS", 3)
    monkeypatch.setattr(search_index, "PAGES_IN_A_FILE", 2)


def files_of(game):
    return sorted(cache_folder(game.folder).glob("0*"))


def long_game(game, word="gull"):
    """Its secrets are all in pages that are cached."""
    play_with_secrets(game)
    for number in range(3):
        game.gm.do("/session new", f"A {word} cries {number}", "/check Oskar wait", "/roll d6")
    return game


def from_index(seat):
    hits = [search(seat, f'"{word}"', limit=500) for word in WORDS]
    listed = {it.number: (it.first, it.last, it.rolls) for it in outlines(seat)}
    return [(it.count, list(it.entries)) for it in hits], listed, figures(seat)


def from_log(seat):
    """The same, from the entries that the seat is sent when it reads the log."""
    entries, counter, sessions = seat.entries, RollCounter(seat.view), {}
    hits = [[it for it in entries[::-1] if word in words_of(as_saved(it))] for word in WORDS]
    counter.add(entries)
    for entry in entries:
        first, _, rolls = sessions.get(entry.session, (entry.id, 0, 0))
        sessions[entry.session] = first, entry.id, rolls + (entry.kind in ROLLS)
    return [(len(it), it) for it in hits], sessions, figures_of(counter)


def assert_true_to_the_log(game):
    for seat in (game.gm, game.seat("Ana"), game.seat("Ben"), game.seat("Cy", "spectator")):
        assert from_index(seat) == from_log(seat)


@pytest.mark.parametrize("seed", range(int(os.getenv("NKR_GAMES", "3"))))
def test_every_seat_gets_what_its_own_log_holds_as_old_entries_change(game, seed):
    random = Random(seed)
    game.gm.do("/pc Mira player=Ana skills=Knife Work", "/pc Oskar player=Ben", "/session new")
    for _ in range(4):
        ana = game.seat("Ana")
        for _ in range(20):
            with suppress(Refusal):
                if (turn := random.random()) < 0.3:
                    game.gm.do(random.choice(MARKS), selected=random.choice(game.gm.entries).id)
                elif turn < 0.4:
                    ana.do(random.choice(["I take the rope", "/w GM I have poison", "/undo"]))
                else:
                    game.gm.do(random.choice(LINES))
        if random.random() < 0.5:
            game.restart()
        assert_true_to_the_log(game)
    assert len(files_of(game)) > 3


def test_a_reveal_and_its_undo_reach_what_the_gm_s_search_has_cached(game):
    long_game(game)
    [note] = search(game.gm, "ferryman").entries
    ana = game.seat("Ana")
    assert [search(ana, word).count for word in SECRETS] == [0] * len(SECRETS)
    game.gm.do("/reveal", selected=note.id)
    assert found(ana, "ferryman kind=notes") == ["The ferryman lies"]
    game.gm.do("/undo")
    game.restart()
    assert search(game.seat("Ana"), "ferryman").count == 0


def test_players_find_a_hidden_name_once_it_is_revealed(game):
    ana = long_game(game).seat("Ana")
    assert found(ana, "lurker") == []
    game.gm.do("/set Lurker hidden=no")
    assert found(ana, "lurker kind=checks") == ["cut the rope"]


def test_what_was_said_in_a_session_whose_start_was_undone_is_still_found(game):
    ana = long_game(game).seat("Ana")
    game.gm.do("/session new")
    ana.do("I take the oar", "/undo")
    game.gm.do("/undo")
    ana.do("/redo")
    assert found(ana, "oar") == ["I take the oar"]


def test_with_no_cache_the_newest_sessions_answer_first_and_then_it_is_kept(game):
    query = Search(filters=Filters(text="e"), limit=500)
    first, whole = ask(long_game(game).gm, query), search(game.gm, "e", limit=500)
    assert (first.complete, whole.complete) == (False, True)
    sessions = {entry.session for entry in first.entries}
    assert first.entries == tuple(it for it in whole.entries if it.session in sessions)
    made = [file.stat().st_ino for file in files_of(game)]
    game.restart()
    assert ask(game.gm, query) == whole
    assert [file.stat().st_ino for file in files_of(game)] == made != []


async def test_the_book_s_search_and_review_reach_the_oldest_entry_with_no_cache(game):
    async with seated(long_game(game)) as terminal:
        await terminal.shortcut("B")
        await terminal.press(("reeds",))
        await terminal.see("Arrows hiss")
    game.restart()
    shutil.rmtree(cache_folder(game.folder))
    async with seated(game) as terminal:
        await terminal.enter("/review kind=rolls")
        await terminal.see("8 entries match ━")


SPOILERS = {
    "deleted": lambda file, other: file.unlink(),
    "empty": lambda file, other: file.write_bytes(b""),
    "cut short": lambda file, other: os.truncate(file, file.stat().st_size * 2 // 3),
    "random": lambda file, other: file.write_bytes(Random(0).randbytes(file.stat().st_size)),
    "edited": lambda file, other: file.write_bytes(file.read_bytes().replace(b"rope", b"soap")),
    "another campaign's": lambda file, other: shutil.copy(other / file.name, file),
    "a folder": lambda file, other: (file.unlink(), file.mkdir()),
}


@pytest.mark.parametrize("how", SPOILERS)
def test_a_spoiled_cache_changes_no_answer(new_game, how):
    game, other = long_game(new_game()), long_game(new_game(name="Other"), "rope")
    search(other.gm, "")
    answers = from_log(game.gm), from_log(game.seat("Ana")), outlines(game.gm)
    for in_use in (True, False):
        for file in filter(Path.is_file, files_of(game)):
            SPOILERS[how](file, cache_folder(other.folder))
        if not in_use:
            game.restart()
        assert (from_index(game.gm), from_index(game.seat("Ana")), outlines(game.gm)) == answers


def test_a_change_to_any_byte_of_a_file_is_noticed(tmp_path):
    file, parts = CacheFile(tmp_path, "parts"), [b"head", b"", b"words"]
    assert file.write(b"stamp", parts).read([2, 1, 0]) == parts[::-1]
    path = cache_folder(tmp_path) / file.name
    sound = path.read_bytes()
    for at, byte in enumerate(sound):
        path.write_bytes(sound[:at] + bytes([byte ^ 1 << at % 8]) + sound[at + 1 :])
        with pytest.raises(Unusable):
            file.open(b"stamp").read([0, 1, 2])


def test_with_nowhere_to_keep_a_cache_the_answers_are_the_same(game, tmp_path):
    (tmp_path / "config").mkdir(exist_ok=True)
    (tmp_path / "config/cache").write_text("in the way")
    assert_true_to_the_log(long_game(game))


def test_a_campaign_put_in_another_s_place_is_indexed_anew(new_game):
    game, other = long_game(new_game()), long_game(new_game(name="Other"), "crow")
    assert search(game.gm, "gull kind=talk").count == 3
    for it in (game, other):
        it.table.close()
    shutil.rmtree(game.folder)
    with Table(other.folder.rename(game.folder)) as table:
        gm = ScriptedSeat(table, GM)
        assert [search(gm, f"{word} kind=talk").count for word in ("gull", "crow")] == [0, 3]


def test_other_code_does_not_use_the_cache(game, monkeypatch):
    search(long_game(game).gm, "")
    monkeypatch.setattr(cache, "_code_version", lambda: b"newer")
    game.restart()
    assert not ask(game.gm, Search(filters=Filters())).complete


def test_a_damaged_page_is_named_though_it_was_cached(game):
    search(long_game(game).gm, "")
    archive = open_archive(game.folder)
    game.table.close()
    page = game.folder / "log/000001.json"
    page.write_bytes(page.read_bytes().replace(b"Mira", b"Myra"))
    with pytest.raises(Refusal, match=r"000001\.json has been edited"):
        search_index.SearchIndex().reach(archive, GM, 1, 4)


def test_readers_of_two_moments_can_share_a_cache(game):
    """Each finds files with the other's marks, and replaces them while the other is reading."""
    [note] = search(long_game(game).gm, "ferryman").entries
    before = open_archive(game.folder)
    game.gm.do("/remark a firm grip", selected=note.id)

    def grips(archive):
        seat_index = search_index.SearchIndex().reach(archive, GM, 1, 4).seat_index
        return len([*seat_index.oldest_first(seat_index.find(Filters(text="grip"), 1, 4))])

    with ThreadPoolExecutor(4) as threads:
        assert [*threads.map(grips, [before, open_archive(game.folder)] * 20)] == [0, 1] * 20


def test_several_processes_make_one_cache_at_once(game):
    long_game(game).gm.do(*["A gull cries"] * 24)
    commands = [("log", "Test", "--search", "e"), ("stats", "Test", "--as", "Ben")] * 2
    with ThreadPoolExecutor(len(commands)) as threads:
        cold = [*threads.map(lambda command: run_nkr(*command), commands)]
    warm = [run_nkr(*command) for command in commands[:2]]
    assert [(it.returncode, it.stdout) for it in cold] == [(0, it.stdout) for it in warm] * 2
    assert files_of(game)
    assert "Arrows hiss" in warm[0].stdout
    assert [word for word in SECRETS if word in warm[0].stdout] == []
    assert "left out" in warm[0].stderr


def test_only_its_owner_can_read_the_cache_which_is_outside_the_campaign(game, monkeypatch, saves):
    needs_unix("file modes")
    monkeypatch.delenv("NKR_CONFIG")
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    monkeypatch.setenv("HOME", str(home := saves.with_name("home")))
    search(long_game(game).gm, "")
    folder = cache_folder(game.folder)
    assert folder.is_relative_to(home)
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    assert {stat.S_IMODE(file.stat().st_mode) for file in folder.iterdir()} == {0o600}


@pytest.mark.parametrize("how", ["deleted", "renamed", "removed by hand"])
def test_the_cache_goes_with_its_campaign(new_game, saves, how):
    game, other = long_game(new_game()), long_game(new_game(name="Other"))
    search(game.gm, "")
    game.table.close()
    assert files_of(game)
    if how == "deleted":
        SavesFolder(saves).delete(game.folder)
    elif how == "renamed":
        SavesFolder(saves).rename(game.folder, "New")
    else:
        shutil.rmtree(game.folder)
        search(other.gm, "")
    assert not cache_folder(game.folder).exists()


def test_the_demo_leaves_no_cache(saves, tmp_path):
    with LocalCampaigns(SavesFolder(saves)) as campaigns:
        gm = ScriptedSeat(campaigns.open_table(None)._table, GM)
        gm.do(*["A gull cries"] * 12)
        assert search(gm, "gull cries").count == 12
        assert [*tmp_path.glob("config/cache/*/*/0*")]
    assert [*tmp_path.glob("config/cache/*/*")] == []
