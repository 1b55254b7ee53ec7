"""What the log says of an encounter as it opens and as it ends. Players can read all of it."""

from collections.abc import Iterator

from nkr_tui.common.text import listed, signed
from nkr_tui.game.entities import Encounter
from nkr_tui.game.entries import Detail
from nkr_tui.game.seats import PUBLIC
from nkr_tui.game.state import State, key_of
from nkr_tui.game.view import View
from nkr_tui.game.visibility import state_for
from nkr_tui.rules.durations import write_duration


def _as_players_see(encounter: Encounter, state: State) -> tuple[View, Encounter | None]:
    """For a private encounter, as those who are in it do."""
    opened = encounter.but(private=False)
    view = View(PUBLIC, state_for(PUBLIC, state.updated([(key_of(opened), opened)])))
    return view, view.state.get(Encounter, encounter.id)


def what_is_there(encounter: Encounter, state: State) -> Iterator[Detail]:
    view, seen = _as_players_see(encounter, state)
    npcs = [it for it in view.present(seen) if it.npc]
    if npcs:
        names = (it.title + (f" ({it.harm_word})" if it.harm != "unharmed" else "") for it in npcs)
        yield Detail(text=f"Here: {listed(names)}", milestone="cast")
    modifiers = (f"{signed(it.value)} {it.name}" for it in view.modifiers(seen))
    if things := [*modifiers, *_clock_words(view, seen)]:
        yield Detail(text=", ".join(things))


def how_it_stands(whole: Encounter, state: State) -> Iterator[Detail]:
    view, encounter = _as_players_see(whole, state)
    if not encounter:
        return
    present = view.present(encounter)
    apart = (c for c in present if encounter.side_of(c.id) not in encounter.beaten)
    if beaten := [*encounter.beaten, *(c.name for c in apart if c.id in encounter.beaten_members)]:
        yield Detail(text=f"Beaten: {listed(beaten)}", milestone="ending")
    if hurt := [f"{c.name} {c.harm_word}" for c in present if c.harm != "unharmed"]:
        yield Detail(text=", ".join(hurt))
    if clocks := _clock_words(view, encounter):
        yield Detail(text=", ".join(clocks))
    if encounter.elapsed:
        yield Detail(text=f"It took {write_duration(encounter.elapsed)}")


def _clock_words(view: View, encounter: Encounter | None) -> list[str]:
    return [f"{it.name} {it.filled}/{it.size}" for it in view.clocks(encounter) if it.scene]
