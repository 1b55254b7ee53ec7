"""The base of every command."""

from typing import ClassVar

from nkr_tui.common.model import Model, Name

# The players who are addressed, beside the author and the GM. None is everyone.
To = tuple[Name, ...] | None


class Command(Model):
    # Whether a player may send it at all. Its action may narrow that to their own things.
    for_players: ClassVar[bool] = False
