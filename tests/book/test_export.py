import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nkr_tui.book.editing import add_page
from nkr_tui.book.file_names import Paths
from nkr_tui.book.writing import write_book
from nkr_tui.cli.exporting import export_command
from nkr_tui.common.refusal import Refusal
from nkr_tui.game.characters import Character
from nkr_tui.game.commands.campaign import Remove
from nkr_tui.game.entities import SavedTable
from nkr_tui.game.importing.exported import read_exported, table_markdown
from nkr_tui.game.threads import is_done
from nkr_tui.rules.table_reading import parse_table
from tests.book.books import Shelf, new_id

INN = "---\naliases: [Pub]\n---\n> Warm.\n\n- [ ] Pay\n\n## Cellar\n\nWet, and dark.\n"


@pytest.fixture
def vault(gm, tmp_path):
    (tmp_path / "vault/Town").mkdir(parents=True)
    (tmp_path / "vault/Town/Inn.md").write_text(INN)
    (tmp_path / "vault/Fen.md").write_text("Reeds. Back to the [[Pub]].\n")
    gm.do(f"/import {tmp_path / 'vault'}")
    return tmp_path / "vault"


def export(folder, name="Test"):
    export_command.main([name, str(folder)], standalone_mode=False)


def files_in(folder):
    files = (it for it in folder.rglob("*") if it.is_file())
    return {it.relative_to(folder).as_posix(): it.read_text("utf-8") for it in files}


def contents(seat):
    state = seat.view.state
    cast = [it.but(id="", unmet=False) for it in state.all(Character) if it.npc]
    pages = [(it.title, it.text) for it in seat.view.book.pages.values()]
    return pages, sorted(cast, key=lambda it: it.name), [it.table for it in state.all(SavedTable)]


def test_another_gm_gets_the_same_book_cast_and_tables(new_game, gm, vault, tmp_path, capsys):
    gm.do(
        "/pc Mira",
        "/npc Eel: no rating=2 skills=Gossip 2, Poetry* notes=Wants: her son. # Badly",
        "/npc Rats count=4 hidden=yes",
        "/table Tide: 1-4 Ebb %%low%%; 5-6 [[Fen]]",
    )
    out = tmp_path / "out"
    export(out)
    said = capsys.readouterr().out
    assert "4 pages, 2 NPCs and 1 saved table" in said
    assert "secrets" in said
    assert files_in(out)["Town/Inn.md"] == INN
    before = contents(gm)

    other = new_game(name="Other").gm
    other.do(f"/import {out}")
    assert contents(other) == before
    gm.do(f"/import {out}")
    assert contents(gm) == before


def test_an_export_that_was_edited_comes_back_and_can_be_written_again(gm, vault, tmp_path):
    out = tmp_path / "out"
    export(out)
    ids = list(gm.view.book.pages)
    for word in ("Dry", "Wet", "Dusty"):
        (out / "Town/Inn.md").write_text(INN.replace("Wet", word))
        assert gm.do(f"/import {out}") == "Pages: 1 updated."
    (out / "Town/Inn.md").write_text(INN.replace("Wet", "Dusty").replace("Cellar", "Vault"))
    with pytest.raises(Refusal, match=r"Town/Inn\.md: changed in .* since the last export"):
        export(out)
    assert gm.do(f"/import {out}") == "Pages: 1 updated."
    gm.do(f"/import {vault}")
    assert list(gm.view.book.pages) == ids
    assert gm.view.book.named("Vault")[0].text == "Dusty, and dark."
    (vault / "Fen.md").unlink()
    gm.do(f"/import {vault}")
    export(out)
    assert set(files_in(out)) == {"Town/Inn.md", "nkr-export.json"}


def test_files_that_are_not_its_own_are_left_alone(new_game, gm, vault, tmp_path):
    before = files_in(vault)
    (vault / "Fen.md").write_text("Mine.")
    with pytest.raises(Refusal, match=r"Fen\.md: already in"):
        export(vault)
    assert files_in(vault) == before | {"Fen.md": "Mine."}

    out = tmp_path / "out"
    export(out)
    listing = json.loads((out / "nkr-export.json").read_text())
    listing["files"]["../vault/Town/Inn.md"] = listing["files"]["Town/Inn.md"]
    (out / "nkr-export.json").write_text(json.dumps(listing))
    (out / "Mine.md").write_text("Mine.")
    export(out)
    assert (vault / "Town/Inn.md").exists()
    assert (out / "Mine.md").exists()

    new_game(name="Other").gm.do(f"/import {vault}")
    with pytest.raises(Refusal, match="another campaign, Test"):
        export(out, "Other")


def test_threads_are_written_as_they_are_ticked():
    book = Shelf({"Inn.md": "%%a\nb%%\n- [ ] Pay [ ]\n> - [x] Sleep\n- [x] Eat"}).book
    done = {thread.id: thread.text != "Sleep" for thread in book.threads}
    text = write_book(book, done, Paths()).files["Inn.md"]
    assert text == "%%a\nb%%\n- [x] Pay [ ]\n> - [ ] Sleep\n- [x] Eat\n"


def test_every_system_can_keep_the_names_of_the_files():
    shelf = Shelf()
    for title in ("Inn", "ínn", "con", "../a: b?", ".", "龍" * 80):
        shelf.apply(add_page(shelf.book, title, "", "", new_id))
    names = ["Inn", "ínn (2)", "_con", "a b", "Untitled", "龍" * 50]
    assert list(write_book(shelf.book, {}, Paths()).files) == [f"{name}.md" for name in names]


CELLS = st.sampled_from(("Ebb", "2d6*10 gp", "[[Loot|it]]", "A %%trap%%", "no: 5", "# 1", "---x"))


@settings(max_examples=40)
@given(
    st.sampled_from(("Tide", "yes", "a: b #c", "007")),
    st.lists(CELLS, min_size=4, max_size=4),
    st.booleans(),
)
def test_a_saved_table_comes_back_the_same(name, cells, columns):
    rows = "| d2 | A | Notes |\n|-|-|-|\n| 1 | {} | {} |\n| 2 | {} | {} |"
    text = (rows if columns else "2 {}\n3-6 {}\n7 {}\n8-12 {}").format(*cells)
    table = parse_table(name, text).but(file="Coast/Tide.md", block_id="t")
    assert read_exported(table_markdown(table), None) == ((), (table,))


def pins(seat):
    view = seat.view
    names = {it.id: it.name for it in view.characters}
    names |= {id: page.title for id, page in view.book.pages.items()}
    return sorted(
        (names.get(it.on, ""), it.text, it.is_thread, is_done(view, it.id)) for it in view.pins
    )


def test_pins_go_with_their_pages_and_npcs_to_another_campaign(new_game, gm, vault, tmp_path):
    gm.do("/pc Mira", "/thread Find the map", "/scene Cellar", "/npc Eel", "/pin Eel: owes Mira")
    gm.do("/pin [ ] is scratched here\n\n- twice\n## Page: Fen", "/thread Drain it", "/done Drain")
    before = pins(gm)
    gm.do("/pin Mira: is cursed")
    export(out := tmp_path / "out")
    assert "[[Town/Inn#Cellar]]" in files_in(out)["Pins.md"]
    other = new_game(name="Other").gm
    other.do(f"/import {out}")
    assert pins(other) == sorted([*before, ("", "Mira: is cursed", False, False)])
    assert contents(other) == contents(gm)


def test_importing_an_export_again_neither_doubles_a_pin_nor_brings_one_back(gm, vault, tmp_path):
    gm.do("/scene Cellar", "/pin damp", "/thread Drain it")
    export(out := tmp_path / "out")
    gm.request(Remove(kind="pin", id=gm.view.pins[0].id))
    (out / "Fen.md").write_text("Mud.")
    assert "so 1 did not" in gm.do(f"/import {out}")
    assert pins(gm) == [("Cellar", "Drain it", True, False)]
