"""Joining an encounter, and leaving it."""

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import clean_name, fold
from nkr_tui.game.book_entities import Appearance
from nkr_tui.game.characters import Character
from nkr_tui.game.commands.encounters import (
    Leave,
)
from nkr_tui.game.entities import OPPONENTS, PARTY, Encounter, Member
from nkr_tui.game.handlers.transaction import Transaction, handle
from nkr_tui.game.private_encounters import insiders
from nkr_tui.game.seats import GM_ONLY


def join_encounter(
    transaction: Transaction, character: Character, encounter: Encounter, side: str = ""
) -> Character:
    """Put someone on a side. No one is in two open encounters at once."""
    seen = transaction.state.get(Appearance, character.id)
    encounter = transaction.latest(encounter)
    sides = {fold(name): name for name in (PARTY, *(member.side for member in encounter.members))}
    side = clean_name(side) or (seen and encounter.page and seen.side) or ""
    side = side or (OPPONENTS if character.npc else PARTY)
    if not encounter.prepared:
        for other in transaction.gm_view.encounters:
            if other.id != encounter.id and not other.prepared:
                _leave(transaction, other, character.id)
                if other.private and other.side_of(character.id):
                    character = character.but(intent="")
        character = character.but(unmet=False)
        if character.npc:
            session = transaction.gm_view.session
            transaction.put(
                Appearance(
                    id=character.id,
                    encounter=encounter.id,
                    title=encounter.title,
                    side=side,
                    session=session.number if session else 1,
                )
            )
    joined = Member(id=character.id, side=sides.get(fold(side), side))
    members = {member.id: member for member in (*encounter.members, joined)}
    # Someone new on a beaten side puts it back in the fight.
    beaten = tuple(name for name in encounter.beaten if name != joined.side or character.secret)
    others = tuple(id for id in encounter.beaten_members if id != character.id)
    encounter = encounter.but(members=tuple(members.values()), beaten=beaten, beaten_members=others)
    transaction.put(character, encounter)
    return character


def keep_from_outsiders(transaction: Transaction, encounter: Encounter, id: str) -> None:
    """Leaving a private encounter must not show an NPC or an intent to those outside it."""
    character = transaction.state.get(Character, id)
    if character and encounter.private and not encounter.prepared and encounter.side_of(id):
        transaction.put(character.but(unmet=character.npc, intent=""))


def _leave(transaction: Transaction, encounter: Encounter, character: str) -> None:
    keep_from_outsiders(transaction, encounter, character)
    transaction.put(encounter.but(members=tuple(m for m in encounter.members if m.id != character)))


@handle.register
def leave(command: Leave, transaction: Transaction) -> None:
    character = transaction.find(Character, command.character)
    encounter = transaction.view.encounter
    if not encounter or not encounter.side_of(character.id):
        raise Refusal(f"{character.name} is not in this encounter.")
    _leave(transaction, transaction.find(Encounter, encounter.id), character.id)
    unseen = encounter.prepared or character.secret
    audience = GM_ONLY if unseen else insiders(encounter, transaction.view.state)
    transaction.log_line("edit", f"{character.does('leave')} {encounter.title}", audience)
