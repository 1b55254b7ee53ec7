import asyncio
from contextlib import closing

from rich.cells import cell_len

from nkr_tui.game.commands.log import Say
from nkr_tui.game.entries import Entry
from nkr_tui.game.events import Event
from nkr_tui.storage.store import Store
from nkr_tui.tui.widgets.log_view import MOST_HELD
from tests.tui.driver import seated

AWKWARD = ["[/", "[b]", "[@click=app.quit]x[/]", "<script>", "=1+1", "O'Hare", 'Jinx "Chef" III']


def chatter(game, count):
    for number in range(count):
        game.gm.request(Say(text=f"line {number}."))


async def test_scrolled_up_the_log_stays_put_and_says_there_is_more(ford):
    chatter(ford, 100)
    async with seated(ford) as screen:
        await screen.press("4", "pageup")
        before = screen.table.log_pane.lines[1:-1]
        ford.seat("Ana").do("/roll d6 luck", "/roll d6 more luck")
        await screen.see("2 new below")
        assert screen.table.log_pane.lines[1:-1] == before
        await screen.press("end")
        assert screen.pane("log").count("more luck") == 1
        assert "below" not in screen.text


async def test_a_long_log_scrolls_from_end_to_end_with_nothing_twice_or_missing(game):
    count = MOST_HELD + 150
    chatter(game, count)
    async with seated(game) as screen:
        await screen.press("4")
        for key in ("pageup", "pagedown"):
            seen = set()
            for _ in range(count // 28 + 2):
                numbers = [int(w[:-1]) for w in screen.pane("log").split() if w.endswith(".")]
                assert numbers == list(range(numbers[0], numbers[-1] + 1))
                seen.update(numbers)
                await screen.press(key)
            assert seen == set(range(count))
        assert len(screen.table.log_pane.entries) <= MOST_HELD


async def test_users_text_stays_text_after_reopening(game):
    for name in AWKWARD:
        game.gm.do(f"/pc {name}", f"/note {name}\x1b[31m!")
    game.restart()
    async with seated(game) as screen:
        for name in AWKWARD:
            assert name in screen.pane("party")
            assert f"GM notes: {name}!" in screen.pane("log")
        await screen.press("r")
        assert all(name in screen.text for name in AWKWARD)
        assert "\x1b" not in screen.text


async def test_wide_and_combining_names_line_up(game):
    game.gm.do(
        "/pc 李雷 skills=书法", "/pc Zoe\u0308", "/pc 🐉 Drake", "/scene 桥", "/check 李雷 +书法"
    )
    async with seated(game) as screen:
        rows = [row for row in screen.text.split("\n")[2:16] if row.startswith("│")]
        assert "Zoë" in screen.text
        assert {cell_len(row[: row.index("││")]) for row in rows} == {31}


async def test_a_selected_message_can_be_taken_back_and_a_roll_narrated(ford):
    ford.gm.do("oops", "/check Mira dice=15,12")
    async with seated(ford) as screen:
        await screen.press("4", "n", ("She jumps.",), "enter", "up", "up", "x")
        assert "She jumps." in screen.pane("log")
        assert "oops" not in screen.pane("log")
        await screen.press("U")
        assert "oops" in screen.pane("log")


async def test_typing_drops_no_key_in_a_long_session_while_others_roll(game):
    game.table.close()
    with closing(Store(game.folder)) as store:
        first = next(store.archive.backwards()).entry.id + 1
        for page in range(first, first + 10_000, 100):
            lines = (
                Entry(id=id, kind="say", author="GM", text="on") for id in range(page, page + 100)
            )
            store.append([Event(entry=entry) for entry in lines])
    game.restart()
    ana, words = game.seat("Ana"), "the quick brown fox, 123 times over. " * 8
    async with seated(game) as screen:
        rolling = asyncio.create_task(asyncio.to_thread(ana.do, *["/roll d6"] * 30))
        await screen.press("t", (words,), "enter")
        await rolling
    assert [entry.text for entry in game.gm.entries if "fox" in entry.text] == [words.strip()]
