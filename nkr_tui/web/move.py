"""The player's move: a check being built, a roll that is waiting, or what can be done next."""

from functools import partial
from itertools import takewhile

from nkr_tui.journal.wording import waiting_words
from nkr_tui.present.check.cards import next_step_rows, others_waiting
from nkr_tui.present.check_state import CheckState, may_answer
from nkr_tui.present.panes import check
from nkr_tui.present.panes.anywhere import ANYWHERE
from nkr_tui.present.pieces import Item, Text
from nkr_tui.present.session import SeatSession
from nkr_tui.web.actions import offered
from nkr_tui.web.parts import Part

# The builder's other actions are short cuts to its rows.
_UNDER_THE_BUILDER = ("check.go", "check.real_dice", "check.drop")
# The box for talk and the menu have these.
_ELSEWHERE = ("talk", "rules")


def move_depends_on(state: CheckState) -> object:
    """Beside the game itself, and while no check is being built."""
    return state.pending, state.holding_result, state.is_own_result, state.spends, state.set_aside


def move_part(session: SeatSession) -> Part:
    state = session.check
    if state.building:
        actions = offered(session, check.CHECK)
        under = {id: actions[id] for id in _UNDER_THE_BUILDER if id in actions}
        return Part("draft").drawn("move.builder", check.rows(session), state.preview, under)
    pending, rows = state.pending, check.rows(session) if state.pending else []
    waiting = pending and {
        "card": state.card,
        "rows": rows,
        "haggling": [it for it in rows if isinstance(it, Item) and it.id.startswith("check.")],
        "others": others_waiting(session),
        "show_next": partial(ANYWHERE["waiting"].run, session),
    }
    if pending and any(isinstance(it, Item) for it in rows):
        return Part(f"{pending.id} {pending.revision}").drawn("move.called", waiting)
    # Someone else's roll does not keep a player from their own next step.
    steps = list(next_step_rows(session))
    words = list(takewhile(lambda it: isinstance(it, Text), steps))
    buttons = [it for it in steps if isinstance(it, Item) and it.id not in _ELSEWHERE]
    return Part().drawn("move.next_steps", waiting, words if buttons else [], buttons)


def awaited_part(session: SeatSession) -> Part:
    """A line that leads back to a called roll, from wherever else the player is."""

    def show() -> None:
        if session.check.pending != pending:
            ANYWHERE["waiting"].run(session)
        session.front_end.go_to("check")

    pending = session.view.first_awaited
    words = waiting_words(pending, True) if pending and may_answer(session.view, pending) else ""
    return Part().drawn("move.awaited", words, show)
