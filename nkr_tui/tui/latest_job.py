"""Keeping something on screen up to date with what the user has asked for last."""

from collections.abc import Awaitable, Callable

from textual.widget import Widget
from textual.worker import Worker

from nkr_tui.tui.base_app import BaseApp


class LatestJob:
    """Runs one job at a time, and once more if it was asked to meanwhile. Nothing queues up."""

    def __init__(self, app: BaseApp, owner: Widget, job: Callable[[], Awaitable[None]]) -> None:
        self._app = app
        self._owner = owner
        self._job = job
        self._wanted = False
        self._worker: Worker[None] | None = None

    def request(self) -> None:
        self._wanted = True
        if not self._worker or self._worker.is_finished:
            self._worker = self._owner.run_worker(self._follow)

    async def settled(self) -> None:
        if self._worker and not self._worker.is_finished:
            await self._worker.wait()

    async def _follow(self) -> None:
        while self._wanted:
            self._wanted = False
            with self._app.refusals_shown():
                await self._job()
