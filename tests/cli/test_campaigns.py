from tests.support import run_nkr


def test_new_and_list(saves):
    assert "nkr play the-salt-road" in run_nkr("new", "The Salt Road", "-r", "scale").stdout
    again = run_nkr("new", "the salt road")
    assert again.returncode == 1 and "already a campaign" in again.stderr
    listing = run_nkr("list").stdout
    assert str(saves) in listing and listing.count("The Salt Road") == 1


def test_a_broken_ruleset_makes_no_campaign(saves, tmp_path):
    (tmp_path / "bad.toml").write_text('system = "nkr"')
    done = run_nkr("new", "X", "-r", tmp_path / "bad.toml")
    assert done.stderr == "nkr: bad.toml: the key “name” is missing.\n"
    assert not saves.exists()
