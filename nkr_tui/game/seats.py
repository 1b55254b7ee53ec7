"""Who is at the table."""

from collections.abc import Iterable
from typing import Literal

from nkr_tui.common.model import Model, Name
from nkr_tui.common.text import fold, listed

SeatRole = Literal["gm", "player", "spectator"]
ROLE_WORDS: dict[SeatRole, str] = {"player": "player", "spectator": "spectator", "gm": "GM"}
# The players who may see something, beside the GM. None is everyone.
Audience = tuple[str, ...] | None
GM_ONLY: Audience = ()


class Seat(Model):
    name: Name
    role: SeatRole

    @property
    def is_gm(self) -> bool:
        return self.role == "gm"

    def is_among(self, players: Iterable[str]) -> bool:
        # A character with no player must not fall to a seat whose name folds to nothing.
        return self.role == "player" and fold(self.name) in map(fold, filter(None, players))

    def hears(self, audience: Audience) -> bool:
        return audience is None or self.is_gm or self.is_among(audience)


class Presence(Seat):
    online: bool = False


class Knock(Seat):
    """Someone who has opened the table's link, and waits for the GM to admit them."""

    id: int
    # Whether the log holds anything private that a player of this name would be able to read.
    was_addressed: bool = False


GM = Seat(name="GM", role="gm")
PUBLIC = Seat(name="", role="spectator")


def audience_of(author: Seat, to: Audience) -> Audience:
    """Whoever was addressed, and the author."""
    if to is None or author.is_gm or author.is_among(to):
        return to
    return (author.name, *to)


def audience_words(audience: Audience) -> str:
    if audience is None:
        return "everyone"
    return listed(["GM", *audience]) if audience else "GM only"
