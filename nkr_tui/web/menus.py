"""The actions that belong to no one place, and the ways to read back."""

from functools import partial

from nkr_tui.common.refusal import Refusal
from nkr_tui.present import log_reading
from nkr_tui.present.book.handouts import handout_picker
from nkr_tui.present.browser_words import SET_UNDER_MORE
from nkr_tui.present.dialogs import Option
from nkr_tui.present.panes.anywhere import ANYWHERE
from nkr_tui.present.panes.encounter import ENCOUNTER
from nkr_tui.present.session import SeatSession
from nkr_tui.present.story import session_options
from nkr_tui.present.typed_lines import commands_option
from nkr_tui.web.parts import Part, only

# These are about keys, or the page has a control of their own for them.
_NOT_LISTED = (
    "command",
    "talk",
    "whisper",
    "note",
    "waiting",
    "palette",
    "help",
    "other_dice",
    "book",
    "review",
    "preferences",
)
_FOR_READING = ("story",)


def _options(session: SeatSession, reading: bool) -> dict[str, Option]:
    options = {}
    for action in (ENCOUNTER["intend"], *ANYWHERE.actions):
        name = action.id.partition(".")[2]
        listed = name not in _NOT_LISTED and (name in _FOR_READING) == reading
        if listed and action.open_to(session.view.seat.role) and not action.why_not(session):
            label, _, note = action.description.partition(": ")
            options[action.id] = Option(label, partial(action.run, session), note)
    return options


def menu_part(session: SeatSession) -> Part:
    options = _options(session, reading=False) | {"commands": commands_option(session)}
    return Part().drawn("menus.menu", session.view, options)


def refuse_setting(text: str) -> None:
    raise Refusal(SET_UNDER_MORE)


def story_part(session: SeatSession) -> Part:
    view = session.view
    handouts = handout_picker(view) if view.handouts else None
    part = Part()
    part.handlers["search"] = lambda values: log_reading.review(session, *only(values, "words"))
    return part.drawn(
        "menus.story", _options(session, reading=True), handouts, session_options(session)
    )
