"""Who may answer something pending, and when."""

from nkr_tui.game.actions.turn import Turn
from nkr_tui.game.commands import Answer
from nkr_tui.game.entities import Pending
from nkr_tui.rules.refusal import Refusal
from nkr_tui.rules.text import listed


def answered(turn: Turn, command: Answer) -> Pending:
    if turn.view.state.get(Pending, command.pending) is None:
        raise Refusal("That has already been answered.")
    pending = turn.find(Pending, command.pending)
    if not (turn.seat.is_gm or turn.seat.is_among(pending.waiting_on)):
        raise Refusal(f"That is for {listed(pending.waiting_on) or 'the GM'} to answer.")
    if pending.revision != command.revision:
        raise Refusal("The terms have just changed. Look again, then answer.")
    return pending
