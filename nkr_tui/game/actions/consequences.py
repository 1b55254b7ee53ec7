"""Applying a roll's effects, now or once it is revealed."""

from collections.abc import Iterable

from nkr_tui.game.actions.turn import Turn
from nkr_tui.game.effects import aftermath, suffer
from nkr_tui.game.entities import Character, Scene
from nkr_tui.game.entries import Detail
from nkr_tui.game.events import Effect
from nkr_tui.game.planning import is_unseen
from nkr_tui.game.seats import Audience
from nkr_tui.rules.harm import HarmRules


def inflict(
    turn: Turn, effects: Iterable[Effect], rules: HarmRules, audience: Audience
) -> tuple[Detail, ...]:
    """Apply effects and say what they did. In secret, those that others would see are held."""
    details = []
    for effect in effects:
        character = turn.state.get(Character, effect.target)
        waits = audience is not None and not (character and character.secret)
        if waits:
            turn.held.append(effect)
        later = " (once revealed)" if waits else ""
        if character:
            hurt = suffer(character, effect, rules)
            hidden = is_unseen(character, turn.whole)
            details.append(Detail(text=aftermath(character, hurt) + later, hidden=hidden))
            if not waits:
                turn.put(hurt)
        elif effect.beaten:
            details.append(Detail(text=f"Beaten: {effect.beaten}{later}"))
            if not waits and (scene := turn.state.get(Scene, effect.target)):
                turn.put(scene.but(beaten=(*scene.beaten, effect.beaten)))
        elif effect.seconds and not waits:
            clock = turn.state.get(Scene, effect.target) or turn.state.campaign
            turn.put(clock.but(elapsed=clock.elapsed + effect.seconds))
    return tuple(details)
