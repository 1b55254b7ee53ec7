"""What every screen and widget can ask of the app. `app.py` adds the screens themselves."""

import os
import traceback
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textual import events
from textual.errors import NoWidget
from textual.message import Message
from textual.screen import Screen

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.user_files import refusing_invalid
from nkr_tui.link.campaign_list import CampaignList
from nkr_tui.link.client import Client
from nkr_tui.link.messages import Link, Update
from nkr_tui.present.dialogs import Dialog, Values
from nkr_tui.present.keymap import Keymap
from nkr_tui.present.pieces import Step
from nkr_tui.present.session import finish
from nkr_tui.tui.input_queue import NOT_ESCAPE, InputQueue, delivered
from nkr_tui.tui.painter import Painter
from nkr_tui.tui.settings import Settings, load_settings, save_settings
from nkr_tui.tui.textual_internals import TerminalApp
from nkr_tui.tui.themes import Palette, Themes

if TYPE_CHECKING:
    from nkr_tui.tui.alerts import TerminalAlerts

Input = events.Key | events.Paste | events.MouseEvent


def typed_text(event: Input) -> str:
    """Textual's `is_printable` leaves out joiners and wide spaces, which some scripts need."""
    if isinstance(event, events.Paste):
        return event.text
    character = event.character if isinstance(event, events.Key) else None
    return character if character and unicodedata.category(character) != "Cc" else ""


class Repaint(Message, bubble=False):
    """Tells a canvas to draw everything again."""


class BaseScreen(Screen[None]):
    app: "BaseApp"
    # The message that is showing, and whether it tells of trouble.
    said, trouble = "", False
    # It is given each update from the table, for as long as the screen is open.
    listener: Callable[[Update], None] | None = None

    def say(self, text: str, trouble: bool = False) -> None:
        self.said, self.trouble = text, trouble

    async def take(self, event: Input) -> bool:
        """Deal with an event, or return False to leave it to Textual's widgets and bindings."""
        return False

    def back(self) -> Step | None:
        """What Esc does. It may return a step that puts things back as they were."""
        return None

    def action_back(self) -> None:
        self.back()

    def question_before_quitting(self) -> Dialog | None:
        """Asked in place of quitting, by a screen that holds unsaved work."""
        return None


class BaseApp(TerminalApp):
    TITLE = "nkr"
    ENABLE_COMMAND_PALETTE = False
    client: Client

    def __init__(self, campaigns: CampaignList | None, settings_file: Path | None) -> None:
        self._colourless = bool(os.environ.get("NO_COLOR"))
        if not self._colourless:
            os.environ.pop("NO_COLOR", None)  # an empty one means nothing, but Textual heeds it
        super().__init__(ansi_color=self._colourless or None)
        self.animation_level = "none"
        # Only a seat on the campaigns' own computer has these.
        self.campaigns = campaigns
        # Why the app closed, if it was not asked to.
        self.farewell = ""
        self.settings_file = settings_file
        self.settings = load_settings(settings_file)
        self.keymap = Keymap(self.settings.keys)
        self.themes = Themes(settings_file.with_name("themes") if settings_file else None)
        self.palette = Palette("", None)
        self._styled_for = ""
        self.input = InputQueue()
        self.painter = Painter(self, self.input)
        # What was typed in forms that Esc closed.
        self.unfinished_forms: dict[object, Values] = {}
        self._undo_escape: Step | None = None
        self.alerts: TerminalAlerts | None = None

    async def connect(self, link: Link) -> None:
        raise NotImplementedError

    async def show(self, dialog: Dialog) -> None:
        raise NotImplementedError

    @property
    def _screens(self) -> list[BaseScreen]:
        stack = self.screen_stack if self.is_running else ()
        return [screen for screen in stack if isinstance(screen, BaseScreen)]

    def say(self, text: str, trouble: bool = False) -> None:
        """Trouble is shown in front. A notice is shown behind too, and so outlasts a dialog."""
        for screen in self._screens[-1:] if trouble else self._screens:
            screen.say(text, trouble)

    @contextmanager
    def refusals_shown(self) -> Iterator[None]:
        try:
            with refusing_invalid():
                yield
        except Refusal as refusal:
            self.say(str(refusal), trouble=True)

    async def outcome_of(self, step: Step) -> Dialog | str:
        return await finish(step, lambda command: self.client.send(command))

    async def run_step(self, step: Step) -> None:
        outcome = await self.outcome_of(step)
        if not isinstance(outcome, str):
            await self.show(outcome)
        elif outcome:
            self.say(outcome)

    def soon(self, step: Step) -> None:
        """Run a step before the next key. A message handler cannot itself wait for a screen."""

        async def job() -> None:
            with self.refusals_shown():
                await self.run_step(step)

        self.input.add(job, first=True)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, Input) and not event.is_forwarded:
            self.input.add(partial(self._take, event))
        else:
            await super().on_event(event)

    async def _take(self, event: Input) -> None:
        if not self._screens:
            return
        screen, key = self._screens[-1], event.key if isinstance(event, events.Key) else ""
        undo, self._undo_escape = self._undo_escape, None
        if isinstance(event, events.Key | events.MouseDown):
            self.app_focus = True
            self.on_app_focus()
        with self.refusals_shown():
            if key == NOT_ESCAPE:
                await self.run_step(undo or str)
            elif key == "ctrl+c":
                self._copy_or_quit(screen)
            elif await screen.take(event) or await self.take(event):
                pass
            elif key == "escape":
                self._undo_escape = screen.back()
            else:
                await self._leave_to_textual(screen, event)

    async def take(self, event: Input) -> bool:
        """As a screen's, for what the screen in front has left."""
        return False

    def on_app_focus(self) -> None:
        if self.alerts:
            self.alerts.seen()

    def start_alerts(self) -> None:
        from nkr_tui.tui.alerts import TerminalAlerts  # the first paint does not need it

        self.alerts = TerminalAlerts(self.client, self.write, lambda: self.settings.alerts)

    async def _leave_to_textual(self, screen: BaseScreen, event: Input) -> None:
        target = screen.focused or screen
        if isinstance(event, events.MouseEvent):
            with suppress(NoWidget):
                target = screen.get_widget_at(event.x, event.y)[0]
        nodes = target.ancestors_with_self
        await super().on_event(event)
        # Outside a dialog, every binding has priority, and so has already been run.
        if not isinstance(event, events.MouseMove) and (
            screen.is_modal or not isinstance(event, events.Key)
        ):
            await delivered(nodes)

    def _copy_or_quit(self, screen: BaseScreen) -> None:
        if text := getattr(screen.focused, "selected_text", ""):
            self.copy(text)
        elif screen.selections:
            self.copy(self.clipboard)
        else:
            self.soon(self.action_quit)

    async def action_quit(self) -> None:
        question = next(filter(None, (it.question_before_quitting() for it in self._screens)), None)
        if not question:
            self.exit()
        elif getattr(self.screen, "dialog", None) is not question:
            await self.show(question)

    def on_text_selected(self) -> None:
        if text := self.screen.get_selected_text():
            self.copy(text)

    def copy(self, text: str) -> None:
        self.copy_to_clipboard(text)
        self.say("Copied, if your terminal allows it.")

    def change_settings(self, settings: Settings) -> None:
        self.settings, self.keymap = settings, Keymap(settings.keys)
        self._repaint()
        save_settings(self.settings_file, settings)

    def apply_theme(self, theme: str) -> str:
        """Show a theme, and return its whole name."""
        palette = self.themes.load(theme)
        self.palette = Palette(palette.name, None) if self._colourless else palette
        textual_theme = self.palette.textual_theme()
        self.register_theme(textual_theme)
        self.theme = textual_theme.name
        if not self.is_running:
            self.stylesheet.set_variables(self.get_css_variables())
            self._styled_for = self.theme
        self._repaint()
        return palette.name

    def refresh_css(self, animate: bool = True) -> None:
        """Textual would parse every rule again for a theme that was set before it began."""
        if self.theme != self._styled_for:
            self._styled_for = ""
            super().refresh_css(animate)

    def apply_chosen_theme(self) -> None:
        try:
            self.apply_theme(self.settings.theme)
        except Refusal:
            self.apply_theme(Settings().theme)
            raise

    def _repaint(self) -> None:
        """The theme or the keys have changed."""
        for canvas in (it for screen in self._screens for it in screen.query("Canvas")):
            canvas.post_message(Repaint())

    def panic(self, *renderables: Any) -> None:
        """Textual's own report prints local variables, which hold secrets. Ours goes to a file."""
        self.farewell = "nkr hit a bug and had to close. Everything that was shown is saved."
        if self.settings_file and self._exception:
            report = self.settings_file.with_name("crash.log")
            with suppress(OSError):
                report.parent.mkdir(parents=True, exist_ok=True)
                error = getattr(self._exception, "error", self._exception)
                report.write_text("".join(traceback.format_exception(error)), encoding="utf-8")
                self.farewell += f" The details are in {report}." * bool(self.campaigns)
        super().panic()
