"""A note or a whisper lasts until Esc, and nothing in it reaches anyone else."""

from random import Random

import pytest
from textual import events

from nkr_tui.game.seats import GM, Seat
from tests.tui.driver import seated

ANA = Seat(name="Ana", role="player")
RAW = {"\r": "enter", "\n": "ctrl+j", "\t": "tab"}


def raw(text):
    """The keys that a paste becomes in a terminal without bracketed paste."""
    return [RAW.get(character, (character,)) for character in text]


def bar_row(screen):
    return screen.text.split("\n")[-2].strip()


def said(game, count):
    return [(entry.text, entry.audience) for entry in game.gm.entries[-count:]]


@pytest.mark.parametrize(
    ("keys", "prefix", "audience"),
    [
        (["N"], "NOTE to GM only ›", ()),
        ([("/note ",)], "NOTE to GM only ›", ()),
        ([("/note",), "enter"], "NOTE to GM only ›", ()),
        (["t", ("\u200b／note\u3000",)], "NOTE to GM only ›", ()),
        (["W", ("ana",), "enter"], "WHISPER to GM and Ana ›", ("Ana",)),
        ([("/w Mira ",)], "WHISPER to GM and Ana ›", ("Ana",)),
        ([("/w An",), "tab"], "WHISPER to GM and Ana ›", ("Ana",)),
        ([("/w Ana, Ben:",)], "WHISPER to GM, Ana and Ben ›", ("Ana", "Ben")),
    ],
)
async def test_every_line_is_private_until_escape(ford, keys, prefix, audience):
    async with seated(ford, size=(80, 24)) as screen:
        await screen.press(*keys)
        assert bar_row(screen) == prefix
        await screen.press(*raw("At the inn:\r\n\r\n\t/roll 2d6\nThe\tmayor\r"))
        await screen.paste("one\r\n/say two")
        await screen.press("enter", "escape", "t", ("aloud",), "enter")
        assert bar_row(screen) == "›"
    private = ["At the inn:", "/roll 2d6", "The mayor", "one\n/say two"]
    assert said(ford, 5) == [*((text, audience) for text in private), ("aloud", None)]


async def test_joiners_can_be_typed(ford):
    text = "می\u200cروم 👩\u200d🚀"
    async with seated(ford) as screen:
        await screen.press("N", (text,), "enter")
    assert ford.gm.last.text == text


async def test_the_bar_changes_colour(ford):
    async with seated(ford) as screen:
        await screen.press("t")
        public = screen.app.screen.get_style_at(100, 34).bgcolor
        await screen.press(("/note ",))
        assert screen.app.screen.get_style_at(100, 34).bgcolor != public
        assert screen.app.screen.get_style_at(1, 34).reverse


async def test_a_paste_stays_private_from_its_first_private_line(ford):
    async with seated(ford) as screen:
        await screen.paste("The door opens.\n／note a trap\n/roll 2d6\nspikes")
        await screen.press("enter", ("more",), "enter")
    assert said(ford, 3) == [
        ("The door opens.", None),
        ("a trap\n/roll 2d6\nspikes", ()),
        ("more", ()),
    ]


async def test_a_name_that_may_go_on_is_not_yet_an_audience(ford):
    ford.gm.do("/pc Ana Maria player=Cy")
    async with seated(ford) as screen:
        await screen.press(("/w Ana ",))
        assert "to GM" not in screen.text
        await screen.press(("Maria: psst",), "enter")
    assert said(ford, 1) == [("psst", ("Cy",))]


async def test_a_paste_after_a_misspelt_name_goes_nowhere(ford):
    before = ford.gm.last
    async with seated(ford) as screen:
        await screen.press(*raw("/w Anna one\r\r/say two\rthree\r"))
        assert "no player called" in screen.text
    assert ford.gm.last == before


async def test_each_audience_has_its_own_history(ford):
    async with seated(ford) as screen:
        await screen.press("t", *raw("aloud\r/note sent\runsent"), "escape", "t", "up", "up")
        assert bar_row(screen) == "› aloud"
        await screen.press("escape", ("/w Ben ",), "up")
        assert screen.table.bar.text == ""
        await screen.press("escape", "N", "up")
        assert screen.table.bar.text == "unsent"
        await screen.press("up", "up")
        assert screen.table.bar.text == "sent"


async def test_the_players_view_forgets_conversations(ford):
    async with seated(ford) as screen:
        await screen.press("N", *raw("xyzzy\r"), "escape", "v", "N", "up")
        assert "xyzzy" not in screen.text
        assert "Whoever can see this screen" in screen.text


async def test_a_call_waits_for_escape(ford):
    async with seated(ford, ANA) as screen:
        await screen.shortcut("N")
        ford.gm.do("/call Mira leap")
        await screen.see("is waiting for you: press esc")
        await screen.press("enter", "enter", ("hm",), "enter")
        assert said(ford, 1) == [("hm", ("Ana",))]
        await screen.press("escape", "enter")
    assert ford.gm.last.kind == "check"


async def test_a_whisper_stays_with_its_player_or_is_refused(ford):
    async with seated(ford) as screen:
        await screen.press(("/w Mira ",))
        ford.gm.do("/pc Twin player=Ana", "/set Mira name=Myra player=Ben")
        await screen.see("Myra")
        await screen.press(*raw("one\r"))
        assert said(ford, 1) == [("one", ("Ana",))]
        ford.gm.do("/set Twin name=Gone player=Ben")
        await screen.see("Gone")
        await screen.press(*raw("two\r/say three\r"))
        assert "Ana is no longer at this table" in screen.text
        assert bar_row(screen) == "WHISPER to GM and Ana › two/say three"
    assert ford.gm.last.kind == "edit"


PIECES = (
    *("\r", "\n", "\r\n", "\r\r", "\t", "\r\t", " ", "zz", "t zz", "\u200b", "／say zz"),
    *("\r/say zz\r", "\n/roll 2d6 zz\n", "\r/w Ben zz\r", "\r/intent Mira zz\r", "\r/reveal\r"),
    *("\r/view\r", "\r/pc zz\r", "\r/undo\r"),
)
KEYS = ("up", "down", "home", "shift+tab", "ctrl+p", "ctrl+u", "backspace", "pageup", "f2")


@pytest.mark.parametrize(
    ("seat", "opening"),
    [(GM, ["N"]), (GM, [("/w Ana ",)]), (ANA, [("/note ",)]), (ANA, ["W", "enter", "1"])],
    ids=["gm-key", "gm-typed", "player-typed", "player-key"],
)
async def test_nothing_typed_or_pasted_in_private_reaches_another_seat(ford, seat, opening):
    random = Random(f"{seat.name}{opening}")
    others = [ford.seat("Ben"), ford.seat("Di", "spectator")]
    ford.gm.do("/call Mira leap")
    async with seated(ford, seat, size=(80, 24)) as screen:
        screen.app.change_settings(screen.app.settings.but(keys={"table.talk": "f2"}))
        await screen.press(*opening)
        before = [(other.entries, len(other.updates)) for other in others]
        for _ in range(12):
            text = "".join(random.choices(PIECES, k=4))
            await screen.press(*raw(text[: len(text) // 2]))
            match random.randrange(4):
                case 0:
                    await screen.click(random.choice(("Log", "Party", "leap")))
                case 1:
                    screen.app.post_message(events.AppBlur())
                case 2:
                    screen.app.post_message(events.Paste(text))
                case _:
                    await screen.press(*random.choices(KEYS, k=3))
            await screen.press(*raw(text[len(text) // 2 :]), "enter")
            assert [(other.entries, len(other.updates)) for other in others] == before
            assert bar_row(screen).startswith(("NOTE to GM", "WHISPER to GM"))
    assert "zz" in ford.gm.log


async def test_talk_begun_in_private_is_held_back_once_when_others_could_hear(ford):
    ford.gm.do("/scene The vault with=Mira private=yes")
    async with seated(ford, Seat(name="Ana", role="player")) as screen:
        await screen.press(("I kept the idol",))
        ford.gm.do("/scene The chapel with=Mira, Oskar")
        await screen.see("The chapel")
        await screen.press("enter")
        assert "would now go to everyone" in screen.text and ford.gm.last.kind == "scene"
        await screen.press("enter")
    assert ford.gm.last.text == "I kept the idol"
