"""Verbs for remote play."""

from collections.abc import Iterable

from nkr_tui.game.grammar.verb import Group
from nkr_tui.game.view import View

SEATING = Group("Remote play")


def _guests(view: View) -> Iterable[str]:
    return (person.name for person in view.people if person.name != "GM")


SEATING.ask("/host [off] [port=2222] [public=yes]", "Let players join over ssh, or stop")
SEATING.ask("/invite PLAYER [role=spectator]", "Make the line and code that someone joins with")
SEATING.ask("/seats", "List who is invited, and who is here")
SEATING.ask("/kick PLAYER", "Disconnect someone, who can join again", names=_guests)
SEATING.ask("/revoke PLAYER", "Withdraw an invite, and disconnect its holder", names=_guests)
