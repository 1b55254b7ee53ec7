"""The running table: authorise, resolve, save, apply, then tell each seat its part."""

import time
import traceback
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property
from importlib import import_module
from itertools import islice
from pathlib import Path
from random import Random, SystemRandom
from threading import Event as Flag
from threading import Thread
from typing import TYPE_CHECKING, Any, Protocol, Self

from nkr_tui.common.progress import ShowProgress, unshown
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import counted, fold
from nkr_tui.game.commands.command import Command
from nkr_tui.game.entities import Mark
from nkr_tui.game.events import Event
from nkr_tui.game.seats import GM, PUBLIC, Knock, Presence, Seat
from nkr_tui.game.visibility import CLOSED_TO_PLAYERS, require_open_to
from nkr_tui.journal.visible import visible
from nkr_tui.link.messages import Deliver, Goodbye, Reply, Request, Update
from nkr_tui.link.queries import (
    History,
    HistoryPage,
    Query,
    ReadBookFile,
    Response,
    ShowPlayersView,
)
from nkr_tui.storage.archive import Archive
from nkr_tui.storage.files import FileChanged
from nkr_tui.storage.store import SaveFailed, Store
from nkr_tui.table.attendance import Attendance
from nkr_tui.table.connection import Connection
from nkr_tui.table.services import Q, QueryContext, Service, read_book_file

if TYPE_CHECKING:
    from nkr_tui.table.review_service import ReviewService

FAULT = "nkr has a bug here, and did not do that. The details are in the campaign's errors.log."
# How often to look for what a sync or an editor has changed. Every save looks as well.
WATCH_SECONDS = 1
SETTLING_SECONDS = 0.7
LOOK_OVER = (
    "A repair lost some changes, so players are kept out. Look over the NPCs, the clocks and the "
    "log for what should be hidden or undone, then type /reopen."
)


class Saver(Protocol):
    """What a table needs of its store."""

    archive: Archive
    notice: str

    @property
    def warning(self) -> str: ...

    def check_files(self) -> bool: ...

    def append(self, events: Sequence[Event]) -> None: ...

    def tidy(self) -> None: ...

    def close(self) -> None: ...


class Table:
    """Everything happens on one thread of its own, in the order in which it was asked for."""

    def __init__(
        self,
        folder: Path,
        random: Random | None = None,
        clock: Callable[[], float] = time.time,
        show: ShowProgress = unshown,
    ) -> None:
        """`show` is told how far the upgrade of an old save has got."""
        self.folder = folder
        self._store = self._open_store(show)
        self._random = random or SystemRandom()
        self._clock = clock
        self._thread = ThreadPoolExecutor(1, "table")
        # Slow queries run on other threads, so that no roll waits for a search.
        self._slow_queries = ThreadPoolExecutor(2, "table-queries")
        self._services: dict[type[Query[Any]], Service[Any]] = {ReadBookFile: read_book_file}
        # Called for a query that no service answers yet, by whoever offers some only when asked.
        self.offer_more: Callable[[], object] = lambda: None
        self._connections: list[Connection] = []
        self._invited: tuple[Seat, ...] = ()
        self._people: tuple[Presence, ...] = ()
        self._knocks: tuple[Knock, ...] = ()
        self._attendance = Attendance(folder)
        self._warned = self.warning
        self._closing = Flag()
        Thread(target=self._watch_files, name="table-files", daemon=True).start()

    @property
    def archive(self) -> Archive:
        """The campaign as it now stands. Any thread may read it."""
        return self._store.archive

    @property
    def warning(self) -> str:
        """What the GM must know of the save, for as long as it holds."""
        closed = self._store.archive.state.campaign.closed_to_players
        return self._store.warning or (LOOK_OVER if closed else "")

    @property
    def notice(self) -> str:
        """How the campaign was opened, until a GM has joined and been told."""
        return self._store.notice

    def _open_store(self, show: ShowProgress) -> Saver:
        return Store(self.folder, show)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Finishes what was already asked for."""
        self._closing.set()
        self._soon(self._disconnect_all)
        self._thread.shutdown()
        self._slow_queries.shutdown(cancel_futures=True)
        self._store.close()

    def link(self, seat: Seat = GM) -> "LocalLink":
        return LocalLink(self, seat)

    def offer(self, kind: type[Q], service: Service[Q]) -> None:
        """Answer a kind of query. The service checks the asker's rights itself."""
        self._services[kind] = service

    def join(self, connection: Connection) -> None:
        self._soon(self._join, connection)

    def leave(self, connection: Connection) -> None:
        self._soon(self._leave, connection)

    def post(self, connection: Connection, request: Request) -> None:
        self._soon(self._serve, connection, request)

    def set_invited(self, seats: Iterable[Seat]) -> None:
        """Who has a seat, whether or not they are in it."""
        self._invited = tuple(seats)
        self._soon(self._announce_people)

    def set_knocks(self, knocks: Iterable[Knock]) -> None:
        self._knocks = tuple(knocks)
        self._soon(self._tell_gms, Update(knocks=self._knocks))

    def notify_gms(self, notice: str) -> None:
        self._soon(self._tell_gms, Update(notice=notice))

    def _soon(self, work: Callable[..., object], *arguments: Any) -> None:
        def logged() -> None:
            try:
                work(*arguments)
            except Exception as error:
                self._explain(error)

        with suppress(RuntimeError):  # the table has closed, and has told every seat so
            self._thread.submit(logged)

    def _join(self, connection: Connection) -> None:
        try:
            require_open_to(connection.seat, self._store.archive.state)
            self._announce_people(joining=connection)
            connection.welcome(self._store.archive.state, self._people)
        except Exception as error:
            connection.deliver(Goodbye(self._explain(error)))
            self._announce_people()
            return
        self._connections.append(connection)
        if connection.seat.is_gm and (self._store.notice or self._warned):
            connection.deliver(Update(notice=self._store.notice, warning=self._warned))
            self._store.notice = ""
        if connection.seat.is_gm and self._knocks:
            connection.deliver(Update(knocks=self._knocks))

    def _watch_files(self) -> None:
        # The first screen does not wait for the handlers, and the first command seldom does.
        if not self._closing.wait(SETTLING_SECONDS):
            self._soon(import_module, "nkr_tui.game.handlers.deciding")
        while not self._closing.wait(WATCH_SECONDS):
            self._soon(self._check_files)

    def _check_files(self) -> None:
        """Take in what has been played on from here elsewhere, or warn of what cannot be."""
        before = self._store.archive
        if not self._store.check_files():
            return
        arrived = list(self._store.archive.forwards(next(before.backwards()).entry.id))
        self._tell(before, arrived)
        if arrived:
            self._tell_gms(
                Update(notice=f"{counted(len(arrived), 'event')} arrived from elsewhere.")
            )
        elif not self._store.warning:
            self._tell_gms(Update(notice="The campaign's files changed. Nothing is lost."))
        self._store.tidy()

    def _tell(
        self, before: Archive, events: Sequence[Event], last: Connection | None = None
    ) -> None:
        """Send each seat its part of events that have been saved."""
        after = self._store.archive
        changed = dict.fromkeys(change.key for event in events for change in event.changes)
        new = {event.entry.id: event for event in events}
        marked = (int(id) for kind, id in changed if kind == Mark.kind and int(id) not in new)
        entries = [event.entry for event in (*map(self._marked, marked), *events) if event]
        if after.state.campaign.closed_to_players:
            self._keep_players_out()
        for connection in sorted(self._connections, key=lambda connection: connection is last):
            connection.tell(before.state, after.state, changed, entries)
        if self.warning != self._warned:
            self._warned = self.warning
            self._tell_gms(Update(warning=self._warned))

    def _marked(self, entry_id: int) -> Event | None:
        with suppress(Refusal):  # its page is damaged, and the change is saved all the same
            return self._store.archive.event(entry_id)
        return None

    def _keep_players_out(self) -> None:
        for connection in [it for it in self._connections if not it.viewer.is_gm]:
            connection.deliver(Goodbye(CLOSED_TO_PLAYERS))
            self._leave(connection)

    def _tell_gms(self, update: Update) -> None:
        for connection in self._connections:
            if connection.seat.is_gm:
                connection.deliver(update)

    def _leave(self, connection: Connection) -> None:
        if connection in self._connections:
            self._connections.remove(connection)
            self._announce_people()

    def _disconnect_all(self) -> None:
        while self._connections:
            self._connections.pop().deliver(Goodbye("The table has closed."))
        self._note_attendance(())

    def _note_attendance(self, here: Iterable[Seat]) -> None:
        self._attendance.note(here, self._store.archive)

    def _announce_people(self, joining: Connection | None = None) -> None:
        here = [connection.seat for connection in (*self._connections, joining) if connection]
        self._note_attendance(here)
        seats = {fold(seat.name): seat for seat in (*self._invited, *here)}
        people = tuple(
            Presence(name=seat.name, role=seat.role, online=seat in here)
            for _, seat in sorted(seats.items())
        )
        if people != self._people:
            self._people = people
            for connection in self._connections:
                connection.deliver(Update(people=people))

    def _serve(self, connection: Connection, request: Request) -> None:
        if connection not in self._connections:
            return
        body, number = request.body, request.number
        if isinstance(body, Command):
            self._reply(connection, number, lambda: self._perform(connection, body))
            self._store.tidy()
        elif isinstance(body, History | ShowPlayersView):
            self._reply(connection, number, lambda: self._answer(connection, body))
        else:
            context = QueryContext(connection.seat, connection.viewer, self._store.archive)
            self._slow_queries.submit(
                self._reply, connection, number, lambda: self._answer_slowly(body, context)
            )

    def _answer_slowly(self, query: Query[Any], context: QueryContext) -> Response:
        if type(query) not in self._services:
            self.offer_more()
        service = self._services.get(type(query))
        return service(query, context) if service else self._review.answer(query, context)

    @cached_property
    def _review(self) -> "ReviewService":
        # A table that no one asks never pays for this import.
        from nkr_tui.table.review_service import ReviewService

        return ReviewService(self._attendance)

    def _reply(
        self, connection: Connection, number: int, work: Callable[[], str | Response]
    ) -> None:
        try:
            done = work()
            reply = (
                Reply(number, notice=done)
                if isinstance(done, str)
                else Reply(number, response=done)
            )
        except Exception as error:
            reply = Reply(number, refusal=self._explain(error))
        connection.deliver(reply)

    def _explain(self, error: Exception) -> str:
        if isinstance(error, SaveFailed):
            self._tell_gms(Update(alert=str(error)))
        if isinstance(error, Refusal):
            return str(error)
        self.log_fault(error)
        return FAULT

    def log_fault(self, error: Exception) -> None:
        with suppress(OSError), (self.folder / "errors.log").open("a", encoding="utf-8") as log:
            traceback.print_exception(error, file=log)

    def _perform(self, connection: Connection, command: Command) -> str:
        try:
            return self._decide_and_save(connection, command)
        except FileChanged:
            self._check_files()
        try:  # no one has seen the first attempt, or its dice
            return self._decide_and_save(connection, command)
        except FileChanged as error:
            raise SaveFailed(error) from None

    def _decide_and_save(self, connection: Connection, command: Command) -> str:
        from nkr_tui.game.handlers.deciding import decide

        before = self._store.archive
        view = connection.view(before, self._people)
        now = self._clock()
        decision = decide(command, view, before.state, before, self._random, now, before.book)
        if decision.events:
            try:
                for name, edit in decision.book_files.items():
                    before.book_files.write(name, edit)
            except OSError as error:
                raise SaveFailed(error) from None
            self._store.append(decision.events)
            # The sender last, so that its screen draws the change and the reply as one.
            self._tell(before, decision.events, last=connection)
        # A notice can quote a secret, such as the note that was just undone.
        return "" if connection.players_view else decision.notice

    def _answer(self, connection: Connection, query: Query[Any]) -> Response:
        archive = self._store.archive
        if isinstance(query, ShowPlayersView) and connection.seat.is_gm:
            require_open_to(PUBLIC if query.on else GM, archive.state)
            connection.players_view = query.on
            connection.welcome(archive.state, self._people)
            return Response()
        if isinstance(query, History):
            backwards = query.after is None
            events = (
                archive.backwards(query.before) if backwards else archive.forwards(query.after or 0)
            )
            found = list(islice(visible(events, connection.viewer, archive.state), query.limit + 1))
            entries = found[: query.limit][:: -1 if backwards else 1]
            return HistoryPage(entries=tuple(entries), more=len(found) > query.limit)
        raise Refusal("Only the GM can do that.")


class LocalLink:
    """A link to a table in the same process."""

    def __init__(self, table: Table, seat: Seat) -> None:
        self._table = table
        self._seat = seat

    def open(self, deliver: Deliver) -> None:
        self._connection = Connection(self._seat, deliver)
        self._table.join(self._connection)

    def post(self, request: Request) -> None:
        self._table.post(self._connection, request)

    def close(self) -> None:
        self._table.leave(self._connection)
