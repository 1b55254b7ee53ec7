"""What a roll's effects do to sheets and encounters, and how that is said."""

from nkr_tui.game.characters import Character
from nkr_tui.game.events import Effect
from nkr_tui.rules.harm import HarmRules


def suffer(character: Character, effect: Effect, rules: HarmRules) -> Character:
    character = _hit(character, effect.harm, rules)
    if effect.attrition:
        before = rules.at_tally(character.tally)
        character = character.but(tally=character.tally + effect.attrition)
        if (reached := rules.at_tally(character.tally)) != before:
            character = _hit(character, reached, rules)
    return character


def _hit(character: Character, blow: str, rules: HarmRules) -> Character:
    if character.count <= 1:
        return character.but(harm=rules.after(character.harm, blow))
    left = character.count - rules.losses(character.count, blow)
    return character.but(count=left) if left else character.but(count=0, harm="dead")


def wounds(before: Character, after: Character) -> str:
    """What changed for the worse, or nothing."""
    if after.count != before.count:
        if not after.count:
            return f"{before.name}: none left"
        return f"{before.name}: {before.count - after.count} of {before.count} lost"
    return f"{before.name} is {after.harm}" if after.harm != before.harm else ""


def aftermath(before: Character, after: Character) -> str:
    worn = f"tally {after.tally}" if after.tally != before.tally else ""
    hurt = wounds(before, after)
    if hurt:
        return f"{hurt} ({worn})" if worn else hurt
    return f"{before.name}: {worn}" if worn else f"{before.name} takes no harm"
