"""Applying a roll's effects, now or once it is revealed."""

from collections.abc import Iterable, Iterator

from nkr_tui.game.characters import Character
from nkr_tui.game.effects import aftermath, suffer
from nkr_tui.game.entities import Encounter
from nkr_tui.game.entries import Detail
from nkr_tui.game.events import Effect
from nkr_tui.game.handlers.transaction import Transaction
from nkr_tui.game.planning import is_unseen
from nkr_tui.game.targets import sheet_rules
from nkr_tui.rules.ruleset import Ruleset


def inflict(
    transaction: Transaction, effects: Iterable[Effect], ruleset_name: str, secret: bool
) -> tuple[Detail, ...]:
    """Apply effects and say what they did. In secret, those that others would see are held."""
    ruleset = sheet_rules(transaction.gm_view, ruleset_name)
    details: list[Detail] = []
    for effect in effects:
        character = transaction.state.get(Character, effect.target)
        if secret and not (character and character.secret):
            transaction.held.append(effect)
            told = _told(transaction, effect, ruleset)
            details += (it.but(text=f"{it.text} (once revealed)", milestone="") for it in told)
        else:
            details += _told(transaction, effect, ruleset)
            _apply(transaction, effect, ruleset)
    return tuple(details)


def _told(transaction: Transaction, effect: Effect, ruleset: Ruleset) -> Iterator[Detail]:
    if character := transaction.state.get(Character, effect.target):
        unseen, hurt = is_unseen(character, transaction.gm_view), suffer(character, effect, ruleset)
        for detail in aftermath(character, hurt, effect, ruleset, private=character.npc):
            yield detail.but(hidden=True) if unseen else detail
    elif effect.beaten:
        yield Detail(text=f"Beaten: {effect.beaten}", milestone="fall")


def _apply(transaction: Transaction, effect: Effect, ruleset: Ruleset) -> None:
    encounter = transaction.state.get(Encounter, effect.target)
    if character := transaction.state.get(Character, effect.target):
        transaction.put(suffer(character, effect, ruleset))
    elif effect.members and encounter:
        here = filter(encounter.side_of, (*encounter.beaten_members, *effect.members))
        transaction.put(encounter.but(beaten_members=tuple(dict.fromkeys(here))))
    elif effect.beaten and encounter:
        transaction.put(encounter.but(beaten=(*encounter.beaten, effect.beaten)))
    elif effect.seconds:
        clock = encounter or transaction.state.campaign
        transaction.put(clock.but(elapsed=clock.elapsed + effect.seconds))
