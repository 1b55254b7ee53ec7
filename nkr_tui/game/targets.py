"""Whom a roll's blows fall on."""

from collections.abc import Iterator
from typing import NamedTuple

from nkr_tui.common.text import fold
from nkr_tui.game.characters import Character
from nkr_tui.game.events import Effect
from nkr_tui.game.sides import Team
from nkr_tui.game.view import View
from nkr_tui.rules.check import OTHER, Blow, Role
from nkr_tui.rules.ruleset import Ruleset


def sheet_rules(view: View, name: str) -> Ruleset:
    """A ruleset that is lent to one check brings its own harm, but the sheets keep their tracks."""
    own, lent = view.ruleset(), view.ruleset(name)
    return lent if lent.tracks == own.tracks else lent.but(tracks=own.tracks)


class Targets(NamedTuple):
    teams: dict[Role, Team]
    # As `sheet_rules` gives it.
    ruleset: Ruleset
    lethal: bool

    def hit_on(self, role: Role, attrition: bool = False) -> tuple[Character, ...]:
        """Who takes a blow on that side. Attrition wears down everyone on it."""
        team = self.teams[role]
        people = team.members if attrition else team.front
        return people or (Character(id="", name=f"The {role}"),)

    def tracks_of(self, character: Character) -> set[str]:
        return {fold(track.name) for track in self.ruleset.tracks if track.is_on(character.npc)}

    def effects(self, blow: Blow) -> Iterator[tuple[Character, Effect]]:
        step, front = self.ruleset.harm.step(blow.harm), self.hit_on(blow.on)
        for character in self.hit_on(blow.on, bool(blow.attrition)):
            struck = character in front
            own = self.tracks_of(character) if struck else ()
            tracks = tuple(change for change in blow.tracks if fold(change[0]) in own)
            if blow.tracks and not (tracks or blow.attrition or step.harm != "unharmed"):
                continue
            effect = Effect(
                target=character.id,
                attrition=blow.attrition,
                tracks=tracks,
                strikers=self.teams[OTHER[blow.on]].heads,
                spares="everyone" if not self.lethal else "unhurt" if blow.spares_unhurt else "",
            )
            yield character, effect.with_harm(step) if struck else effect
