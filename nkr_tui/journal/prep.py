"""What the GM's own story ends with: the start of the next session's prep."""

from collections.abc import Iterable, Iterator

from nkr_tui.common.text import fold
from nkr_tui.game.entities import Clock, Encounter
from nkr_tui.game.story import Paragraph
from nkr_tui.game.view import View
from nkr_tui.journal.story import titled_list


def prep(view: View) -> Iterator[Paragraph]:
    """Nothing for anyone but the GM."""
    if not view.seat.is_gm:
        return
    lists = {
        "Where things stand": _standing(view),
        "Running clocks": _clocks(view),
        "Still hidden": _hidden(view),
    }
    found = [it for title, lines in lists.items() for it in titled_list(title, _items(lines))]
    if found:
        yield Paragraph(style="prep", text="For the next session")
        yield from found


def _items(lines: Iterable[tuple[str, str]]) -> Iterator[Paragraph]:
    return (Paragraph(style="item", lead=lead and f"{lead}:", text=text) for lead, text in lines)


def _standing(view: View) -> Iterator[tuple[str, str]]:
    for encounter in view.encounters:
        if not encounter.prepared:
            here = (it.title for side in view.sides(encounter).values() for it in side)
            yield encounter.title, ", ".join(here)
    yield from ((f"{it.name} wants to", it.intent) for it in view.party if it.intent)


def _clocks(view: View) -> Iterator[tuple[str, str]]:
    for clock in sorted(view.state.all(Clock), key=lambda clock: fold(clock.name)):
        encounter = view.state.get(Encounter, clock.scene)
        if clock.filled < clock.size and (clock.filled or not (encounter and encounter.prepared)):
            notes = (f"in {encounter.title}" if encounter else "", "hidden" * clock.hidden)
            yield clock.name, ", ".join([f"{clock.filled} of {clock.size}", *filter(None, notes)])


def _hidden(view: View) -> Iterator[tuple[str, str]]:
    for npc in view.active:
        if npc.hidden and not npc.unmet:
            yield npc.name, npc.notes or "the party has not seen them"
