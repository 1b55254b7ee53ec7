"""What plain mode prints when something happens at the table."""

from collections.abc import Iterable, Iterator

from nkr_tui.common.text import listed
from nkr_tui.game.entries import Entry
from nkr_tui.game.pending import Pending
from nkr_tui.game.view import View
from nkr_tui.journal.wording import answer_words, waiting_words
from nkr_tui.link.messages import Update
from nkr_tui.plain.wording import block_text, call_line, reading_text
from nkr_tui.present.check_state import may_answer


def needs_character(view: View) -> bool:
    return view.seat.role == "player" and all(it.harm == "dead" for it in view.own_characters)


class News:
    def __init__(self) -> None:
        self._newest = 0
        # The terms last printed for each call, so that none are printed twice.
        self._terms: dict[int, object] = {}

    def catching_up(self, recent: Iterable[Entry], view: View) -> Iterator[str]:
        """Each thing that is waiting comes last, with its terms as they now stand."""
        waiting = {pending.entry.id for pending in view.pending}
        for entry in recent:
            self._newest = entry.id
            if entry.id not in waiting:
                yield reading_text(entry, view)
        for pending in sorted(view.pending, key=lambda pending: pending.entry.id):
            yield from self._waiting(pending, view, titled=False)
        if others := [it.name for it in view.people if it.online and it.name != view.seat.name]:
            yield f"Also here: {listed(others)}."
        if needs_character(view):
            yield "You have no character yet. /menu leads you through it, or type /pc NAME skills=…"

    def lines(self, update: Update, view: View) -> Iterator[str]:
        voided = any(entry.kind == "void" for entry in update.entries)
        waiting = {it.entry.id: it for _, it in update.entities if isinstance(it, Pending)}
        for entry in update.entries:
            if entry.id in waiting:
                yield from self._waiting(waiting.pop(entry.id), view, titled=False)
            elif entry.id > self._newest or not voided:
                yield block_text(entry, view)
            self._newest = max(self._newest, entry.id)
        # A change of view sends everything again, and none of it is news.
        for pending in () if update.welcome else waiting.values():
            titled = len(waiting) == 1 and pending.revision in [it.id for it in update.entries[-1:]]
            yield from self._waiting(pending, view, titled)
        live = {pending.entry.id for pending in view.pending}
        self._terms = {id: terms for id, terms in self._terms.items() if id in live}

    def _waiting(self, pending: Pending, view: View, titled: bool) -> Iterator[str]:
        """`titled` is for when the line before already says which roll this is."""
        entry, answering = pending.entry, view.seat.is_gm or view.awaited(pending)
        # Someone else's call is told in a line. Its roll will have all the terms.
        in_full = answering or pending.choice or entry.author == view.seat.name
        if in_full and self._terms.get(entry.id) != (entry.roll, entry.details):
            self._terms[entry.id] = entry.roll, entry.details
            yield block_text(entry, view)
        elif not titled:
            yield entry.title if pending.choice else call_line(entry)
        how = f": {answer_words(pending)}" if may_answer(view, pending) else ""
        yield f"    {waiting_words(pending)}{how}"
