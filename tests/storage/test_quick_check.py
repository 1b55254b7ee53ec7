"""The doctor's first pass must pass a sound campaign, and doubt whatever the diagnosis finds."""

import json
import shutil
from contextlib import closing

import pytest

from nkr_tui.common import workers
from nkr_tui.common.progress import unshown
from nkr_tui.game.entities import RulesetCopy
from nkr_tui.game.state import key_of
from nkr_tui.storage import snapshots, stretches
from nkr_tui.storage.campaign_folder import CampaignFolder
from nkr_tui.storage.checksums import chained
from nkr_tui.storage.doctor.quick_check import prove_sound
from nkr_tui.storage.files import read_rows, write_rows
from nkr_tui.storage.repair import repair
from nkr_tui.storage.sample import copy_sample
from nkr_tui.storage.snapshots import Snapshots
from nkr_tui.storage.store import Store
from tests.storage.campaigns import as_format_1, edit, mend, say


@pytest.fixture
def files(folder, monkeypatch):
    """It is checked in three stretches."""
    monkeypatch.setattr(stretches, "MOST_PAGES", 1)
    return CampaignFolder(folder)


def test_a_sound_campaign_is_proved_so_by_several_processes(original, files, monkeypatch):
    monkeypatch.setattr(workers, "TASKS_PER_CORE", 1)
    events = sum(1 for _ in original.forwards())
    assert prove_sound(files, unshown) == (events, 13, original.state.campaign.name)


def test_a_mended_campaign_is_proved_sound_too(files):
    files.page(4).unlink()
    edit(files.page(6), lambda rows: rows[3]["entry"].update(text="changed"))
    shutil.copy(files.page(8), files.log / "000008 (conflicted copy).json")
    mend(files.path)
    assert files.merged_copies() and prove_sound(files, unshown)


def test_an_upgraded_campaign_is_proved_sound_too(files):
    Store(as_format_1(files.path)).close()
    assert prove_sound(files, unshown)


def test_the_sample_is_proved_sound_with_its_book_and_its_stash(tmp_path):
    files = CampaignFolder(copy_sample(tmp_path))
    assert prove_sound(files, unshown)
    files.book_files()[0].unlink()
    assert prove_sound(files, unshown) is None


def a_row_hidden_by_its_number(files):
    data = files.page(3).read_bytes()
    hidden = {"entry": read_rows(files.page(3), "events")[4]["entry"] | {"text": "hidden"}}
    both = b'"5": %s, "5":{"entry"' % json.dumps(hidden).encode()
    files.page(3).write_bytes(data.replace(b'"5":{"entry"', both))


def rows_numbered_backwards(files):
    rows = read_rows(files.page(3), "events")
    numbers = [2, 1, *range(3, len(rows) + 1)]
    files.page(3).write_text(json.dumps({"events": dict(zip(numbers, rows, strict=True))}))


def another_table_at_the_end(files):
    files.page(13).write_bytes(files.page(13).read_bytes()[:-1] + b',"notes":1}')
    shutil.rmtree(files.spares)


def with_a_right_checksum(files, change):
    rows = read_rows(files.page(3), "events")
    change(rows[5])
    rows[5] = chained(rows[5], rows[5]["previous"], was=rows[5]["checksum"])
    write_rows(files.page(3), "events", rows)


def nonsense_with_a_right_checksum(files):
    with_a_right_checksum(files, lambda row: row["entry"].update(kind="nonsense"))


def a_short_page_before_a_snapshot(files):
    write_rows(files.page(10), "events", read_rows(files.page(10), "events")[:-1])


def a_late_start_after_a_snapshot(files):
    write_rows(files.page(11), "events", read_rows(files.page(11), "events")[1:])


def two_snapshots_that_agree_only_with_each_other(files):
    saved = Snapshots(files)
    for page in (10, 12):
        state, _ = snapshot = saved.read(page)
        renamed = state.updated([(key_of(state.campaign), state.campaign.but(name="Other"))])
        saved.write(page, snapshot._replace(state=renamed))


def a_snapshot_that_lacks_an_entity(files):
    saved = Snapshots(files)
    state, _ = snapshot = saved.read(10)
    lacking = state.updated([(key_of(it), None) for it in state.all(RulesetCopy)])
    saved.write(10, snapshot._replace(state=lacking))


def a_change_to_nonsense(files):
    with_a_right_checksum(
        files, lambda row: row.update(changes=[["campaign", "campaign", "name", "", ["nonsense"]]])
    )


def a_die_of_nonsense(files):
    with_a_right_checksum(
        files, lambda row: row["entry"].update(roll={"dice": [{"sides": "many"}]})
    )


def a_missing_snapshot(files):
    files.snapshot(10).unlink()


def a_spare_that_goes_further(files):
    write_rows(files.page(13), "events", read_rows(files.page(13), "events")[:-1])


@pytest.mark.parametrize(
    "harm",
    [
        a_row_hidden_by_its_number,
        rows_numbered_backwards,
        another_table_at_the_end,
        nonsense_with_a_right_checksum,
        a_short_page_before_a_snapshot,
        a_late_start_after_a_snapshot,
        two_snapshots_that_agree_only_with_each_other,
        a_snapshot_that_lacks_an_entity,
        a_change_to_nonsense,
        a_die_of_nonsense,
        a_missing_snapshot,
        a_spare_that_goes_further,
    ],
)
def test_what_no_one_checksum_shows_is_doubted(files, harm):
    harm(files)
    assert prove_sound(files, unshown) is None


def test_the_doctor_and_an_upgrade_show_each_step_and_clear_it_away(folder):
    shown = []
    repair(folder, shown.append)
    assert shown == ["Checking: 0%", ""]
    with closing(Store(as_format_1(folder), shown.append)):
        assert "Upgrading the save, just this once. Reading the log: 53%" in shown
        assert "Upgrading the save, just this once. Writing the log: 92%" in shown
        assert shown[-1] == ""


def test_a_snapshot_that_only_its_checksums_put_past_the_limit_is_not_missed(files, monkeypatch):
    size = files.snapshot(10).stat().st_size
    monkeypatch.setattr(snapshots, "BYTES_PER_PAGE", (size - 1) // snapshots.PAGES_PER_SNAPSHOT)
    with closing(Store(files.path)) as store:
        say(store, *["Word"] * 100)
    assert not files.snapshot(10).exists()
    assert prove_sound(files, unshown)
