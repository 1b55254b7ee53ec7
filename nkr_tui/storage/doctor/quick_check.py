"""Proving that a campaign is just as nkr wrote it, on every core. It never says what is wrong."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple

import orjson

from nkr_tui.common.progress import ShowProgress, tracked
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.workers import in_order
from nkr_tui.game.events import Change, apply
from nkr_tui.game.state import State
from nkr_tui.storage.campaign_folder import MALFORMED, CampaignFolder
from nkr_tui.storage.checksums import link, to_event
from nkr_tui.storage.files import Row, read_file
from nkr_tui.storage.invites import GuestList
from nkr_tui.storage.pages import check_chain
from nkr_tui.storage.snapshots import PAGES_PER_SNAPSHOT, SnapshotSeries, is_due

PAGES_PER_TASK = 30


class Sound(NamedTuple):
    """Of a campaign, or of some of its pages."""

    events: int
    pages: int
    # At the end of the campaign.
    state: State | None = None


def prove_sound(campaign_folder: CampaignFolder, show: ShowProgress) -> Sound | None:
    """None at the first doubt. The book's files are not looked at."""
    with suppress(*MALFORMED, OSError, Refusal):
        header, checker = campaign_folder.read_header(), _Checker(campaign_folder)
        _require(header.has_checksums and header.pages <= checker.pages)
        _require(not (campaign_folder.page_copies() or campaign_folder.other_copies()))
        GuestList(campaign_folder.path).read()
        stretches = checker.stretches()
        found = in_order(checker.check, stretches)
        parts = list(tracked(found, len(stretches), "Checking", show))
        return Sound(sum(part.events for part in parts), checker.pages, parts[-1].state)
    return None


def _require(holds: object) -> None:
    if not holds:
        raise ValueError


class _Checker:
    def __init__(self, campaign_folder: CampaignFolder) -> None:
        self._campaign_folder = campaign_folder
        self.pages = campaign_folder.pages_shown()
        self._saved = set(campaign_folder.snapshot_numbers())
        self._snapshots = SnapshotSeries(campaign_folder)
        self._copies: dict[int, list[Path]] = defaultdict(list)
        for path, page in (campaign_folder.spare_files() | campaign_folder.merged_copies()).items():
            _require(page <= self.pages)
            self._copies[page].append(path)

    def stretches(self) -> list[range]:
        """Each starts from a snapshot, which the one before it proves."""
        ends = [0]
        for page in sorted(self._saved):
            if page >= ends[-1] + PAGES_PER_TASK:
                ends.append(page)
        return [range(start + 1, end + 1) for start, end in pairwise([*ends, self.pages])]

    def check(self, stretch: range) -> Iterator[Sound]:
        state, after = self._snapshots.read(stretch[0] - 1) if stretch[0] > 1 else (State(), "")
        events = 0
        changes: list[Change] = []
        for page in stretch:
            rows = _rows(self._campaign_folder.page(page))
            _require(rows[0]["previous"] == after)
            for copy in map(_rows, self._copies[page]):
                _require(copy == rows[: len(copy)])
            events, after = events + len(rows), link(rows[-1])
            changes += chain.from_iterable(to_event(row).changes for row in rows)
            if page in self._saved or page == self.pages or page % PAGES_PER_SNAPSHOT == 0:
                state, changes = self._checked(page, apply(state, changes), after), []
        yield Sound(events, len(stretch), state if stretch[-1] == self.pages else None)

    def _checked(self, page: int, state: State, after: str) -> State:
        """The snapshot's own state where there is one, since the next shares its entities."""
        if page not in self._saved:
            _require(page >= self.pages - 1 or not is_due(page, state))
            return state
        snapshot = self._snapshots.read(page)
        _require(snapshot == (state, after))
        return snapshot.state


def _rows(path: Path) -> list[Row]:
    """Of a file that holds its rows, numbered in order, and nothing else."""
    data = read_file(path)
    [(name, table)] = orjson.loads(data).items()
    rows = list(table.values())
    _require(name == "events" and rows)
    _require(list(table) == [str(number + 1) for number in range(len(rows))])
    # Parsing hides the first of two rows that have one number, but not its braces.
    _require(data.count(b"{") == orjson.dumps(rows).count(b"{") + 2)
    check_chain(path, rows)
    return rows
