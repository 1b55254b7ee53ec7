"""What a GM has open to read, and where their cursor is in it."""

from collections.abc import Container

from nkr_tui.book.blocks import Words
from nkr_tui.book.pages import BookPage
from nkr_tui.game.characters import Character
from nkr_tui.game.view import View
from nkr_tui.present.book.page_row import PageRow, Subject

# The kinds of entity that the rows are made from, beside the characters.
_KINDS_SHOWN = ("pin", "tick", "read", "place", "scene", "handout", "appearance", "table")


class OpenPage:
    def __init__(self, at_table: bool = False) -> None:
        """At the table, the place in play stays in sight under an NPC's card."""
        self._at_table = at_table
        self.subject: Subject | None = None
        self.rows: list[PageRow] = []
        # The places of the chosen row, and of the choice within it.
        self.row = self.choice = 0
        # The rows whose start can be seen, where a front end shows only some.
        self.in_sight: Container[int] | None = None
        # Where each link was followed from.
        self.trail: list[tuple[Subject, int, int]] = []
        self._made_from: tuple[object, ...] = ()

    @property
    def chosen(self) -> PageRow | None:
        return self.rows[self.row] if self.rows else None

    @property
    def link(self) -> Words | None:
        return self.chosen.choices[self.choice] if self.chosen else None

    def show(self, subject: Subject | None, view: View) -> None:
        self.subject, self.row, self.choice, self.trail = subject, 0, 0, []
        self.refresh(view)

    def follow(self, subject: Subject, view: View) -> None:
        trail = [*self.trail, *([(self.subject, self.row, self.choice)] if self.subject else [])]
        self.subject, self.row, self.choice, self.trail = subject, 0, 0, trail
        self.refresh(view)

    def go_back(self, view: View) -> None:
        self.subject, self.row, self.choice = self.trail.pop()
        self.refresh(view)

    def refresh(self, view: View) -> None:
        """Keep up with play. Most rolls change nothing that the rows are made from."""
        if isinstance(self.subject, BookPage):
            self.subject = view.book.pages.get(self.subject.id)
        elif isinstance(self.subject, Character):
            self.subject = view.state.get(Character, self.subject.id)
        card = next((row.block for row in self.rows[:1] if isinstance(row.block, Character)), None)
        made_from = (
            self.subject,
            view.book,
            bool(self.trail),
            card and view.state.get(Character, card.id),
            [it.name for it in view.state.all(Character)],
            *map(view.state.entities.get, _KINDS_SHOWN),
        )
        if made_from != self._made_from:
            from nkr_tui.present.book.rows import rows_of  # a launch does not need Markdown

            self.rows = rows_of(self.subject, view) if self.subject else []
            if (
                self._at_table
                and view.place
                and isinstance(self.subject, Character)
                and not self.trail
            ):
                self.rows += rows_of(view.place, view)
            self._made_from = made_from
        self.row = max(min(self.row, len(self.rows) - 1), 0)
        self.choice = min(self.choice, len(self.chosen.choices) - 1) if self.chosen else 0

    def move(self, rows: int) -> None:
        self.row, self.choice = max(min(self.row + rows, len(self.rows) - 1), 0), 0

    def step(self, steps: int) -> None:
        """To the next or the last link, in this row or another."""
        if self.chosen and 0 <= self.choice + steps < len(self.chosen.choices):
            self.choice += steps
            return
        for row in range(self.row + steps, len(self.rows) if steps > 0 else -1, steps):
            if (choices := self.rows[row].choices)[-1]:
                self.row, self.choice = row, int(not choices[0]) if steps > 0 else len(choices) - 1
                return
