"""Carrying out a diagnosis, and saying what it found."""

import tempfile
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from nkr_tui.game.entries import Entry
from nkr_tui.rules.loading import DEFAULT_RULESET
from nkr_tui.rules.refusal import Refusal
from nkr_tui.rules.text import counted
from nkr_tui.storage.diagnosis import Diagnosis, Loss, Progress, diagnose
from nkr_tui.storage.files import make_folder, read_file, replace_file, sync_folder, write_rows
from nkr_tui.storage.layout import Damage, Layout, inner_name
from nkr_tui.storage.store import take_lock, to_row, write_snapshot


def repair(folder: Path, progress: Progress = iter) -> list[str]:
    """Check a campaign and mend it. Returns the report's lines."""
    layout = Layout(folder)
    with suppress(Damage):
        layout.read_header()  # a newer format is refused before even the lock is made
    lock = take_lock(layout)
    try:
        diagnosis = diagnose(layout, progress)
        events, pages = counted(diagnosis.events, "event"), counted(diagnosis.pages, "page")
        if not diagnosis.findings:
            return [f"{diagnosis.name} is sound: {events} on {pages}. Nothing was changed."]
        report = [*_account(layout, diagnosis)]
        copies = _keep_copies(layout, diagnosis)
        replace_file(copies / "report.txt", "\n".join([*report, ""]).encode())
        _mend(layout, diagnosis)
    except OSError as error:
        raise Refusal(
            f"The repair could not be saved: {error.strerror or error}. "
            "Nothing more is lost. Mend that, and run nkr doctor again."
        ) from None
    finally:
        lock.release()
    return [
        *report,
        f"The files as they were, and this report, are kept in {copies}",
        f"{diagnosis.name} is mended, with {events} recovered.",
    ]


def _keep_copies(layout: Layout, diagnosis: Diagnosis) -> Path:
    make_folder(keep := layout.folder / "damaged")
    copies = Path(tempfile.mkdtemp(prefix=f"{datetime.now():%Y-%m-%d-%H%M%S}-", dir=keep))
    sync_folder(keep)
    pages = map(layout.page, diagnosis.new_pages)
    snapshots = map(layout.snapshot, diagnosis.new_snapshots)
    for path in (layout.header, layout.invites, *pages, *snapshots):
        if path.exists():
            copy = copies / inner_name(path)
            make_folder(copy.parent)
            replace_file(copy, read_file(path))
    return copies


def _mend(layout: Layout, diagnosis: Diagnosis) -> None:
    """Pages go first, so that after a crash here the snapshots can mend the rest again."""
    make_folder(layout.log)
    for number, events in diagnosis.new_pages.items():
        write_rows(layout.page(number), "events", map(to_row, events))
    for number, state in diagnosis.new_snapshots.items():
        write_snapshot(layout, number, state)
    layout.write_header(diagnosis.name, diagnosis.pages)
    if diagnosis.invites_lost:
        layout.invites.unlink()


def _account(layout: Layout, diagnosis: Diagnosis) -> Iterator[str]:
    yield from diagnosis.findings
    for loss in diagnosis.losses:
        yield f"Gone: the entries {_span(loss)}."
        if loss.restored_from:
            source = inner_name(layout.snapshot(loss.restored_from))
            yield f"  What they changed in sheets and encounters is restored from {source}."
        else:
            yield (
                "  What they changed is gone too. Before players join, check the sheets, "
                "the encounter, and what should be hidden or undone."
            )
    if diagnosis.rules_lost:
        yield f"Gone: the choice of rules, which is now {DEFAULT_RULESET}. /rules changes it."
    if diagnosis.invites_lost:
        yield "Gone: the invites. nkr invite makes new ones."
    if not diagnosis.losses:
        yield "No entry is gone."


def _span(loss: Loss) -> str:
    start = _moment(loss.after) if loss.after else "the start of the log"
    return f"between {start} and {_moment(loss.before) if loss.before else 'the end of the log'}"


def _moment(entry: Entry) -> str:
    return f"{datetime.fromtimestamp(entry.at):%Y-%m-%d %H:%M:%S} (session {entry.session})"
