"""The base of every command."""

from typing import ClassVar

from nkr_tui.common.model import Model, Name
from nkr_tui.common.refusal import Refusal
from nkr_tui.game.seats import Seat

# The players who are addressed, beside the author and the GM. None is everyone.
To = tuple[Name, ...] | None


class Command(Model):
    # Whether a player may send it at all. Its action may narrow that to their own things.
    for_players: ClassVar[bool] = False


def authorise(seat: Seat, for_players: bool) -> None:
    if seat.role == "spectator":
        raise Refusal("Spectators can only watch.")
    if not (seat.is_gm or for_players):
        raise Refusal("Only the GM can do that.")
