"""Checking a whole campaign, and working out how to mend it. Nothing is written here."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, pairwise

from nkr_tui.game.entities import Campaign, RulesetCopy
from nkr_tui.game.entries import Entry
from nkr_tui.game.events import Change, Event, apply, changes_between
from nkr_tui.game.founding import first_state
from nkr_tui.game.seats import GM_ONLY
from nkr_tui.game.state import State, key_of
from nkr_tui.rules.loading import DEFAULT_RULESET, load_source
from nkr_tui.rules.refusal import Refusal
from nkr_tui.storage.archive import read_snapshot
from nkr_tui.storage.invites import GuestList
from nkr_tui.storage.layout import MALFORMED, PAGES_PER_SNAPSHOT, Damage, Layout, inner_name
from nkr_tui.storage.salvage import DOCTOR, Remains, bytes_of, salvage

MOST_MISSING_PAGES = 10_000
LOSS_NOTE = "Part of the log was lost here, in a damaged file."

# Goes through page numbers, and may show how far it has got.
Progress = Callable[[range], Iterable[int]]


@dataclass
class Loss:
    """A stretch of the log that is gone, between two entries that are not."""

    after: Entry | None
    before: Entry | None = None
    # The snapshot that gave back what the lost events had changed.
    restored_from: int = 0


@dataclass
class Diagnosis:
    name: str
    pages: int
    events: int = 0
    findings: list[str] = field(default_factory=list)
    losses: list[Loss] = field(default_factory=list)
    rules_lost: bool = False
    invites_lost: bool = False
    new_pages: dict[int, list[Event]] = field(default_factory=dict)
    new_snapshots: dict[int, State] = field(default_factory=dict)


def diagnose(layout: Layout, progress: Progress = iter) -> Diagnosis:
    diagnosis = _check_header(layout)
    if diagnosis.pages - len(layout.page_numbers()) > MOST_MISSING_PAGES:
        raise Refusal(
            f"The highest number in log/ or snapshots/ means that over {MOST_MISSING_PAGES:,} "
            "pages are missing. If that file does not belong, move it away and try again."
        )
    numbers = progress(range(1, diagnosis.pages + 1))
    pages = (salvage(layout, number, number == diagnosis.pages) for number in numbers)
    walk = _Walk(layout, diagnosis)
    for page, following in pairwise(chain(pages, [Remains(0, [])])):
        walk.take(page, following.first_id)
    diagnosis.name = walk.state.campaign.name
    _check_invites(layout, diagnosis)
    return diagnosis


def _check_invites(layout: Layout, diagnosis: Diagnosis) -> None:
    bytes_of(layout.invites)
    try:
        GuestList(layout.folder).read()
    except Refusal:
        diagnosis.invites_lost = True
        diagnosis.findings.append(f"{inner_name(layout.invites)} is damaged.")


def _check_header(layout: Layout) -> Diagnosis:
    diagnosis = Diagnosis(layout.folder.name, layout.pages_shown())
    bytes_of(layout.header)
    try:
        header = layout.read_header()
    except Damage as damage:
        diagnosis.findings.append(f"{damage.finding}.")
        return diagnosis
    diagnosis.name = header.name
    if header.pages > diagnosis.pages + MOST_MISSING_PAGES:
        diagnosis.findings.append(f"{inner_name(layout.header)} counts pages that never were.")
    else:
        diagnosis.pages = max(diagnosis.pages, header.pages)
    return diagnosis


class _Walk:
    """Folds the log in order. Pages after a hole wait for the next snapshot, which can fill it."""

    def __init__(self, layout: Layout, diagnosis: Diagnosis) -> None:
        self.state = State()
        self._layout = layout
        self._diagnosis = diagnosis
        self._snapshots = set(layout.snapshot_numbers())
        self._waiting: list[Remains] = []
        # How far the reading has got, which is ahead of `state` while pages wait.
        self._read_state = State()
        self._read_id = 0
        self._last: Entry | None = None
        self._loss: Loss | None = None

    def take(self, page: Remains, next_page_id: int) -> None:
        page.events = [*self._plausible(page, next_page_id)]
        whole = sum(map(bool, page.events))
        self._diagnosis.events += whole
        if not (page.finding or all(page.events)):
            page.finding = f"{inner_name(self._layout.page(page.number))} is damaged"
        if page.finding:
            kept = f"; whole events recovered from it: {whole}" if whole else ""
            self._diagnosis.findings.append(f"{page.finding}{kept}.")
        self._waiting.append(page)
        snapshot = self._read_snapshot(page.number)
        holed = not all(all(waiting.events) for waiting in self._waiting)
        if not holed:
            self.state = self._read_state
        elif not snapshot and page.number < self._diagnosis.pages:
            return
        self._settle(snapshot, refold=holed)

    def _plausible(self, page: Remains, next_page_id: int) -> Iterator[Event | None]:
        """Without the events that are out of order, or whose changes make no sense."""
        ceiling = 0 if next_page_id == page.first_id else next_page_id
        for event, following in pairwise([*page.events, None]):
            later = (ceiling, following.entry.id if following else 0)
            yield event if event and self._admits(event, later) else None

    def _admits(self, event: Event, later_ids: Iterable[int]) -> bool:
        id = event.entry.id
        if id <= self._read_id or any(self._read_id < later < id for later in later_ids):
            return False
        try:
            self._read_state = apply(self._read_state, event.changes)
        except (*MALFORMED, Refusal):
            return False
        self._read_id = id
        return True

    def _read_snapshot(self, page: int) -> State | None:
        if page not in self._snapshots:
            return None
        bytes_of(self._layout.snapshot(page))
        try:
            return read_snapshot(self._layout, page)
        except Damage:
            return None

    def _settle(self, snapshot: State | None, refold: bool) -> None:
        pages, self._waiting = self._waiting, []
        events = [event for page in pages for event in page.events]
        holes = events.count(None) if refold else 0
        restored_from = pages[-1].number if snapshot else 0
        for page in pages:
            mended: list[Event] = []
            for event in page.events:
                if event is None:
                    holes -= 1
                    known = _unwound(snapshot, events) if snapshot and not holes else None
                    mended += self._fill(known, restored_from)
                    continue
                if refold:
                    self.state = apply(self.state, event.changes)
                if self._loss:
                    self._loss.before, self._loss = event.entry, None
                self._last = event.entry
                mended.append(event)
            if page.number == self._diagnosis.pages and self._diagnosis.losses:
                mended += self._restore_rules()
            if page.finding or len(mended) != len(page.events):
                self._diagnosis.new_pages[page.number] = mended
            self._check_snapshot(page.number, snapshot if page is pages[-1] else None)
        self._read_state = self.state

    def _fill(self, known: State | None, restored_from: int) -> Iterator[Event]:
        """The events that stand in for lost ones. Undoing the note cannot undo the changes."""
        continuing, self._loss = self._loss, self._loss or Loss(self._last)
        if known is None and not self.state.all(Campaign):
            known = first_state(self._diagnosis.name, *load_source(DEFAULT_RULESET))
            self._diagnosis.rules_lost = not restored_from
        yield self._move_to(known or self.state)
        self._loss.restored_from = restored_from
        if not continuing:
            self._diagnosis.losses.append(self._loss)
            yield Event(entry=self._entry(Entry(kind="note", text=LOSS_NOTE)))

    def _restore_rules(self) -> Iterator[Event]:
        campaign = self.state.campaign
        if not self.state.get(RulesetCopy, campaign.ruleset):
            self._diagnosis.rules_lost = True
            campaign = campaign.but(ruleset=DEFAULT_RULESET)
            yield self._move_to(self.state.updated([(key_of(campaign), campaign)]))

    def _move_to(self, state: State) -> Event:
        changes = tuple(_differences(self.state, state))
        self.state = state
        return Event(entry=self._entry(Entry(kind="mark")), changes=changes)

    def _entry(self, entry: Entry) -> Entry:
        last = self._last or Entry(kind="mark", at=time.time())
        self._last = entry.but(
            id=last.id + 2, at=last.at, session=last.session, author=DOCTOR, audience=GM_ONLY
        )
        return self._last

    def _check_snapshot(self, page: int, snapshot: State | None) -> None:
        # The table writes the newest by itself.
        due = page % PAGES_PER_SNAPSHOT == 0 and page < self._diagnosis.pages - 1
        if snapshot == self.state or not (due or page in self._snapshots):
            return
        fault = "is damaged" if page in self._snapshots else "is missing"
        self._diagnosis.new_snapshots[page] = self.state
        self._diagnosis.findings.append(
            f"{inner_name(self._layout.snapshot(page))} "
            f"{'disagrees with the log' if snapshot else fault}; rebuilt from the log."
        )


def _unwound(snapshot: State, events: list[Event | None]) -> State:
    """The state at the end of the last hole, from a snapshot that follows the events."""
    for event in reversed(events):
        if event is None:
            break
        snapshot = apply(snapshot, (change.inverse() for change in reversed(event.changes)))
    return snapshot


def _differences(old: State, new: State) -> Iterator[Change]:
    both = (*old.entities.items(), *new.entities.items())
    return changes_between(old, new, dict.fromkeys((kind, id) for kind, ids in both for id in ids))
