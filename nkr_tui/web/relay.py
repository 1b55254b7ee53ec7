"""One link after another, so that a session can outlive its socket."""

from nkr_tui.game.commands.command import Command
from nkr_tui.link.messages import Deliver, Link, Message, Request


class Relay:
    def __init__(self, link: Link) -> None:
        # Set this while it is closed, and open it again.
        self.link = link
        self.commands_posted = 0
        self._open = False

    def open(self, deliver: Deliver) -> None:
        def pass_on(message: Message) -> None:
            if link is self.link:
                deliver(message)

        link, self._open = self.link, True
        link.open(pass_on)

    def post(self, request: Request) -> None:
        self.commands_posted += isinstance(request.body, Command)
        self.link.post(request)

    def close(self) -> None:
        if self._open:
            self._open = False
            self.link.close()
