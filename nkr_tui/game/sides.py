"""Who stands on each side of a draft."""

from typing import NamedTuple

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import find, fold, listed
from nkr_tui.game.characters import Character, Trait, TraitKind
from nkr_tui.game.draft import Draft
from nkr_tui.game.entities import Encounter
from nkr_tui.game.view import View
from nkr_tui.rules.check import Side
from nkr_tui.rules.systems.one_roll import AFFINITIES

USABLE: tuple[TraitKind, ...] = ("skills", "stats", "items")


class Holding(NamedTuple):
    """A trait that can be brought to a check, and whose it is."""

    owner: Character
    kind: TraitKind
    trait: Trait

    @property
    def is_plain_item(self) -> bool:
        return self.kind == "items" and not self.trait.value


class Team(NamedTuple):
    name: str = ""
    # Those who strike and can be struck, and those who only lend a hand.
    front: tuple[Character, ...] = ()
    behind: tuple[Character, ...] = ()
    fighting: bool = False

    @property
    def members(self) -> tuple[Character, ...]:
        return self.front + self.behind

    @property
    def counted(self) -> tuple[Character, ...]:
        """Those who add to its numbers. Whoever is out of the fight adds nothing to a fight."""
        return tuple(it for it in self.members if it.standing or not self.fighting) or self.front

    @property
    def heads(self) -> int:
        return sum(member.count for member in self.counted)

    @property
    def holdings(self) -> list[Holding]:
        """Each usable trait once. Of two with one name, the first with a bonus counts."""
        found: dict[str, Holding] = {}
        for owner in self.members:
            for kind in USABLE:
                for trait in owner.traits(kind):
                    held = found.get(fold(trait.name))
                    if not held or held.is_plain_item:
                        found[fold(trait.name)] = Holding(owner, kind, trait)
        return list(found.values())

    def holding(self, typed: str) -> Holding:
        missing = f"{self.name} has no skill, stat or item"
        return find(typed, self.holdings, missing, lambda holding: holding.trait.name)

    def side(self, hidden: bool) -> Side:
        return Side(
            self.name,
            max((c.weapon for c in self.front), default=0),
            max((c.armour for c in self.front), default=0),
            {a: max((getattr(c, a) for c in self.members), default=0) for a in AFFINITIES},
            hidden,
            self.heads,
        )


def teams(draft: Draft, view: View) -> tuple[Team, Team]:
    """The actor's side and the opponent's. Either may be empty."""
    if draft.purpose == "clash":
        return _clashing(draft, view)
    actor: tuple[Character, ...] = (view.character(draft.actor),) if draft.actor else ()
    if view.strangers:
        actor = tuple(it.but(npc=False) for it in actor)  # so that they have the party's tracks
    helpers = tuple(map(view.character, draft.helpers))
    opponents = tuple(map(view.character, draft.opponents))
    seen: set[str] = set()
    for character in (*actor, *helpers, *opponents):
        if character.id in seen:
            raise Refusal(f"{character.name} is named twice in this check.")
        if character.harm == "dead":
            name = character.name
            raise Refusal(f"{name} is {character.harm_word}. /set {name} harm= changes that.")
        seen.add(character.id)
    # Hidden names come last and together, so that players read them as one.
    named = listed(c.name for c in sorted(opponents, key=lambda opponent: opponent.secret))
    return (
        Team(actor[0].name if actor else "", actor, helpers, draft.fight),
        Team(named, opponents[:1], opponents[1:], draft.fight),
    )


def standing_sides(view: View, encounter: Encounter | None) -> dict[str, tuple[Character, ...]]:
    """The sides that can still clash. Hidden NPCs have not joined the fight."""
    sides = {
        name: tuple(
            c for c in members if c.standing and not (c.secret or c.id in encounter.beaten_members)
        )
        for name, members in view.sides(encounter).items()
        if encounter and name not in encounter.beaten
    }
    return {name: members for name, members in sides.items() if members}


def _clashing(draft: Draft, view: View) -> tuple[Team, Team]:
    if view.encounter and view.encounter.prepared:
        raise Refusal(f"{view.encounter.title} is only prepared. Open it, or leave prep, to clash.")
    sides = standing_sides(view, view.live_encounter)
    if len(sides) < 2:
        raise Refusal("A clash needs an open encounter with two sides still standing.")
    against = draft.against and find(draft.against, sides, "There is no standing side")
    others = [name for name in sides if name != against]
    side = find(draft.side, others, "There is no other standing side") if draft.side else others[0]
    rivals = [against] if against else [name for name in sides if name != side]
    if len(rivals) > 1:
        raise Refusal(f"Name the other side with vs=: {listed(rivals, 'or')}.")
    return Team(side, sides[side]), Team(rivals[0], sides[rivals[0]])
