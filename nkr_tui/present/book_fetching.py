"""A seat fetches the book only once it has a use for it. Until then `view.book` is empty."""

import re

from nkr_tui.game.grammar.parse import VERBS, split_verb
from nkr_tui.present.pieces import Step
from nkr_tui.present.session import SeatSession

_NAMES_A_TABLE = re.compile(r"(?<!\w)table=", re.IGNORECASE)


def line_uses_book(line: str) -> bool:
    verb = VERBS.get(split_verb(line)[0])
    return bool(verb and (verb.uses_book or _NAMES_A_TABLE.search(line)))


def play_uses_book(session: SeatSession) -> bool:
    """A place is open or is to be chosen, or a check may name one of the book's tables."""
    encounters, draft = session.view.encounters, session.check.draft
    has_table = bool(draft and "table" in draft.answers)
    return has_table or not encounters or any(encounter.page for encounter in encounters)


def with_book(session: SeatSession, step: Step) -> object:
    """What the step returns, at once if the seat has the book."""

    async def later() -> object:
        await session.client.read_book()
        return step()

    return step() if session.client.has_book else later()
