import pytest

from tests.hosting.ssh import Terminal
from tests.support import NKR, run_nkr


def test_piped_play_prints_each_entry_under_an_ascii_locale(game):
    game.table.close()
    lines = "/pc Zoe\u0308\r\n/pc 李雷 🐉\n\n/check zoë leap −1 help=李雷 dice=12\n"
    ascii_only = {"LANG": "C", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = run_nkr("play", "Test", "--plain", input=lines, **ascii_only)
    assert (done.returncode, done.stderr) == (0, "")
    assert "Zoë: leap\n    +1 李雷 🐉 helps, −1\n" in done.stdout
    game.restart()
    assert done.stdout == game.gm.log + "\n"


def test_a_refused_line_is_reported_and_the_rest_are_played(game):
    game.table.close()
    done = run_nkr("play", "Test", "--plain", input="/chekc\nhello\n/quit\nunsaid\n")
    assert done.returncode == 1
    assert done.stderr == "There is no command “/chekc”. Did you mean /check?\n"
    assert done.stdout.endswith("GM: hello\n")


def test_a_bare_note_goes_on_until_a_full_stop():
    run_nkr("new", "Ford")
    lines = "/note one\naloud\n/note\nAt the inn:\n\n/roll 2d6\nthe traitor\n.\naloud again\n"
    assert run_nkr("play", "Ford", "--plain", input=lines).returncode == 0
    public, whole = (run_nkr("log", "Ford", *seat).stdout for seat in ([], ["--as", "gm"]))
    assert [line for line in public.splitlines() if "GM" in line][-1].endswith("GM: aloud again")
    assert public.count("GM") == 2
    assert "GM notes: /roll 2d6" in whole


def test_at_a_terminal_any_note_goes_on():
    run_nkr("new", "Ford")
    with Terminal([NKR, "play", "Ford", "--plain"]) as terminal:
        terminal.expect("/help")
        terminal.type("/note At the inn:\nthe traitor\n.\naloud\n")
        terminal.expect("GM notes: the traitor", "GM: aloud")


@pytest.mark.parametrize("mistyped", ["/w Anna He has no pulse", "/wisper Ana He has no pulse"])
def test_the_rest_of_a_mistyped_whisper_reaches_no_one(mistyped):
    run_nkr("new", "Ford")
    with Terminal([NKR, "play", "Ford", "--plain"]) as terminal:
        terminal.expect("/help")
        terminal.type(f"/pc Mira player=Ana\n{mistyped}\nzzghoul\n/look\nzzbite\n.\naloud\n")
        terminal.expect("Not sent, since", "GM: aloud")
        terminal.type(f"{mistyped}\n/w Ana again\nand more\n.\nlouder\n")
        terminal.expect("GM whispers: and more", "GM: louder")
    assert "zz" not in run_nkr("log", "Ford", "--as", "gm").stdout


def test_a_script_holds_lines_back_only_after_a_whisper_that_would_go_on():
    run_nkr("new", "Ford")
    done = run_nkr("play", "Ford", "--plain", input="/w Anna: psst\naloud\n/w Anna:\nzzghoul\n.\n")
    assert "GM: aloud" in done.stdout and "zzghoul" not in done.stdout


def test_another_whisper_or_a_note_ends_an_open_whisper():
    run_nkr("new", "Ford")
    lines = (
        "/pc Mira player=Ana",
        "/pc Oskar player=Ben",
        "/w Ana:",
        "a key",
        "/w Ben: psst",
        "zzspy",
    )
    lines += "/note", "zzplot", ".", "/w Ana, Bne: zzboth"
    done = run_nkr("play", "Ford", "--plain", input="\n".join(lines))
    assert "no player called “Bne”" in done.stderr
    ana, ben = (run_nkr("log", "Ford", "--as", name).stdout for name in ("Ana", "Ben"))
    assert "a key" in ana and "zz" not in ana
    assert "zzspy" in ben and "zzplot" not in ben


def test_a_page_is_added_to_or_left_as_it_was():
    run_nkr("new", "Ford")
    lines = "/write Inn", "A fire.", ".", "/write Inn", "+", "A cat.", ".", "/write Inn", "."
    said = run_nkr("play", "Ford", "--plain", input="\n".join((*lines, "/page Inn"))).stdout
    assert "they replace all of it" in said and said.count("Edited the page") == 1
    assert "Inn is as it was." in said and "  A fire.\n  A cat." in said
