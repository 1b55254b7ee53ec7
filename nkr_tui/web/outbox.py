"""What is to go in the next frame to the browser. It is its session's front end."""

from collections.abc import Callable, Coroutine, Mapping
from typing import Any

from nkr_tui.game.conversation import Conversation
from nkr_tui.game.view import View
from nkr_tui.present.browser_words import THE_MENU
from nkr_tui.web.talk import audience

_TABS = {"check": "play", "log": "play", "encounter": "scene", "party": "sheet"}


class Outbox:
    previews_imports = False

    def __init__(self, view: Callable[[], View]) -> None:
        self.own_commands: Mapping[str, Callable[[str], object]] = {}
        # static/seat.js has a function for each key.
        self.frame: dict[str, object] = {}
        self._view = view

    def say(self, text: str, trouble: bool = False) -> None:
        self.frame["notice"] = {"text": text, "trouble": trouble}

    def progress(self, text: str) -> None:
        """The page shows by itself that a tap is waiting for its answer."""

    def go_to(self, pane: str) -> None:
        self.frame["tab"] = _TABS.get(pane, pane)

    def draft_changed(self) -> None:
        """The move is drawn again after every tap."""

    def type_line(self, line: str) -> None:
        self.frame["line"] = line

    def converse(self, conversation: Conversation) -> None:
        self.frame["audience"] = audience(conversation, self._view())

    def copy(self, text: str) -> None:
        """Text on a page can be selected."""

    def key_for(self, action: str) -> str:
        return THE_MENU

    async def view_changed(self) -> None:
        """Only the GM has another view."""

    async def in_background(self, work: Coroutine[Any, Any, None]) -> None:
        await work
