import pytest

from nkr_tui.cli.local_campaigns import LocalCampaigns
from nkr_tui.game.seats import GM, Seat
from nkr_tui.storage.saves_folder import SavesFolder
from nkr_tui.table.review_table import ReviewTable
from nkr_tui.tui.app import NkrApp, ReviewApp
from nkr_tui.tui.review import replay
from tests.review.asking import SECRETS, play_with_secrets
from tests.tui.driver import running, seated

SMALL = (80, 24)


@pytest.fixture
def played(game):
    game.gm.do(
        "/pc Mira player=Ana skills=Poetry",
        "/pc Oskar",
        "/session new The Ford",
        "/scene Ambush",
        "/clock Alarm 4",
        "/check Mira cut the rope dice=20",
        "/tick Alarm",
        "/set Oskar harm=injured",
        "/check Oskar hold the rope dice=2,3",
        "/session new The Crypt",
        "/rest",
        "/scene Stairs",
        "[b]Down[/] we go",
    )
    return game


def reviewing(game, size=(120, 36), seat=GM):
    return running(
        ReviewApp(game.table.link(seat), LocalCampaigns(SavesFolder(game.folder.parent))), size
    )


def pane(terminal, name):
    lines = terminal.app.screen.panes[name].lines
    return " ".join("".join(span.text for line in lines for span in line[1:-1]).split())


async def until(terminal, name, words, there=True):
    for _ in range(1000):
        if (words in pane(terminal, name)) == there:
            return
        await terminal.pilot.pause(0.02)
    pytest.fail(f"{words!r} in {name} is not {there}:\n{terminal.text}")


@pytest.mark.parametrize("size", [(120, 36), SMALL, (60, 24)])
async def test_a_hit_opens_in_its_context(played, size):
    async with reviewing(played, size) as terminal:
        await terminal.see("Session 1: The Ford")
        await terminal.press("/", ("rope kind=checks",))
        await terminal.see("2 entries match")
        await terminal.press("down", "enter")
        await until(terminal, "log", "▌Mira: cut the rope")
        assert "Alarm 1/4" in pane(terminal, "log")
        await terminal.press("escape", "escape")
        await terminal.see("Sessions")


async def test_the_panes_follow_the_replay_both_ways(played):
    async with reviewing(played, SMALL) as terminal:
        await terminal.see("Session 1: The Ford")
        await terminal.press("/", ("cut kind=checks",), "enter")
        await until(terminal, "encounter", "0/4")
        await terminal.press("down", "down")
        await until(terminal, "party", "injured")
        assert "1/4" in pane(terminal, "encounter")
        await terminal.press("up")
        await until(terminal, "party", "injured", there=False)
        await terminal.press("n", "n")
        await until(terminal, "encounter", "Stairs")
        assert "[b]Down[/] we go" in terminal.text


async def test_playing_stops_at_the_end_of_the_session(played, monkeypatch):
    monkeypatch.setattr(replay, "SECONDS_PER_ENTRY", 0.001)
    async with reviewing(played) as terminal:
        await terminal.see("Session 1: The Ford")
        await terminal.press("end", "space")
        await terminal.see("That is the end of the session.")
        assert terminal.app.screen.replay.selected_entry.text == "hold the rope"
        await until(terminal, "party", "injured")


async def test_filters_are_chosen_from_lists_and_more_hits_come_as_needed(played):
    played.gm.do(*(f"gull {number}" for number in range(45)))
    async with reviewing(played, SMALL) as terminal:
        await terminal.see("Session 1: The Ford")
        await terminal.press("w", ("osk",), "enter", "o", ("fail",), "enter")
        await terminal.see("1 entry matches")
        assert "hold the rope" in pane(terminal, "hits")
        await terminal.press("escape", "/", ("gull",))
        await terminal.see("45 entries match")
        assert len(terminal.app.screen.finder.hits.entries) < 20
        await terminal.press(*["down"] * 44)
        await until(terminal, "hits", "▌GM: gull 0")
        await terminal.press("/", (" who=Zed",))
        await terminal.see("There is no one called")


async def test_a_star_and_a_remark_are_saved_and_shown(played):
    async with reviewing(played) as terminal:
        await terminal.see("Session 1: The Ford")
        await terminal.press("/", ("hold kind=checks",), "enter", "*", "m", ("So close",), "enter")
        await until(terminal, "log", "GM adds: So close")
        await terminal.press("escape", "escape", "end", "right")
        await until(terminal, "sessions", "★ Oskar: hold the rope")
    [entry] = [entry for entry in played.gm.entries if entry.starred]
    assert (entry.text, entry.marks.remarks[0].text) == ("hold the rope", "So close")


async def test_review_says_that_it_is_read_only_while_the_campaign_is_played(played):
    with ReviewTable(played.folder) as table:
        async with running(ReviewApp(table.link()), SMALL) as terminal:
            await terminal.see("Session 1: The Ford")
            await terminal.press("*")
            await terminal.see("Review is read-only for now.")


async def test_figures_for_a_session_and_for_the_campaign(played):
    async with reviewing(played, SMALL) as terminal:
        await terminal.see("Session 1: The Ford")
        await terminal.press("f")
        await terminal.see("No dice have been rolled here yet.")
        await terminal.press("right")
        await terminal.see("Mira: Too few checks to tell")
        await terminal.press("end")
        await terminal.see("d20, real dice")


async def test_an_export_is_public_by_default_and_replaces_no_file(game, tmp_path, monkeypatch):
    play_with_secrets(game)
    monkeypatch.chdir(tmp_path)
    async with reviewing(game) as terminal:
        await terminal.see("Session 1: The Ford")
        await terminal.press("e", "right", "enter")
        await terminal.see("with public entries only")
        public = (tmp_path / "test-session-1-story.md").read_text(encoding="utf-8")
        await terminal.press("e", "right", "tab", "tab", "tab", "right", "enter")
        await terminal.see("already exists")
        await terminal.press("tab", ("mine",), "enter")
        await terminal.see("secrets included")
    assert "Arrows hiss" in public
    assert [word for word in SECRETS if word in public] == []
    assert (tmp_path / "test-session-1-story.md").read_text(encoding="utf-8") == public
    assert "ferryman" in (tmp_path / "mine.md").read_text(encoding="utf-8")


async def test_a_player_reviews_during_play_and_sees_no_secret(game):
    play_with_secrets(game)
    async with seated(game, Seat(name="Ana", role="player")) as terminal:
        await terminal.press("R")
        await terminal.see("Session 1: The Ford")
        assert "Export" not in terminal.text
        shown = ""
        asked = (["f", "enter"], ["escape", "w", "enter"], ["escape", "c", "enter"])
        for keys in (["enter"], *[["down"]] * 6, *asked):
            await terminal.press(*keys)
            await terminal.settle()
            shown += terminal.text
        assert "cut the rope vs unseen" in shown
        assert [word for word in SECRETS if word in shown] == []
        await terminal.press("escape", "/", ("poison",))
        await terminal.see("Nothing matches.")
        game.gm.do("No poison here", "/call Mira leap")
        await terminal.see("1 entry matches")
        await terminal.see("is waiting for you at the table")
        await terminal.press("tab", "q", "enter")
        await terminal.see("4 Log")


async def test_only_the_host_s_own_seat_exports(played, tmp_path):
    path = tmp_path / "log.txt"
    async with seated(played) as terminal:
        await terminal.press("t", (f"/export {path}",), "enter")
        await terminal.see("A remote seat cannot write files.")
    assert not path.exists()
    async with running(
        NkrApp(played.table.link(), LocalCampaigns(SavesFolder(tmp_path)))
    ) as terminal:
        await terminal.press("t", (f"/export {path}",), "enter")
        await terminal.see("Wrote ")
        await terminal.press(("/review rope",), "enter")
        await terminal.see("entries match")
    assert "cut the rope" in path.read_text(encoding="utf-8")


async def test_an_empty_campaign_can_be_reviewed(game):
    async with reviewing(game, SMALL) as terminal:
        await terminal.see("Nothing has been played yet.")
        await terminal.press("enter", "space", "tab", "down", "pageup", "end", "n", "*")
        await terminal.see("Select an entry first.")
