"""What every screen but a dialog has: panes, actions, a line for messages and a footer."""

import asyncio
from collections.abc import Coroutine, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from textual import events
from textual.reactive import Reactive
from textual.widget import Widget

from nkr_tui.common.refusal import Refusal
from nkr_tui.present.action import Action
from nkr_tui.present.keymap import is_foreign_letter
from nkr_tui.present.session import FrontEnd
from nkr_tui.tui.base_app import BaseScreen, Input, typed_text
from nkr_tui.tui.drawing.spans import Line, Span, crop, indented, prose, styled
from nkr_tui.tui.keys import Hint, hints_line, key_name
from nkr_tui.tui.widgets.canvas import Lines
from nkr_tui.tui.widgets.line_input import LineInput
from nkr_tui.tui.widgets.pane import Pane

# How long the keys wait for work that may go on in the background.
BACKGROUND_GRACE = 0.5
MOST_MESSAGE_LINES = 4
# The widths from which panes stand side by side.
TWO_COLUMNS, THREE_COLUMNS = 72, 110
PLAYERS_VIEW = Span(" PLAYERS' VIEW ", "secret reverse bold")


def message_lines(text: str, trouble: bool, width: int) -> list[Line]:
    lines = prose(text, width - 2, "failure bold" if trouble else "success")
    return indented(lines[:MOST_MESSAGE_LINES])


class PaneScreen(BaseScreen, FrontEnd):
    AUTO_FOCUS = ""
    DEFAULT_CSS = """
    PaneScreen { overflow: hidden; }
    PaneScreen #panes { height: 1fr; }
    PaneScreen #panes > Pane { position: absolute; }
    """
    # The panes cover it, and each redraws itself as the focus comes and goes.
    BLANK = True
    focused: Reactive[Widget | None] = Reactive(None, repaint=False)
    previews_imports = True
    panes: Mapping[str, Pane]
    # The pane that has the keys, or had them last.
    front: str

    def __init__(self) -> None:
        super().__init__()
        self.message = Lines(self._message_lines)
        self.footer = Lines(self._footer_lines)

    @property
    def target(self) -> object:
        """What this screen's actions are given."""
        return self

    @property
    def numbered_panes(self) -> Sequence[str]:
        """Those that the digits go to, in order."""
        return ()

    def arrange_panes(self) -> None:
        """Give each pane its place, for the terminal's size and the pane in front."""

    def actions(self) -> Iterable[Action[Any]]:
        """Those that a key can run just now."""
        raise NotImplementedError

    def hints(self) -> tuple[Iterable[Hint], Iterable[Hint]]:
        """For the left and the right of the footer."""
        raise NotImplementedError

    def advice_lines(self, width: int) -> Sequence[Line]:
        """Shown when there is no message."""
        return ()

    def waits_for_enter(self, key: str) -> bool:
        """Whether a key is taken as the start of some text, and runs its action only if alone."""
        return False

    def start_typing(self) -> None:
        """Give the keys to this screen's text field, if it has one."""

    async def take(self, event: Input) -> bool:
        if isinstance(event, events.MouseEvent):
            return False
        if self.said:
            self.say("")
        self.clear_selection()
        text, pasted = typed_text(event), isinstance(event, events.Paste)
        if text and not isinstance(self.focused, LineInput):
            if not (pasted or self.waits_for_enter(text)):
                return await self.run_key(getattr(event, "key", ""), text)
            self.start_typing()
        if text and isinstance(self.focused, LineInput):
            self.focused.type_in(text)
        if text or not isinstance(event, events.Key):
            return True
        # A text field keeps the keys that edit it.
        return not isinstance(self.focused, LineInput) and await self.run_key(event.key, "")

    def pane_with_key(self, character: str) -> str | None:
        return dict(zip("12345", self.numbered_panes, strict=False)).get(character)

    async def run_key(self, key: str, character: str) -> bool:
        if pane := self.pane_with_key(character):
            self.go_to(pane)
            return True
        if action := self.app.keymap.find(self.actions(), key, character):
            await self.perform(action)
        elif is_foreign_letter(character):
            raise Refusal("Shortcuts are Latin letters. Switch your keyboard, or press ctrl+p.")
        return bool(action)

    async def perform(self, action: Action[Any]) -> None:
        self.panes[self.front].settle()
        await self.app.run_step(partial(action.run, self.target))
        self.panes[self.front].redraw()
        self.redraw_hints()

    async def action_do(self, id: str) -> None:
        if action := next((action for action in self.actions() if action.id == id), None):
            await self.perform(action)

    def key_of(self, action: Action[Any]) -> str:
        key = key_name(self.app.keymap.keys_of(action)[0])
        return f"{key}⏎" if len(key) == 1 and self.waits_for_enter(key) else key

    def hints_for(self, actions: Iterable[Action[Any]]) -> Iterable[Hint]:
        self.panes[self.front].settle()
        for action in actions:
            if word := action.footer_label(self.target):
                yield Hint(self.key_of(action), word, f"screen.do({action.id!r})")

    def _footer_lines(self, width: int) -> Sequence[Line]:
        return [styled(hints_line(*self.hints(), width), "surface")]

    def _message_lines(self, width: int) -> Sequence[Line]:
        if self.said:
            return message_lines(self.said, self.trouble, width)
        return [crop(line, width) for line in self.advice_lines(width)]

    def redraw_hints(self) -> None:
        self.message.redraw()
        self.footer.redraw()

    def on_pane_moved(self) -> None:
        self.redraw_hints()

    def say(self, text: str, trouble: bool = False) -> None:
        super().say(text, trouble)
        self.redraw_hints()

    def progress(self, text: str) -> None:
        self.app.say(text)

    def copy(self, text: str) -> None:
        self.app.copy(text)

    async def in_background(self, work: Coroutine[Any, Any, None]) -> None:
        """A refusal that comes at once is raised, and so is shown in the form that asked."""

        async def watch() -> None:
            with self.app.refusals_shown():
                await task

        task = asyncio.create_task(work)
        await asyncio.wait([task], timeout=BACKGROUND_GRACE)
        if task.done():
            task.result()
        else:
            self.app.run_worker(watch())

    def go_to(self, pane: str) -> None:
        self.front = pane
        self.arrange_panes()
        self.set_focus(self.panes[pane], scroll_visible=False)
        self.redraw_hints()

    def action_go_to(self, pane: str) -> None:
        self.go_to(pane)

    def go_to_next(self, steps: int) -> None:
        names = self.numbered_panes
        self.go_to(names[(names.index(self.front) + steps) % len(names)])

    def on_descendant_focus(self) -> None:
        pane = self.focused.id if self.focused else None
        if pane and pane in self.panes and pane != self.front:
            self.go_to(pane)
        self.redraw_hints()

    def on_resize(self) -> None:
        self.arrange_panes()
        self.redraw_hints()
