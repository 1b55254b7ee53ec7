"""What a seat may see. Screens, look-ups, errors, search and exports all start from here."""

from collections.abc import Iterable, Iterator

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.book_entities import Handout
from nkr_tui.game.characters import Character, Stash
from nkr_tui.game.entities import (
    Campaign,
    Clock,
    Encounter,
    EncounterModifier,
    Mark,
    RulesetCopy,
    Session,
)
from nkr_tui.game.entity import Entity
from nkr_tui.game.entries import UNLISTED, Entry, Marks
from nkr_tui.game.old_rolls import with_private_marked
from nkr_tui.game.pending import Pending
from nkr_tui.game.private_encounters import can_follow, insiders
from nkr_tui.game.seats import Seat
from nkr_tui.game.state import Key, State
from nkr_tui.game.veiling import hide_names, veiled

CLOSED_TO_PLAYERS = (
    "This campaign has been repaired, and players see nothing of it until the GM has looked it "
    "over and typed /reopen."
)
# Whether these can be seen depends on other entities, so any change may show or hide them.
_DEPENDENT = (Encounter, EncounterModifier, Clock, Pending)


def entity_for(seat: Seat, entity: Entity | None, state: State) -> Entity | None:
    """The entity as the seat may see it. A kind that is not named here is the GM's alone."""
    if entity is None or isinstance(entity, Mark):
        return None
    if seat.is_gm:
        return entity
    match entity:
        case Campaign():
            return entity.but(prep="")
        case RulesetCopy() | Session() | Stash():
            return entity
        case Handout() if seat.hears(entity.to):
            return entity
        case Character(secret=False) if not can_follow(seat, entity.id, state):
            return None if entity.npc else entity.without_private_parts(own=False).but(intent="")
        case Character(secret=False):
            return entity.without_private_parts(own=seat.is_among([entity.player]))
        case Encounter(prepared=False) if seat.hears(insiders(entity, state)):
            members = (state.get(Character, member.id) for member in entity.members)
            return entity.with_only({it.id for it in members if it and not it.secret}).but(page="")
        case EncounterModifier() | Clock(hidden=False):
            encounter = state.get(Encounter, entity.scene)
            in_sight = encounter and not encounter.prepared
            heard = in_sight and seat.hears(insiders(encounter, state))
            return entity if heard or not entity.scene else None
        case Pending() if not can_follow(seat, entity.entry.actor, state):
            return None
        case Pending() if seat.hears(entity.entry.audience) and seat.hears(entity.entry.insiders):
            names, choice = entity.entry.unseen, entity.choice
            return entity.but(
                entry=veiled(with_private_marked(entity.entry, state)),
                choice=choice
                and choice.but(options=tuple(hide_names(o, names) for o in choice.options)),
                chooser=hide_names(entity.chooser, names),
                draft=None,
                winners=(),
                losers=(),
                heads=(0, 0),
            )
    return None


def state_for(seat: Seat, state: State) -> State:
    keys = [(kind, id) for kind, ids in state.entities.items() if kind != Mark.kind for id in ids]
    return State().updated((key, entity_for(seat, state.at(key), state)) for key in keys)


def news_for(
    seat: Seat, seen: State, before: State, after: State, changed: Iterable[Key]
) -> Iterator[tuple[Key, Entity | None]]:
    """What turns `seen`, the seat's part of `before`, into its part of `after`."""
    keys = dict.fromkeys(changed)
    if keys and not seat.is_gm:
        keys.update({(kind.kind, e.id): None for kind in _DEPENDENT for e in after.all(kind)})
        # A private encounter may be hiding its members, or have just stopped.
        for encounter in (*before.all(Encounter), *after.all(Encounter)):
            if encounter.private:
                keys.update({(Character.kind, member.id): None for member in encounter.members})
    for key in keys:
        entity = entity_for(seat, after.at(key), after)
        if entity != seen.at(key):
            yield key, entity


def entry_for(seat: Seat, entry: Entry, state: State) -> Entry | None:
    """The entry as the seat may see it, with whatever later events have added."""
    if entry.kind in UNLISTED:
        return None
    if mark := state.get(Mark, str(entry.id)):
        if mark.withdrawn:
            return None
        marks = Marks(**{field: getattr(mark, field) for field in Marks.model_fields})
        unseen = tuple(name for name in entry.unseen if name not in mark.named)
        entry = entry.but(marks=marks, unseen=unseen)
        entry = entry.shown_to(mark.revealed_to) if mark.revealed else entry
    if seat.is_gm:
        return entry
    if state.campaign.closed_to_players or not seat.hears(entry.audience):
        return None
    return veiled(with_private_marked(entry, state))


def require_open_to(seat: Seat, state: State) -> None:
    """A repair that lost changes may have brought something hidden back into view."""
    if state.campaign.closed_to_players and not seat.is_gm:
        raise Refusal(CLOSED_TO_PLAYERS)
