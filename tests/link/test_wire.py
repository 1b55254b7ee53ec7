import json
from importlib import import_module
from pathlib import Path

import pytest

import nkr_tui
from nkr_tui.common.refusal import Refusal
from nkr_tui.game.commands.command import Command
from nkr_tui.game.commands.log import Say
from nkr_tui.game.commands.rolls import Check
from nkr_tui.game.draft import Draft, Pick
from nkr_tui.link.hosting_queries import InviteGuest
from nkr_tui.link.messages import Goodbye, Reply, Request, Update
from nkr_tui.link.queries import History, Query, Response, ShowPlayersView
from nkr_tui.link.review_queries import CountRolls, ListSessions, Read, Replay
from nkr_tui.link.wire import read_message, read_request, write_message, write_request
from nkr_tui.link.wire_types import wire_type
from tests.support import final_classes


@pytest.mark.parametrize(
    "body",
    [
        Say(text="李雷 says\n“two lines” 🎲", to=()),
        Check(draft=Draft(action="climb", picks=(Pick(name="Rope"),), harm=0, to=("Ana",))),
        History(after=0),
        ShowPlayersView(on=False),
        InviteGuest(name="Zoë", role="spectator"),
    ],
)
def test_a_request_arrives_as_it_was_sent(body):
    line = write_request(Request(7, body))
    assert line.count(b"\n") == 1
    assert read_request(line).checked() == Request(7, body)


@pytest.mark.parametrize("ruleset", ["nkr-cowboy", "scale", "one-roll"])
def test_all_that_a_table_sends_arrives_as_it_was_sent(new_game, ruleset):
    game = new_game(ruleset)
    gm, ana = game.gm, game.seat("Ana")
    gm.do(
        "/pc Mira player=Ana", "/scene Ford", "/npc Orcs count=3", "/clock Alarm 4", "/mod -1 Rain"
    )
    terms = "diff=6" if ruleset == "scale" else "fight=Orcs"
    gm.do(f"/check Mira hack {terms}", "/star", "/pc Wren player=Ana")
    gm.do(f"/call Wren run {terms.replace('fight=Orcs', '')}", "oops", "/undo")
    queries = (History(), Read(), ListSessions(), CountRolls(first=1, last=1))
    replies = [gm.request(query) for query in (*queries, Replay(entry=gm.last.id))]
    assert ana.view.pending
    others = [Reply(1, refusal="No."), Reply(2, response=Response()), Update(), Goodbye("Closed.")]
    for message in (*gm.updates, *ana.updates, *replies, *others):
        assert read_message(write_message(message)) == message


@pytest.mark.parametrize("base", [Command, Query, Response])
def test_every_command_query_and_response_is_a_wire_type(base):
    for package in ("game", "link", "table", "hosting"):
        for path in Path(nkr_tui.__file__).parent.glob(f"{package}/**/[!_]*.py"):
            inner = path.relative_to(Path(nkr_tui.__file__).parent).with_suffix("")
            import_module(".".join(("nkr_tui", *inner.parts)))
    kinds = [kind for kind in final_classes(base) if "[" not in kind.__name__]
    assert len(kinds) > 5
    local = {kind.__name__ for kind in kinds if wire_type(base, kind.__name__) is not kind}
    # Only the host's own screen may export.
    assert local == {Query: {"Export"}, Response: {"Exported"}}.get(base, set())


def raw(family, kind, **fields):
    request = {"number": 1, "family": family, "kind": kind, "fields": fields}
    return read_request(json.dumps(request).encode())


def test_a_seats_words_are_cleaned_and_checked_again():
    assert raw("command", "Say", text="a\x1b[2Jb").checked().body == Say(text="a[2Jb")
    for faulty, cause in (
        (raw("command", "Say", text="x" * 10_001), "at most 10,000"),
        (raw("command", "Say", text="hi", for_players=True), "unknown key"),
        (raw("command", "Answer", pending="1", revision=1), "does not know"),
        (raw("query", "Say", text="hi"), "does not know"),
        (raw("query", "History", limit=10**9), "limit"),
    ):
        with pytest.raises(Refusal, match=cause):
            faulty.checked()


@pytest.mark.parametrize("line", [b"\n", b"[]\n", b"\xff\n", b"[" * 100_000, b'{"number": 1}\n'])
def test_a_line_that_is_no_request_raises_one_kind_of_error(line):
    with pytest.raises(ValueError, match="RawRequest"):
        read_request(line)
