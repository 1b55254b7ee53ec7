"""Proving that a campaign is just as nkr wrote it, on every core. It never says what is wrong."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import orjson

from nkr_tui.common.progress import ShowProgress, tracked
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.workers import in_order
from nkr_tui.game.book_entities import BookChange
from nkr_tui.game.entities import Campaign, SavedTable
from nkr_tui.game.events import Change
from nkr_tui.game.state import KINDS, State
from nkr_tui.game.view import book_file_names
from nkr_tui.storage.book_files import read_edit
from nkr_tui.storage.campaign_folder import MALFORMED, CampaignFolder
from nkr_tui.storage.checksums import canonical, digest, link
from nkr_tui.storage.doctor.saved_state import SavedState
from nkr_tui.storage.files import Row, read_file
from nkr_tui.storage.invites import GuestList
from nkr_tui.storage.page_models import events_in
from nkr_tui.storage.snapshots import PAGES_PER_SNAPSHOT, Snapshots, is_small_enough
from nkr_tui.storage.stretches import stretches


class Sound(NamedTuple):
    """Of a campaign, or of some of its pages."""

    events: int
    pages: int
    # The campaign's, after the last of them.
    name: str


def prove_sound(campaign_folder: CampaignFolder, show: ShowProgress) -> Sound | None:
    """None at the first doubt."""
    with suppress(*MALFORMED, OSError, Refusal):
        header, checker = campaign_folder.read_header(), _Checker(campaign_folder)
        _require(header.has_checksums and header.pages <= checker.pages)
        _require(not (campaign_folder.page_copies() or campaign_folder.other_copies()))
        GuestList(campaign_folder.path).read()
        # Each starts from a snapshot, which the one before it proves.
        tasks = stretches(checker.pages, sorted(checker.saved))
        parts = list(tracked(in_order(checker.check, tasks), len(tasks), "Checking", show))
        return Sound(sum(part.events for part in parts), checker.pages, parts[-1].name)
    return None


def _require(holds: object) -> None:
    if not holds:
        raise ValueError


class _Checker:
    def __init__(self, campaign_folder: CampaignFolder) -> None:
        self._campaign_folder = campaign_folder
        self.pages = campaign_folder.pages_shown()
        self.saved = set(campaign_folder.snapshot_numbers())
        self._book_files = set(campaign_folder.book_files())
        self._snapshots = Snapshots(campaign_folder)
        # The rows of the random tables, by their files' names.
        self._tables: dict[str, Row] = {}
        self._copies: dict[int, list[Path]] = defaultdict(list)
        for path, page in (campaign_folder.spare_files() | campaign_folder.merged_copies()).items():
            _require(page <= self.pages)
            self._copies[page].append(path)

    def check(self, stretch: range) -> Iterator[Sound]:
        state, after = self._snapshot(stretch[0] - 1) if stretch[0] > 1 else (SavedState(), "")
        events = 0
        changes: list[Change] = []
        for page in stretch:
            rows = _rows(self._campaign_folder.page(page))
            _require(rows[0]["previous"] == after)
            for copy in map(_rows, self._copies[page]):
                _require(copy == rows[: len(copy)])
            events, after = events + len(rows), link(rows[-1])
            changes += chain.from_iterable(event.changes for event in events_in(rows))
            if page in self.saved or page == self.pages or page % PAGES_PER_SNAPSHOT == 0:
                state.apply(changes)
                changes = []
                self._check_snapshot(page, state, after)
        ending = State.load(state.dumped([Campaign.kind, BookChange.kind]))
        self._check_book(stretch, ending)
        yield Sound(events, len(stretch), ending.campaign.name)

    def _snapshot(self, page: int) -> tuple[SavedState, str | None]:
        saved = self._snapshots.read_saved(page)
        for _, name in saved.tables:
            if name not in self._tables:
                self._tables[name] = self._snapshots.read_saved_table(name)
        tables = [self._tables[name] for _, name in saved.tables]
        return SavedState.of(saved.state | {SavedTable.kind: tables}), saved.after

    def _check_snapshot(self, page: int, state: SavedState, after: str) -> None:
        if page in self.saved:
            _require(self._snapshot(page) == (state, after))
        elif page < self.pages - 1:
            _require(not is_small_enough(page, state.dumped(KINDS.keys() - {SavedTable.kind})))

    def _check_book(self, stretch: range, state: State) -> None:
        """Its files are read with the first stretch, since no other core can share the last."""
        if stretch[0] == 1:
            for path in self._book_files:
                read_edit(path)
        if stretch[-1] == self.pages:
            named = map(self._campaign_folder.book_file, book_file_names(state))
            _require(self._book_files.issuperset(named))


def _rows(path: Path) -> list[Row]:
    """Of a file that holds a chain of sound rows, numbered in order, and nothing else."""
    data = read_file(path)
    [(name, table)] = orjson.loads(data).items()
    rows = list(table.values())
    _require(name == "events" and rows)
    _require(list(table) == [str(number + 1) for number in range(len(rows))])
    texts = list(map(canonical, rows))
    _require([row["checksum"] for row in rows] == list(map(digest, texts)))
    _require([row["previous"] for row in rows[1:]] == list(map(link, rows[:-1])))
    # Parsing hides the first of two rows that have one number, but not its braces.
    _require(data.count(b"{") == b"".join(texts).count(b"{") + 2)
    return rows
