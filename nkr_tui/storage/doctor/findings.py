"""A diagnosis in words."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from typing import Any

from nkr_tui.common.text import counted, listed, quoted
from nkr_tui.game.entries import Entry
from nkr_tui.rules.loading import DEFAULT_RULESET
from nkr_tui.storage.campaign_folder import inner_name
from nkr_tui.storage.checksums import content, to_event
from nkr_tui.storage.doctor.branches import Branch, Node
from nkr_tui.storage.doctor.diagnosis import Diagnosis
from nkr_tui.storage.doctor.salvage import CONFLICTED, LogFile
from nkr_tui.storage.invites import differing_invites
from nkr_tui.storage.pages import TOO_SHORT

MOST_DIFFERENCES = 3


def harm_to_the_log(diagnosis: Diagnosis) -> Iterator[str]:
    """Damage, gaps and edits, each without its full stop."""
    campaign_folder, main = diagnosis.campaign_folder, diagnosis.branches[0]
    copied = {file.page for file in diagnosis.files if not file.own and file.events}
    for file in diagnosis.files:
        only_misnamed = file.fault == "is missing" and file.page in copied
        if file.fault and not (_is_spare(file, diagnosis) or only_misnamed):
            in_part = file.events and file.fault != CONFLICTED
            kept = f"; whole events recovered from it: {len(file.events)}" if in_part else ""
            yield f"{inner_name(file.path)} {file.fault}{kept}"
    faulty = {file.page for file in diagnosis.files if file.own and file.fault}
    for node in main:
        event = node.event
        if node.after_gap and faulty.isdisjoint(range(_page_before(node), event.file.page + 1)):
            at_start = event.follows is None and not event.after_hole and node.parent
            file = node.parent.event.file if at_start and node.parent else event.file
            yield f"{inner_name(file.path)} {TOO_SHORT if at_start else 'has entries missing'}"
        if event.id_restored:
            yield f"{_named(node)} had its id changed, which is put back"
        elif not event.link and diagnosis.has_checksums and _is_among_checksums(event.file):
            yield f"{_named(node)} was added by hand. It is kept"
        elif node.correction:
            yield f"{_named(node)} {node.correction}, and is kept with that mended"
        elif not event.sound and event.link:
            yield f"{_named(node)} has been edited{_differences(node)}. It is kept as it now stands"
    spared = Counter(
        node.event.file for node in main if all(_is_spare(v.file, diagnosis) for v in node.versions)
    )
    for file, count in spared.items():
        page = inner_name(campaign_folder.page(file.page))
        if not campaign_folder.page(file.page).exists():
            fault = "is missing"
        elif file.page in faulty:
            fault = "is damaged"
        else:
            last = next(node for node in reversed(main) if file.page in node.pages)
            fault = "has entries missing" if last.in_own_file else TOO_SHORT
        yield f"{page} {fault}; {counted(count, 'event')} recovered from {inner_name(file.path)}"


def findings(diagnosis: Diagnosis) -> Iterator[str]:
    """All that is wrong, other than a fork."""
    campaign_folder, rebuilt = diagnosis.campaign_folder, diagnosis.rebuilt
    if diagnosis.header_fault:
        yield f"{diagnosis.header_fault}."
    yield from (harm := [f"{finding}." for finding in harm_to_the_log(diagnosis)])
    taken_from = Counter(node.event.file for node in diagnosis.branches[0])
    copies = []
    for file in diagnosis.files:
        name = inner_name(file.path)
        if not (file.own or file.fault or _is_spare(file, diagnosis)):
            count = taken_from[file]
            taken = f"; {counted(count, 'event')} taken from it" if count else ""
            copies.append(f"{name} is another copy of its log file{taken}.")
        if diagnosis.has_checksums and file.events and not _is_among_checksums(file):
            copies.append(f"{name} is in format 1; its events now have checksums.")
    yield from copies
    if not harm and not copies and len(diagnosis.branches) == 1:
        for file in diagnosis.changed_pages if diagnosis.has_checksums or rebuilt.losses else ():
            yield f"{inner_name(file.path)} is not the log file that belongs there."
        present = campaign_folder.snapshot_numbers()
        for page in sorted({*present, *rebuilt.snapshots} - rebuilt.sound_snapshots):
            # The table writes the newest by itself.
            if page in present or page < len(rebuilt.pages) - 1:
                fault = "disagrees with the log" if page in present else "is missing"
                yield f"{inner_name(campaign_folder.snapshot(page))} {fault}; rebuilt from the log."
    for path in diagnosis.other_copies:
        yield f"{inner_name(path)} is another copy of its file, and is set aside."
        if path.name.startswith("invites") and (names := differing_invites(campaign_folder, path)):
            yield f"  It differs about {listed(names)}. Invite or revoke them again."
    if diagnosis.invites_lost:
        yield f"{inner_name(campaign_folder.invites)} is damaged."


def consequences(diagnosis: Diagnosis) -> Iterator[str]:
    rebuilt = diagnosis.rebuilt
    for loss in rebuilt.losses:
        start = _moment(loss.after) if loss.after else "the start of the log"
        end = _moment(loss.before) if loss.before else "the end of the log"
        yield f"Gone: the entries between {start} and {end}."
        if loss.restored_from:
            source = inner_name(diagnosis.campaign_folder.snapshot(loss.restored_from))
            yield f"  What they changed in sheets and encounters is restored from {source}."
        else:
            yield (
                "  What they changed is gone too, and they may have hidden or undone something. "
                "So players see nothing until you have looked the game over, and typed /reopen."
            )
    if rebuilt.rules_lost:
        yield f"Gone: the choice of rules, which is now {DEFAULT_RULESET}. /rules changes it."
    if diagnosis.invites_lost:
        yield "Gone: the invites. nkr invite makes new ones."
    if any(node.after_gap for other in diagnosis.branches[1:] for node in other):
        yield "Gone: part of the other copy's log. A note in it marks the place."
    elif not rebuilt.losses:
        yield "No entry is gone."


def fork_words(main: Branch, other: Branch, name: str) -> Iterator[str]:
    shared = sum(ours is theirs for ours, theirs in zip(main, other, strict=False))
    where = f"after {_moment(_entry(main[shared - 1]))}" if shared else "at its start"
    yield f"The log forks {where}: two copies of the campaign were each played on."
    for words, part in (("This campaign keeps", main[shared:]), (f"{name} has", other[shared:])):
        if part:
            yield f"  {words} {counted(len(part), 'event')} since, up to {_described(part[-1])}."


def _is_spare(file: LogFile, diagnosis: Diagnosis) -> bool:
    return file.path.parent == diagnosis.campaign_folder.spares


def _is_among_checksums(file: LogFile) -> bool:
    return any(event.link for event in file.events)


def _page_before(node: Node) -> int:
    return node.parent.event.file.page if node.parent else 1


def _entry(node: Node) -> Entry:
    return to_event(node.event.row).entry


def _moment(entry: Entry) -> str:
    return f"{datetime.fromtimestamp(entry.at):%Y-%m-%d %H:%M:%S} (session {entry.session})"


def _described(node: Node) -> str:
    entry = _entry(node)
    return f"{quoted(entry.title or entry.kind)} at {_moment(entry)}"


def _named(node: Node) -> str:
    return f"{inner_name(node.event.file.path)}: the entry {_described(node)}"


def _differences(node: Node) -> str:
    """What an edit changed, where a spare or a copy still has the original."""
    original = next((version for version in node.versions if version.sound), None)
    if not original:
        return ""
    found = _compare("", content(original.row), content(node.event.row))
    return f" ({'; '.join(islice(found, MOST_DIFFERENCES)) or 'its checksums'})"


def _compare(key: str, old: Any, new: Any) -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for inner in old | new:
            yield from _compare(inner, old.get(inner, ""), new.get(inner, ""))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for pair in zip(old, new, strict=True):
            yield from _compare(key, *pair)
    elif old != new:
        yield f"{key} was {quoted(str(old))}, and is {quoted(str(new))}"
