"""The first screen: go on with a campaign, make one, look after them, or try the demo."""

import asyncio
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from textual.app import ComposeResult
from textual.containers import Middle

from nkr_tui.common.refusal import Refusal
from nkr_tui.link.campaign_list import CampaignList, Listing
from nkr_tui.present.action import Action, ActionGroup
from nkr_tui.present.forms import campaign_list as forms
from nkr_tui.rules.dice import Die
from nkr_tui.tui.drawing.entries import dice_lines
from nkr_tui.tui.drawing.rows import ListRow
from nkr_tui.tui.drawing.spans import BLANK, Line, Span, spread
from nkr_tui.tui.keys import Hint
from nkr_tui.tui.pane_screen import PaneScreen
from nkr_tui.tui.widgets.pane import ListPane

CAMPAIGNS = ActionGroup["CampaignListScreen"]("campaigns", "The list of campaigns")
_MOTTO = ("Settle everything first.", "Roll once.", "Do no sums.")
_DICE = (Die(sides=20, face=4, kept=False), Die(sides=20, face=17, role="bonus"))
# By the name of its action.
_OTHER_ROWS = {
    "demo": ("Try the demo", "a campaign in mid-session, ready to roll"),
    "new": ("New campaign", ""),
    "restore": ("Restore a campaign", "deleted, or backed up"),
    "workshop": ("Make a game", "your own dice and rules, with live odds"),
}


class CampaignsPane(ListPane):
    def __init__(self, listings: Sequence[Listing]) -> None:
        super().__init__("nkr", "campaigns")
        self.listings = listings

    def rows(self, width: int) -> Sequence[ListRow]:
        def row(id: str, label: str, note: str) -> ListRow:
            return ListRow([spread((Span(label, "bold"),), (Span(note, "muted"),), width)], id)

        dice = zip(dice_lines(_DICE, width, True), _MOTTO, strict=True)
        rows = [ListRow([BLANK, *((*line, Span(f"  {words}")) for line, words in dice), BLANK])]
        namesakes = Counter(listing.name for listing in self.listings)
        for listing in self.listings:
            where = f"in {listing.folder}, " * (namesakes[listing.name] > 1)
            rows.append(row(f"/{listing.folder}", listing.name, where + forms.last_played(listing)))
        rows.append(ListRow([BLANK] if self.listings else []))
        return [*rows, *(row(name, *words) for name, words in _OTHER_ROWS.items())]

    def body(self, width: int, height: int) -> Sequence[Line]:
        self.styles.height = sum(len(row.lines) for row in self.rows(width - 2)) + 3
        return super().body(width, height)

    async def clicked(self, again: bool) -> None:
        await self.app.run_action("do('campaigns.open')", self.screen)


class CampaignListScreen(PaneScreen):
    DEFAULT_CSS = """
    CampaignListScreen Middle { width: 100%; height: 1fr; align: center middle; }
    CampaignListScreen CampaignsPane { width: 68; height: 14; max-width: 100%; max-height: 100%; }
    """
    front = "campaigns"

    def __init__(self, campaigns: CampaignList) -> None:
        super().__init__()
        self._campaigns = campaigns
        self._pane = CampaignsPane(campaigns.listings())
        self.panes = {self.front: self._pane}

    def compose(self) -> ComposeResult:
        yield from (Middle(self._pane), self.message, self.footer)

    def on_mount(self) -> None:
        self.set_focus(self._pane)

    def actions(self) -> Iterable[Action[Any]]:
        return CAMPAIGNS.actions

    def hints(self) -> tuple[Iterable[Hint], Iterable[Hint]]:
        return self.hints_for(CAMPAIGNS.actions[:-1]), self.hints_for(CAMPAIGNS.actions[-1:])

    def _chosen(self) -> Listing:
        for listing in self._pane.listings:
            if self._pane.cursor == f"/{listing.folder}":
                return listing
        raise Refusal("Move to a campaign first.")

    def _done(self, folder: str, words: str) -> str:
        self._pane.listings = self._campaigns.listings()
        self._pane.cursor = f"/{folder}"
        self._pane.moved()
        return words

    async def _play(self, folder: str) -> None:
        loop = asyncio.get_running_loop()

        def show(words: str) -> None:
            loop.call_soon_threadsafe(self.progress, words)

        await self.app.connect(await asyncio.to_thread(self._campaigns.open, folder, show))

    @CAMPAIGNS.action("enter", "Open the chosen campaign", "Open")
    def open(self) -> object:
        if self._pane.cursor in _OTHER_ROWS:
            return CAMPAIGNS[self._pane.cursor].run(self)
        return self._play(self._chosen().folder)

    @CAMPAIGNS.action("n", "Make a campaign", "New")
    def new(self) -> object:
        return forms.new_campaign_form(self._campaigns, self._play)

    @CAMPAIGNS.action("d", "Try the demo", "Demo")
    def demo(self) -> object:
        return self.app.connect(self._campaigns.open_demo())

    @CAMPAIGNS.action("b", "Back the campaign up to a zip file", "Back up", needs=_chosen)
    def back_up(self, listing: Listing) -> object:
        return forms.backup_form(self._campaigns, listing, self._done)

    @CAMPAIGNS.action("r", "Rename the campaign", "Rename", needs=_chosen)
    def rename(self, listing: Listing) -> object:
        return forms.rename_form(self._campaigns, listing, self._done)

    @CAMPAIGNS.action("x delete", "Delete the campaign", "Delete", needs=_chosen)
    def delete(self, listing: Listing) -> object:
        return forms.delete_picker(self._campaigns, listing, self._done)

    @CAMPAIGNS.action("u", "Restore a campaign that was deleted or backed up", "Restore")
    def restore(self) -> object:
        return forms.restore_dialog(self._campaigns, self._done)

    @CAMPAIGNS.action("w", "Make or tune a game in the workshop", "Workshop")
    def workshop(self) -> object:
        from nkr_tui.tui.workshop.screen import WorkshopScreen  # a launch does not need it
        from nkr_tui.workshop.design import Design

        return self.app.push_screen(WorkshopScreen(Design()))

    @CAMPAIGNS.action("q Q", "Quit", "Quit")
    def quit(self) -> None:
        self.app.exit()
