"""A draft as the builder shows it, worked out once for each draft and view."""

from nkr_tui.game.draft import Draft
from nkr_tui.game.planning import Planned, Setup, plan_setup, set_up
from nkr_tui.game.view import View
from nkr_tui.rules.refusal import Refusal
from nkr_tui.ui.check.builder import BuilderRows
from nkr_tui.ui.desk import Desk
from nkr_tui.ui.drawing import detail_lines, odds_lines
from nkr_tui.ui.pane import Row
from nkr_tui.ui.spans import Line, prose


class Preview:
    def __init__(self, draft: Draft, view: View) -> None:
        self.draft = draft
        self.view = view
        self.setup: Setup | None = None
        self._planned: Planned | None = None
        self._trouble = ""
        self._rows: dict[int, list[Row]] = {}
        try:
            self.setup = set_up(draft, view)
            self._planned = plan_setup(self.setup, view)
        except Refusal as refusal:
            self._trouble = str(refusal)

    def rows(self, desk: Desk, width: int) -> list[Row]:
        if self.setup and width not in self._rows:
            self._rows[width] = list(BuilderRows(desk, self.setup, self._planned, width))
        return self._rows.get(width, [])

    def odds(self, width: int, brief: bool) -> list[Line]:
        """The dice, the odds and the risks; or why there are none."""
        planned = self._planned
        if not planned:
            return [*prose(self._trouble, width, "failure")]
        lines = [*prose(planned.plan.summary, width, "bold"), *odds_lines(planned.plan.odds, width)]
        details = (d for d in planned.entry.details if d.probability or not brief)
        return lines + [line for detail in details for line in detail_lines(detail, width)]
