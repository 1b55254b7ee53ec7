"""Applying a roll's effects, now or once it is revealed."""

from collections.abc import Iterable

from nkr_tui.game.characters import Character
from nkr_tui.game.effects import aftermath, suffer
from nkr_tui.game.entities import Encounter
from nkr_tui.game.entries import Detail
from nkr_tui.game.events import Effect
from nkr_tui.game.handlers.transaction import Transaction
from nkr_tui.game.planning import is_unseen
from nkr_tui.game.seats import Audience
from nkr_tui.rules.harm import HarmRules


def inflict(
    transaction: Transaction, effects: Iterable[Effect], rules: HarmRules, audience: Audience
) -> tuple[Detail, ...]:
    """Apply effects and say what they did. In secret, those that others would see are held."""
    details = []
    for effect in effects:
        character = transaction.state.get(Character, effect.target)
        waits = audience is not None and not (character and character.secret)
        if waits:
            transaction.held.append(effect)
        later = " (once revealed)" if waits else ""
        if character:
            hurt = suffer(character, effect, rules)
            hidden = is_unseen(character, transaction.gm_view)
            details.append(Detail(text=aftermath(character, hurt) + later, hidden=hidden))
            if not waits:
                transaction.put(hurt)
        elif effect.beaten:
            details.append(Detail(text=f"Beaten: {effect.beaten}{later}"))
            if not waits and (encounter := transaction.state.get(Encounter, effect.target)):
                transaction.put(encounter.but(beaten=(*encounter.beaten, effect.beaten)))
        elif effect.seconds and not waits:
            clock = transaction.state.get(Encounter, effect.target) or transaction.state.campaign
            transaction.put(clock.but(elapsed=clock.elapsed + effect.seconds))
    return tuple(details)
