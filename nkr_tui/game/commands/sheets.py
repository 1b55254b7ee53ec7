"""Commands that make and change characters."""

from pydantic import Field

from nkr_tui.common.model import Model, Name, Prose
from nkr_tui.game.characters import Trait, TraitKind
from nkr_tui.game.commands.command import Command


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


class Rest(Command):
    character: str = ""
