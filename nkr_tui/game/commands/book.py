"""Commands that use the book in play, or write in it."""

from nkr_tui.common.model import Name, Prose
from nkr_tui.game.commands.command import Command, To


class ReadAloud(Command):
    page: str
    # The passage as the GM saw it, less its secrets.
    text: Prose


class ShowPage(Command):
    page: str
    # What players know it as.
    title: Name
    to: To = None


class WritePage(Command):
    """With no `page`, a new one under `parent`."""

    page: str = ""
    parent: str = ""
    title: Name
    text: str
    # The checksum of the text that the writer began from.
    was: int = 0


class RemovePage(Command):
    page: str


class CastPage(Command):
    """Make an NPC of a page. Players do not see them until they join an encounter."""

    page: str


class AddPin(Command):
    on: str = ""
    text: Prose
    is_thread: bool = False


class TickThread(Command):
    thread: str
    done: bool = True
