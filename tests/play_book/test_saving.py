"""The book on disk, and as it changes."""

import pytest

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.book_entities import text_checksum
from nkr_tui.game.commands.book import RemovePage, WritePage
from nkr_tui.game.threads import threads_of
from nkr_tui.storage.backup import back_up, restore
from nkr_tui.storage.opening import open_archive
from nkr_tui.storage.repair import repair
from nkr_tui.storage.saves_folder import SavesFolder


def page(game, title):
    [found] = game.gm.view.book.named(title)
    return found


def write(game, title, text, was=None):
    old = page(game, title)
    was = text_checksum(old.text if was is None else was)
    return game.gm.request(WritePage(page=old.id, title=title, text=text, was=was)).notice


def test_no_text_of_the_book_is_in_the_log_or_a_snapshot(crypt):
    crypt.gm.do(*["talk"] * 110)
    crypt.restart()
    assert list(crypt.folder.glob("snapshots/*.json"))
    holders = {
        it.parent.name for it in crypt.folder.rglob("*.json") if b"Zzadvice" in it.read_bytes()
    }
    assert holders == {"book"}


def test_importing_again_keeps_the_state_of_play_and_one_undo_takes_it_back(crypt, adventure):
    crypt.gm.do("/done who rang", "/tick Torch", "/pin a draught")
    adventure.write_text(
        adventure.read_text().replace("Zzadvice", "Hint") + "\n## Attic\n\nBats.\n"
    )
    assert crypt.gm.do(f"/import {adventure}") == "Pages: 1 new, 1 updated."
    view = crypt.gm.view
    assert "Hint" in view.place.text
    assert (view.pins[0].on, view.clocks(view.encounter)[0].filled) == (view.place.id, 1)
    assert threads_of(view)[0].done
    crypt.gm.do("/undo")
    assert "Zzadvice" in crypt.gm.view.place.text
    assert crypt.gm.view.book.named("Attic") == []
    crypt.gm.do("/redo")
    assert page(crypt, "Attic").text.strip() == "Bats."


def test_importing_the_same_file_changes_nothing(crypt, adventure):
    assert crypt.gm.do(f"/import {adventure}") == "Nothing changed."


def test_a_page_changed_on_both_sides_keeps_both_versions(crypt, adventure):
    write(crypt, "The map", "South is up.")
    adventure.write_text(adventure.read_text().replace("North is up", "East is up"))
    assert "Both versions are kept" in crypt.gm.do(f"/import {adventure}")
    texts = {it.text.strip() for it in crypt.gm.view.book.pages.values()}
    assert texts > {"South is up.", "East is up."}


def test_a_page_that_changed_while_it_was_being_written_is_not_overwritten(crypt):
    began_from = page(crypt, "The map").text
    write(crypt, "The map", "Theirs.")
    assert "kept as The map (your version)" in write(crypt, "The map", "Mine.", began_from)
    assert page(crypt, "The map").text.strip() == "Theirs."
    assert page(crypt, "The map (your version)").text.strip() == "Mine."


def test_play_goes_on_when_the_page_in_play_is_removed(crypt):
    crypt.gm.request(RemovePage(page=crypt.gm.view.place.id))
    assert crypt.gm.view.place is None
    crypt.gm.do("/check Mira vs=Guard", "/scene Zzhall", "/scene A damp cave")
    assert crypt.gm.view.encounter.side_of(crypt.gm.sheet("Guard").id)


def test_a_backup_holds_the_book(crypt, tmp_path, saves):
    back_up(crypt.folder, tmp_path / "copy.zip")
    folder, trouble = restore(SavesFolder(saves), str(tmp_path / "copy.zip"))
    assert (trouble, open_archive(folder).book().pages) == ("", crypt.gm.view.book.pages)


@pytest.mark.parametrize(
    ("spoil", "words", "recovered"),
    [
        (lambda data: data.replace(b"North", b"South"), "kept as they now stand", 8),
        (lambda data: data[: data.index(b"North is up")], "6 pages recovered", 6),
        (None, "is missing; 0 pages recovered", 0),
    ],
)
def test_a_damaged_book_is_refused_until_the_doctor_saves_what_is_left(
    crypt, adventure, spoil, words, recovered
):
    crypt.table.close()
    [file] = crypt.folder.glob("book/*.json")
    file.write_bytes(spoil(file.read_bytes())) if spoil else file.unlink()
    with pytest.raises(Refusal, match=f"book/{file.name} is .* nkr doctor"):
        open_archive(crypt.folder).book()
    assert words in "\n".join(repair(crypt.folder))
    assert "is sound" in repair(crypt.folder)[0]
    crypt.restart()
    assert len(crypt.gm.view.book.pages) == recovered
    crypt.gm.do(f"/import {adventure}")
    assert len(crypt.gm.view.book.pages) >= 8


def test_the_book_does_not_keep_the_path_that_it_came_from(crypt, adventure):
    files = list((crypt.folder / "book").iterdir())
    assert files
    assert not any(adventure.parent.name in it.read_text(encoding="utf-8") for it in files)
