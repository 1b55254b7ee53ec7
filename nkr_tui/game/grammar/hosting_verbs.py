"""Verbs for remote play."""

from collections.abc import Iterable

from nkr_tui.game.grammar.verb import Context, LocalCommand, VerbGroup
from nkr_tui.game.view import View

HOSTING_VERBS = VerbGroup("Remote play")
HOST_SWITCHES = ("public", "web", "tunnel")
HOST_KEYS = (*HOST_SWITCHES, "port", "address", "webport", "weburl")
INVITE_KEYS = ("role", "key")


def _guests(view: View) -> Iterable[str]:
    return (person.name for person in view.people if person.name != "GM")


def _players(view: View) -> Iterable[str]:
    return dict.fromkeys([*(c.player for c in view.party if c.player), *_guests(view)])


@HOSTING_VERBS.verb(
    "/host [off] [public=yes] [web=yes] [tunnel=yes] [port=N] [webport=N] [address=…] [weburl=…]",
    "Let players join over ssh or in a browser, or stop",
    names=lambda view: ["off"],
    keys=HOST_KEYS,
)
def host(text: str, context: Context) -> LocalCommand:
    return LocalCommand("host", text)


@HOSTING_VERBS.verb(
    "/invite PLAYER [role=spectator] [key=PUBLIC KEY]",
    "Make the line, code and link that someone joins with",
    names=_players,
    keys=INVITE_KEYS,
)
def invite(text: str, context: Context) -> LocalCommand:
    return LocalCommand("invite", text)


HOSTING_VERBS.local_verb("/seats", "List who is invited, who is here and who is knocking")
HOSTING_VERBS.local_verb(
    "/link [new]", "Show the table's link for browsers, or replace it", names=lambda view: ["new"]
)
HOSTING_VERBS.local_verb("/admit [NAME] [handover=yes]", "Let in someone who is knocking")
HOSTING_VERBS.local_verb("/deny [NAME]", "Turn away someone who is knocking")
HOSTING_VERBS.local_verb("/kick PLAYER", "Disconnect someone, who can join again", names=_guests)
HOSTING_VERBS.local_verb(
    "/revoke PLAYER", "Withdraw an invite, and disconnect its holder", names=_guests
)
HOSTING_VERBS.local_verb(
    "/alerts on|off",
    "Whether a call, a whisper, a proposal or a knock rings for you",
    "everyone",
    lambda view: ["on", "off"],
)
