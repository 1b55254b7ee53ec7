"""/menu and the commands that read the log, through a pipe."""

import pytest

from nkr_tui.game.grammar.parse import LINE_LIMIT
from tests.support import run_nkr


@pytest.fixture
def play(game):
    """Gives the finished process. The table is closed for it, and opened again."""
    game.gm.do("/pc Mira skills=Knife Work, Charm", "/scene Ford", "/npc Wolves")

    def play(*lines):
        game.table.close()
        done = run_nkr("play", "Test", "--plain", input="".join(f"{line}\n" for line in lines))
        game.restart()
        assert "Traceback" not in done.stderr
        return done

    return play


def test_no_command_but_menu_takes_the_next_line_for_an_answer(play, game, tmp_path):
    (tmp_path / "party.csv").write_text("Name\nOskar\n")
    commands = [
        *(f"/import {tmp_path / 'party.csv'}", f"/export {tmp_path / 'log.md'}"),
        *("/call Mira swim", "/accept", "/void", "/view", "/view", "/review", "/review Mira"),
        *("/check Mira greet +Charm rules=scale table=gradient dice=2,9", "/pick 9", "/note one"),
        *("/invite Ana", "/seats", "/revoke Ana", "/rules", "/option", "/sheet", "/help", "/end"),
        *("/log", "/figures", "/here", "/look", "/examples", "/session end"),
    ]
    done = play(*(line for n, command in enumerate(commands) for line in (command, str(n))))
    assert (done.returncode, done.stderr) == (0, "")
    said = [line.removeprefix("GM: ") for line in game.gm.log.splitlines() if line[:4] == "GM: "]
    assert said == [str(n) for n in range(len(commands))]


@pytest.mark.parametrize(
    "way_in",
    [
        [],
        ["Party", "Make a character"],
        ["Party", "Make a character", "Oskar", "Axe"],
        ["Party", "Mira", "Edit the sheet", *[""] * 5],
        ["Campaign:", "Import"],
    ],
    ids=["picker", "line", "list", "text", "path"],
)
def test_a_command_leaves_any_question_and_is_run(play, game, way_in):
    before = len(game.gm.entries)
    done = play("/menu", *way_in, "/roll 2d6", "hello")
    assert done.returncode == 0
    assert "Left the menu." in done.stdout
    assert [entry.kind for entry in game.gm.entries[before:]] == ["dice", "say"]


def test_a_line_that_is_too_long_is_refused_and_not_cut_at_its_spaces(play, game):
    assert play(f"aloud{' ' * LINE_LIMIT}and more").returncode == 1
    assert "aloud" not in game.gm.log


def test_a_check_is_built_row_by_row(play, game):
    done = play(
        *("/menu", "Roll a check", "Mira", "Knife Work", "Action", "cut the rope"),
        *("Against", "Wolves", "Add a modifier", "rain", "-2 rain"),
        *("Lower or raise a term", "rain: more", "real dice", "17"),
    )
    assert "Start with a sign" in done.stderr
    rolled = game.gm.last
    assert rolled.title == "Mira: cut the rope vs Wolves"
    assert {it.label: it.value for it in rolled.roll.factors} == {"Knife Work": 1, "rain": -1}
    assert [die.face for die in rolled.roll.dice] == [17]


def test_a_difficulty_is_chosen_by_its_own_number(play, game):
    play("/rules scale", "/menu", "Roll a check", "1", "Charm", "Extremely", "10", "Roll")
    assert "Difficulty 10" in game.gm.last.roll.summary


def test_a_spend_is_moved_a_step_at_a_time_and_a_refusal_asks_again(play, game):
    done = play(
        "/check Mira hunt vs=Wolves rules=one-roll attrition=d6 dice=10,3,3",
        *("/menu", "Check", "Wolves takes: more", "Mira takes: more", "Spend"),
    )
    assert done.stderr
    assert (game.gm.sheet("Mira").tally, game.gm.sheet("Wolves").tally) == (1, 4)


def test_terms_that_were_left_unchanged_do_not_cost_the_call(play, game):
    play("/call Mira swim", "/menu", "Check", "Change terms", "/check Wolves howl")
    assert [pending.entry.text for pending in game.gm.view.pending] == ["swim"]


def test_a_sheet_is_saved_as_one_edit_with_notes_of_several_lines(play, game):
    before = len(game.gm.entries)
    fields = ["", "-", "Quick", "", "", "Owes money", "/to the guild", ".", "maimed", "inj"]
    done = play("/menu", "Party", "Mira", "Edit the sheet", *fields, *[""] * 12)
    assert "not “maimed”" in done.stdout
    mira = game.gm.sheet("Mira")
    assert (mira.skills, mira.notes, mira.harm) == ((), "Owes money\n/to the guild", "injured")
    assert len(game.gm.entries) == before + 1


def test_a_whole_path_is_an_answer(play, game, tmp_path):
    (tmp_path / "party.csv").write_text("Name\nOskar\n")
    play(
        *("/menu", "Campaign:", "Import", tmp_path / "party.csv"),
        *("/menu", "Campaign:", "Export", "Markdown", "The whole", "", "", tmp_path / "story"),
    )
    assert game.gm.sheet("Oskar")
    assert "Mira" in (tmp_path / "story.md").read_text(encoding="utf-8")


def test_the_panes_act_on_the_chosen_row(play, game):
    play(
        *("/clock Alarm 4", "/note zzplan", "/menu", "Log", "1", "Show a secret"),
        *("/menu", "Encounter", "Alarm", "Tick"),
        *("/menu", "Party", "Mira", "Charm", "Raise"),
        *("/menu", "Party", "The cast", "Wolves", "Declare", "howl"),
        *("/menu", "waiting", "Roll against", "Roll"),
        *("/menu", "Write notes", "zzprivate", "."),
    )
    assert game.gm.sheet("Mira").skills[1].value == 2
    public = run_nkr("log", "Test").stdout
    assert all(words in public for words in ("zzplan", "Alarm 1/4", "Wolves: howl"))
    assert "zzprivate" in game.gm.log
    assert "zzprivate" not in public


def test_the_seats_menu_comes_back_with_what_was_done(play):
    done = play("/menu", "Seats:", "Invite someone", "Ana", "", "", "")
    assert "Invite code:" in done.stdout
    done = play("/menu", "Seats:", "Ana", "Revoke", "Revoke it", "")
    assert "No one is invited yet." in done.stdout.partition("1 invited")[2]


@pytest.mark.parametrize("command", ["/log", "/log 1", "/review zz"])
def test_more_pages_through_everything_once(play, game, command):
    game.gm.do(*(f"zz{n:02}" for n in range(45)))
    done = play(command, "/more", "/more", "/more")
    assert [done.stdout.count(f"zz{n:02}") for n in range(45)] == [1] * 45
    assert done.stdout.count("/more goes on.") == 2
    assert done.stderr.startswith("/more")


def test_the_log_gives_a_call_in_a_line_and_figures_count_its_roll(play, game):
    game.gm.do("/call Mira swim", "/accept dice=15")
    printed = play("/log", "/figures", "/figures all").stdout
    assert printed.count("Net 0") == 1
    assert all(it in printed for it in ("Session 1: 1 roll", "All sessions: 1 roll", "Spotlight"))
