from tests.support import run_nkr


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
