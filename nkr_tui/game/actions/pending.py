"""Who may answer something pending, and when."""

from nkr_tui.game.actions.turn import Turn
from nkr_tui.game.commands import Answer
from nkr_tui.game.entities import Pending
from nkr_tui.rules.refusal import Refusal
from nkr_tui.rules.text import listed


def still_waiting(turn: Turn, id: str) -> Pending:
    if turn.view.state.get(Pending, id) is None:
        raise Refusal("That has already been answered.")
    return turn.find(Pending, id)


def answered(turn: Turn, command: Answer) -> Pending:
    pending = still_waiting(turn, command.pending)
    if not (turn.seat.is_gm or turn.seat.is_among(pending.waiting_on)):
        raise Refusal(f"That is for {listed(pending.waiting_on) or 'the GM'} to answer.")
    if pending.revision != command.revision:
        raise Refusal("The terms have just changed. Look again, then answer.")
    return pending
