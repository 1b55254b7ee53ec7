"""Commands that make and change characters."""

from pydantic import Field

from nkr_tui.common.model import Model, Name, Prose
from nkr_tui.game.characters import MOST_TRAITS, Trait, TraitKind
from nkr_tui.game.commands.command import Command
from nkr_tui.rules.tracks import LARGEST_TRACK


class Sheet(Model):
    """A new character. `values` holds the keys of `/set`, as typed."""

    name: Name
    npc: bool = False
    values: dict[Name, Prose] = Field(default_factory=dict)
    traits: dict[TraitKind, tuple[Trait, ...]] = Field(default_factory=dict)


class AddCharacter(Command):
    for_players = True

    sheet: Sheet


class EditSheet(Command):
    """`values` holds the keys of `/set`. Each kind in `traits` replaces that whole list."""

    for_players = True

    character: str
    values: dict[Name, Prose] = Field(default_factory=dict)
    traits: dict[TraitKind, tuple[Trait, ...]] = Field(default_factory=dict)


class PutTraits(Command):
    """Items with a count are so many more. For items, `character` may be the stash."""

    for_players = True

    character: str
    kind: TraitKind
    traits: tuple[Trait, ...]


class DropTrait(Command):
    for_players = True

    character: str
    kind: TraitKind
    name: Name
    too_broad: bool = False


class MoveTrack(Command):
    for_players = True

    character: str
    track: Name
    by: int = Field(ge=-LARGEST_TRACK, le=LARGEST_TRACK)


class GiveItems(Command):
    """Each end is the id of a character, or of the stash. An item's count is how many of it."""

    for_players = True

    giver: str
    receiver: str
    items: tuple[Trait, ...] = Field(min_length=1, max_length=MOST_TRAITS)


class UseItems(Command):
    for_players = True

    holder: str
    items: tuple[Trait, ...] = Field(min_length=1, max_length=MOST_TRAITS)
    # They are lost or left behind, and not spent.
    dropped: bool = False


class Rest(Command):
    character: str = ""
