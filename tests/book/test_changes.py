"""Pages edited in the app, and imported again."""

import pytest

from nkr_tui.book.editing import add_page, edit_page, remove_page
from nkr_tui.book.pages import PAGE_LIMIT
from nkr_tui.common.refusal import Refusal
from tests.book.books import Shelf, new_id

INN = "The taproom smells of peat smoke and wet dog. See [[Crypt]]."
CRYPT = "Six stone coffins stand open, and one of them is still warm.\n\n- [ ] Who left?"
TEXT = f"# Bell\n## Town\n### Inn\n{INN}\n## Fen\n### Crypt\n{CRYPT}\n### Well\nDeep."


@pytest.fixture
def shelf():
    return Shelf(TEXT)


def edit(shelf, name, text=None, title=None):
    page = shelf[name]
    text = page.text if text is None else text
    return shelf.apply(edit_page(shelf.book, page.id, title or page.title, text, new_id))


def test_typed_headings_become_pages_and_tables_follow_the_text(shelf):
    edit(shelf, "Fen", "Roll 1d2:\n\n1. Fog\n2. Rain\n\n# Path\nMud.\n## Ford")
    assert shelf.outline[3:7] == [
        "Bell / Fen",
        "Bell / Fen / Path",
        "Bell / Fen / Path / Ford",
        "Bell / Fen / Crypt",
    ]
    assert [table.name for table in shelf.book.tables] == ["Fen"]
    edit(shelf, "Fen", "Dry.")
    assert not shelf.book.tables


def test_links_follow_a_renamed_page(shelf):
    edit(shelf, "Crypt", title="Tomb")
    edit(shelf, "Tomb", title="Vault")
    assert shelf.book.links(shelf["Inn"].id) == [shelf["Vault"]]


def test_a_removed_page_leaves_its_place_to_those_under_it(shelf):
    shelf.apply(add_page(shelf.book, "End", "", shelf["Bell"].id, new_id))
    shelf.apply(remove_page(shelf.book, shelf["Fen"].id))
    assert shelf.outline[3:] == ["Bell / Crypt", "Bell / Well", "Bell / End"]


@pytest.mark.parametrize(
    ("title", "text", "parent", "cause"),
    [
        (" ", "", "", "needs a title"),
        ("a" * 81, "", "", "at most 80"),
        ("Inn", "a" * (PAGE_LIMIT + 1), "", "at most 200,000"),
        ("Inn", "# a\n" * 5000, "", "at most 5,000"),
        ("Inn", "```nkr\n/undo\n```", "", "can hold only"),
        ("Inn", "", "gone", "no longer"),
    ],
    ids=lambda value: value[:10],
)
def test_a_page_that_cannot_be_kept_is_refused(shelf, title, text, parent, cause):
    with pytest.raises(Refusal, match=cause):
        add_page(shelf.book, title, text, parent, new_id)


def test_only_what_changed_is_in_the_edit(shelf):
    assert not shelf.take(TEXT.replace("\n", "\r\n")).edit.pages
    merged = shelf.take(TEXT.replace("### Crypt", "### Path\n### Crypt").replace("Deep", "Dry"))
    assert [page.title for page in merged.edit.pages] == ["Path", "Well"]
    assert (merged.added, merged.updated, merged.removed) == (1, 1, 0)
    assert [it.title for it in shelf.book.children(shelf["Fen"].id)] == ["Path", "Crypt", "Well"]


@pytest.mark.parametrize(
    ("text", "name", "source"),
    [
        (TEXT.replace("### Crypt", "### Tomb"), "Tomb", "/prep/vault"),
        (TEXT.replace("### Crypt", "### Tomb").replace("Six", "Nine"), "Tomb", "/prep/vault"),
        (
            TEXT.replace("### Crypt", "### 4. Crypt").replace(CRYPT[:50], "New"),
            "Crypt",
            "/prep/vault",
        ),
        (TEXT.replace("## Fen\n", ""), "Town / Crypt", "/prep/vault"),
        (TEXT.replace("Fen", "Marsh").replace("Bell", "Gong"), "Crypt", "/prep/vault"),
        (TEXT.replace("Six", "Nine"), "Crypt", "/other computer/vault"),
        (TEXT.replace("Six", "Nine"), "Crypt", "/prep/vault v2"),
    ],
    ids=range(7),
)
def test_a_page_that_is_plainly_the_same_keeps_its_id_and_its_threads(shelf, text, name, source):
    crypt, (thread,) = shelf["Crypt"], shelf.book.threads
    merged = shelf.take(text, source)
    assert not merged.added
    assert shelf[name].id == crypt.id
    assert [it.id for it in shelf.book.threads] == [thread.id]


def test_namesakes_keep_their_ids_when_another_comes_before_them():
    cells = "## Cell\nA rat.\n## Cell\nA monk.\n"
    shelf = Shelf(f"# Jail\n{cells}")
    before = {page.text: page.id for page in shelf.book.pages.values()}
    shelf.take(f"# Jail\n## Cell\nNo one.\n{cells}")
    assert before.items() < {page.text: page.id for page in shelf.book.pages.values()}.items()


def test_a_thread_keeps_its_id_on_another_page(shelf):
    (thread,) = shelf.book.threads
    shelf.take(TEXT.replace("- [ ] Who left?", "") + "\n- [ ] Who left?")
    assert [(it.id, it.page) for it in shelf.book.threads] == [(thread.id, shelf["Well"].id)]


def test_an_edit_in_the_app_stays_until_the_file_changes_too_and_then_both_do(shelf):
    edit(shelf, "Well", "Dry.", title="Pit")
    assert not shelf.take(TEXT).edit.pages
    changed = TEXT.replace("Deep.", "Haunted.")
    assert "Changed both here and in the file: “Well”" in shelf.take(changed).notes[0]
    assert (shelf["Well"].text, shelf["Well / Pit (as edited in nkr)"].text) == ("Haunted.", "Dry.")
    assert not shelf.take(changed).edit.pages


def test_a_page_gone_from_the_file_goes_unless_it_was_edited(shelf):
    edit(shelf, "Well", "Dry.")
    shelf.apply(add_page(shelf.book, "Mine", "", shelf["Crypt"].id, new_id))
    merged = shelf.take(TEXT[: TEXT.index("## Fen")])
    assert shelf.outline[3:] == ["Bell / Mine", "Bell / Well"]
    assert merged.removed == 2
    assert "kept since it was edited here: “Well”" in merged.notes[0]
    assert "removed: “Fen” and “Crypt”" in merged.notes[1]


def test_a_page_removed_in_the_app_stays_removed_until_the_file_changes_it(shelf):
    shelf.apply(remove_page(shelf.book, shelf["Well"].id))
    assert not shelf.take(TEXT).added
    assert not shelf.take(TEXT.replace("Six", "Nine")).added
    assert shelf.take(TEXT.replace("Deep", "Dry")).added == 1


@pytest.mark.parametrize("source", ["/prep/vault", "/prep/another file"])
def test_a_page_that_is_cut_and_later_pasted_back_has_its_id_again(shelf, source):
    crypt, section = shelf["Crypt"], f"### Crypt\n{CRYPT}\n"
    assert shelf.take(TEXT.replace(section, "")).removed == 1
    assert shelf.take(TEXT if source == "/prep/vault" else section, source).added == 1
    assert (shelf["Crypt"].id, shelf["Crypt"].threads) == (crypt.id, crypt.threads)


def test_another_adventure_with_the_same_file_name_is_left_alone(shelf):
    merged = shelf.take("# Mill\n## Town\n### Inn\nQuiet.", "/elsewhere/vault")
    assert (merged.added, merged.updated, merged.removed) == (3, 0, 0)
    assert shelf.outline[-1] == "Mill / Town / Inn"


def test_one_file_or_folder_of_a_vault_can_be_imported_again_alone():
    shelf = Shelf(
        {"Fen/Crypt.md": "Cold.\n## Door\nShut.", "Fen/Well.md": "Deep.", "Inn.md": "Hot."}
    )
    ids = list(shelf.book.pages)
    shelf.take("# Crypt\nWarm.\n## Door\nShut.", "/prep/vault/Fen/Crypt.md")
    shelf.take({"Crypt.md": "Warm.\n## Door\nOpen.", "Well.md": "Deep."}, "/prep/vault/Fen")
    assert list(shelf.book.pages) == ids
    assert (shelf["Crypt"].text, shelf["Fen / Crypt / Door"].text) == ("Warm.", "Open.")
