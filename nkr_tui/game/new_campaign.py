"""A campaign's first event."""

from nkr_tui.common.text import required_name
from nkr_tui.game.entities import Campaign, RulesetCopy
from nkr_tui.game.entries import Entry
from nkr_tui.game.events import Event, changes_between
from nkr_tui.game.seats import GM_ONLY
from nkr_tui.game.state import State, key_of
from nkr_tui.rules.loading import bundled_sources


def first_state(name: str, ruleset: str, source: str) -> State:
    """A campaign keeps its own copy of the rules, so that no later release can change them."""
    sources = bundled_sources() | {ruleset: source}
    entities = [
        Campaign(name=required_name(name, "campaign's name"), ruleset=ruleset),
        *(RulesetCopy(id=id, source=text) for id, text in sources.items()),
    ]
    return State().updated((key_of(entity), entity) for entity in entities)


def first_event(state: State, now: float) -> Event:
    keys = [(kind, id) for kind, ids in state.entities.items() for id in ids]
    entry = Entry(id=int(now * 1_000_000), at=now, kind="mark", audience=GM_ONLY)
    return Event(entry=entry, changes=tuple(changes_between(State(), state, keys)))
