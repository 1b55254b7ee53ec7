"""What the check pane is showing: a draft; else something that is waiting; else the last roll."""

from nkr_tui.game.draft import Draft
from nkr_tui.game.entries import ROLLS, Detail, Entry
from nkr_tui.game.pending import Pending
from nkr_tui.game.perspective import as_seen_by, own_side
from nkr_tui.game.veiling import is_blind_result
from nkr_tui.game.view import View
from nkr_tui.link.client import Client
from nkr_tui.link.messages import Update
from nkr_tui.present.check_preview import Preview


def may_answer(view: View, pending: Pending) -> bool:
    return view.seat.is_gm or (view.awaited(pending) and not pending.argued)


class CheckState:
    def __init__(self, client: Client) -> None:
        # None until a check is begun, and again once it is rolled.
        self.draft: Draft | None = None
        # The call or proposal that the draft was opened from.
        self.replacing = ""
        # The mistake in the typed line that the draft comes from, if there is one.
        self.typing_trouble = ""
        # The last draft that was cleared, or that gave way to a call.
        self.set_aside: Draft | None = None
        self.result: Entry | None = None
        # After a roll, an older call must not slide under a second press of Enter.
        self.holding_result = False
        # Whether the card has taken a draft's place, so that an Enter may not be meant for it.
        self.interrupted = False
        # The spend so far, by the id of what is waiting for it.
        self.spends: dict[str, tuple[int, int]] = {}
        self._client = client
        self._wanted = ""
        self._newest = 0
        self._blank = Draft()
        self._preview: Preview | None = None

    @property
    def pending(self) -> Pending | None:
        """What is on the card, if there is one."""
        waiting = self._client.view.pending
        if self.draft or self.holding_result or not waiting:
            return None
        return next((pending for pending in waiting if pending.id == self._wanted), waiting[0])

    @property
    def building(self) -> bool:
        view = self._client.view
        return bool(self.draft) or (view.seat.is_gm and not (self.result or view.pending))

    @property
    def card(self) -> Entry | None:
        entry = self.pending.entry if self.pending else self.result
        return None if self.building or not entry else as_seen_by(entry, self._client.view)

    @property
    def preview(self) -> Preview:
        known, draft, view = self._preview, self.draft or self._blank, self._client.view
        if not known or known.draft is not draft or known.view is not view:
            known = self._preview = Preview(draft, view, known)
        return known

    @property
    def is_own_result(self) -> bool:
        """Whether a player is looking at a roll that they made, or that their character is in."""
        view, result = self._client.view, self.result
        if not (result and self.holding_result) or view.seat.is_gm:
            return False
        return result.author == view.seat.name or bool(own_side(result, view))

    def revise(self, draft: Draft | None) -> None:
        if not (draft and self.draft and draft.actor == self.draft.actor):
            self.replacing = ""
        self.draft = draft
        if draft:
            self.set_aside = None

    def put_aside(self) -> None:
        self.set_aside = self.draft or self.set_aside
        self.revise(None)

    def show_next_waiting(self) -> None:
        ids = [pending.id for pending in self._client.view.pending]
        shown = self.pending
        self._wanted = ids[(ids.index(shown.id) + 1) % len(ids)] if shown else ids[0]
        self.holding_result = self.interrupted = False
        self.put_aside()

    def start_from(self, newest: int) -> None:
        """`newest` is the id of the last entry that the seat has already been shown."""
        self._newest, self.result, self.holding_result = newest, None, False

    def take(self, update: Update, busy: bool) -> bool:
        """Returns whether it shows a new roll. A GM who is `busy` with a draft keeps it."""
        rolled = False
        for entry in update.entries:
            rolled |= self._take_entry(entry)
            self._newest = max(self._newest, entry.id)
        if self.result and self.result.id in update.withdrawn:
            self.result, self.holding_result = None, False
        for _, entity in update.entities:
            if isinstance(entity, Pending) and not update.welcome:
                self._take_pending(entity, busy)
        return rolled

    def _take_entry(self, entry: Entry) -> bool:
        view, result = self._client.view, self.result
        if entry.id > self._newest and (
            (entry.kind in ROLLS and entry.roll) or is_blind_result(entry)
        ):
            own = entry.author == view.seat.name
            if self.is_own_result and not (own or own_side(entry, view)):
                return False
            self.result, self.holding_result = entry, own or not view.first_awaited
            return True
        if result and entry.id == result.id:
            self.result = entry
        elif result and entry.kind == "choice" and entry.target == result.id:
            settled = (Detail(text=f"{entry.who} {entry.text}"), *entry.details)
            self.result = result.but(details=(*result.details, *settled))
            self.holding_result = True
        return False

    def _take_pending(self, pending: Pending, busy: bool) -> None:
        view = self._client.view
        awaited = view.awaited(pending)
        own_choice = self.result is not None and pending.entry.id == self.result.id
        if self.is_own_result and not (awaited or own_choice):
            return
        self.holding_result = False
        shown = next((it for it in view.pending if it.id == self._wanted), None)
        # A card that this seat must answer is not swapped from under its cursor.
        if not (shown and view.awaited(shown)) or (pending.choice and awaited):
            self._wanted, self.interrupted = pending.id, False
        if awaited and self.draft and not (busy and view.seat.is_gm):
            self.put_aside()
            self.interrupted = True
