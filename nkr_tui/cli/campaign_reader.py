"""Reading a saved campaign from the command line, as one seat sees it and without a lock."""

from collections.abc import Generator, Iterator
from pathlib import Path

import click

from nkr_tui.cli.progress import ProgressLine
from nkr_tui.common.progress import ShowProgress
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import clean_line, did_you_mean, fold, listed, quoted
from nkr_tui.game.characters import Character
from nkr_tui.game.entries import Entry
from nkr_tui.game.seats import GM, PUBLIC, Seat
from nkr_tui.journal.exports import ExportFormat, ExportSource
from nkr_tui.journal.filters import Filters, known_session, last_session, parse_filters, sessions_of
from nkr_tui.journal.roll_counts import RollCounter
from nkr_tui.journal.search import SeatIndex, count_of
from nkr_tui.storage.archive import Archive
from nkr_tui.storage.invites import GuestList
from nkr_tui.storage.opening import open_archive
from nkr_tui.table.export_service import export_archive, write_with_progress
from nkr_tui.table.search_index import SearchIndex
from nkr_tui.table.session_entries import leaves_out, view_of


def find_seat(typed: str, archive: Archive) -> Seat:
    known: dict[str, None] = {}
    for seat in _seats(archive):
        if fold(seat.name) == fold(typed):
            return seat
        known[seat.name] = None
    hint = did_you_mean(typed, known) or f" --as takes {listed(known, 'or')}."
    raise Refusal(f"No one called {quoted(typed)} has a seat in this campaign.{hint}")


def _seats(archive: Archive) -> Iterator[Seat]:
    """Everyone with a seat now, and then anyone who has had one."""
    yield GM
    yield from (invite.seat for invite in GuestList(archive.campaign_folder.path).read().values())
    yield from (Seat(name=name, role="player") for name in _players(archive))


def _players(archive: Archive) -> Iterator[str]:
    yield from filter(None, (character.player for character in archive.state.all(Character)))
    for page in range(archive.pages, 0, -1):
        entries = [row["entry"] for row in archive.rows(page)]
        names = (name for e in entries for name in (e.get("author"), *e.get("audience", ())))
        yield from filter(None, dict.fromkeys(names))


class CampaignReader:
    def __init__(self, folder: Path, name: str | None, session: int | None) -> None:
        self._archive = open_archive(folder)
        state = self._archive.state
        seat = PUBLIC if name is None else find_seat(name, self._archive)
        self.view = view_of(seat, self._archive)
        self._session = None if session is None else known_session(session, state)
        # Known once the index has been read.
        self._left_out: bool | None = None

    def export(self, chosen: ExportFormat, show: ShowProgress) -> Generator[str, None, None]:
        return export_archive(self._archive, ExportSource(self.view, self._session), chosen, show)

    def export_found(
        self, typed: str, chosen: ExportFormat, show: ShowProgress
    ) -> Generator[str, None, None]:
        source = ExportSource(self.view, self._session, clean_line(typed))
        parts = chosen.parts(self._search(typed), self.view)
        return write_with_progress(source, chosen, parts, show)

    def _search(self, typed: str) -> Iterator[Entry]:
        filters = parse_filters(typed, self.view)
        first, last = sessions_of(self._session or filters.session, self.view.state)
        seat_index = self._seat_index(Filters(), first, last)
        return seat_index.oldest_first(seat_index.find(filters, first, last))

    def roll_counter(self) -> RollCounter:
        first, last = sessions_of(self._session, self.view.state)
        counter = RollCounter(self.view)
        self._seat_index(Filters(kind="rolls"), first, last).count_rolls(counter, first, last)
        return counter

    def _seat_index(self, needed: Filters, first: int, last: int) -> SeatIndex:
        """It also notes whether the GM would see more of what is needed."""
        search_index = SearchIndex()
        line, sessions = ProgressLine(), last_session(self.view.state)
        rest = last
        while rest := search_index.reach(self._archive, self.view.seat, first, rest, 1).rest:
            line.show(f"Reading session {rest} of {sessions}")
        line.show("")
        own, whole = (
            search_index.reach(self._archive, seat, first, last).seat_index
            for seat in (self.view.seat, GM)
        )
        seen, there = (count_of(it.find(needed, first, last)) for it in (own, whole))
        self._left_out = seen < there
        return own

    def print_warnings(self) -> None:
        if self._archive.warning:
            click.echo(self._archive.warning, err=True)
        if self._left_out is None:
            self._left_out = leaves_out(self._archive, self.view.seat, self._session)
        if self._left_out:
            whose = f"hidden from {self.view.seat.name}" if self.view.seat.name else "not public"
            click.echo(f"Entries that are {whose} were left out. --as gm includes them.", err=True)
