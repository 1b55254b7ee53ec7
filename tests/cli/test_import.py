from tests.support import run_nkr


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
