"""The seat's end of a link: its view of the game, kept current, and awaitable replies."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from contextvars import copy_context
from itertools import count
from typing import Any, cast

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.commands.command import Command
from nkr_tui.game.seats import PUBLIC, Knock
from nkr_tui.game.state import State
from nkr_tui.game.view import View
from nkr_tui.link.messages import Goodbye, Link, Message, Reply, Request, Update
from nkr_tui.link.queries import Query, R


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
            self.players_view = message.players_view if message.welcome else self.players_view
            self.notice = message.notice or self.notice
            self.warning = self.warning if message.warning is None else message.warning
            self.knocks = self.knocks if message.knocks is None else message.knocks
        self._welcomed.set()
        for listener in list(self.listeners):
            listener(message)
