"""Verbs for remote play."""

from collections.abc import Iterable

from nkr_tui.game.grammar.verb import Ask, Context, Group
from nkr_tui.game.view import View

SEATING = Group("Remote play")
HOST_KEYS = ("port", "public", "address")
INVITE_KEYS = ("role", "key")


def _guests(view: View) -> Iterable[str]:
    return (person.name for person in view.people if person.name != "GM")


def _players(view: View) -> Iterable[str]:
    return dict.fromkeys([*(c.player for c in view.party if c.player), *_guests(view)])


@SEATING.verb(
    "/host [off] [public=yes] [port=2222] [address=HOST:PORT]",
    "Let players join over ssh, or stop",
    names=lambda view: ["off"],
    keys=HOST_KEYS,
)
def host(text: str, context: Context) -> Ask:
    return Ask("host", text)


@SEATING.verb(
    "/invite PLAYER [role=spectator] [key=PUBLIC KEY]",
    "Make the line and code that someone joins with",
    names=_players,
    keys=INVITE_KEYS,
)
def invite(text: str, context: Context) -> Ask:
    return Ask("invite", text)


SEATING.ask("/seats", "List who is invited, and who is here")
SEATING.ask("/kick PLAYER", "Disconnect someone, who can join again", names=_guests)
SEATING.ask("/revoke PLAYER", "Withdraw an invite, and disconnect its holder", names=_guests)
