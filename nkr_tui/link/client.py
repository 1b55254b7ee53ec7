"""The seat's end of a link: its view of the game, kept current, and awaitable replies."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from contextvars import copy_context
from dataclasses import replace
from importlib import import_module
from itertools import count
from threading import Thread
from typing import Any, cast

from nkr_tui.book.pages import BookEdit
from nkr_tui.common.refusal import Refusal
from nkr_tui.game.commands.command import Command
from nkr_tui.game.seats import PUBLIC, Knock
from nkr_tui.game.state import State
from nkr_tui.game.view import View, book_file_names, book_of
from nkr_tui.link.messages import Goodbye, Link, Message, Reply, Request, Update
from nkr_tui.link.queries import Query, R, ReadBookFile


class Client:
    def __init__(self, link: Link) -> None:
        self.view = View(PUBLIC, State())
        self.players_view = False
        # Why the link ended, once it has.
        self.goodbye = ""
        # For the GM: the latest news of the save, and what is wrong with it.
        self.notice = self.warning = ""
        self.knocks: tuple[Knock, ...] = ()
        # Each is called on the seat's own event loop, after `view` has been brought up to date.
        self.listeners: list[Callable[[Update | Goodbye], None]] = []
        self._link = link
        self._numbers = count(1)
        self._waiting: dict[int, asyncio.Future[Reply]] = {}
        self._welcomed = asyncio.Event()
        self._book_files: dict[str, BookEdit] = {}
        # Of the files that `view.book` was made from.
        self._book_names: list[str] = []
        self._reading_book = asyncio.Lock()

    async def open(self) -> None:
        # Listeners run in the opener's context, which is how Textual knows the running app.
        loop, context = asyncio.get_running_loop(), copy_context()

        def deliver(message: Message) -> None:
            with suppress(RuntimeError):  # the seat's loop has already closed
                loop.call_soon_threadsafe(self._receive, message, context=context)

        self._link.open(deliver)
        await self._welcomed.wait()
        if self.goodbye:
            raise Refusal(self.goodbye)

    def close(self) -> None:
        self._link.close()

    async def send(self, command: Command) -> str:
        """Returns once the command is saved and `view` shows it, with any notice for the sender."""
        return (await self._request(command)).notice

    async def ask(self, query: Query[R]) -> R:
        return cast("R", (await self._request(query)).response)

    @property
    def has_book(self) -> bool:
        """Whether `view.book` is up to date. Only the GM's view names any of its files."""
        return self._book_names == book_file_names(self.view.state)

    async def read_book(self) -> None:
        """Fetch what the seat lacks of the book, and tell the listeners."""
        async with self._reading_book:
            while not self.has_book:
                # Before anything else needs it: two threads that import it at once can deadlock.
                await asyncio.to_thread(import_module, "nkr_tui.book.showing")
                names = book_file_names(self.view.state)
                for name in (it for it in names if it not in self._book_files):
                    self._book_files[name] = (await self.ask(ReadBookFile(name=name))).edit
                if names == book_file_names(self.view.state):
                    self._use_book(names)

    def _use_book(self, names: list[str]) -> None:
        book = book_of([self._book_files[name] for name in names])
        Thread(target=book.warm, name="book", daemon=True).start()
        self.view, self._book_names = replace(self.view, get_book=lambda: book), names
        self._receive(Update())

    async def _request(self, body: Command | Query[Any]) -> Reply:
        if self.goodbye:
            raise Refusal(self.goodbye)
        number = next(self._numbers)
        self._waiting[number] = waiting = asyncio.get_running_loop().create_future()
        self._link.post(Request(number, body))
        reply: Reply = await waiting
        if reply.refusal:
            raise Refusal(reply.refusal)
        return reply

    def _receive(self, message: Message) -> None:
        if isinstance(message, Reply):
            waiting = self._waiting.pop(message.number, None)
            if waiting and not waiting.done():
                waiting.set_result(message)
            return
        if isinstance(message, Goodbye):
            self.goodbye = message.reason
            for number in list(self._waiting):
                self._receive(Reply(number, refusal=message.reason))
        else:
            self.view = message.applied_to(self.view)
            self._book_names = [] if message.welcome else self._book_names
            self.players_view = message.players_view if message.welcome else self.players_view
            self.notice = message.notice or self.notice
            self.warning = self.warning if message.warning is None else message.warning
            self.knocks = self.knocks if message.knocks is None else message.knocks
        self._welcomed.set()
        for listener in list(self.listeners):
            listener(message)
