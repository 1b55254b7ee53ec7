"""Readings: more things that the kept dice of an NKR roll tell, such as damage or a location."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Literal

from nkr_tui.common.model import Line, Model, Name
from nkr_tui.rules.bands import Band, by_number
from nkr_tui.rules.check import LOSSES, OTHER, WINS, Blow, Grade, Role, Terms
from nkr_tui.rules.effects import Effects, TrackEffect

Hand = Sequence[tuple[int, int]]  # (sides, face)


class ReadingRow(Band):
    label: Line = ""
    harm: Name | None = None
    # From an opponent, this harm does no worse than put out someone who was unhurt.
    spares_unhurt: bool = False
    effects: Effects = ()


class Reading(Model):
    name: Name
    die: Literal["highest", "lowest"]
    when: Literal["hit", "blow", "always"] = "hit"
    rows: tuple[ReadingRow, ...] = ()

    @cached_property
    def row_at(self) -> dict[int, ReadingRow]:
        return by_number(self.rows)

    def face(self, hand: Hand, reader: Role) -> int:
        """An opponent reads the dice upside down."""
        faces = [face if reader == "actor" else sides + 1 - face for sides, face in hand]
        return max(faces) if self.die == "highest" else min(faces)

    def shown(self, hand: Hand, reader: Role) -> int | str:
        face = self.face(hand, reader)
        return (self.row_at[face].label if self.rows else "") or face

    def readers(self, terms: Terms, grade: Grade, strikers: tuple[Role, ...]) -> Iterator[Role]:
        if self.when == "blow":
            yield from strikers
            return
        if self.when == "always" or grade not in LOSSES:
            yield "actor"
        if self.when == "hit" and terms.fight and grade not in WINS:
            yield "opponent"

    def blows(self, hand: Hand, strikers: tuple[Role, ...]) -> Iterator[Blow]:
        """The harm that its rows do."""
        for striker in strikers:
            row = self.row_at[self.face(hand, striker)]
            if row.harm:
                spares = row.spares_unhurt and striker == "opponent"
                yield Blow(OTHER[striker], row.harm, spares_unhurt=spares)

    def effects(
        self, hand: Hand, terms: Terms, grade: Grade, strikers: tuple[Role, ...]
    ) -> Iterator[tuple[TrackEffect, Role]]:
        """Each with its reader, whom the row calls the actor. A hit harms only by a blow."""
        for reader in self.readers(terms, grade, strikers):
            for effect in self.row_at[self.face(hand, reader)].effects:
                if effect.who == "actor" or self.when == "always" or reader in strikers:
                    yield (
                        (effect if reader == "actor" else effect.but(who=OTHER[effect.who])),
                        reader,
                    )
