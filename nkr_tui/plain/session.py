"""Plain mode: a command on each line in, and each entry out once it is saved."""

import asyncio
from collections.abc import AsyncIterable, Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.conversation import Conversation
from nkr_tui.game.view import View
from nkr_tui.link.campaign_list import CampaignList
from nkr_tui.link.client import Client
from nkr_tui.link.messages import Goodbye, Link, Update
from nkr_tui.link.queries import History
from nkr_tui.plain.lines import TypedLines, Unanswered
from nkr_tui.plain.news import News
from nkr_tui.plain.prompts import Prompts
from nkr_tui.plain.talk import PlainTalk
from nkr_tui.plain.wording import block_text, reading_text
from nkr_tui.present.dialogs import Dialog, Form, Option, Page, Picker
from nkr_tui.present.pieces import Block, Step
from nkr_tui.present.session import FrontEnd, SeatSession, finish

if TYPE_CHECKING:
    from nkr_tui.plain.workshop import PlainWorkshop

RECENT_ENTRIES = 10

Write = Callable[[str], None]


def _buttons(page: Page) -> Picker | None:
    """There is no clipboard to copy to."""
    options = [Option(it.label.capitalize(), it.step) for it in page.buttons if it.key != "c"]
    return Picker(page.title, options) if options else None


class PlainSession(FrontEnd):
    def __init__(
        self,
        link: Link,
        write: Write,
        complain: Write,
        host: CampaignList | None = None,
        at_terminal: bool = False,
        settings_file: Path | None = None,
    ) -> None:
        self.client = Client(link)
        self.session = SeatSession(self.client, self, host)
        self.own_commands = {
            "quit": self._quit,
            "menu": self._menu,
            "workshop": self._open_workshop,
        }
        self._write, self._complain = write, complain
        self._settings_file = settings_file
        self._workshop: PlainWorkshop | None = None
        self._news = News()
        self._knocks = self.client.knocks
        self._talk = PlainTalk(self.session, write, at_terminal)
        # The pane that the last step has led to, whose menu comes next.
        self._next_pane = ""
        self._busy = self._asking = False
        self._unwritable: OSError | None = None

    async def run(self, lines: AsyncIterable[str], greet: bool) -> bool:
        """Play until the lines end or say /quit. Returns whether none was refused.

        A line that cannot be written ends play, and its OSError is raised.
        """
        self._lines, self._clean = TypedLines(lines), True
        self._prompts = Prompts(self._lines, self._write, self._show_blocks)
        await self.client.open()
        try:
            await self._catch_up(greet)
            self._playing = asyncio.create_task(self._play())
            self.client.listeners.append(self._hear)
            await self._playing
            return self._clean
        finally:
            self.client.listeners.clear()
            self.client.close()
            if self._unwritable:
                raise self._unwritable

    async def _catch_up(self, greet: bool) -> None:
        missed = await self._missed() if greet else None
        # Nothing may be awaited after this, or what happens meanwhile would not be printed.
        recent = (await self.client.ask(History(limit=RECENT_ENTRIES))).entries
        view = self.client.view
        self.session.check.start_from(recent[-1].id if recent else 0)
        lines = list(self._news.catching_up(recent, view))
        if greet:
            self._write(f"{view.campaign.name}, as {view.seat.name}. /help lists the commands.")
            if missed:
                self._write(f"{missed.title}:")
                self._tell(missed)
                self._write("The latest at the table:")
            for line in lines:
                self._write(line)
        for words in filter(None, (self.client.notice, self.client.warning)):
            self._complain(words)
        self._tell_of_knocks()

    async def _missed(self) -> Page | None:
        if self.session.is_gm:
            return None
        from nkr_tui.present.story import since_last_here  # the GM's launch does not need it

        return await since_last_here(self.session)

    async def _play(self) -> None:
        while not self._lines.ended:
            with suppress(Unanswered):
                if (line := await self._lines.next()).strip():
                    await self._run(line)

    async def _run(self, line: str) -> None:
        """Only /menu, /workshop, /write and a /show while preparing lead to a question."""
        outcome = await self._finish(partial(self._talk.take, line))
        if not isinstance(outcome, Picker | Form):
            self._tell(outcome)
            return
        self._asking, self._next_pane = True, ""
        try:
            await self._follow(outcome)
        except Unanswered:
            # Out of sight, a draft must not make the next typed check replace a call.
            if self.session.check.replacing:
                self.session.check.put_aside()
            kept = " /menu has your check as you left it." if self.session.check.draft else ""
            if self._workshop and not self._workshop.closed and self._workshop.design.unsaved:
                kept += " Your game is not saved. /workshop goes on with it, even after you quit."
            self._write(f"Left the menu.{kept}")
        finally:
            self._asking, self.session.selected = False, None

    async def _follow(self, outcome: Dialog | str | None) -> None:
        """Ask each dialog that the last one leads to."""
        from nkr_tui.plain.menus import pane_menu  # a script never needs the menus

        reload: Step | None = None
        while outcome:
            if isinstance(outcome, Picker):
                reload = outcome.reload or reload
                outcome = await self._pick(outcome)
            elif isinstance(outcome, Form):
                outcome = await self._fill_in(outcome)
            else:
                self._tell(outcome)
                outcome = _buttons(outcome) if isinstance(outcome, Page) else None
            if not outcome and self._next_pane:
                outcome, self._next_pane = pane_menu(self.session, self._next_pane), ""
            elif not outcome and reload:
                outcome = await self._finish(reload)

    async def _pick(self, picker: Picker) -> Dialog | str:
        """It is asked again after a refusal, or the next number would be said to the table."""
        while (outcome := await self._finish(await self._prompts.pick(picker))) is None:
            pass
        return outcome

    async def _fill_in(self, form: Form) -> Dialog | str:
        values = form.first_values
        while True:
            await self._prompts.fill_in(form, values)
            if (outcome := await self._finish(partial(form.submit, dict(values)))) is not None:
                return outcome

    async def _finish(self, step: Step) -> Dialog | str | None:
        """None if it was refused."""
        self._busy = True
        try:
            return await finish(step, self.client.send)
        except Refusal as refusal:
            self._clean = False
            self._complain(str(refusal))
            return None
        finally:
            self._busy = False

    def _tell(self, outcome: Page | str | None) -> None:
        if isinstance(outcome, Page):
            self._show_blocks(outcome.blocks, reading_text)
            if not self._asking and any(it.step is self.session.more for it in outcome.buttons):
                self._write("/more goes on.")
        elif outcome:
            self._write(outcome)

    def _show_blocks(
        self, blocks: Iterable[Block], worded: Callable[[Block, View], str] = block_text
    ) -> None:
        for text in filter(None, (worded(block, self.client.view) for block in blocks)):
            self._write(text)

    def _hear(self, message: Update | Goodbye) -> None:
        try:
            if isinstance(message, Goodbye):
                self._complain(message.reason)
            else:
                self._show_update(message)
        except OSError as error:  # the event loop would only print it, and go on
            self._unwritable = error
            self._playing.cancel()

    def _show_update(self, update: Update) -> None:
        self.session.check.take(update, busy=self._asking)
        # One's own failed save is told by its refusal.
        if update.alert and not self._busy:
            self._complain(update.alert)
        for line in self._news.lines(update, self.client.view):
            self._write(line)
        for words in filter(None, (update.notice, update.warning)):
            self._complain(words)
        self._tell_of_knocks()
        if update.withdrawn and not self._busy:
            self._write("An earlier entry was taken back.")

    def _tell_of_knocks(self) -> None:
        told, self._knocks = self._knocks, self.client.knocks
        for knock in (it for it in self._knocks if it not in told):
            from nkr_tui.present.knocks import knock_line  # most launches never need it

            self._write(knock_line(knock, self.client.view))

    def _quit(self, text: str) -> None:
        self._lines.ended = True

    def _menu(self, text: str) -> Picker:
        from nkr_tui.plain.menus import main_menu

        if text:
            raise Refusal("/menu takes nothing after it.")
        return main_menu(self.session)

    async def _open_workshop(self, text: str) -> object:
        """With no game named, the one that was being worked on comes back."""
        from nkr_tui.plain.workshop import PlainWorkshop
        from nkr_tui.present.workshop.session import design_named

        design, kept = design_named(self.session, text), self._workshop
        if not kept or kept.closed or not (kept.design.unsaved or kept.design.path):
            kept = self._workshop = PlainWorkshop(
                design, self.client, self._settings_file, self.say
            )
        elif text and isinstance(question := kept.switch_to(design), Picker):
            return replace(question, reload=kept.menu)
        return await kept.menu()

    def say(self, text: str, trouble: bool = False) -> None:
        (self._complain if trouble else self._write)(text)

    def go_to(self, pane: str) -> None:
        self._next_pane = pane

    def draft_changed(self) -> None:
        self._next_pane = "check" if self.session.check.draft else ""

    def type_line(self, line: str) -> None:
        self._write(f"Type it as a command: {line}" if line else "Type what you want to say.")

    def converse(self, conversation: Conversation) -> None:
        self._talk.converse(conversation)

    def key_for(self, action: str) -> str:
        return "/menu"
