"""Who is alerted, to what, and what their terminal is sent."""

import json
import re
from types import SimpleNamespace

from nkr_tui.game.seats import GM, Knock
from nkr_tui.link.messages import Update
from nkr_tui.present.alerts import Alerts
from nkr_tui.tui.alerts import RESTORE_TITLE, TerminalAlerts


class Listening:
    """A seat, and the titles of the alerts that its updates raise."""

    def __init__(self, seat):
        self.seat, self._alerts, self._view = seat, Alerts(), seat.view
        seat.updates.clear()

    def new(self):
        self.seat.view  # noqa: B018  (it takes in what has come)
        found = []
        while self.seat.updates:
            update = self.seat.updates.pop(0)
            self._view = update.applied_to(self._view)
            found.append(self._alerts.take(update, self._view))
        return [alert.title for alert in found if alert]


def test_only_the_seat_that_is_waited_for_is_alerted_and_only_once(game):
    game.gm.do("/pc Mira player=Ana", "/skill Mira: Poetry", "/pc Oskar player=Ben", "/npc Wolf")
    seats = {"GM": game.gm, "Ana": game.seat("Ana"), "Ben": game.seat("Ben")}
    seats["Dee"] = game.seat("Dee", "spectator")
    listening = {name: Listening(seat) for name, seat in seats.items()}
    for who, line, alerted in (
        ("GM", "/call Mira leap", {"Ana": ["Your roll"]}),
        ("Ana", "/argue Poetry", {"GM": ["An argument"]}),
        ("GM", "/accept", {"Ana": ["Your roll"]}),
        ("GM", "/call Wolf howl", {}),
        ("Ben", "/check climb", {"GM": ["A proposal"]}),
        ("Ben", "hello all", {}),
        ("Ben", "/w Ana psst", {"Ana": ["A whisper"]}),
        ("GM", "/star", {}),
        ("Ben", "/w GM psst", {"GM": ["A whisper"]}),
        ("Ben", "/note mine", {}),
        ("GM", "/w Ben look out", {"Ben": ["A whisper"]}),
    ):
        seats[who].do(line)
        heard = {name: titles for name, it in listening.items() if (titles := it.new())}
        assert heard == alerted, line


def test_no_name_can_leave_its_sequence_and_a_flurry_rings_once(game):
    client, sent = SimpleNamespace(view=game.gm.view, listeners=[], knocks=()), []
    alerts = TerminalAlerts(client, sent.append, lambda: True)
    hostile = "\x07\x1b\\\x1b]52;c;eA==\x9c\x18\r\n\x9b2J;"
    knocks = [Knock.model_construct(id=n, name=hostile, role=GM.role) for n in range(3)]
    for count in (1, 2, 3):
        client.listeners[0](Update(knocks=tuple(knocks[:count])))
    alerts.seen()
    title, words = r"\x1b\]2;● A knock · Test\x1b\\", r"\x1b\]9;A knock: [ -~]+\x1b\\"
    expected = rf"\x07\x1b\[22;2t{title}{words}({title}){{2}}{re.escape(RESTORE_TITLE)}"
    assert re.fullmatch(expected, "".join(sent))


def test_a_remote_screen_and_plain_mode_are_alerted_unless_they_turn_it_off(hosted, game):
    ana, ben = hosted.screen(hosted.invite("Ana")), hosted.join("Ben")
    ana.expect("you: Ana", "Make your character")
    game.gm.do("/w Ana XYZZY", "and aloud")
    ana.until(lambda: b"\x1b]9;A whisper: GM whispered to you.\x1b\\" in ana.received)
    ana.expect("XYZZY")
    assert ana.screen.title == "● A whisper · Test"
    ben.expect("and aloud")
    assert b"\a" not in ben.received
    ana.type("/alerts off\r")
    ana.expect("Alerts are off.")
    assert ana.screen.title == ""
    ben.enter("/alerts off")
    ben.expect("Alerts are off.")
    game.gm.do("/w Ana again", "/w Ben again")
    ben.expect("again")
    ana.expect("again")
    assert ana.screen.title == "" and b"\a" not in ben.received
    assert json.loads((game.folder / "seats" / "ben.json").read_text())["alerts"] is False
    ben.enter("/alerts on")
    ben.expect("Alerts are on.")
    game.gm.do("/w Ben third")
    ben.expect("third", "\a")
    assert b"\x1b" not in ben.received
