"""The table's own guard, met by a link that skips every check that a screen would make."""

import asyncio
from typing import Literal, get_args, get_origin

import pytest

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.commands.command import Command
from nkr_tui.game.commands.log import Say
from nkr_tui.game.seats import Seat
from nkr_tui.hosting.host import QUERIES, Hosting
from nkr_tui.hosting.link_server import LinkServer, SeatAccess
from nkr_tui.hosting.rate_limits import COMMAND_BURST, COMMANDS_PER_SECOND, RateLimit
from nkr_tui.link.client import Client
from nkr_tui.link.hosting_queries import (
    AnswerKnock,
    InviteGuest,
    KickGuest,
    RevokeGuest,
    StartHosting,
)
from nkr_tui.link.queries import ShowPlayersView
from nkr_tui.link.socket_link import SocketLink
from tests.support import final_classes

# A value for each field that some command requires: by its name, or else by its type.
FILLERS = {
    **{field: {"name": "x"} for field in ["stunt", "pick", "sheet"]},
    **{field: {} for field in ["draft", "values"]},
    **dict.fromkeys(["traits", "modifiers"], ()),
    "items": [{"name": "x"}],
    **{str: "x", int: 1, bool: True},
}


@pytest.fixture
async def links(game):
    links = LinkServer(game.table)
    await links.open()
    yield links
    links.close()


async def sit(links, role="player", valid=lambda: True):
    with links.expecting(SeatAccess(Seat(name="Ana", role=role), valid, print)) as token:
        client = Client(SocketLink(links.port, token))
        await client.open()
    return client


def example(kind, table):
    def value(name, field):
        if get_origin(field.annotation) is Literal:
            return get_args(field.annotation)[0]
        known = FILLERS | {type(table): table}
        return known[field.annotation] if field.annotation in known else known[name]

    required = {name: it for name, it in kind.model_fields.items() if it.is_required()}
    return kind(**{name: value(name, field) for name, field in required.items()})


@pytest.mark.parametrize("role", ["player", "spectator"])
async def test_every_command_and_query_beyond_a_seats_rights_is_refused(game, links, role):
    client = await sit(links, role)
    before = game.gm.entries
    forbidden = [
        kind for kind in final_classes(Command) if role == "spectator" or not kind.for_players
    ]
    assert len(forbidden) > 15
    for kind in forbidden:
        with pytest.raises(Refusal, match=r"Only the GM|Spectators can only watch"):
            await client.send(example(kind, game.gm.view.tables[0]))
    with Hosting(game.table):
        named = (InviteGuest, KickGuest, RevokeGuest)
        fields = {it: {"name": "Ana"} for it in named} | {AnswerKnock: {"id": 1, "admit": True}}
        queries = [kind(**fields.get(kind, {})) for kind in QUERIES]
        for query in (*queries, ShowPlayersView(on=False)):
            with pytest.raises(Refusal, match="Only the GM"):
                await client.ask(query)
    assert game.gm.entries == before


async def test_a_remote_gm_cannot_open_the_host_to_other_machines(game, links, monkeypatch):
    client, started = await sit(links, "gm"), []
    monkeypatch.setattr(Hosting, "start", lambda self, query: started.append(query))
    with Hosting(game.table):
        with pytest.raises(Refusal, match="Only the machine that holds"):
            await client.ask(StartHosting(public=True))
        assert not started
        game.gm.request(StartHosting(public=True))
        assert started


async def test_a_token_seats_one_link_once(links):
    with links.expecting(SeatAccess(Seat(name="Ana", role="player"), lambda: True, print)) as token:
        with pytest.raises(Refusal, match="lost"):
            await Client(SocketLink(links.port, "0" * 64)).open()
        await Client(SocketLink(links.port, token)).open()
        with pytest.raises(Refusal, match="lost"):
            await Client(SocketLink(links.port, token)).open()


async def test_a_seat_neither_acts_nor_hears_once_its_invite_has_lapsed(game, links):
    invited = True
    client = await sit(links, valid=lambda: invited)
    heard = []
    client.listeners.append(heard.append)
    invited = False
    game.gm.do("after the revoke")
    with pytest.raises(Refusal, match="lost"):
        await client.send(Say(text="still here"))
    assert "after the revoke" not in repr(heard)
    assert "still here" not in game.gm.log


async def test_a_faulty_request_is_refused_and_requests_keep_their_order(game, links):
    client = await sit(links)
    with pytest.raises(Refusal, match="at most 10,000"):
        await client.send(Say(text="x").but(text="x" * 10_001))
    await asyncio.gather(*(client.send(Say(text=f"line {number}")) for number in range(20)))
    said = [entry.text for entry in game.gm.entries if entry.kind == "say"]
    assert said == [f"line {number}" for number in range(20)]


def test_commands_past_a_burst_are_paced_and_a_rest_restores_the_burst():
    pace = RateLimit()
    waits = [pace.wait(1000) for _ in range(COMMAND_BURST + COMMANDS_PER_SECOND)]
    assert waits[COMMAND_BURST - 1] == pytest.approx(0, abs=1e-6)
    assert waits[-1] == pytest.approx(1)
    assert pace.wait(2000) == 0
