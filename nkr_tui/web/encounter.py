"""The encounter: its modifiers and clocks, and who is on each side."""

from nkr_tui.present.panes.encounter import sides, things
from nkr_tui.present.session import SeatSession
from nkr_tui.web.parts import Part


def encounter_depends_on(session: SeatSession) -> object:
    return things(session.view)


def encounter_part(session: SeatSession) -> Part:
    return Part().drawn("encounter.encounter", session.view, sides(session.view))
