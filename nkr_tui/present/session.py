"""One seat's side of the game: what it is building, pointing at and being asked."""

from collections.abc import Awaitable, Callable, Coroutine, Mapping
from inspect import isawaitable
from typing import Any

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.user_files import refusing_invalid
from nkr_tui.game.commands.command import Command
from nkr_tui.game.conversation import Conversation
from nkr_tui.game.draft import Draft
from nkr_tui.game.entries import Entry
from nkr_tui.game.grammar.verb import Context
from nkr_tui.game.view import View
from nkr_tui.link.campaign_list import CampaignList
from nkr_tui.link.client import Client
from nkr_tui.present.book.open_page import OpenPage
from nkr_tui.present.check_state import CheckState
from nkr_tui.present.dialogs import Dialog
from nkr_tui.present.pieces import Step


class FrontEnd:
    """What a session asks of whatever draws it. Most of it does nothing unless it is overridden."""

    # The typed commands that it answers in a way of its own, such as /review, given their words.
    own_commands: Mapping[str, Callable[[str], object]] = {}
    # Whether /import shows what it has found, and waits to be told to go on.
    previews_imports = False

    def say(self, text: str, trouble: bool = False) -> None:
        raise NotImplementedError

    def key_for(self, action: str) -> str:
        raise NotImplementedError

    def progress(self, text: str) -> None:
        """As `say`, for words that the next will replace."""

    def go_to(self, pane: str) -> None:
        """Bring a pane to the front."""

    def draft_changed(self) -> None:
        """The builder has another draft, or none."""

    def type_line(self, line: str) -> None:
        """Offer a line to be finished and sent."""

    def converse(self, conversation: Conversation) -> None:
        """Start a note or a whisper."""

    def copy(self, text: str) -> None:
        """To the clipboard."""

    async def view_changed(self) -> None:
        """The players' view has been turned on or off."""

    async def in_background(self, work: Coroutine[Any, Any, None]) -> None:
        """Start something that may take a while. It may return before that is done."""
        await work


async def finish(step: Step, send: Callable[[Command], Awaitable[str]]) -> Dialog | str:
    """Run a step and send any command that comes of it. Returns a dialog to show, or a notice."""
    with refusing_invalid():
        outcome = step()
        while isawaitable(outcome):
            outcome = await outcome
    if isinstance(outcome, Command):
        outcome = await send(outcome)
    return outcome if isinstance(outcome, Dialog | str) else ""


class SeatSession:
    def __init__(self, client: Client, front_end: FrontEnd, host: CampaignList | None) -> None:
        """`host` reaches the campaign's own computer, and only a seat on that has one."""
        self.client = client
        self.front_end = front_end
        self.host = host
        self.check = CheckState(client)
        # The pane that has the keys, or had them last.
        self.pane = "check"
        # The id of the row that is chosen in each pane.
        self.cursors = dict.fromkeys(("encounter", "party", "check"), "")
        # In the party pane: whether it lists the cast, and the place of the chosen trait.
        self.showing_cast = False
        self.trait: int | None = None
        # The page that the place pane or the book has open.
        self.open_page = OpenPage()
        # In the log.
        self.selected: Entry | None = None
        # Prints the next part of a long answer, for /more.
        self.more: Step | None = None

    @property
    def view(self) -> View:
        return self.client.view

    @property
    def is_gm(self) -> bool:
        return self.view.seat.is_gm

    @property
    def sees_book(self) -> bool:
        return self.is_gm and not self.client.players_view

    @property
    def may_type_dice(self) -> bool:
        return self.is_gm or self.view.campaign.trust

    @property
    def selected_id(self) -> int | None:
        return self.selected.id if self.selected else None

    @property
    def context(self) -> Context:
        return Context(self.view, self.selected_id, self.host.read_file if self.host else None)

    def revise(self, draft: Draft | None) -> None:
        self.check.revise(draft)
        self.front_end.draft_changed()

    def build(self, draft: Draft, replacing: str = "") -> None:
        """Begin a check in the builder, perhaps in place of a call or a proposal."""
        self.revise(draft)
        self.check.replacing = replacing
        self.front_end.go_to("check")

    def amend(self, draft: Draft) -> None:
        """Go on with a check in the builder."""
        self.build(draft, self.check.replacing)


def own_command(topic: str) -> Callable[[SeatSession], Callable[[str], object]]:
    """What an action needs, if only some front ends can do it."""

    def needs(session: SeatSession) -> Callable[[str], object]:
        if topic not in session.front_end.own_commands:
            raise Refusal("That belongs to the full screen.")
        return session.front_end.own_commands[topic]

    return needs
