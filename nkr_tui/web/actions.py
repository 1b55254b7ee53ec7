"""The declared actions, as options that a finger can choose."""

from collections.abc import Collection

from nkr_tui.present.action import ActionGroup
from nkr_tui.present.dialogs import Option
from nkr_tui.present.pieces import Step
from nkr_tui.present.session import SeatSession


def offered(
    session: SeatSession,
    group: ActionGroup[SeatSession],
    point: Step = lambda: None,
    without: Collection[str] = (),
) -> dict[str, Option]:
    """What a footer would offer, by the ids of the actions."""
    point()
    return {
        action.id: Option(label, action.step(session, point))
        for action in group.open_to(session.view.seat.role)
        if action.id not in without and (label := action.footer_label(session))
    }
