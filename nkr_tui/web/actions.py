"""The declared actions, as options that a finger can choose."""

from collections.abc import Collection
from functools import partial

from nkr_tui.present.action import ActionGroup
from nkr_tui.present.dialogs import Option
from nkr_tui.present.items import Step
from nkr_tui.present.session import SeatSession


def offered(
    session: SeatSession,
    group: ActionGroup[SeatSession],
    point: Step = lambda: None,
    without: Collection[str] = (),
) -> dict[str, Option]:
    """What a footer would offer, by the ids of the actions.

    A page has no cursor, so `point` puts the session's on the row, now and again at the tap.
    """

    def run(step: Step) -> object:
        point()
        return step()

    point()
    return {
        action.id: Option(label, partial(run, partial(action.run, session)))
        for action in group.open_to(session.view.seat.role)
        if action.id not in without and (label := action.footer_label(session))
    }
