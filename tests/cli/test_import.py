import json

import pytest

from nkr_tui.hosting.link_server import LONGEST_REQUEST
from tests.hosting.ssh import Served
from tests.support import WINDOWS, run_nkr


@pytest.fixture
def served(game, tmp_path):
    game.table.close()
    with Served("Test", tmp_path / "ssh") as served:
        yield served


@pytest.fixture
def party(tmp_path):
    path = tmp_path / "party.csv"
    path.write_text("Name,Skills,Shoe\nZoë,Poetry 2,38\n", encoding="utf-8")
    return path


def test_import_waits_for_a_closed_campaign_and_can_be_undone(game, tmp_path):
    path = tmp_path / "party.csv"
    path.write_text("Name;Skills\r\nZoë;Poetry\r\n", encoding="utf-16")
    refused = run_nkr("import", "Test", path)
    assert refused.returncode == 1 and "/import" in refused.stderr
    game.table.close()
    assert run_nkr("import", "Test", path).stdout.startswith("Imported 1 character from party.csv")
    game.restart()
    assert game.gm.sheet("Zoë").skills[0].name == "Poetry"
    game.gm.do("/undo")
    assert game.gm.view.party == []


def test_an_import_reaches_a_served_table_and_its_guests(served, party):
    ana = served.plain(served.invite("Ana"))
    ana.expect("as Ana.")
    done = run_nkr("import", "Test", party)
    assert done.stdout.startswith("Imported 1 character from party.csv"), done.stderr
    assert "the column Shoe" in done.stdout
    ana.enter("/sheet Zoë")
    ana.expect("Poetry 2")
    again = run_nkr("import", "Test", party)
    assert (again.returncode, "Zoë" in again.stderr) == (1, True)


def test_a_served_table_takes_a_file_that_is_too_long_for_a_guests_request(served, tmp_path):
    path = tmp_path / "rumours.txt"
    path.write_text("".join(f"{n} {'語' * 400}\n"[::-1] for n in range(1000)), encoding="utf-8")
    assert path.stat().st_size > LONGEST_REQUEST
    done = run_nkr("import", "Test", path)
    assert done.stdout.startswith("Imported the table rumours"), done.stderr


def test_only_the_hosts_own_token_imports_and_the_campaign_never_holds_it(
    served, game, party, tmp_path
):
    [file] = (tmp_path / "config" / "hosting").iterdir()
    port, token = file.read_text().split()
    assert WINDOWS or file.stat().st_mode & 0o077 == 0
    kept = [it for it in game.folder.rglob("*") if it.is_file() and it.suffix != ".lock"]
    assert not [it for it in kept if token.encode() in it.read_bytes()]

    stranger = run_nkr("import", "Test", party, NKR_CONFIG=str(tmp_path / "another"))
    assert "this shell cannot reach" in stranger.stderr
    file.write_text(f"{port} {token[::-1]}")
    assert run_nkr("import", "Test", party).returncode == 1
    assert "Zoë" not in run_nkr("log", "Test", "--as", "gm").stdout


def test_the_token_of_a_killed_server_is_not_used(served, game, party):
    served.server.process.kill()
    served.server.wait()
    game.restart()
    assert "this shell cannot reach" in run_nkr("import", "Test", party).stderr


def test_a_dry_run_writes_nothing_and_refuses_what_an_import_would(game, tmp_path):
    path = tmp_path / "Tide.md"
    path.write_text("At dawn\n\n| d6 | Tide |\n|-|-|\n| 1-4 | Ebb %%low%% |\n| 5-6 | Flood |\n")
    assert "this shell cannot reach" in run_nkr("import", "Test", path, "--dry-run").stderr
    game.table.close()

    def saved():
        return {it: it.read_bytes() for it in game.table.folder.rglob("*") if it.is_file()}

    before = saved()
    tried = run_nkr("import", "Test", path, "--dry-run", "--json").stdout
    assert saved() == before
    rows = [{"range": "1-4", "label": "Ebb", "gm": "low"}, {"range": "5-6", "label": "Flood"}]
    assert json.loads(tried) == {
        "characters": [],
        "tables": [{"name": "Tide", "dice": "1d6", "rows": rows}],
        "pages": [],
        "left_out": ["Tide.md: text that is not a table, from “At dawn”, on line 1"],
    }
    assert run_nkr("import", "Test", path, "--json").stdout == tried
    again = run_nkr("import", "Test", path, "--dry-run")
    assert again.returncode == 1 and "already a table called Tide" in again.stderr


def test_a_dry_run_sees_a_served_tables_latest_play(served, party):
    assert "Character: Zoë" in run_nkr("import", "Test", party, "--dry-run").stdout
    assert run_nkr("import", "Test", party).returncode == 0
    assert "already someone called Zoë" in run_nkr("import", "Test", party, "--dry-run").stderr


def test_an_adventure_says_what_came_in_and_what_to_do_next(game, tmp_path):
    game.table.close()
    vault = tmp_path / "vault"
    (vault / ".obsidian").mkdir(parents=True)
    for number in range(40):
        (vault / f"Room {number}.md").write_text("Dark.\n\nRoll 1d2:\n\n1. Rat\n2. Bat\n")
        (vault / f"map {number}.png").write_bytes(b"\0")
    preview = run_nkr("import", "Test", vault, "--dry-run").stdout.splitlines()
    assert preview[0] == "Found 40 pages and 40 tables from vault."
    assert len(preview) <= 30
    assert "Left out: .obsidian: hidden" in preview
    assert "and 37 more files" in preview[-2]

    found = json.loads(run_nkr("import", "Test", vault, "--json").stdout)
    assert found["pages"] == [table["name"] for table in found["tables"]]
    assert (found["pages"][:3], len(found["left_out"])) == (["Room 0", "Room 1", "Room 2"], 41)

    (vault / "Room 0.md").write_text("Light.")
    said = run_nkr("import", "Test", vault).stdout.splitlines()
    assert said[1] == "Pages: 1 updated."
    assert said[-1] == "Next: nkr play test, then B for the book."
    assert "/undo" not in run_nkr("import", "Test", vault).stdout
