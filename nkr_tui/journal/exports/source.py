"""What an export is made from."""

from dataclasses import dataclass

from nkr_tui.common.text import listed
from nkr_tui.game.view import View


@dataclass(frozen=True)
class ExportSource:
    # The reader's.
    view: View
    session: int | None = None
    search: str = ""

    @property
    def title(self) -> str:
        return self.view.campaign.name

    @property
    def whose(self) -> str:
        """Empty if anyone may read it."""
        seat = self.view.seat
        return {
            "gm": "The GM's copy, with every secret",
            "player": f"{seat.name}'s copy, with what only they and the GM saw",
        }.get(seat.role, "")

    @property
    def scope(self) -> str:
        """What the reader of a log must know before passing it on."""
        whose = self.whose or "Public entries only"
        return f"{whose}, matching “{self.search}”" if self.search else whose

    @property
    def party(self) -> str:
        names = (f"{it.name}{it.player and f' ({it.player})'}" for it in self.view.party)
        return f"The party: {listed(names)}" if self.view.party else ""
