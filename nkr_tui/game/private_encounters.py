"""Who is inside a private encounter, whose talk and rolls reach no one else."""

from collections.abc import Iterable

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.characters import Character
from nkr_tui.game.entities import Encounter
from nkr_tui.game.seats import Audience, Seat
from nkr_tui.game.state import State


def insiders(encounter: Encounter | None, state: State) -> Audience:
    """The players who hear what happens there. Unless it is private, that is everyone."""
    if not (encounter and encounter.private):
        return None
    members = (state.get(Character, member.id) for member in encounter.members)
    return tuple(dict.fromkeys(it.player for it in members if it and it.player))


def private_encounter_of(character: str, state: State) -> Encounter | None:
    encounters = (it for it in state.all(Encounter) if it.private and not it.prepared)
    return next((it for it in encounters if it.side_of(character)), None)


def can_follow(seat: Seat, character: str, state: State) -> bool:
    """Whether a seat hears what a character does."""
    return seat.hears(insiders(private_encounter_of(character, state), state))


def refuse_if_apart(
    characters: Iterable[Character], encounter: Encounter | None, state: State
) -> None:
    """An open roll in `encounter` must not reach into a private one, or out of it."""
    for character in characters:
        own = private_encounter_of(character.id, state)
        if own and not (encounter and own.id == encounter.id):
            where = "is in a private encounter, and this roll is outside it"
        elif encounter and encounter.private and not (own or character.npc):
            where = "is outside this private encounter"
        else:
            continue
        raise Refusal(f"{character.name} {where}. Add to= to say who sees the roll.")
