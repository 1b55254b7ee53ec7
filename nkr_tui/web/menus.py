"""The actions that belong to no one place, and the ways to read back."""

from functools import partial

from nkr_tui.present import log_reading
from nkr_tui.present.dialogs import Option
from nkr_tui.present.panes.anywhere import ANYWHERE
from nkr_tui.present.session import SeatSession
from nkr_tui.present.typed_lines import run_line
from nkr_tui.web.parts import Part, only

# These are about keys, or the page has a control of their own for them.
_NOT_LISTED = ("command", "talk", "whisper", "note", "waiting", "palette", "help", "other_dice")
_FOR_READING = ("review",)


def _options(session: SeatSession, reading: bool) -> dict[str, Option]:
    options = {}
    for action in ANYWHERE.open_to(session.view.seat.role):
        name = action.id.partition(".")[2]
        if name in _NOT_LISTED or (name in _FOR_READING) != reading or action.why_not(session):
            continue
        label, _, note = action.description.partition(": ")
        options[action.id] = Option(label, partial(action.run, session), note)
    return options


def menu_part(session: SeatSession) -> Part:
    commands = partial(run_line, session, "/help")
    return Part().drawn("menus.menu", session.view, _options(session, reading=False), commands)


def story_part(session: SeatSession) -> Part:
    part = Part()
    part.handlers["search"] = lambda values: log_reading.review(session, *only(values, "words"))
    return part.drawn("menus.story", _options(session, reading=True))
