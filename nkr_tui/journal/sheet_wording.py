"""How a sheet is put into words."""

from collections.abc import Iterator

from nkr_tui.common.text import signed
from nkr_tui.game.characters import TRAIT_KINDS, Character
from nkr_tui.game.sheets import write_trait
from nkr_tui.game.view import View
from nkr_tui.rules.systems.one_roll import AFFINITIES

SHEET_NUMBERS = ("rating", "weapon", "armour", *AFFINITIES)


def status_words(character: Character) -> list[str]:
    words = [character.harm] if character.harm != "unharmed" else []
    return [
        *words,
        *([f"tally {character.tally}"] if character.tally else []),
        *(flag for flag in ("hidden", "retired") if getattr(character, flag)),
        *(["unmet"] if character.unmet and not character.hidden else []),
    ]


def number_words(character: Character) -> str:
    numbers = ((key, getattr(character, key)) for key in SHEET_NUMBERS)
    return ", ".join(f"{key} {signed(value)}" for key, value in numbers if value)


def character_line(character: Character) -> str:
    notes = [*([character.player] if character.player else []), *status_words(character)]
    return f"{character.title} ({', '.join(notes)})" if notes else character.title


def sheet_report(text: str, view: View) -> Iterator[str]:
    if not text and not view.party:
        yield "There is no one in the party yet. /pc NAME adds a character."
    for character in [view.find_character(text)] if text else view.party:
        yield character_line(character)
        for kind in TRAIT_KINDS:
            if traits := character.traits(kind):
                yield f"  {kind.capitalize()}: {', '.join(write_trait(t, kind) for t in traits)}"
        lines = (number_words(character), *character.notes.splitlines())
        yield from (f"  {line}" for line in lines if line)
    if not text and (cast := [c.title for c in view.active if c.npc]):
        yield f"Cast: {', '.join(cast)}"
