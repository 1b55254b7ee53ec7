"""The things that a campaign's state is made of."""

from collections.abc import Container

from nkr_tui.common.model import Model
from nkr_tui.game.draft import Draft, Relevance
from nkr_tui.game.entity import Entity
from nkr_tui.game.entries import Marks
from nkr_tui.game.seats import Audience
from nkr_tui.rules.tables import RandomTable

PARTY = "Party"
OPPONENTS = "Opponents"


class Campaign(Entity):
    kind = "campaign"

    id: str = "campaign"
    name: str = ""
    ruleset: str = ""
    # The encounter in play, and the prepared one that the GM is working on.
    scene: str = ""
    prep: str = ""
    elapsed: float = 0
    stats: bool = True
    legendary: bool = True
    trust: bool = False
    # After a repair that lost changes, until the GM has looked for what should be hidden.
    closed_to_players: bool = False


class RulesetCopy(Entity):
    kind = "ruleset"

    source: str


class Member(Model):
    id: str
    side: str


class Encounter(Entity):
    kind = "scene"

    title: str
    prepared: bool = False
    members: tuple[Member, ...] = ()
    # The sides that are beaten, and the ids of any who are beaten on a side that is not.
    beaten: tuple[str, ...] = ()
    beaten_members: tuple[str, ...] = ()
    # While it is prepared, the ids of known NPCs who are to be hidden when it opens.
    to_hide: tuple[str, ...] = ()
    # The page of the book that it takes place in.
    page: str = ""
    # Whether only the players who are in it hear of it.
    private: bool = False
    elapsed: float = 0

    def side_of(self, character: str) -> str:
        return next((member.side for member in self.members if member.id == character), "")

    def with_only(self, characters: Container[str]) -> "Encounter":
        """Without its other members, or any trace of a side that only they were on."""
        members = tuple(member for member in self.members if member.id in characters)
        sides = {member.side for member in members}
        return self.but(
            members=members,
            beaten=tuple(side for side in self.beaten if side in sides),
            beaten_members=tuple(id for id in self.beaten_members if id in characters),
        )


class EncounterModifier(Entity):
    kind = "modifier"

    scene: str
    name: str
    value: int


class Clock(Entity):
    kind = "clock"

    # A clock made outside any encounter runs for the whole campaign.
    scene: str = ""
    name: str
    size: int
    filled: int = 0
    hidden: bool = False


class Ruling(Entity):
    kind = "ruling"

    action: str
    skill: str
    relevance: Relevance
    difficulty: str = ""
    at: int


class SavedTable(Entity):
    kind = "table"

    table: RandomTable


class SavedCheck(Entity):
    kind = "check"

    name: str
    draft: Draft


class Session(Entity):
    kind = "session"

    title: str = ""
    summary: str = ""
    ended: bool = False

    @property
    def number(self) -> int:
        return int(self.id)

    @property
    def heading(self) -> str:
        return f"Session {self.id}: {self.title}" if self.title else f"Session {self.id}"


class Mark(Entity, Marks):
    """Kept under the id of the entry that it marks."""

    kind = "mark"

    # Of the names that the entry hides, those that have been revealed since.
    named: tuple[str, ...] = ()
    # Who has been shown an entry that is revealed.
    revealed_to: Audience = None
