"""What is worth calling one seat back to the game for."""

from collections.abc import Iterator
from typing import NamedTuple

from nkr_tui.game.entries import Entry
from nkr_tui.game.pending import Pending
from nkr_tui.game.seats import Knock
from nkr_tui.game.view import View
from nkr_tui.link.messages import Update


class Alert(NamedTuple):
    title: str
    # It can show on a locked screen, so it never holds the words of a whisper.
    text: str


class Alerts:
    """It is given each of a seat's updates. Nothing alerts twice, and no deed of the seat's own."""

    def __init__(self) -> None:
        self._knocks: tuple[Knock, ...] = ()
        self._turns: set[tuple[str, str]] = set()

    def take(self, update: Update, view: View) -> Alert | None:
        alerts = [
            *self._new_turns(update, view),
            *(
                Alert("A whisper", f"{entry.author} whispered to you.")
                for entry in update.entries
                if _is_whispered_to(entry, view)
            ),
            *self._new_knocks(update),
        ]
        return alerts[0] if alerts else None

    def _new_knocks(self, update: Update) -> Iterator[Alert]:
        if update.knocks is not None:
            known, self._knocks = self._knocks, update.knocks
            new = (knock for knock in update.knocks if knock not in known)
            yield from (Alert("A knock", f"{knock.name} is knocking.") for knock in new)

    def _new_turns(self, update: Update, view: View) -> Iterator[Alert]:
        if not (update.welcome or any(kind == Pending.kind for (kind, _), _ in update.entities)):
            return
        # While a player's argument is with the GM, it is not the player's turn.
        mine = (
            it for it in view.pending if view.awaited(it) and (view.seat.is_gm or not it.argued)
        )
        turns = {(it.id, it.argued or it.stage): it for it in mine}
        known, self._turns = self._turns, set(turns)
        if not (update.welcome or any(it.author == view.seat.name for it in update.entries)):
            yield from (_turn_alert(it) for turn, it in turns.items() if turn not in known)


def _turn_alert(pending: Pending) -> Alert:
    titles = {"call": "Your roll", "proposal": "A proposal", "choice": "Your choice"}
    return Alert("An argument" if pending.argued else titles[pending.stage], pending.entry.title)


def _is_whispered_to(entry: Entry, view: View) -> bool:
    """The GM reads every whisper, but is alerted only to those meant for no one else."""
    # An entry with marks is an older one that has changed.
    if entry.kind != "whisper" or entry.marks or entry.author == view.seat.name:
        return False
    audience = entry.audience or ()
    return audience == (entry.author,) if view.seat.is_gm else view.seat.is_among(audience)
