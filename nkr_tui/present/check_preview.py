"""A draft's dice, odds and risks, worked out once for each draft and view."""

from collections import defaultdict
from fractions import Fraction

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import listed
from nkr_tui.game.draft import Draft
from nkr_tui.game.entities import Ruling
from nkr_tui.game.entries import Detail
from nkr_tui.game.planning import Planned, Setup, plan_setup, set_up
from nkr_tui.game.precedent import precedents
from nkr_tui.game.view import View
from nkr_tui.present.pieces import Item

MOST_NAMED = 2


class Preview:
    def __init__(self, draft: Draft, view: View, last: "Preview | None") -> None:
        self.draft = draft
        self.view = view
        # The search through past rulings is slow, and most keys leave the action as it was.
        same = last and last.view is view and last.draft.action == draft.action
        self.precedents: dict[str, tuple[float, Ruling]] = (
            last.precedents if last and same else precedents(draft.action[:200], view)
        )
        self.setup: Setup | None = None
        self.planned: Planned | None = None
        # Why there are no odds.
        self.trouble = ""
        # The builder's rows, once they have been made.
        self.items: list[Item] | None = None
        try:
            self.setup = set_up(draft, view)
            self.planned = plan_setup(self.setup, last.planned if last else None)
        except Refusal as refusal:
            self.trouble = str(refusal)

    @property
    def notes(self) -> list[Detail]:
        return [it for it in self._details if not it.probability]

    @property
    def risks(self) -> list[Detail]:
        """Those who run the same risk share a line."""
        alike: dict[tuple[str, Fraction | None, bool], list[str]] = defaultdict(list)
        for risk in (it for it in self._details if it.probability):
            name, joined, harm = risk.text.rpartition(" is ")
            key = f" are {harm}" if joined else risk.text
            alike[key, risk.probability, risk.hidden].append(name if joined else "")
        return [
            Detail(text=_shared(names, text), probability=chance, hidden=hidden)
            for (text, chance, hidden), names in alike.items()
        ]

    @property
    def _details(self) -> tuple[Detail, ...]:
        return self.planned.entry.details if self.planned else ()


def _shared(names: list[str], ending: str) -> str:
    if len(names) == 1:
        return names[0] + (ending.replace(" are ", " is ", 1) if names[0] else ending)
    many = [names[0], f"{len(names) - 1} others"] if len(names) > MOST_NAMED else names
    return listed(many) + ending
