import subprocess
import sys

import pytest

from nkr_tui.book.book import Book
from nkr_tui.book.pages import MOST_PAGES, PAGE_LIMIT, BookEdit, BookPage
from nkr_tui.common.refusal import Refusal
from tests.book.books import Shelf


@pytest.mark.parametrize(
    ("text", "outline"),
    [
        (
            "# Bell\n\n## Inn\n\n#### Cellar\n\n### Loft",
            ["Bell", "Bell / Inn", "Bell / Inn / Cellar", "Bell / Inn / Loft"],
        ),
        ("Bell\r\n====\r\n\r\nInn\r\n---\r\nWarm.", ["Bell", "Bell / Inn"]),
        ("Read me first.\n\n# Inn", ["Adventure", "Adventure / Inn"]),
        ("# Inn\n# Fen", ["Adventure", "Adventure / Inn", "Adventure / Fen"]),
        ("---\ntitle: Bell\n---\nWet.\n## Inn", ["Bell", "Bell / Inn"]),
        ("---\ntitle: Bell\n---\n# {{ title }}\n## Inn", ["Bell", "Bell / Inn"]),
        ("# Bell\n```\n# code\n```\n> # quoted\n\n- a\n  # listed", ["Bell"]),
        ("# Bell\nWet %%\n\n## Hidden\n\n%%\n<!--\n## Too\n-->", ["Bell"]),
        ("# Bell\nTwo lines\nof prose\n---\n\nIt is a long way down from here.\n---", ["Bell"]),
        ("# **Bell** %%cracked%% {#top}\n## [[Inn|The inn]] ^a\n##\n", ["Bell", "Bell / The inn"]),
        (
            "# Bell\n<div class='wide'>\n##Inn\n</div>\n\\page\n<h2>Fen</h2>",
            ["Bell", "Bell / Inn", "Bell / Fen"],
        ),
        (
            "# Bell\n{{monster,frame\n## Eel\n### Actions\n}}\n{{wide\n## Inn\n}}",
            ["Bell", "Bell / Inn"],
        ),
        ("# Bell\n<table>\n\n<tr><td>a</td></tr></table>\n## Inn", ["Bell", "Bell / Inn"]),
    ],
)
def test_headings_become_pages(text, outline):
    assert Shelf(text).outline == outline


def test_a_vault_keeps_its_folders_and_the_order_of_its_numbers():
    shelf = Shelf(
        {
            "Rooms/Room 10.md": "# Room 10\nLast.",
            "Rooms/Room 2.md": "# Overview\nFirst.",
            "People/People.md": "Everyone.",
            "People/mother-eel.md": "# Mother Eel, smoker of eels\nOld.",
            "Fen.md": "Wet.",
            "Fen/Tower.md": "",
            "README.md": "# The Bell\nStart here.",
        }
    )
    assert shelf.outline == [
        "The Bell",
        "Fen",
        "Fen / Tower",
        "People",
        "People / Mother Eel, smoker of eels",
        "Rooms",
        "Rooms / Room 2",
        "Rooms / Room 2 / Overview",
        "Rooms / Room 10",
    ]
    assert shelf["People"].text == "Everyone."


def test_namesakes_have_labels_that_name_them_alone():
    shelf = Shelf(
        "# Keep\n## 3. Crypt\n### Loot\n## Area 4: Well\n### Loot\n### Loot\n## In/Out\n### Loot"
    )
    labels = [shelf.book.label(page) for page in shelf.book.named("LOOT")]
    assert labels == ["3. Crypt / Loot", "Loot (2)", "Loot (3)", "In/Out / Loot"]
    assert [shelf[label] for label in shelf.book.labels] == list(shelf.book.pages.values())
    assert shelf["crypt/loot"] == shelf["Keep / 3. Crypt / Loot"]
    assert shelf["wéll"].title == "Area 4: Well"
    assert not shelf.book.named("Cry")


def test_a_page_with_no_parent_or_in_a_circle_is_still_in_the_book():
    parents = {"a": "gone", "b": "c", "c": "b", "d": "d"}
    pages = tuple(BookPage(id=at, title=at, parent=above) for at, above in parents.items())
    assert set(Book([BookEdit(pages=pages)]).pages) == set(parents)


@pytest.mark.parametrize(
    ("link", "label"),
    [
        ("[[Mother Eel]]", "Mother Eel"),
        ("[[the eel wife|her]]", "Mother Eel"),
        ("![[People/Mother Eel.md]]", "Mother Eel"),
        ("[[Tower#Loot]]", "Belfry / Loot"),
        ("[[Tower#Vault#Loot|it]]", "Vault / Loot"),
        ("[[Tower#^rope]]", "Belfry"),
        ("[[Tower#No such heading]]", "Tower"),
        ("[[Vault]]", "Vault"),
        ("[[#Loot]]", "Inn / Loot"),
        ("[up](Tower.md#loot-1)", "Vault / Loot"),
        ("[her](../People/Mother%20Eel.md)", "Mother Eel"),
        ("[her](../People/Mother Eel.md)", "Mother Eel"),
        ("[down](Tower.md#deep)", "Vault"),
        ("[up][tower]", "Tower"),
        ('<a href="Tower.md">up</a>', "Tower"),
        ("[[Nowhere]] [web](https://example.com/Tower.md) `[[Tower]]`", None),
    ],
)
def test_links_lead_to_pages_and_back(link, label):
    shelf = Shelf(
        {
            "Places/Inn.md": f"See {link}.\n## Loot\n[tower]: Tower.md",
            "Places/Tower.md": "## Belfry\nA rope. ^rope\n### Loot\n## Vault {#deep}\n### Loot",
            "People/Mother Eel.md": "---\naliases: [The Eel Wife]\nmade: {{date}}: x\n---\nOld.",
        }
    )
    wanted = [shelf[label]] if label else []
    assert shelf.book.links(shelf["Inn"].id) == wanted
    links = [it.target for it in shelf.blocks("Inn")[0].words if it.link == "page"]
    assert links == [page.id for page in wanted]
    assert all(shelf.book.backlinks(page.id) == [shelf["Inn"]] for page in wanted)


GRID = "| d2 | {} |\n|-|-|\n| 1 | Ebb |\n| 2 | Flood |"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (f"## Tide\nIt turns.\n\n{GRID.format('Water')}", ["Tide"]),
        (f"## Inn\nWarm.\n\nLoud.\n\n{GRID.format('Gossip')}", ["Gossip"]),
        (f"## Inn\n**Gossip** %%all lies%%\n\n{GRID.format('Result')}", ["Gossip"]),
        (f"## Tide\nRoll on the table below:\n\n{GRID.format('Result')}", ["Tide"]),
        (f"## Tide\n[^1]: A note\n\n{GRID.format('Result')}", ["Tide"]),
        ("## Tide\n| Water |\n|-|\n| Ebb |\n| Flood |", ["Tide"]),
        ("## Tide\nRoll 1d2:\n\n1. Ebb\n2. Flood", ["Tide"]),
        ("## Tide (d2)\n- Ebb\n- Flood", ["Tide"]),
        ("## Tide\n- 1-4 Ebb\n- 5-6 Flood", ["Tide"]),
        ("## Tide\n1. Ebb\n2. Flood\n\n^tide", ["Tide"]),
        ("## Tide\n| d2 | Tide |\n|-|-|\n| [1](#a) | Ebb |\n| [2](#b) | Flood |", ["Tide"]),
        ("## Plan\nThey take 1d6 damage.\n\n1. Go in\n2. Get out", []),
        ("## D2. Kitchen\n1. Go in\n2. Get out", []),
        ("## Foes\n| Level | Foe |\n|-|-|\n| 1 | Rat |\n| 2 | Eel |", []),
        ("## Eel\n| STR | DEX |\n|-|-|\n| 10 | 12 |", []),
        ("## Axe, d6 damage\n- Heavy\n- Blunt", []),
        ("## Diary\n- 1-2 days of rain\n- 9 of fog", []),
        ("## Shop\n| Thing | Cost |\n|-|-|\n| Rope | 2 |\n| Lamp | 3 |", []),
        (
            f"## Inn\n### Tide\n{GRID.format('Tide')}\n## Fen\n### Tide\n{GRID.format('Tide')}",
            ["Tide (Inn)", "Tide (Fen)"],
        ),
    ],
)
def test_tables_are_found_and_named(text, names):
    shelf = Shelf(f"# Bell\n{text}")
    assert [table.name for table in shelf.book.tables] == names
    assert not shelf.faults
    for name in names:
        label = shelf.book.label(shelf.book.page_of_table(name))
        assert [block.target for block in shelf.blocks(label) if block.target] == [name]


def test_a_table_that_cannot_be_read_stays_as_text_and_is_named():
    shelf = Shelf(f"# Tide\nIt turns.\n\n{GRID.format('Tide').replace('d2', 'd6')}")
    assert shelf.faults == [
        "Adventure.md: on the page “Tide”, the table “Tide”: The rows do not fit 1d6: there is a "
        "gap at 3-6. It stays as text."
    ]
    assert [(it.kind, it.target) for it in shelf.blocks("Tide")] == [
        ("paragraph", ""),
        ("table", ""),
    ]


def test_a_comment_that_is_never_closed_is_named():
    shelf = Shelf("# Inn\nWarm. %% a trap\n## Fen\nWet.")
    assert "a closing %% is missing" in shelf.faults[0]
    assert [block.text for block in shelf.shown("Inn")] == ["Warm."]


def test_an_nkr_block_holds_only_commands_that_stock_a_place():
    block = "# Inn\n```nkr\n# the regulars\n/npc Eel\n\n{}\n```"
    assert Shelf(block.format("/mod -1 Smoke"))["Inn"].stock == ("/npc Eel", "/mod -1 Smoke")
    for line in ("/invite Ana", "/npcs", "npc Eel", "/n Eel"):
        with pytest.raises(Refusal, match=f"Adventure.md: the page “Inn”: line 5, “{line}”"):
            Shelf(block.format(line))


def test_the_limits():
    long = "# Inn\n" + "a" * (PAGE_LIMIT + 1)
    with pytest.raises(Refusal, match="“Inn” has 200,001 characters"):
        Shelf(long)
    shelf = Shelf({"Inn.md": long, "Fen.md": "Wet."})
    assert shelf.outline == ["Fen"]
    assert shelf.faults[0].startswith("Inn.md: the whole file")
    with pytest.raises(Refusal, match="at most 5,000 pages"):
        Shelf("## Cell\n" * MOST_PAGES)


def test_search_takes_words_as_they_are_typed():
    shelf = Shelf(
        {
            "Fen.md": "Dry.\n\n" + "Reeds, " * 40 + "and a **drowned** [[Fen#Top|bell]] tower.",
            "3. Béll tower.md": "---\nmood: grim\n---\nTall.",
            "Inn.md": "---\nalias: The Bell and Eel\n---\nWarm. 古い鐘楼がある",
        }
    )

    def found(text):
        return [hit.page.title for hit in shelf.book.search(text, 5)]

    assert found("BEL") == ["3. Béll tower", "Inn", "Fen"]
    assert found("tow bell drown") == ["Fen"]
    assert found("鐘楼") == ["Inn"]
    assert found("ll") == found("") == found("**") == []
    assert found("eel") == ["Inn"]
    assert found("row") == ["Fen"]
    assert found("tal") + found("all") == ["3. Béll tower"] * 2
    assert len(shelf.book.search("bell", 2)) == 2
    first, last = shelf.book.search("bell tower", 5)
    assert first.excerpt == "Tall."
    assert last.excerpt == "…Reeds, and a drowned bell tower."


def test_a_book_is_opened_without_its_readers():
    code = "import sys, nkr_tui.book.book, nkr_tui.book.stock; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"markdown_it", "yaml", "nkr_tui.rules.table_reading"} & set(modules)


@pytest.mark.parametrize(
    ("rows", "tables"),
    [
        ("- 1-2 days by road\n- 3-4 days by river\n- 5-6 weeks by sea", 0),
        ("- 1-2 hits: it staggers\n- 3-4 hits: it falls", 0),
        ("- 1-2 goblins\n- 3-6 wolves", 1),
        ("Roll 1d4:\n\n- 1-2 days of rain\n- 3-4 days of sun", 1),
    ],
)
def test_a_list_of_amounts_with_no_dice_is_not_a_table(rows, tables):
    assert len(Shelf(f"# Coast\n## Travel\nIt is a long way.\n\n{rows}").book.tables) == tables
