import shutil
from contextlib import closing
from datetime import datetime
from random import Random

import pytest

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.characters import Character
from nkr_tui.game.seats import GM, PUBLIC
from nkr_tui.journal.visible import visible
from nkr_tui.storage.campaign_folder import CampaignFolder
from nkr_tui.storage.doctor import mending
from nkr_tui.storage.doctor.rebuild import LOSS_NOTE
from nkr_tui.storage.files import encode, replace_file, write_rows
from nkr_tui.storage.invites import GuestList
from nkr_tui.storage.opening import open_archive
from nkr_tui.storage.pages import DOCTOR
from nkr_tui.storage.repair import repair
from nkr_tui.storage.store import Store
from tests.storage.campaigns import edit, gone, ids, mend, say


@pytest.fixture
def campaign_folder(folder):
    return CampaignFolder(folder)


def reopened(state):
    assert state.campaign.closed_to_players
    return state.updated([(("campaign", "campaign"), state.campaign.but(closed_to_players=False))])


def cut_inside(campaign_folder, page, row):
    data = campaign_folder.page(page).read_bytes()
    campaign_folder.page(page).write_bytes(data[: data.index(b'"%d":{"entry"' % row) + 30])


@pytest.mark.parametrize("page", [1, 4, 10, 11, 12])
def test_a_lost_page_costs_its_entries_but_not_its_changes(original, campaign_folder, page):
    campaign_folder.page(page).unlink()
    report, mended = mend(campaign_folder.path)
    assert gone(original, mended) == ids(original, page)
    assert mended.state == original.state
    just_after = ids(original, page + 1)[0]
    assert mended.state_at(just_after) == original.state_at(just_after)
    moment = datetime.fromtimestamp(original.event(just_after).entry.at)
    assert f"log/{page:06d}.json is missing" in report
    assert f"and {moment:%Y-%m-%d %H:%M:%S}" in report
    assert "restored from snapshots/" in report


def test_only_the_gm_sees_where_the_log_was_lost(campaign_folder):
    campaign_folder.page(4).unlink()
    campaign_folder.page(5).write_text("")
    report, mended = mend(campaign_folder.path)
    for seat, notes in ((GM, [LOSS_NOTE]), (PUBLIC, [])):
        entries = visible(mended.forwards(), seat, mended.state)
        assert [entry.text for entry in entries if entry.author == DOCTOR] == notes
    assert report.count("Gone:") == 1


@pytest.mark.parametrize("harm", ["cut", "emptied", "removed", "put back"])
def test_the_newest_page_comes_back_whole_from_its_spare(original, campaign_folder, harm):
    {
        "cut": lambda: cut_inside(campaign_folder, 13, row=21),
        "emptied": lambda: campaign_folder.page(13).write_bytes(b""),
        "removed": campaign_folder.page(13).unlink,
        "put back": lambda: write_rows(campaign_folder.page(13), "events", original.tail[:20]),
    }[harm]()
    with pytest.raises(Refusal, match=r"log/000013\.json"):
        open_archive(campaign_folder.path)
    report, mended = mend(campaign_folder.path)
    assert (mended.tail, mended.state) == (original.tail, original.state)
    assert "recovered from spare/000013.json" in report
    assert "No entry is gone" in report


def test_a_spoiled_spare_harms_nothing(original, campaign_folder):
    campaign_folder.spare(13).write_bytes(campaign_folder.spare(13).read_bytes()[:500])
    assert open_archive(campaign_folder.path).tail == original.tail
    assert "is sound" in repair(campaign_folder.path)[0]


def test_with_no_spare_a_truncated_newest_page_keeps_its_whole_events(original, campaign_folder):
    shutil.rmtree(campaign_folder.spares)
    cut_inside(campaign_folder, 13, row=21)
    report, mended = mend(campaign_folder.path)
    assert gone(original, mended) == ids(original, 13)[20:]
    assert reopened(mended.state) == original.state_at(ids(original, 13)[19])
    assert "recovered from it: 20" in report
    assert "the end of the log" in report
    assert "What they changed is gone too" in report
    with closing(Store(campaign_folder.path)) as store:
        say(store, "and on we go")


@pytest.mark.parametrize("junk", [b"\0" * 5, b"\xff" * 5, b'":"",'])
def test_damage_inside_one_event_costs_only_that_event(original, campaign_folder, junk):
    data = campaign_folder.page(3).read_bytes()
    at = data.index(b'"author":"', data.index(b'"50":{"entry"')) + 10
    campaign_folder.page(3).write_bytes(data[:at] + junk + data[at:])
    mended = mend(campaign_folder.path)[1]
    assert gone(original, mended) == [ids(original, 3)[49]]
    assert mended.state == original.state


def test_junk_after_the_last_event_costs_nothing(original, campaign_folder):
    campaign_folder.page(13).write_bytes(campaign_folder.page(13).read_bytes() + b"\0junk")
    report, mended = mend(campaign_folder.path)
    assert "No entry is gone" in report
    assert mended.tail == original.tail


@pytest.mark.parametrize("source", [2, 4, 6, 9])
def test_a_page_copied_over_another_costs_only_that_page(original, campaign_folder, source):
    shutil.copy(campaign_folder.page(source), campaign_folder.page(5))
    assert gone(original, mend(campaign_folder.path)[1]) == ids(original, 5)


def test_a_page_put_back_from_an_older_copy_is_noticed(original, campaign_folder):
    write_rows(campaign_folder.page(7), "events", original.rows(7)[:60])
    report, mended = mend(campaign_folder.path)
    assert "log/000007.json ends too soon" in report
    assert mended.state == original.state


def test_the_state_outlives_the_whole_log_and_the_header(original, campaign_folder):
    shutil.rmtree(campaign_folder.log)
    shutil.rmtree(campaign_folder.spares)
    campaign_folder.header.unlink()
    mended = mend(campaign_folder.path)[1]
    assert reopened(mended.state) == original.state_at(ids(original, 12)[-1])
    assert campaign_folder.read_header().name == "road"


def test_with_no_snapshot_a_lost_first_page_is_founded_again(original, campaign_folder):
    shutil.rmtree(campaign_folder.snapshots)
    campaign_folder.page(1).unlink()
    report, mended = mend(campaign_folder.path)
    assert gone(original, mended) == ids(original, 1)
    assert (mended.state.campaign.name, mended.state.campaign.ruleset) == ("road", "nkr-d20")
    assert mended.state.all(Character)
    assert "Gone: the choice of rules" in report


def test_rules_that_were_lost_but_still_named_give_way_to_the_default(game, gm, tmp_path):
    (tmp_path / "grim.toml").write_text(gm.view.state.at(("ruleset", "nkr-d6")).source)
    gm.do(f"/rules {tmp_path / 'grim.toml'}", "/rules scale", "/rules grim")
    game.table.close()
    shutil.rmtree(CampaignFolder(game.folder).spares)
    page = CampaignFolder(game.folder).page(1)
    page.write_bytes(page.read_bytes().replace(b'"2":{"entry"', b'"2":{"ent', 1))
    report, mended = mend(game.folder)
    assert mended.state.campaign.ruleset == "nkr-d20"
    assert "Gone: the choice of rules" in report


def test_snapshots_are_rebuilt_from_the_log(original, campaign_folder):
    shutil.copy(campaign_folder.snapshot(10), campaign_folder.snapshot(12))
    campaign_folder.snapshot(10).unlink()
    report, mended = mend(campaign_folder.path)
    assert "snapshots/000010.json is missing" in report
    assert "snapshots/000012.json disagrees with the log" in report
    assert (gone(original, mended), mended.state) == ([], original.state)


def test_a_damaged_guest_list_is_set_aside(campaign_folder):
    guests = GuestList(campaign_folder.path)
    guests.invite("Ana", "player", "")
    assert "is sound" in repair(campaign_folder.path)[0]
    campaign_folder.invites.write_text("{")
    assert "Gone: the invites" in mend(campaign_folder.path)[0]
    assert guests.read() == {}


def test_a_stray_page_number_is_refused_quickly(campaign_folder):
    shutil.copy(campaign_folder.page(1), campaign_folder.page(999_999))
    with pytest.raises(Refusal, match="move it away"):
        repair(campaign_folder.path)


@pytest.mark.parametrize("written", [1, 2, 3])
def test_a_repair_that_is_cut_short_can_be_run_again(
    original, campaign_folder, monkeypatch, written
):
    cut_inside(campaign_folder, 2, row=31)
    campaign_folder.page(6).unlink()
    campaign_folder.page(7).unlink()
    left = iter(range(written - 1, -1, -1))

    def write_and_stop(*arguments):
        replace_file(*arguments)
        if not next(left):
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(mending, "replace_file", write_and_stop)
        repair(campaign_folder.path)
    repair(campaign_folder.path)
    mended = open_archive(campaign_folder.path)
    assert gone(original, mended) == ids(original, 2)[30:] + ids(original, 6, 7)
    assert mended.state == original.state


def test_a_page_that_turns_up_after_a_repair_takes_the_place_of_its_stand_ins(
    original, campaign_folder
):
    late = campaign_folder.page(4).read_bytes()
    campaign_folder.page(4).unlink()
    repair(campaign_folder.path)
    (campaign_folder.log / "000004 (conflicted copy).json").write_bytes(late)
    mended = mend(campaign_folder.path)[1]
    assert list(mended.forwards()) == list(original.forwards())


def test_two_pages_that_have_swapped_names_are_put_back(original, campaign_folder):
    third, fourth = (campaign_folder.page(number).read_bytes() for number in (3, 4))
    campaign_folder.page(3).write_bytes(fourth)
    campaign_folder.page(4).write_bytes(third)
    assert list(mend(campaign_folder.path)[1].forwards()) == list(original.forwards())


@pytest.mark.parametrize("seed", range(8))
def test_random_damage_leaves_a_campaign_that_reads_through(campaign_folder, seed):
    random = Random(seed)
    for path in random.sample(sorted(campaign_folder.path.rglob("*.json")), 5):
        data = path.read_bytes()
        start = random.randrange(len(data))
        end = start + random.choice((1, 512, 4096, len(data)))
        path.write_bytes(
            data[:start] + random.choice((b"\0" * 64, random.randbytes(64))) + data[end:]
        )
    mended = mend(campaign_folder.path)[1]
    assert sum(1 for _ in mended.forwards()) >= 800


def test_an_entry_cut_from_the_middle_is_not_called_a_short_page(campaign_folder):
    edit(campaign_folder.page(13), lambda rows: rows.pop(4))
    report, _ = mend(campaign_folder.path)
    assert "000013.json has entries missing; 1 event recovered" in report


def test_the_report_counts_every_event_of_a_page_that_turns_up(original, campaign_folder):
    lost = campaign_folder.page(4).read_bytes()
    campaign_folder.page(4).unlink()
    mend(campaign_folder.path)
    (campaign_folder.log / "000004 found.json").write_bytes(lost)
    report, _ = mend(campaign_folder.path)
    assert f"; {len(original.rows(4))} events taken from it" in report


def test_a_git_conflict_is_called_one(original, campaign_folder):
    page = campaign_folder.page(13)
    ours, theirs = encode("events", original.tail[:5]), page.read_bytes()
    page.write_bytes(b"<<<<<<< HEAD\n%b\n=======\n%b\n>>>>>>> laptop\n" % (ours, theirs))
    report, mended = mend(campaign_folder.path)
    assert "000013.json holds both sides of a git conflict.\n" in report
    assert mended.tail == original.tail
