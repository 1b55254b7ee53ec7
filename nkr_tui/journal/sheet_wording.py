"""How a sheet is put into words."""

from collections.abc import Iterator

from nkr_tui.common.text import fold
from nkr_tui.game.characters import TRAIT_KINDS, Character
from nkr_tui.game.item_text import write_item
from nkr_tui.game.items import STASH_NAMES, stash_of
from nkr_tui.game.sheet_keys import sheet_keys
from nkr_tui.game.sheets import write_trait
from nkr_tui.game.tracks import Gauge, gauges
from nkr_tui.game.view import View
from nkr_tui.rules.ruleset import Ruleset

STASH_TITLE = "The party's stash"


def status_words(character: Character) -> list[str]:
    words = [character.harm_word] if character.harm != "unharmed" else []
    return [
        *words,
        *([character.out] if character.out else []),
        *([f"tally {character.tally}"] if character.tally else []),
        *(flag for flag in ("hidden", "retired") if getattr(character, flag)),
        *(["unmet"] if character.unmet and not character.hidden else []),
    ]


def numbers(character: Character, ruleset: Ruleset) -> list[str]:
    """The fields and numbers that this game uses, and that are not blank."""
    keys = sheet_keys(ruleset)
    fields = (it for it in keys if it.added and it.kind != "track" and it.is_on(character.npc))
    modifiers = (it for it in keys if it.used and it.kind == "modifier")
    return [words for key in (*fields, *modifiers) if (words := key.words(character))]


def number_words(character: Character, ruleset: Ruleset) -> str:
    return ", ".join(numbers(character, ruleset))


def gauge_words(gauge: Gauge) -> str:
    return f"{gauge.text} ({gauge.level.label})" if gauge.level else gauge.text


def track_words(character: Character, ruleset: Ruleset) -> str:
    return ", ".join(map(gauge_words, gauges(character, ruleset)))


def character_line(character: Character) -> str:
    notes = [*([character.player] if character.player else []), *status_words(character)]
    return f"{character.title} ({', '.join(notes)})" if notes else character.title


def _sheet_lines(character: Character, ruleset: Ruleset) -> Iterator[str]:
    yield character_line(character)
    lists = (
        f"{kind.capitalize()}: {', '.join(write_trait(trait, kind) for trait in traits)}"
        for kind in TRAIT_KINDS
        if (traits := character.traits(kind))
    )
    tracks, rest = track_words(character, ruleset), number_words(character, ruleset)
    lines = (tracks, *lists, rest, *character.notes.splitlines())
    yield from (f"  {line}" for line in lines if line)


def sheet_report(text: str, view: View) -> Iterator[str]:
    stash = stash_of(view)
    stash_lines = (STASH_TITLE, f"  {', '.join(map(write_item, stash.items)) or 'Empty'}")
    if text:
        is_stash = fold(text) in STASH_NAMES and fold(text) not in view.by_name
        yield from (
            stash_lines if is_stash else _sheet_lines(view.find_character(text), view.ruleset())
        )
        return
    if not view.party:
        yield "There is no one in the party yet. /pc NAME adds a character."
    for character in view.party:
        yield from _sheet_lines(character, view.ruleset())
    yield from stash_lines if stash.items else ()
    if cast := [c.title for c in view.active if c.npc]:
        yield f"Cast: {', '.join(cast)}"
