"""How a sheet looks, and how several share a pane."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from nkr_tui.game.characters import Character, Holder, Stash
from nkr_tui.game.sheets import default_ruleset
from nkr_tui.game.tracks import Gauge, gauges
from nkr_tui.journal.sheet_wording import numbers, status_words
from nkr_tui.present.panes.party import Held, held_traits, tracked
from nkr_tui.rules.ruleset import Ruleset
from nkr_tui.tui.drawing.spans import (
    Line,
    Span,
    crop,
    flow,
    indented,
    joined,
    prose,
    spread,
    styled,
    width_of,
)

_HARM_STYLES = {"injured": "mixed", "downed": "failure", "dead": "failure"}
_TRAIT_STYLES = {"skills": "", "stats": "italic", "items": "die-bonus", "conditions": "mixed"}
_GAP = Span("  ")
LONGEST_BAR = 10
Layout = Literal["narrow", "brief", "full", "roomy"]


class _Drawn(NamedTuple):
    # The name and the tracks, which are the last things to be cut.
    head: Sequence[Line]
    rest: Sequence[Line]

    @property
    def height(self) -> int:
        return len(self.head) + len(self.rest)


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
    style = "failure" if gauge.out else "mixed" if gauge.is_low else "accent"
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


def _player_span(character: Character) -> Span:
    return Span(character.player and f" ({character.player})", "muted")


def _full_head(
    character: Character, tracks: Sequence[Gauge], width: int, marked: int | None, roomy: bool
) -> list[Line]:
    """The tracks go under the name. They have bars if there is room, or if those cost no line."""

    def below(bar: bool) -> list[Line]:
        lines = (gauge_spans(gauge, bar, label=True) for gauge in tracks)
        shown = (styled(it, "reverse") if at == marked else it for at, it in enumerate(lines))
        return flow(shown, width + 1, _GAP.text, indent=1)

    name = spread((name_span(character), _player_span(character)), status_spans(character), width)
    return [name, *min((below(bar) for bar in (True, roomy)), key=len)]


def _brief_head(
    character: Character, tracks: Sequence[Gauge], width: int, narrow: bool
) -> list[Line]:
    """The tracks go beside the name. If they do not all fit, or with `narrow`, the first does."""
    name, status = name_span(character), status_spans(character)
    labelled, bare = ([gauge_spans(it, label=label) for it in tracks] for label in (True, False))
    for left, shown in (
        ((name, _player_span(character)), labelled),
        ((name,), labelled),
        ((name,), bare),
    ):
        right = joined(filter(None, (status, *shown)), _GAP)
        if width_of((*left, *right)) < width and not narrow:
            return [spread(left, right, width)]
    right = joined(filter(None, (status, *bare[:1])), Span(" "))
    return [spread((name,), right, width), *flow(labelled[1:], width + 1, _GAP.text, indent=1)]


def _trait_span(held: Held, marked: bool) -> Line:
    style = "muted" if held.kind == "items" and not held.trait.value else _TRAIT_STYLES[held.kind]
    return (Span(held.text, "reverse" if marked else style),)


@lru_cache(maxsize=256)
def _drawn(
    holder: Holder,
    width: int,
    ruleset: Ruleset,
    marked: int | None = None,
    whole: bool = False,
    layout: Layout = "roomy",
) -> _Drawn:
    """`marked` is the place of the part with the cursor. `whole` adds the numbers and notes."""
    tracks = [it.gauge for it in tracked(holder, ruleset)]
    traits = [
        _trait_span(held, place == marked)
        for place, held in enumerate(held_traits(holder), len(tracks))
    ]
    if isinstance(holder, Stash):
        return _Drawn((), flow([(Span("Stash ", "bold"), *traits[0]), *traits[1:]], width))
    rest = flow(traits, width, indent=1)
    if whole:
        rest += flow(((Span(it, "muted"),) for it in numbers(holder, ruleset)), width, indent=1)
        rest += indented(prose(holder.notes, width - 1, "muted")) if holder.notes else ()
    if layout in ("narrow", "brief"):
        return _Drawn(_brief_head(holder, tracks, width, layout == "narrow"), rest)
    return _Drawn(_full_head(holder, tracks, width, marked, layout == "roomy"), rest)


def sheet_lines(
    character: Character, width: int, ruleset: Ruleset | None, whole: bool = False
) -> list[Line]:
    drawn = _drawn(character, width, ruleset or default_ruleset(), whole=whole)
    return [*drawn.head, *drawn.rest]


def _cut(sheet: _Drawn, height: int, width: int) -> list[Line]:
    """A long list slides to keep the cursor in sight, and ends in as much more as will fit."""
    room = height - len(sheet.head)
    if room <= 0:
        return list(sheet.head[:height])
    marked = (y for y, line in enumerate(sheet.rest) if any(it.style == "reverse" for it in line))
    top = max(min(next(marked, 0) - room // 2, len(sheet.rest) - room), 0)
    shown = list(sheet.rest[top : top + room])
    if following := sheet.rest[top + room : top + room + 1]:
        shown[-1] = crop((*shown[-1], Span(" "), *following[0][1:], Span("…", "muted")), width)
    return [*sheet.head, *shown]


def party_lines(
    holders: Sequence[Holder],
    ruleset: Ruleset,
    size: tuple[int, int],
    chosen: str,
    marked: int | None,
) -> list[list[Line]]:
    """Each sheet's share of a pane. Unless all fit in full, all but the chosen one are brief.

    Lines go first to the names, then to the chosen sheet, then to tracks, and then to lists.
    """

    def drawn(layout: Layout) -> list[_Drawn]:
        return [
            _drawn(it, width, ruleset, marked, True, "roomy" if layout == "roomy" else "full")
            if it.id == chosen
            else _drawn(it, width, ruleset, layout=layout)
            for it in holders
        ]

    width, height = size
    sheets = drawn("brief")
    if any(
        len(it.head) > 1 for holder, it in zip(holders, sheets, strict=True) if holder.id != chosen
    ):
        sheets = drawn("narrow")  # so that the first track stays in one column
    for layout in ("full", "roomy"):
        if sum(it.height for it in sheets) > height:
            break
        larger = drawn(layout)
        sheets = larger if sum(it.height for it in larger) <= height else sheets
    # In a list that must scroll anyway, the chosen sheet need not make room for the others.
    most = height - len(holders) + 1 if 2 * len(holders) <= height + 2 else height
    heights = [
        min(it.height, most) if holder.id == chosen else 1
        for holder, it in zip(holders, sheets, strict=True)
    ]
    spare = height - sum(heights)
    for wanted in ([len(it.head) for it in sheets], [it.height for it in sheets]):
        while spare > 0 and (short := [n for n, has in enumerate(heights) if has < wanted[n]]):
            heights[min(short, key=heights.__getitem__)] += 1
            spare -= 1
    return [_cut(sheet, lines, width) for sheet, lines in zip(sheets, heights, strict=True)]
