"""How a sheet looks, and how several share a pane."""

from collections.abc import Sequence
from typing import NamedTuple

from nkr_tui.game.characters import Character, Holder, Stash
from nkr_tui.game.tracks import Gauge, gauges
from nkr_tui.journal.sheet_wording import number_words, status_words
from nkr_tui.present.panes.party import Held, held_traits, tracked
from nkr_tui.rules.ruleset import Ruleset
from nkr_tui.tui.drawing.spans import Line, Span, crop, flow, joined, spread, styled, width_of, wrap

_HARM_STYLES = {"injured": "mixed", "downed": "failure", "dead": "failure"}
_TRAIT_STYLES = {"skills": "", "stats": "italic", "items": "die-bonus", "conditions": "mixed"}
_GAP = Span("  ")
LONGEST_BAR = 10


class Drawn(NamedTuple):
    # The name, and the tracks, which are the last things to be cut.
    head: Sequence[Line]
    rest: Sequence[Line]
    whole: bool


def status_spans(character: Character) -> Line:
    styles = {"hidden": "secret", "unmet": "secret", character.out: "failure"}
    styles[character.harm_word] = _HARM_STYLES.get(character.harm, "")
    words = ((Span(word, styles.get(word, "muted")),) for word in status_words(character))
    return joined(words, Span(" "))


def name_span(character: Character) -> Span:
    return Span(character.title, "bold" if character.standing else "muted")


def _bar(gauge: Gauge) -> str:
    """A long track is scaled down. It looks full or empty only when it is."""
    size = min(gauge.size, LONGEST_BAR)
    filled = min(-(-gauge.value * size // gauge.size), size - (gauge.value < gauge.size))
    return "■" * filled + "□" * (size - filled)


def gauge_spans(gauge: Gauge, bar: bool = False, label: bool = False) -> Line:
    level = gauge.level
    style = "failure" if gauge.out else "mixed" if level and level.modifier <= 0 else "accent"
    return (
        Span(f"{gauge.name} ", "muted"),
        Span(gauge.numbers, style),
        Span(f" {_bar(gauge)}" if bar else "", style),
        # A level that puts them out is said beside their name.
        Span(f" {level.label}" if level and label and not gauge.out else "", style),
    )


def brief_status(character: Character, ruleset: Ruleset) -> Line:
    """For one line of a list: their first track while they stand, and their state."""
    first = gauges(character, ruleset)[:1] if character.standing else []
    return joined(filter(None, (status_spans(character), *map(gauge_spans, first))), Span(" "))


def _head(
    character: Character, tracks: Sequence[Gauge], width: int, marked: int | None
) -> list[Line]:
    """The fullest form that takes the fewest lines."""

    def drawn(bar: bool, label: bool) -> list[Line]:
        lines = (gauge_spans(gauge, bar, label) for gauge in tracks)
        return [styled(it, "reverse") if at == marked else it for at, it in enumerate(lines)]

    name, status = name_span(character), status_spans(character)
    player = Span(character.player and f" ({character.player})", "muted")

    def beside(line: Line) -> Line | None:
        right = joined(filter(None, (status, line)), _GAP)
        for left in ((name, player), (name,)):
            if width_of((*left, *right)) < width:
                return spread(left, right, width)
        return None

    forms = [drawn(bar=True, label=True), drawn(bar=False, label=True)]
    for form in forms:
        if line := beside(joined(form, _GAP)):
            return [line]
    below = min((flow(form, width + 1, _GAP.text, indent=1) for form in forms), key=len)
    if len(below) > 1 and (line := beside(forms[1][0])):
        return [line, *flow(forms[1][1:], width + 1, _GAP.text, indent=1)]
    return [beside(()) or spread((name,), status, width), *below]


def _trait_span(held: Held, marked: bool) -> Line:
    plain = held.kind == "items" and not held.trait.value
    return (
        Span(held.text, "reverse" if marked else "muted" if plain else _TRAIT_STYLES[held.kind]),
    )


def drawn_sheet(
    holder: Holder, width: int, ruleset: Ruleset | None, marked: int | None, whole: bool
) -> Drawn:
    """`marked` is the place of the part with the cursor. `whole` adds the numbers and notes."""
    tracks = [it.gauge for it in tracked(holder, ruleset)] if ruleset else []
    traits = [
        _trait_span(held, place == marked)
        for place, held in enumerate(held_traits(holder), len(tracks))
    ]
    if isinstance(holder, Stash):
        traits[0] = (Span("Stash ", "bold"), *traits[0])
        return Drawn((), flow(traits, width), whole)
    rest = flow(traits, width, indent=1)
    for text in filter(None, (number_words(holder, ruleset), holder.notes) if whole else ()):
        rest += [(Span(" "), *line) for line in wrap((Span(text, "muted"),), width - 1)]
    return Drawn(_head(holder, tracks, width, marked), rest, whole)


def sheet_lines(
    character: Character, width: int, ruleset: Ruleset | None = None, whole: bool = False
) -> list[Line]:
    drawn = drawn_sheet(character, width, ruleset, None, whole)
    return [*drawn.head, *drawn.rest]


def _cut(sheet: Drawn, height: int, width: int) -> list[Line]:
    lines = [*sheet.head, *sheet.rest]
    if len(sheet.head) < height < len(lines):
        following = lines[height][1:]
        joint = (*lines[height - 1], Span(" "), *following, Span("…", "muted"))
        return [*lines[: height - 1], crop(joint, width)]
    return lines[:height]


def fitted(sheets: Sequence[Drawn], height: int, width: int) -> list[list[Line]]:
    """Every name is in sight if it can be. Then come the tracks, and then the lists, in turns."""
    full = [len(it.head) + len(it.rest) for it in sheets]
    heights = [most if it.whole else 1 for it, most in zip(sheets, full, strict=True)]
    spare = height - sum(heights)
    for wanted in ([len(it.head) for it in sheets], full):
        while spare > 0 and (short := [n for n, has in enumerate(heights) if has < wanted[n]]):
            heights[min(short, key=heights.__getitem__)] += 1
            spare -= 1
    return [_cut(sheet, lines, width) for sheet, lines in zip(sheets, heights, strict=True)]
