import pytest

from tests.book.books import Shelf, every_word, said


def shelf_with(text):
    return Shelf({"Inn.md": text, "Zzz lair.md": "Dark. ^z"})


@pytest.mark.parametrize(
    "text",
    [
        "Open %%zzz%%",
        "Open <!-- zzz --> *too*",
        "Open\n\n%%\n## zzz\n\n> zzz\n\n- [ ] zzz\n```\n%%",
        "Open %% zzz\n\nzzz",
        "Open #zzz #clue/zzz",
        "> [!quote] If zzz\n> Open",
        "> [!quote] If [[Zzz lair]]\n> Open",
        "> ##### zzz\n> zzz\n\n> ## Open",
        "Open (GM: zzz (and zzz)) [DM note: zzz]",
        'Open <span class="secret">zzz <span>zzz</span> zzz</span>',
        "Open [door %%zzz%%](Inn.md) `code %%zzz%%` [[Inn|%%zzz%%]]",
        "> Open %%zzz\n> zzz%% door",
        "> Open\n> > [!secret] zzz\n> > zzz",
        "> [!quote] %%zzz%%\n> Open",
        "> [!secret] zzz\n> zzz %%a\n> b%% zzz\nzzz\n\nOpen",
        "> [!GM]-\n> | zzz |\n> |-|\n> | zzz |\n>\n> > [!quote]\n> > zzz\n\nOpen",
        "> [!warning]\n> zzz\n\n> [!whatever|wide] zzz\n\nOpen",
        "> [!quote] For the GM\n> zzz\n\nOpen",
        "> Open\n>\n> [!secret]\n> zzz\n>\n> zzz",
        "> Open\n> [!secret] zzz\n> zzz",
        "> **DM's note:** zzz\n\n**Secret:** zzz\n\n- GM: zzz\n  - zzz\n- Open",
        "Open\n**GM note:** zzz\nzzz",
        "- Open\n  > [!secret]\n  > zzz",
        "> ## zzz\n> **Armor Class** 12\n> **Hit Points** 5\n\nOpen",
        "{{note\n##### zzz\nzzz\n}}\nOpen",
        '<section class="secret">\n<div>\n\nzzz</div>\n\nzzz\n</section>\nOpen',
        '<div style="display: none">zzz</div>\n\n<p class="gm-only">zzz</p>\n\nOpen',
        "<details><summary>Spoiler</summary>\n\nzzz\n\n</details>\n\nOpen",
        "```ad-secret\ntitle: zzz\nzzz\n```\nOpen",
        ":::gm zzz\nzzz\n:::\nOpen",
        '!!! note "zzz"\n    zzz\n\n    zzz\nOpen',
        "---\nculprit: zzz\n---\nOpen",
        "```nkr\n/npc zzz\n```\n```statblock\nname: zzz\n```\nOpen",
        "- [ ] zzz\n  - zzz\n- [x] zzz\n- Open",
        "| d2 | Door | Notes |\n|-|-|-|\n| 1 | Open %%zzz|zzz%% | zzz |\n| 2 | Shut | zzz | zzz |",
        "<table><tr><th>Door</th><th>GM</th></tr><tr><td>Open</td><td>zzz</td></tr></table>",
        "[[Zzz lair|Open]] ![[Zzz lair]] [it](Zzz%20lair.md) ",
        "Open [[Zzz gone|it]] `dice: [[Zzz lair#^z]]`",
        "Open ![zzz](zzz.png) ![[zzz.jpg]] <img src='zzz.png'> <style>.zzz {}</style>",
        "[Open][a]\n\n[a]: Zzz%20lair.md\n[//]: # (zzz zzz)",
    ],
)
def test_nothing_is_left_of_a_secret(text):
    shown = shelf_with(text).shown("Inn")
    assert "zzz" not in "".join(block.model_dump_json() for block in shown).lower()
    assert "Open" in said(shown)


def test_the_gm_sees_the_secrets():
    blocks = shelf_with("Open %%a **trap**%%\n\n> [!secret] Pit\n> Deep.").blocks("Inn")
    assert [(it.text, it.style, it.secret) for it in blocks[0].words] == [
        ("Open ", "", False),
        ("a ", "", True),
        ("trap", "strong", True),
    ]
    assert (blocks[1].kind, blocks[1].label, blocks[1].text) == ("callout", "Pit", "Deep.")


@pytest.mark.parametrize(
    "text",
    [
        "> Cold air.\n>\n> A bell.",
        "> [!read-aloud]\n> Cold air.\n>\n> A bell.",
        "> [!note] Read aloud\n> Cold air.\n>\n> A bell.",
        "> [!quote] Cold air.<br>A bell.",
        "{{descriptive\nCold air.\n\nA bell.\n}}",
        '<div class="description">\n<p>Cold air.</p>\n<p>A bell.</p>\n</div>',
        "<blockquote>Cold air.<br>A bell.</blockquote>",
        "```ad-quote\nCold air.\n\nA bell.\n```",
    ],
)
def test_what_is_read_aloud_is_one_passage(text):
    _, passage, after = shelf_with(f"Before.\n{text}\n\nAfter.").shown("Inn")
    assert (passage.kind, after.text) == ("passage", "After.")
    assert passage.text.replace("\n\n", "\n") == "Cold air.\nA bell."


def test_a_passage_keeps_its_paragraphs_apart_from_its_lines():
    (block,) = shelf_with("> One  \n> two.\n>\n> Three:\n> - a\n> - b").shown("Inn")
    assert block.text == "One\ntwo.\n\nThree:\n• a\n• b"


def test_a_handout_is_a_callout_that_players_see():
    (block,) = shelf_with("> [!letter] To Ana\n> Come home.").shown("Inn")
    assert (block.kind, block.label, block.text) == ("callout", "To Ana", "Come home.")


def test_names_and_dice_are_links():
    shelf = shelf_with("Will will pay mother eel 2d6*10 gp, or roll on [[Loot]]. Room D4, Willow.")
    blocks = shelf.blocks("Inn", npcs=["Will", "Mother", "Mother Eel"], tables=["Loot"])
    assert [(it.text, it.link, it.target) for it in every_word(blocks) if it.link] == [
        ("Will", "npc", "Will"),
        ("mother eel", "npc", "Mother Eel"),
        ("2d6*10", "dice", "2d6*10"),
        ("Loot", "table", "Loot"),
    ]


def test_a_name_is_found_in_a_script_with_no_spaces():
    blocks = shelf_with("そこに田中がいる").blocks("Inn", npcs=["田中"])
    assert [it.text for it in every_word(blocks) if it.link] == ["田中"]


def test_a_link_to_the_id_of_a_table_rolls_it():
    shelf = Shelf({"Inn.md": "`dice: [[Sea#^t]]` [[Sea#^t|now]]", "Sea.md": "- Ebb\n- Flood\n^t"})
    assert [it.target for it in every_word(shelf.blocks("Inn")) if it.link] == ["Sea", "Sea"]
    assert not any(it.link or it.target for it in every_word(shelf.shown("Inn")))


def test_markup_is_gone_and_words_are_not():
    text = "a\n\\page\n1. **A**&amp;B ==c== <u>d</u>\n   - <name> {{a,b e}} ^id\n1. \x1bf&#27;"
    blocks = shelf_with(text).blocks("Inn")[1:]
    assert [(it.label, it.depth, it.text.rstrip("\ufffd")) for it in blocks] == [
        ("1.", 0, "A&B c d"),
        ("•", 1, "<name> e"),
        ("2.", 0, "f"),
    ]


def test_a_thread_on_the_page_is_the_one_in_the_list():
    shelf = shelf_with("%%a\nb%%\n{{note\n- [x] Pay **Eel**\n}}\n\n1. [ ] Find [[Zzz lair|it]]")
    assert [(it.text, it.done) for it in shelf.book.threads] == [
        ("Pay Eel", True),
        ("Find it", False),
    ]
    on_page = [block.target for block in shelf.blocks("Inn") if block.kind == "thread"]
    assert on_page == [thread.id for thread in shelf.book.threads]


def test_the_mark_of_a_footnote_is_raised():
    assert said(shelf_with("DC 12<sup>1</sup>").shown("Inn")).strip() == "DC 12¹"


def test_a_letter_keeps_its_lines_and_wrapped_prose_does_not():
    def shown(*lines):
        return shelf_with("".join(f"> {line}\n" for line in lines)).shown("Inn")[0].text

    verse = "Do not come to the mill after dark,", "nor when the wheel is still."
    assert shown(*verse) == "\n".join(verse)
    wrapped = "The wheel has not turned since the night that the miller went", "missing."
    assert shown(*wrapped) == " ".join(wrapped)
    assert shown("Dear Anna,", *wrapped) == f"Dear Anna,\n{' '.join(wrapped)}"


@pytest.mark.parametrize(
    "text",
    [
        "Oak.\n\n**Secrets:**\n- zz\n\nIron.",
        "Oak.\n\nGM notes:\n\n1. zz\n\nIron.",
        "Oak.\n\n**Secret:**\n\nzz\n\nzz too\n\n> Iron.",
        "Oak.\n\n**Secret**\n\n> zz\n\nIron.",
        "> Oak.\n> **GM notes:**\n> - zz\n\nIron.",
        "Oak.\n\n**GM note:** the traps are:\n\n| a | b |\n|---|---|\n| zz | zz |\n\nIron.",
        "Oak.\n\n**GM note:** read this as they enter:\n\n> Iron.",
        "Oak.^[zz] [truth:: zz]\n\nIron.[^zz]\n\n[^zz]: zz",
    ],
)
def test_what_a_label_for_the_gm_introduces_is_hidden_and_so_are_footnotes(text):
    assert [block.text for block in shelf_with(text).shown("Inn")] == ["Oak.", "Iron."]


def test_long_lines_that_all_open_with_capitals_are_verse():
    line = "When the long and weary winter settles on the northern fell,"
    assert shelf_with(f"> {line}\n" * 3).shown("Inn")[0].text.count("\n") == 2
