"""The rules in words, and the printed sheets."""

import re
import shutil
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from nkr_tui.journal.rules_text import describe
from nkr_tui.journal.rules_text.sections import plain_lines
from nkr_tui.rules.loading import BUNDLED, bundled_sources, parse_ruleset
from nkr_tui.workshop.printing import printed
from tests.support import needs_program, run_nkr

MARKUP = "<i>a</i> *b* | [c](d) &amp;"
MARKED_UP = f"""
name = "{MARKUP}"
summary = "# {MARKUP}"
system = "nkr"
base = "1d2"
outcomes = [{{ range = "1-2", grade = "success", label = "{MARKUP}" }}]
stunts = {{ "{MARKUP}" = 2 }}
harm = {{ steps = [{{ name = "{MARKUP}" }}] }}
tracks = [{{ name = "Luck", size = 3, levels = [{{ at = 1, label = "{MARKUP}" }}] }}]

[[readings]]
name = "{MARKUP}"
die = "lowest"
rows = [{{ range = "1-2", label = "{MARKUP}" }}]
"""


def rules(name):
    return parse_ruleset(bundled_sources()[name])


@pytest.mark.parametrize(
    ("name", "facts"),
    [
        ("nkr-cowboy", ["Keep the 2 highest", "6 heart dead", "1–5 injured"]),
        ("nkr-d4d8", ["The 1d4 always counts"]),
        ("nkr-horror", ["push +2 Stress +1", "At 5, Shaken: −1 on checks", "maimed +2 or more"]),
        ("nkr-dungeon", ["their HP −damage*", "HP counts down from"]),
        ("one-roll", ["starts on a d6", "injured 5 or more"]),
        ("scale", ["6 a toss-up 50%"]),
    ],
)
def test_the_description_has_what_a_player_needs(name, facts):
    text = " ".join(" ".join(plain_lines(describe(rules(name)))).split())
    assert [fact for fact in facts if fact not in text] == []


@pytest.mark.parametrize("file", ["sheet.html", "sheet.md"])
def test_a_rulesets_words_are_never_markup(file):
    text = printed(parse_ruleset(MARKED_UP), file)
    html = MarkdownIt("commonmark").enable("table").render(text) if file == "sheet.md" else text
    page = BeautifulSoup(html, "html.parser")
    assert not page.select("i, em, a")
    assert [cell.text for cell in page.select("td")].count(MARKUP) == 5
    assert f"# {MARKUP}" in [it.text for it in page.select("p")]


def test_every_bundled_game_prints_on_a_page_and_its_character_sheet_on_another():
    needs_program("chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for name in BUNDLED:
            page.set_content(printed(rules(name), "sheet.html"))
            # US Letter is the shorter of the usual papers.
            assert len(re.findall(rb"/Type /Page\b", page.pdf(format="Letter"))) == 2, name


def test_nkr_rules_writes_a_new_file_only(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run_nkr("rules", "nkr-horror", "-o", "sheet.md").returncode == 0
    assert "**Trade**" in Path("sheet.md").read_text(encoding="utf-8")
    assert "already exists" in run_nkr("rules", "nkr-d6", "-o", "sheet.md").stderr
    assert "is neither" in run_nkr("rules", "nkr-d6", "-o", "sheet.pdf").stderr


@pytest.mark.parametrize(("key", "said"), [("", "hit. That"), ("rolled_critical = 1", "+1 on a")])
def test_rolled_harm_is_told_with_only_its_own_critical(key, said):
    ruleset = parse_ruleset(f'{bundled_sources()["nkr-d20"]}[harm]\nmode = "rolled"\n{key}')
    assert said in "\n".join(plain_lines(describe(ruleset)))
