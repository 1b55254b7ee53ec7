"""The Textual app: one seat, on one link."""

import asyncio
from functools import partial
from pathlib import Path
from typing import Any

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.tuning import settle
from nkr_tui.link.campaign_list import CampaignList
from nkr_tui.link.client import Client
from nkr_tui.link.messages import Goodbye, Link, Update
from nkr_tui.present.dialogs import Dialog, Form, Picker
from nkr_tui.present.pieces import Step
from nkr_tui.tui.base_app import BaseApp, BaseScreen, Input
from nkr_tui.tui.settings import read_settings
from nkr_tui.tui.table.screen import TableScreen

# Whatever the first screen does not need is imported on first use, for a quick launch.

# By then the book, the handlers and hosting are in memory too, and stay there.
SETTLED_SECONDS = 2


class NkrApp(BaseApp):
    def __init__(
        self,
        link: Link | None,
        campaigns: CampaignList | None = None,
        settings_file: Path | None = None,
    ) -> None:
        """With no link, the app opens on the list of campaigns."""
        super().__init__(campaigns, settings_file)
        self._link = link
        self._greeting = ""
        try:
            self.apply_chosen_theme()
            if read_settings(settings_file).keys:
                from nkr_tui.tui.preferences import check_keys

                check_keys(self.settings.keys)
        except Refusal as refusal:
            self._greeting = str(refusal)

    def first_screen(self) -> BaseScreen:
        return TableScreen(self)

    async def on_mount(self) -> None:
        if self._link:
            try:
                await self.connect(self._link)
            except Refusal as refusal:
                self._leave(str(refusal))
        elif self.campaigns:
            from nkr_tui.tui.campaign_list_screen import CampaignListScreen

            await self.push_screen(CampaignListScreen(self.campaigns))
        if self._greeting:
            self.say(self._greeting, trouble=True)
        self.run_worker(self.input.run())
        self.run_worker(self.painter.run())

    async def connect(self, link: Link) -> None:
        self.client = Client(link)
        await self.client.open()
        self.client.listeners.append(self._hear)
        while len(self.screen_stack) > 1:
            self.pop_screen()
        await self.push_screen(self.first_screen())
        self.call_after_refresh(self.start_alerts)
        self.call_after_refresh(settle)
        self.set_timer(SETTLED_SECONDS, settle)

    async def show(self, dialog: Dialog) -> None:
        if isinstance(dialog, Form):
            from nkr_tui.tui.dialogs.form import FormScreen

            await self.push_screen(FormScreen(dialog))
        elif isinstance(dialog, Picker):
            from nkr_tui.tui.dialogs.picker import PickerScreen

            await self.push_screen(PickerScreen(dialog))
        else:
            from nkr_tui.present.qr_code import QrPage
            from nkr_tui.tui.dialogs.page import PageScreen
            from nkr_tui.tui.dialogs.qr_page import QrScreen

            await self.push_screen((QrScreen if isinstance(dialog, QrPage) else PageScreen)(dialog))

    async def once_painted(self, step: Step, delay: float = 0) -> None:
        painted = asyncio.Event()
        self.screen.call_after_refresh(painted.set)
        await painted.wait()
        if delay:
            self.set_timer(delay, partial(self.soon, step))
        else:
            self.soon(step)

    def exit(self, *arguments: Any, **options: Any) -> None:
        self.on_app_focus()  # the terminal gets its title back
        super().exit(*arguments, **options)

    def on_unmount(self) -> None:
        if hasattr(self, "client"):
            self.client.listeners.clear()
            self.client.close()

    def _hear(self, message: Update | Goodbye) -> None:
        if isinstance(message, Goodbye):
            self._leave(message.reason)
            return
        if message.knocks and not isinstance(self.screen, TableScreen):
            from nkr_tui.tui.knocks import tell_of_knock

            tell_of_knock(self)
        for screen in self._screens:
            if screen.listener:
                screen.listener(message)

    async def take(self, event: Input) -> bool:
        if not (hasattr(self, "client") and self.client.knocks):
            return False
        from nkr_tui.tui.knocks import admit_by_key

        return await admit_by_key(self, event)

    def _leave(self, reason: str) -> None:
        self.farewell = reason
        self.exit()


class ReviewApp(NkrApp):
    """What `nkr review` opens."""

    def first_screen(self) -> BaseScreen:
        from nkr_tui.tui.review.screen import ReviewScreen

        return ReviewScreen(self, alone=True)
