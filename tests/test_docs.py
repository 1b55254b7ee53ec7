"""The manual's examples run, its links lead somewhere, and its reference is current."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from scripts.make_reference import REFERENCE, reference
from tests.support import NKR, PATIENCE

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def blocks(page):
    return BLOCK.findall(page.read_text(encoding="utf-8"))


def has_examples(page):
    return any(kind in ("console", "nkr") for kind, _ in blocks(page))


@pytest.mark.parametrize("page", [*filter(has_examples, PAGES)], ids=lambda page: page.name)
def test_examples_run_in_order(page, tmp_path, monkeypatch, new_game):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(NKR).parent), prepend=os.pathsep)
    gm = None
    for kind, text in blocks(page):
        if named := re.match(r"# (\S+\.(?:toml|csv|txt|md))\n", text):
            Path(named[1]).write_text(text[named.end() :], encoding="utf-8")
        elif kind == "nkr":
            gm = gm or new_game(name="Examples").gm
            gm.do(*text.splitlines())
        elif kind == "console":
            for line in re.findall(r"^\$ (.*)", text, re.MULTILINE):
                done = subprocess.run(
                    line, shell=True, capture_output=True, encoding="utf-8", timeout=PATIENCE
                )
                assert done.returncode == 0, f"{line}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_architecture_names_only_what_is_in_the_code():
    folders = ("nkr_tui", "scripts", "tests")
    files = [file for folder in folders for file in (ROOT / folder).rglob("*.py")]
    source = "\n".join(file.read_text(encoding="utf-8") for file in files)
    words = set(re.findall(r"\w+", source))
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    paths = re.findall(r"`([\w/*]+\.py)`", page)
    assert [path for path in paths if not any(file.match(path) for file in files)] == []
    names = re.findall(r"`([A-Z][a-z]\w+|[A-Za-z]*_[a-z_]+|[A-Z_]{4,})`", page)
    assert [name for name in names if name not in words] == []


def test_the_reference_is_current():
    assert REFERENCE.read_text(encoding="utf-8") == reference()
