"""What `nkr workshop` opens."""

from pathlib import Path

from nkr_tui.common.tuning import settle
from nkr_tui.link.campaign_list import CampaignList
from nkr_tui.tui.app import NkrApp
from nkr_tui.tui.workshop.screen import WorkshopScreen
from nkr_tui.workshop.design import Design


class WorkshopApp(NkrApp):
    def __init__(self, design: Design, campaigns: CampaignList, settings_file: Path | None) -> None:
        super().__init__(None, campaigns, settings_file)
        self._design = design

    async def on_mount(self) -> None:
        self.soon(lambda: self.push_screen(WorkshopScreen(self._design, alone=True)))
        self.call_after_refresh(settle)
