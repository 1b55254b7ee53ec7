"""What is to go in the next frame to the browser."""

from collections.abc import Callable

from nkr_tui.game.conversation import Conversation
from nkr_tui.game.view import View
from nkr_tui.present.browser_words import THE_MENU
from nkr_tui.present.session import FrontEnd
from nkr_tui.web.talk import audience

_TABS = {"check": "play", "log": "play", "encounter": "scene", "party": "sheet"}


class Outbox(FrontEnd):
    def __init__(self, view: Callable[[], View]) -> None:
        # static/seat.js has a function for each key.
        self.frame: dict[str, object] = {}
        self._view = view

    def say(self, text: str, trouble: bool = False) -> None:
        self.frame["notice"] = {"text": text, "trouble": trouble}

    def go_to(self, pane: str) -> None:
        self.frame["tab"] = _TABS.get(pane, pane)

    def type_line(self, line: str) -> None:
        self.frame["line"] = line

    def converse(self, conversation: Conversation) -> None:
        self.frame["audience"] = audience(conversation, self._view())

    def key_for(self, action: str) -> str:
        return THE_MENU
