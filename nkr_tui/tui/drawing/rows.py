"""The rows of the encounter and party panes, for play and for replay."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nkr_tui.common.text import signed
from nkr_tui.game.characters import Character
from nkr_tui.game.entities import Clock, Encounter, EncounterModifier
from nkr_tui.game.view import View
from nkr_tui.journal import labels
from nkr_tui.present.panes.encounter import SPOTLIGHT, Thing, sides, things
from nkr_tui.rules.durations import write_duration
from nkr_tui.rules.ruleset import Ruleset
from nkr_tui.tui.drawing.sheets import brief_status, name_span, sheet_lines
from nkr_tui.tui.drawing.spans import BLANK, Line, Span, flow, spread, width_of


class ListRow(NamedTuple):
    lines: Sequence[Line]
    # What the cursor holds on to as rows come and go. It skips a row that has none.
    id: str = ""


def _clock_line(clock: Clock, width: int) -> Line:
    style = "failure" if clock.filled == clock.size else "accent"
    pips = "■" * clock.filled + "□" * (clock.size - clock.filled)
    right: Line = (
        Span("hidden " * clock.hidden, "secret"),
        Span(f"{clock.filled}/{clock.size}", style),
    )
    if width_of((Span(clock.name), *right)) + clock.size + 2 <= width:
        right = (right[0], Span(f"{pips} ", style), right[1])
    return spread((Span(clock.name),), right, width)


def _title_lines(encounter: Encounter, width: int) -> list[Line]:
    parts: list[Line] = [(Span(encounter.title, "accent bold"),)]
    if encounter.prepared:
        parts.append((Span("unseen", "secret"),))
    elif encounter.private:
        parts.append((Span("private", "secret"),))
    if encounter.elapsed and not encounter.prepared:
        parts.append((Span(write_duration(encounter.elapsed), "muted"),))
    return flow(parts, width + 1, " ")


def encounter_rows(view: View, width: int) -> Iterator[ListRow]:
    here = view.encounter
    foremost = [it.id for it in (here, view.spotlight(here)) if it]
    # Each side's name stands over its first member.
    headings = {members[0].id: side for side, members in sides(view).items() if members and here}
    other = next((it.id for it in view.encounters if it != here), "")
    for thing in things(view):
        if here and (side := headings.get(thing.id)):
            beaten = Span(f" {labels.BEATEN}" * (side in here.beaten), "failure")
            yield ListRow([(Span(side, "muted"), beaten)])
        elif here and thing.id == other:
            yield ListRow([BLANK])
        yield ListRow(_thing_lines(thing, width, thing.id in foremost, view.ruleset()), thing.id)


def _thing_lines(thing: Thing, width: int, foremost: bool, ruleset: Ruleset) -> list[Line]:
    """`foremost` is for the open encounter, and for whoever has waited longest."""
    match thing:
        case Encounter() if foremost:
            return _title_lines(thing, width)
        case Encounter():
            state = Span("prepared", "secret") if thing.prepared else Span("open", "muted")
            state = Span("private", "secret") if thing.private and not thing.prepared else state
            return [spread((Span("▹ ", "muted"), Span(thing.title)), (state,), width)]
        case EncounterModifier():
            style = "die-bonus" if thing.value > 0 else "die-penalty"
            return [(Span(f"{signed(thing.value)} ", style), Span(thing.name))]
        case Clock():
            return [_clock_line(thing, width)]
        case Character():
            mark = Span(f"{SPOTLIGHT if foremost else ' '} ", "accent")
            intent = [(Span(f"  “{thing.intent}”", "italic"),)] if thing.intent else []
            return [spread((mark, name_span(thing)), brief_status(thing, ruleset), width), *intent]


def party_rows(view: View, width: int) -> Iterator[ListRow]:
    return (
        ListRow(sheet_lines(character, width, view.ruleset()), character.id)
        for character in view.party
    )
