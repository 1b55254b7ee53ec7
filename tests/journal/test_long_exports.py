"""However the pages are shared out, an export is what one reading of the whole log gives."""

import os
import pickle
import shutil
from contextlib import closing

import pytest

from nkr_tui.common.progress import unshown
from nkr_tui.common.refusal import Refusal
from nkr_tui.game.entries import Entry
from nkr_tui.game.events import Event
from nkr_tui.game.seats import GM, GM_ONLY, PUBLIC, Seat
from nkr_tui.journal.exports import ENDINGS, STORY_FORMS, ExportFormat, ExportSource
from nkr_tui.journal.visible import visible
from nkr_tui.storage import stretches
from nkr_tui.storage.opening import open_archive
from nkr_tui.storage.store import Store
from nkr_tui.table.export_service import export_archive
from nkr_tui.table.session_entries import view_of
from tests.bench.campaign import generate
from tests.storage.campaigns import say

FORMATS = [(form, False) for form in ENDINGS] + [(form, True) for form in STORY_FORMS]
# (session, entries, audience). A session goes back where its start has been undone.
RUNS = [(2, 130, None), (3, 1, GM_ONLY), (2, 40, None), (3, 220, GM_ONLY), (3, 5, ("Fen",))]
RUNS += [(4, 4, None), (5, 150, None)]


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    folder = generate(tmp_path_factory.mktemp("long") / "road", 300)
    with closing(Store(folder)) as store:
        for session, count, audience in RUNS:
            last = next(store.archive.backwards()).entry
            line = Entry(kind="say", author="GM", at=last.at, session=session, audience=audience)
            for number in range(1, count + 1):
                store.append([Event(entry=line.but(id=last.id + number, text=f"Line {number}."))])
                store.tidy()
    return open_archive(folder)


@pytest.fixture(autouse=True)
def small_tasks(monkeypatch):
    monkeypatch.setattr(stretches, "MOST_PAGES", 1)
    monkeypatch.setattr(os, "cpu_count", lambda: 1)


def shared_out(archive, seat, chosen):
    return export_archive(archive, ExportSource(view_of(seat, archive)), chosen, unshown, True)


def read_whole(archive, seat, chosen):
    view = view_of(seat, archive)
    entries = visible(archive.forwards(), seat, archive.state)
    return "".join(chosen.write(ExportSource(view), chosen.parts(entries, view)))


@pytest.mark.parametrize("seat", [GM, Seat(name="Fen", role="player"), PUBLIC])
def test_a_session_may_start_anywhere_on_a_page(archive, seat):
    for chosen in (ExportFormat(*format) for format in FORMATS):
        assert "".join(shared_out(archive, seat, chosen)) == read_whole(archive, seat, chosen)


@pytest.mark.parametrize("story", [False, True])
def test_other_processes_make_the_same_page(archive, monkeypatch, story):
    whole = read_whole(archive, PUBLIC, ExportFormat("html", story))
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    # This process would do any task that a worker could not.
    monkeypatch.setattr(ExportFormat, "parts", None)
    assert "".join(shared_out(archive, PUBLIC, ExportFormat("html", story))) == whole


def test_another_process_reads_the_same_moment_while_play_goes_on(archive, saves):
    with closing(Store(shutil.copytree(archive.campaign_folder.path, saves / "road"))) as store:
        sent = pickle.dumps(store.archive)
        say(store, *["later"] * 110)
    assert list(pickle.loads(sent).forwards()) == list(archive.forwards())


def test_damage_that_a_worker_meets_is_named(archive, saves, monkeypatch):
    copy = open_archive(shutil.copytree(archive.campaign_folder.path, saves / "road"))
    copy = pickle.loads(pickle.dumps(copy))
    copy.campaign_folder.page(6).write_text("{")
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    with pytest.raises(Refusal, match=r"log/000006\.json is damaged"):
        list(shared_out(copy, GM, ExportFormat("text")))
