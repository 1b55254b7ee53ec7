"""What a roll's effects do to sheets, and how that is said."""

from collections.abc import Iterator

from nkr_tui.common.text import signed
from nkr_tui.game.characters import Character
from nkr_tui.game.entries import Detail
from nkr_tui.game.events import Effect
from nkr_tui.game.tracks import change_track, track_news
from nkr_tui.rules.check import HARMS
from nkr_tui.rules.harm import HarmRules
from nkr_tui.rules.ruleset import Ruleset


def suffer(character: Character, effect: Effect, ruleset: Ruleset) -> Character:
    rules = ruleset.harm
    if effect.harm != "unharmed":
        character = _hit(character, rules.step_of(effect.step, effect.harm).name, effect, rules)
    if effect.attrition:
        before = rules.at_tally(character.tally)
        character = character.but(tally=character.tally + effect.attrition)
        if (reached := rules.at_tally(character.tally)) != before:
            character = _hit(character, reached, effect, rules)
    for track, change in effect.tracks:
        character = change_track(character, ruleset, track, change)
    return character


def _hit(character: Character, blow: str, effect: Effect, rules: HarmRules) -> Character:
    unhurt = character.harm == "unharmed"
    spared = effect.spares == "everyone" or (effect.spares == "unhurt" and unhurt)
    blow = rules.short_of_death(blow) if spared else blow
    if character.count > 1:
        if left := character.count - rules.losses(character.count, blow, effect.strikers):
            return character.but(count=left)
        if effect.spares != "everyone":
            last = rules.ladder[-1]
            return character.but(count=0).at_step(last.name if last.dead else "dead", "dead")
        character, blow = character.but(count=1), rules.step_of("", "downed").name
    now = rules.step_of(character.step, character.harm).name
    reached = blow if effect.fate else rules.after(now, blow)
    step = rules.step(rules.short_of_death(reached) if spared else reached)
    # A sheet may be at a step that this ladder lacks, and a roll never improves it.
    worse = (HARMS.index(step.harm), rules.rank(step.name))
    if worse > (HARMS.index(character.harm), rules.rank(now)):
        return character.at_step(step.name, step.harm)
    return character


def wounds(before: Character, after: Character) -> str:
    """What changed for the worse in someone's harm or numbers, or nothing."""
    if after.count != before.count:
        if not after.count or after.harm != before.harm:
            return f"{before.name}: none left" + (" standing" if after.count else "")
        return f"{before.name}: {before.count - after.count} of {before.count} lost"
    return after.is_now(after.harm_word) if after.harm_word != before.harm_word else ""


def aftermath(
    before: Character, after: Character, effect: Effect, ruleset: Ruleset, private: bool
) -> Iterator[Detail]:
    """What an effect did. With `private`, where the tracks now stand is for the GM alone."""
    hurt = wounds(before, after)
    worn = f"{after.tally} attrition in all" if after.tally != before.tally else ""
    seen, numbers = track_news(before, after, ruleset)
    if effect.tracks and (private or not numbers):
        changes = ", ".join(f"{track} {signed(change)}" for track, change in effect.tracks)
        idle = "" if private or hurt else ", which changes nothing"
        yield Detail(text=f"{before.name}: {changes}{idle}")
    yield from (Detail.for_gm(text) if private else Detail(text=text) for text in numbers)
    died = after.harm == "dead" != before.harm
    fell = died or (before.standing and not after.standing)
    if hurt:
        by_harm = (fell and after.harm in ("downed", "dead")) or after.count < before.count
        yield Detail(text=f"{hurt} ({worn})" if worn else hurt, milestone="fall" if by_harm else "")
    elif worn or not effect.tracks:
        none = "no harm" if before.harm == "unharmed" else "no more harm"
        yield Detail(text=f"{before.name}: {worn}" if worn else f"{before.does('take')} {none}")
    for text in seen:
        by_track = fell and text == after.is_now(after.out)
        yield Detail(text=text, milestone="fall" if by_track else "")
