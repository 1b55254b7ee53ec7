import re
import time

import pytest

from nkr_tui.game.commands.book import WritePage
from nkr_tui.game.entries import Detail, Entry, Marks, Roll
from nkr_tui.game.seats import PUBLIC, Seat
from nkr_tui.game.state import State
from nkr_tui.game.story import Paragraph, tell
from nkr_tui.game.story_in_brief import in_brief
from nkr_tui.journal.exports import STORY_FORMS
from nkr_tui.journal.story import labelled
from nkr_tui.link.queries import ShowPlayersView
from nkr_tui.link.review_queries import TellMissed, TellStory
from nkr_tui.plain.session import PlainSession
from nkr_tui.storage.opening import open_archive
from nkr_tui.storage.sample import copy_sample
from nkr_tui.table import story_service
from nkr_tui.table.review_table import ReviewTable
from tests.hosting import markers
from tests.journal.test_exports import TRICKS, Page, as_read, play_with
from tests.review.asking import ask
from tests.review.test_screen import reviewing
from tests.support import ScriptedSeat, run_nkr
from tests.tui.driver import seated

ANA = Seat(name="Ana", role="player")


@pytest.fixture
def ford(game):
    game.gm.do("/pc Mira player=Ana", "/session new The crossing", "/scene Ford", "/npc Goblins")
    return game


def story(driver, public=False, **options):
    driver = ScriptedSeat(driver.table, PUBLIC) if public else driver
    told = ask(driver, TellStory(**{"first": 1, "last": 99, "with_prep": True} | options))
    return [labelled(paragraph) for paragraph in told.paragraphs if paragraph.style != "facts"]


def missed(driver):
    return [labelled(paragraph) for paragraph in ask(driver, TellMissed()).paragraphs]


def written(game, *options):
    done = run_nkr("log", "Test", "--saves", game.folder.parent, "--story", *options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_it_tells_what_decided_something_and_no_more(ford):
    gm, ana = ford.gm, ford.seat("Ana")
    gm.do("The river is high", "(back in five)", "What do you do?")
    ana.do("pass the crisps", "Is there a boat?")
    gm.do("Only a raft", "/check Mira whistle dice=20", "/roll 2d6")
    gm.do("/check Mira pole across stakes=the raft sinks dice=2")
    gm.do("/check Mira swim dice=15", "/narrate She makes the bank")
    ana.do("I never liked that raft", "/star")
    gm.do("/check Mira cheat dice=20", "/star", "/void", "A dragon lands", "/undo")
    gm.do("/check Mira duel fight=Goblins dice=1", "/end The goblins keep the ford")
    gm.do("/session end A wet day")
    *told, ending = story(ana)
    assert told == [
        "Session 1: The crossing",
        "A wet day",
        "Ford",
        "The river is high",
        "Ana: Is there a boat?",
        "Only a raft",
        "Mira: pole across → Failure. At stake: the raft sinks.",
        "Mira: swim → Success. She makes the bank.",
        "★ Ana: I never liked that raft",
        "Mira: duel, fighting Goblins → Critical failure. Mira is downed.",
    ]
    assert ending.startswith("The goblins keep the ford.")


def test_a_fall_that_was_saved_without_a_milestone_is_told():
    hurt = [Detail(text=text) for text in ("Ogre is injured", "Rats: none left")]
    blow = Entry(kind="check", who="Mira", roll=Roll(label="Success"), details=hurt)
    assert [it.words for it in tell([blow], State())] == ["Mira → Success. Rats: none left."]


def test_a_secret_roll_joins_the_story_once_it_is_revealed(ford):
    ford.gm.do("/check Mira stab fight=Goblins to=gm dice=20", "/narrate A quiet knife")
    assert story(ford.gm, public=True)[1:] == ["Ford"]
    assert story(ford.gm)[2] == "Not yet revealed"
    ford.gm.do("/reveal")
    *_, roll, fall = story(ford.gm, public=True)
    assert "A quiet knife" in roll and fall == "Goblins: downed."
    assert "Not yet revealed" not in story(ford.gm)


def test_a_place_that_runs_on_heads_the_next_session(ford):
    ford.gm.do("/session new", "Dawn comes")
    assert story(ford.gm, first=2, public=True) == ["Session 2", "Ford", "Dawn comes"]


def test_only_the_gm_gets_secrets_and_prep(ford):
    ford.gm.do("/set Goblins rating=1", *markers.SECRETS)
    ford.gm.do("/check Mira peer vs=zzlurker", "/star", "/session new")
    own = " ".join(story(ford.gm))
    for secret in ("zzgmnote", "zzoracle", "zzclock: 1 of 4", "zzlurker", "For the next session"):
        assert secret in own
    assert markers.MARKER.findall(str(story(ford.seat("Ana")))) == [markers.WHISPERED]
    public = story(ford.seat("Ben"))
    assert "something unseen" in str(public)
    assert not markers.MARKER.findall(str(public) + ford.seat("Ben").log)
    assert story(ford.gm, public=True) == public
    ford.gm.request(ShowPlayersView(on=True))
    assert story(ford.gm) == public


@pytest.mark.parametrize("form", STORY_FORMS)
def test_the_written_story_is_public_unless_asked_and_text_stays_text(game, form):
    play_with(game, "plain").do("/npc Goblins rating=1", "/set plain player=Ana name=Mira")
    game.gm.do(*markers.SECRETS)
    for trick in TRICKS:
        game.gm.do(f"/scene {trick}", f"/say {trick} said", "/roll d6", f"/narrate {trick} told")
    text = written(game, "--format", form)
    assert not markers.MARKER.findall(text)
    for trick in TRICKS:
        assert f"{trick} said" in as_read(text, form) and f"{trick} told" in as_read(text, form)
    assert not {"script", "img"} & set(Page(text).tags) or form == "text"


def test_the_command_line_takes_a_reader_and_a_session_and_refuses_the_rest(ford):
    ford.gm.do("/clock Doom 4 hidden=yes", "Rain", "/session new", "Sun")
    text = written(ford, "--as", "gm", "--session", "2")
    assert "Sun" in text and "Doom: 0 of 4" in text and "Rain" not in text
    assert "The party: Mira (Ana)" in text
    for options in (("--format", "csv"), ("--search", "rain")):
        done = run_nkr("log", "Test", "--saves", ford.folder.parent, "--story", *options)
        assert done.returncode and not done.stdout and "The story" in done.stderr


def test_a_returning_guest_is_told_once_what_they_missed_even_after_a_restart(ford):
    ana = ford.seat("Ana")
    assert missed(ana) == []
    ford.gm.do("She saw this")
    ana.link.close()
    ford.gm.do("The bridge fell", "/note zzgmnote", "/w Ana You dreamt of it")
    ford.restart()
    with ReviewTable(ford.folder) as review:
        assert missed(ScriptedSeat(review, ANA)) == []
    ana = ford.seat("Ana")
    ford.gm.do("She sees this too")
    assert missed(ana) == [
        "Session 1: The crossing",
        "Ford",
        "The bridge fell",
        "In private",
        "GM: You dreamt of it (only GM and Ana)",
    ]
    assert missed(ana) == []
    ford.restart()
    assert missed(ford.seat("Ana")) == []


def test_a_long_absence_is_told_in_brief(ford):
    ford.seat("Ana").link.close()
    ford.gm.do(*(f"Mile {mile}" for mile in range(40)), "/star", "/session end A long walk")
    assert missed(ford.seat("Ana"))[1:] == [
        "A long walk",
        "Ford — Mile 39.",
        "/story tells it all.",
    ]


def test_a_damaged_attendance_file_stops_no_one(ford):
    (ford.folder / "attendance.json").write_text("[1,")
    ford.seat("Ana").link.close()
    ford.gm.do("Snow")
    assert missed(ford.seat("Ana"))[-1] == "Snow"


async def test_a_screen_greets_a_returning_player_and_pages_through_the_story(ford, monkeypatch):
    monkeypatch.setattr(story_service, "SLICE_SECONDS", 0)
    ford.seat("Ana").link.close()
    for number in range(1, 5):
        ford.gm.do(f"Day {number} dawns", "/session new")
    async with seated(ford, ANA, size=(100, 50)) as terminal:
        await terminal.see("Since you were last here")
        await terminal.see("Day 4 dawns")
        await terminal.press("escape")
        await terminal.enter("/story")
        await terminal.see("══ Session 4 ═")
        assert "══ Session 3 ═" in terminal.text and "══ Session 2 ═" not in terminal.text
        await terminal.press("m")
        await terminal.see("══ Session 1: The crossing ═")


ADVENTURE = """# zzbook
- [ ] zzthread
## Mill
> The wheel turns. %% zzaside %%

> zzunread

> [!secret]
> zzcallout

Go on to [[zzcellar]].
```nkr
/clock Flood 4
```
## zzcellar
> [!secret]
> zzunvisited
## Letter
Come at once. <!-- zzforged -->
## Map
zzforana
"""


def test_the_book_reaches_the_story_only_as_read_or_shown_and_fills_the_prep(ford, tmp_path):
    (tmp_path / "book.md").write_text(ADVENTURE)
    lines = f"/import {tmp_path / 'book.md'}\n/scene Mill\n/read\n/show Letter\n/show Map to=Ana\n"
    ford.table.close()
    played = run_nkr("play", "Test", "--plain", "--saves", ford.folder.parent, input=lines)
    assert played.returncode == 0, played.stderr
    ford.now = time.time()
    ford.restart()
    ford.gm.do("/tick Flood", "/pin zzpinned", "/scene Road", "/session new")
    ben = ford.seat("Ben")
    assert story(ben)[1:] == [
        "They pass through Ford.",
        "Mill",
        "The wheel turns.",
        "Handout: Letter Come at once.",
        "Road",
    ]
    assert "Handed out: Letter" in ben.log and not markers.MARKER.findall(ben.log)
    assert markers.MARKER.findall(str(story(ford.seat("Ana")))) == [markers.WHISPERED]
    prep = story(ford.gm, first=2)
    assert {"zzthread", "Mill: zzpinned", "Flood: 1 of 4 (Mill)", "Mill: zzcallout"} <= set(prep)
    assert "zzunvisited" not in str(prep)


def test_a_star_on_a_choice_tells_its_roll_in_one_line(ford):
    ford.gm.do("/skill Mira Charm", "/table Mood: 1-5 sour; 6-10 sweet")
    ford.gm.do("/check Mira greet +Charm rules=scale table=Mood dice=2,9", "/pick 2", "/star")
    (line,) = story(ford.gm, public=True)[2:]
    assert line.startswith("★ Mira: greet") and line.endswith("picks 2, sour.")


def test_a_private_scene_is_told_only_to_those_who_were_in_it(ford):
    ford.gm.do("/pc Oskar player=Ben", "/scene Attic with=Mira private=yes", "Dust everywhere")
    told = ["Attic (only GM and Ana)", "Dust everywhere (only GM and Ana)"]
    assert story(ford.seat("Ana"))[-2:] == told
    assert story(ford.seat("Ben"))[1:] == ["Ford"]


def test_a_blind_roll_tells_players_only_its_narration(ford):
    ford.gm.do("/check Mira sneak blind=yes stakes=she is seen dice=1", "/narrate All is quiet")
    assert story(ford.seat("Ana"))[2:] == ["All is quiet"]
    assert story(ford.gm)[2:4] == [
        "Not yet revealed",
        "Mira: sneak → Critical failure. All is quiet.",
    ]


def test_gains_are_gathered_and_what_is_used_up_is_not(ford):
    ford.gm.do("/item Mira 20 arrows", "/use Mira 3 arrows", "Night falls")
    *_, night, heading, gain = story(ford.gm, public=True)
    assert (night, heading) == ("Night falls", "Gained") and "20 arrows" in gain


async def test_plain_mode_greets_a_returning_player_and_prints_the_story(ford):
    async def lines():
        yield "/story"

    ford.seat("Ana").link.close()
    ford.gm.do("The bridge fell")
    printed = []
    assert await PlainSession(ford.table.link(ANA), printed.append, pytest.fail).run(lines(), True)
    greeting = printed.index("Since you were last here:"), printed.index("The latest at the table:")
    assert "The bridge fell" in printed[slice(*greeting)]
    assert printed[-1] == "The bridge fell"


def test_the_demo_is_the_example_adventure_part_played(saves, tmp_path):
    played = run_nkr("demo", "--plain", input="/read\n/story\n").stdout
    assert "Read aloud: The stroke comes down" in played
    assert "Handout: The sexton's note" in played and "Where is the bell's tongue?" in played
    assert run_nkr("demo", "--example", tmp_path).returncode == 0
    example = (tmp_path / "the-drowned-bell.md").read_text(encoding="utf-8")
    pages = open_archive(copy_sample(tmp_path)).book().pages.values()
    assert len(pages) == len(re.findall("^#", example, re.MULTILINE))
    assert [page.title for page in pages if page.text not in example] == []


async def test_review_tells_the_chosen_session_and_exports_it(ford, tmp_path, monkeypatch):
    ford.gm.do("The river is high", "/note zzgmnote")
    monkeypatch.chdir(tmp_path)
    async with reviewing(ford) as terminal:
        await terminal.see("Session 1: The crossing")
        await terminal.press("t")
        await terminal.see("Not yet revealed")
        await terminal.press("e", "enter")
        await terminal.see("with public entries only")
    page = (tmp_path / "test-session-1-story.html").read_text(encoding="utf-8")
    assert "The river is high" in page and "zzgmnote" not in page


def test_a_private_scene_with_no_player_in_it_is_in_the_gms_copy(ford):
    ford.gm.do("/pc Tom", "/scene Attic with=Tom private=yes", "Dust everywhere")
    assert {"Attic (GM only)", "Dust everywhere (GM only)"} <= set(story(ford.gm))
    assert story(ford.gm, public=True)[1:] == ["Ford"]


def test_a_clash_is_told_with_the_winners_words_and_the_prep_says_who_is_hurt(ford):
    ford.gm.do("/clash dice=1", "/fate injured Thrown in the river")
    line = story(ford.gm, public=True)[-1]
    assert line.startswith("Party against Opponents → Critical failure. Thrown in the river.")
    assert "Ford: Mira (downed) and Goblins." in story(ford.gm)


@pytest.mark.parametrize(
    "line",
    [
        "brb pizza",
        "lol",
        "Ok everyone, back in 5 minutes",
        "Ben, roll for it",
        "Make a Dexterity saving throw!",
        "alright, your turn Ana",
        "Sorry, my mic was off",
        "Let's take a quick break.",
        "Thanks all, see you next week",
    ],
)
def test_table_talk_is_left_out_of_the_story_unless_it_is_starred(line):
    said = Entry(kind="say", author="GM", text=line)
    assert list(tell([said], State())) == []
    assert len(list(tell([said.but(marks=Marks(starred=True))], State()))) == 1


@pytest.mark.parametrize(
    "line",
    [
        "Back in the village, the bells ring.",
        "Ana, you see a shadow move.",
        "Roll after roll of thunder shakes the hut.",
        "Night.",
        "Right behind you, a door opens.",
        '"One sec," says the gnome.',
        "Hold on to the rope, the ferryman cries.",
        "Your turn at the watch passes quietly.",
    ],
)
def test_narration_that_opens_like_table_talk_is_told(line):
    assert [it.text for it in tell([Entry(kind="say", author="GM", text=line)], State())] == [line]


def test_the_prep_gives_a_long_secret_by_its_title_and_its_start(game):
    secret = f"> [!lore] The pact\n> {'Long ago. ' * 200}"
    game.gm.request(WritePage(title="Hall", text=f"Dust.\n\n{secret}"))
    game.gm.do("/scene Hall")
    line = story(game.gm)[-1]
    assert line.startswith("Hall, The pact: Long ago.") and len(line) < 330


def test_in_brief_names_those_who_were_beaten_once():
    told = [
        Paragraph(style="roll", text="The punt sinks. Beaten: Tam.", decisive=True),
        Paragraph(style="ending", text="They swim. Beaten: Tam and Wren."),
    ]
    assert list(in_brief(told)) == ["The punt sinks. They swim. Beaten: Tam and Wren."]


def test_the_gms_story_lists_a_paragraph_that_calls_itself_a_secret(game):
    game.gm.request(WritePage(title="Inn", text="A fire.\n\n**Secret:** The ale is watered."))
    game.gm.do("/scene Inn")
    assert "The ale is watered" in story(game.gm)[-1]
    assert "watered" not in str(story(game.gm, public=True))
