"""Turning one branch into sound pages and snapshots, with stand-ins for what is gone."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from pydantic_core import from_json, to_json

from nkr_tui.common.progress import ShowProgress, tracked
from nkr_tui.game.entities import Campaign, RulesetCopy
from nkr_tui.game.entries import Entry
from nkr_tui.game.events import Change, Event, all_changes_between, apply
from nkr_tui.game.new_campaign import first_state
from nkr_tui.game.seats import GM_ONLY
from nkr_tui.game.state import State, key_of
from nkr_tui.rules.loading import DEFAULT_RULESET, load_source
from nkr_tui.storage.checksums import chained, link, to_event, to_row
from nkr_tui.storage.doctor.branches import Node
from nkr_tui.storage.doctor.paging import Steps, without_bad_changes
from nkr_tui.storage.files import Row
from nkr_tui.storage.pages import DOCTOR
from nkr_tui.storage.snapshots import Snapshot, is_due

LOSS_NOTE = "Part of the log was lost here, in a damaged file."


@dataclass
class Loss:
    """A stretch of the log that is gone, between two entries that are not."""

    after: Entry | None
    before: Entry | None = None
    # The snapshot that gave back what the lost events had changed.
    restored_from: int = 0


@dataclass
class Rebuilt:
    # The rows of each page, as JSON.
    pages: list[list[bytes]] = field(default_factory=list)
    state: State = field(default_factory=State)
    # Those that the campaign should have, and of those, the ones that it already has.
    snapshots: dict[int, Snapshot] = field(default_factory=dict)
    sound_snapshots: set[int] = field(default_factory=set)
    losses: list[Loss] = field(default_factory=list)
    rules_lost: bool = False


class Rebuilder:
    """Folds the pages in order. Those after a hole wait for a snapshot, which can fill it."""

    def __init__(
        self, pages: list[Steps], name: str, read_snapshot: Callable[[int], Snapshot | None]
    ) -> None:
        self._pages = pages
        self._name = name
        self._read_snapshot = read_snapshot
        self._result = Rebuilt()
        self._state = State()
        self._link = ""
        self._last: bytes | None = None
        self._loss: Loss | None = None

    def rebuild(self, new_name: str, show: ShowProgress) -> Rebuilt:
        waiting: list[Steps] = []
        pages = tracked(self._pages, len(self._pages), "Replaying the log", show)
        for number, steps in enumerate(pages, 1):
            waiting.append(without_bad_changes(steps, self._state))
            found = self._read_snapshot(number)
            whole = not any(None in steps for steps in waiting)
            usable = found and not whole and _ends_page(found, waiting[-1])
            if whole or usable or number == len(self._pages):
                self._fold(waiting, found.state if found and usable else None, found)
                waiting = []
        self._finish(new_name)
        self._result.state = self._state
        return self._result

    def _fold(self, pages: list[Steps], known: State | None, found: Snapshot | None) -> None:
        """`known` is the state at the end of the pages, and `found` the snapshot saved there."""
        steps = [step for page in pages for step in page]
        holes = steps.count(None)
        end = len(self._result.pages) + len(pages)
        for page in pages:
            self._result.pages.append([])
            changes: list[Change] = []
            for step in page:
                if step:
                    changes += step.event.changes
                    self._keep(step)
                    continue
                holes -= 1
                self._state, changes = apply(self._state, changes), []
                loss = self._fill(_unwound(known, steps) if known and not holes else None)
                loss.restored_from = end if known else 0
            self._state = apply(self._state, changes)
            self._note_snapshot(found if page is pages[-1] else None)

    def _keep(self, node: Node) -> None:
        event = node.event
        if self._loss and node.after_gap and event.sound and event.previous:
            self._stand_in_for(event.previous)
        if event.sound and event.previous == self._link:
            self._result.pages[-1].append(event.data)
            self._last, self._link = event.data, event.link
        else:
            self._append(chained(event.row, self._link, was=event.link))
        if self._loss:
            self._loss.before, self._loss = self._last_entry(), None

    def _stand_in_for(self, lost_link: str) -> None:
        """Give the last stand-in the link of the last lost event, so that later rows stand."""
        pages, snapshots = self._result.pages, self._result.snapshots
        page = len(pages) if pages[-1] else len(pages) - 1
        row = from_json(pages[page - 1][-1])
        pages[page - 1][-1] = to_json(chained(row, row["previous"], was=lost_link))
        self._link = lost_link
        if page in snapshots:
            snapshots[page] = snapshots[page]._replace(after=lost_link)
            self._result.sound_snapshots.discard(page)

    def _append(self, row: Row) -> None:
        self._last, self._link = to_json(row), link(row)
        self._result.pages[-1].append(self._last)

    def _last_entry(self) -> Entry | None:
        return to_event(from_json(self._last)).entry if self._last else None

    def _fill(self, known: State | None) -> Loss:
        """Add the events that stand in for lost ones. Undoing the note cannot undo the changes."""
        continuing, self._loss = self._loss, self._loss or Loss(self._last_entry())
        if known is None and not self._state.all(Campaign):
            known = first_state(self._name, *load_source(DEFAULT_RULESET))
        self._add(Entry(kind="mark"), known)
        if not continuing:
            self._result.losses.append(self._loss)
            self._add(Entry(kind="note", text=LOSS_NOTE))
        return self._loss

    def _add(self, entry: Entry, state: State | None = None) -> None:
        """An event of the doctor's own, which can move the campaign to a state."""
        last = self._last_entry() or self._before_the_first()
        entry = entry.but(
            id=last.id + 2, at=last.at, session=last.session, author=DOCTOR, audience=GM_ONLY
        )
        changes = tuple(all_changes_between(self._state, state)) if state else ()
        self._state = state or self._state
        self._append(chained(to_row(Event(entry=entry, changes=changes)), self._link))

    def _before_the_first(self) -> Entry:
        ids = (step.event.id for steps in self._pages for step in steps if step)
        id = max(next(ids, int(time.time() * 1e6)) - 100_000, 0)
        return Entry(kind="mark", id=id, at=id / 1e6)

    def _finish(self, new_name: str) -> None:
        campaign, losses = self._state.campaign, self._result.losses
        changed = campaign.but(name=new_name or campaign.name)
        if any(not loss.restored_from for loss in losses):
            changed = changed.but(closed_to_players=True)
            self._result.rules_lost = not (losses[0].after or losses[0].restored_from)
        if losses and not self._state.get(RulesetCopy, campaign.ruleset):
            self._result.rules_lost = True
            changed = changed.but(ruleset=DEFAULT_RULESET)
        if changed != campaign:
            self._add(Entry(kind="mark"), self._state.updated([(key_of(changed), changed)]))

    def _note_snapshot(self, found: Snapshot | None) -> None:
        page, snapshot = len(self._result.pages), Snapshot(self._state, self._link)
        if page == len(self._pages):
            return
        if found and found.state == snapshot.state and found.after in (None, snapshot.after):
            self._result.sound_snapshots.add(page)
        if found or page == len(self._pages) - 1 or is_due(page, self._state):
            self._result.snapshots[page] = snapshot


def _ends_page(snapshot: Snapshot, steps: Steps) -> bool:
    """Whether a snapshot can be of this page, and not of another branch's."""
    end = steps[-1]
    return not (end and end.event.link and snapshot.after) or snapshot.after == end.event.link


def _unwound(state: State, steps: Steps) -> State:
    """The state at the end of the last hole, from the state after all the steps."""
    for step in reversed(steps):
        if step is None:
            break
        state = apply(state, (change.inverse() for change in reversed(step.event.changes)))
    return state
