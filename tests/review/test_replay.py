from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.events import apply
from nkr_tui.game.state import State
from nkr_tui.link.review_queries import Replay
from nkr_tui.storage import campaign_folder, snapshots
from tests.review.asking import ask, play_with_secrets, state_at
from tests.support import Game

LINES = (
    "/npc Goblins count=6",
    "/npc Lurker hidden=yes",
    "/set Lurker hidden=no",
    "/set Lurker hidden=yes",
    "/set Mira name=Myra",
    "/set Mira notes=afraid",
    "/skill Mira Poetry",
    "/scene Ford",
    "/scene Crypt",
    "/prep Crypt",
    "/mod -1 Rain",
    "/clock Alarm 4",
    "/clock Doom 4 hidden=yes",
    "/tick Alarm",
    "/check Mira strike fight=Goblins",
    "/harm Mira to=gm",
    "/call Mira leap",
    "/accept",
    "/rest",
    "/reveal",
    "/void",
    "/undo",
    "/redo",
    "/star",
    "/session new",
    "Hello",
)


@settings(max_examples=10)
@given(st.lists(st.sampled_from(LINES), min_size=20, max_size=45), st.randoms())
def test_replay_at_any_entry_is_the_state_that_the_seat_had_then(tmp_path_factory, lines, random):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(campaign_folder, "PAGE_EVENTS", 3)
        patch.setattr(snapshots, "PAGES_PER_SNAPSHOT", 2)
        game = Game(tmp_path_factory.mktemp("saves"))
        with game.table:
            seen = {game.gm: {}, game.seat("Ana"): {}}
            for line in ["/pc Mira player=Ana", "/session new", *lines]:
                known = {entry.id for entry in game.gm.entries}
                with suppress(Refusal):
                    game.gm.do(line)
                if game.gm.last.id > max(known, default=0) and line != "/redo":
                    for seat, states in seen.items():
                        states[game.gm.last.id] = seat.view.state
            for seat, states in seen.items():
                visits = [entry.id for entry in seat.entries if entry.id in states]
                assert visits
                random.shuffle(visits)
                state, since = State(), None
                for entry in visits:
                    state = apply(state, ask(seat, Replay(entry=entry, since=since)).changes)
                    since = entry
                    assert state.entities == {
                        kind: ids
                        for kind, ids in states[entry].entities.items()
                        if kind != "ruling"
                    }


def test_a_secret_entry_is_answered_as_one_that_never_was(game):
    play_with_secrets(game)
    ana = game.seat("Ana")
    [note] = [entry.id for entry in game.gm.entries if entry.kind == "note"]
    assert state_at(game.gm, note).campaign.name == "Test"
    refusals = set()
    for entry in (note, note + 1, 0, 2**70):
        for query in (Replay(entry=entry), Replay(entry=ana.last.id, since=entry)):
            with pytest.raises(Refusal) as refused:
                ask(ana, query)
            refusals.add(str(refused.value))
    assert refusals == {"That entry is no longer in the log."}
