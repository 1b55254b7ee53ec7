"""How a character's sheet looks."""

from nkr_tui.game.characters import Character
from nkr_tui.game.sheets import write_trait
from nkr_tui.journal.sheet_wording import number_words, status_words
from nkr_tui.present.panes.party import held_traits
from nkr_tui.tui.drawing.spans import Line, Span, flow, joined, spread, wrap

_STATUS_STYLES = {
    "injured": "mixed",
    "downed": "failure",
    "dead": "failure",
    "hidden": "secret",
    "unmet": "secret",
}

_TRAIT_STYLES = {"skills": "", "stats": "italic", "items": "die-bonus", "conditions": "mixed"}


def status_spans(character: Character) -> Line:
    words = ((Span(word, _STATUS_STYLES.get(word, "muted")),) for word in status_words(character))
    return joined(words, Span(" "))


def name_span(character: Character) -> Span:
    return Span(character.title, "bold" if character.standing else "muted")


def sheet_lines(
    character: Character, width: int, marked: int | None = None, whole: bool = False
) -> list[Line]:
    """`marked` is the place of the trait with the cursor. `whole` adds the numbers and notes."""
    name = (name_span(character), Span(character.player and f" ({character.player})", "muted"))
    traits = (
        (Span(write_trait(trait, kind), "reverse" if place == marked else _TRAIT_STYLES[kind]),)
        for place, (_, kind, trait) in enumerate(held_traits(character))
    )
    lines = [spread(name, status_spans(character), width), *flow(traits, width, indent=1)]
    for text in filter(None, (number_words(character), character.notes) if whole else ()):
        lines += [(Span(" "), *line) for line in wrap((Span(text, "muted"),), width - 1)]
    return lines
