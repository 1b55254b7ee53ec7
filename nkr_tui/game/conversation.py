"""A note or a whisper that goes on, line after line, until its writer ends it."""

import re
from typing import NamedTuple

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import fold, listed
from nkr_tui.game.commands.log import Say
from nkr_tui.game.grammar.log_verbs import listener_names, split_listeners
from nkr_tui.game.grammar.parse import PRIVATE_VERBS, VERBS, split_verb
from nkr_tui.game.seats import Seat, audience_of
from nkr_tui.game.view import View

_SAYS_WHO_SEES = re.compile(r"\b(?:to|hidden|blind|private) ?=", re.IGNORECASE)


class Conversation(NamedTuple):
    # Players, not characters: renaming a character or handing one over cannot redirect it.
    players: tuple[str, ...] = ()
    note: bool = False

    @property
    def kind(self) -> str:
        return "note" if self.note else "whisper"

    def audience(self, seat: Seat) -> tuple[str, ...]:
        return audience_of(seat, self.players) or ()

    def say(self, text: str, view: View) -> Say:
        """The text is never run as a command, nor whispered if it was meant for other ears."""
        verb, terms = split_verb(text)
        if not self.note and (verb in PRIVATE_VERBS or (verb and _SAYS_WHO_SEES.search(terms))):
            whom = listed(self.players) or "the GM"
            raise Refusal(f"Not sent, since the whisper to {whom} is still open. End it first.")
        reachable = {fold(player) for players in view.listeners.values() for player in players}
        for player in self.players:
            if fold(player) not in reachable:
                raise Refusal(f"{player} is no longer at this table, so that was not sent.")
        return Say(text=text, note=True) if self.note else Say(text=text, to=self.players)


NOTES = Conversation(note=True)


def opened_by(line: str, view: View) -> tuple[Conversation, str] | None:
    """The conversation that a whole `/note` or `/w` line starts, and its first words."""
    verb, text = split_verb(line)
    if verb not in PRIVATE_VERBS or not VERBS[verb].open_to(view):
        return None
    if verb == "note":
        return NOTES, text
    players, words = split_listeners(text, view)
    return Conversation(players), words.lstrip()


def opened_so_far(line: str, view: View) -> tuple[Conversation, str] | None:
    """As `opened_by`, for a line being typed, once nothing more could change who hears it."""
    verb, text = split_verb(line)
    spacing = line[len(line.rstrip()) :]
    if not (text or spacing) or (verb == "w" and _may_go_on(text, bool(spacing), view)):
        return None
    try:
        opened = opened_by(line, view)
    except Refusal:
        return None
    return opened and (opened[0], opened[1] and opened[1] + spacing)


def _may_go_on(text: str, spaced: bool, view: View) -> bool:
    """Whether the text may be the start of a longer name, or of a longer list of names."""
    names = listener_names(view)
    *earlier, last = map(fold, text.split(","))
    starts = [fold(text), last] if all(name in names for name in earlier) else [fold(text)]
    return any(
        name.startswith(f"{start} " if spaced and start else start)
        for start in starts
        for name in names
    )
