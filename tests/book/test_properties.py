"""Books made of every kind of markup, in any order and however broken."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from nkr_tui.book.editing import add_page, edit_page, remove_page
from nkr_tui.book.file_names import Paths
from nkr_tui.book.manifest import Manifest, read_manifest
from nkr_tui.book.showing import page_blocks, without_secrets
from nkr_tui.book.writing import write_book
from tests.book.books import Shelf, new_id, said

# Each @ becomes a word that is nowhere else, and each § such a word that is the GM's.
SOUND = (
    "# @", "## @", "### Loot", "###### @ *@*", "@\n===", "@\n---", "## @ %%§%%", "@ **@** `@`",
    "> @\n> @", "> [!secret] §\n> §", "> [!quote] §\n> @ %%§%%", "@ <!-- §\n\n## § -->",
    "- @\n\t- @", "- [ ] §", "1. @\n2. @", "Roll 1d2:\n\n1. @\n2. @ (GM: §)", "```\n# @\n```",
    "| d2 | @ | Notes |\n|-|-|-|\n| 1 | @ | § |\n| 2 | [[Loot|@]] | § |", "| @ |\n|-|\n| @ | @ |",
    "{{descriptive\n### @\n@\n}}", "{{note\n§\n}}", "<div class='wide'>\n\n@</div>", "\\page",
    "<table><tr><td>@</td></tr>\n\n</table> @", "[@](Inn.md) ![§](a.png)", "---", "[^1]: §",
)  # fmt: skip
BROKEN = ("```", "%%", "<!--", "{{note", "}}", "<table>", "</div>", "    @", ">", "#", ":::gm", "|")
TITLES = (
    "Inn",
    "inn",
    "CON",
    "a/b: c?",
    "*Loot* #",
    "%%",
    "..",
    "(GM: x) <style",
    "é" * 80,
    "index",
)
FILES = ("Inn.md", "Fen/Inn.md", "Fen/Fen.md", "Fen.md", "A/B/index.md", "A/c#1.md", "a_b.md")


def texts(parts, gaps=("\n\n",)):
    pieces = st.lists(st.tuples(st.sampled_from(parts), st.sampled_from(gaps)), max_size=10)
    fronts = st.sampled_from(("", "", "---\ntitle: Bell\nmood: §\n---\n"))
    return st.builds(lambda front, body: front + "".join(map("".join, body)), fronts, pieces)


def with_words(text, start=0):
    return re.sub(
        "[@§]", lambda it: f"{'open' if it[0] == '@' else 'shut'}{start + it.end()}x", text
    )


def words(text, kinds="open|shut"):
    return set(re.findall(f"(?:{kinds})[0-9]+x", text))


MESSY = texts(SOUND + BROKEN, ("\n", "\n\n", "\r\n", " ")).map(with_words)


@settings(max_examples=150)
@given(MESSY)
def test_no_text_is_lost(text):
    book = Shelf(text).book
    pages = book.pages.values()
    assert words(" ".join(f"{it.heading or it.title} {it.text}" for it in pages)) == words(text)
    for page in pages:
        without_secrets(page_blocks(book, page))


@settings(max_examples=150)
@given(texts(SOUND).map(with_words))
def test_the_gm_sees_every_word_and_players_see_all_but_the_secrets(text):
    book = Shelf(text).book
    blocks = [block for page in book.pages.values() for block in page_blocks(book, page)]
    titles = " ".join(page.title for page in book.pages.values())
    assert words(f"{titles} {said(blocks)}") == words(text)
    assert words(f"{titles} {said(without_secrets(blocks))}") == words(text, "open")


def contents(book):
    return [
        (len(book.path(page)), page.title, page.text, page.aliases, book.tables_on(page.id))
        for page in book.pages.values()
    ], [[book.label(it) for it in book.links(at)] for at in book.pages]


@settings(max_examples=80)
@given(
    st.dictionaries(st.sampled_from(FILES), MESSY, min_size=1, max_size=4),
    st.lists(
        st.tuples(st.integers(0, 3), st.integers(0, 99), st.sampled_from(TITLES), MESSY), max_size=4
    ),
)
def test_an_export_imports_as_the_same_book(files, changes):
    shelf = Shelf(files)
    for kind, at, title, text in changes:
        book = shelf.book
        page = [*book.pages][at % len(book.pages)]
        if kind == 0 and len(book.pages) > 1:
            shelf.apply(remove_page(book, page))
        elif kind == 1:
            shelf.apply(edit_page(book, page, title, text, new_id))
        else:
            shelf.apply(add_page(book, title, text, page if kind == 2 else "", new_id))
    written = write_book(shelf.book, {}, Paths())
    manifest = Manifest(files=dict.fromkeys(written.files, ""), pages=tuple(written.pages))
    manifest = read_manifest(manifest.as_json())
    before = contents(shelf.book)

    other = Shelf()
    other.take(written.files, "/export", manifest)
    assert contents(other.book) == before

    merged = shelf.take(written.files, "/export", manifest)
    assert (merged.added, merged.updated, merged.removed, merged.notes) == (0, 0, 0, [])
    assert contents(shelf.book) == before
