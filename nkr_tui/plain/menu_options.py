"""A pane's actions, as options of a picker."""

from collections.abc import Collection

from nkr_tui.present.dialogs import Option
from nkr_tui.present.panes.anywhere import GROUPS
from nkr_tui.present.pieces import Step
from nkr_tui.present.session import SeatSession

# These move a cursor, or reach the command bar or the clipboard.
_SCREEN_ONLY = (
    "check.press",
    "log.copy",
    "table.command",
    "table.talk",
    "table.help",
    "table.palette",
)
# These do one of several things. The footer's word says which, and with none they do nothing.
_BY_WORD = ("check.go", "check.drop", "check.edit", "encounter.use", "party.use", "log.strike")


def action_options(
    session: SeatSession, group: str, without: Collection[str] = (), point: Step = lambda: None
) -> dict[str, Option]:
    """What can be done now, by the ids of the actions."""
    options = {}
    point()
    for action in GROUPS[group].open_to(session.view.seat.role):
        if action.id in _SCREEN_ONLY or action.id in without or action.why_not(session):
            continue
        description = action.description.removesuffix(", until Esc")
        if label := action.footer_label(session) if action.id in _BY_WORD else description:
            options[action.id] = Option(label, action.step(session, point))
    return options
