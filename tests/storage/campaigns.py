"""A campaign of thirteen pages for tests to damage, and ways to compare it with itself."""

import shutil

import pytest

from nkr_tui.game.entries import Entry
from nkr_tui.game.events import Event
from nkr_tui.storage.archive import Archive
from tests.bench.campaign import generate


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    """It has snapshots of pages 10 and 12."""
    archive = Archive.open(generate(tmp_path_factory.mktemp("original") / "road", 1200))
    assert (archive.pages, archive.layout.snapshot_numbers()) == (13, [10, 12])
    return archive


@pytest.fixture
def folder(original, saves):
    return shutil.copytree(original.layout.folder, saves / "road")


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def ids(archive, *pages):
    return [row["entry"]["id"] for page in pages for row in archive.rows(page)]


def say(store, *texts):
    """Save each text as the table would."""
    for text in texts:
        last = next(store.archive.backwards()).entry
        store.append([Event(entry=Entry(id=last.id + 1000, kind="say", text=text))])
        store.tidy()


def last_texts(folder, count):
    return [row["entry"].get("text") for row in Archive.open(folder).tail[-count:]]
