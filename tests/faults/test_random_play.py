"""Random commands from random seats. NKR_GAMES=500 plays more games than the usual few."""

import os
import re
import tempfile
from itertools import count
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.private_encounters import insiders
from nkr_tui.game.seats import GM
from nkr_tui.link.queries import ShowPlayersView
from nkr_tui.storage.opening import open_archive
from tests.support import Game, ScriptedSeat

SEATS = ("GM", "Ana", "Ben", "spectator", "shared screen")
MARKER = re.compile(r"zq[0-9]+x", re.IGNORECASE)
# {new} is a fresh marker. Beside each line are the players who may know it.
SECRETS = [
    ("GM", "/note {new}", ()),
    ("GM", "/w Ana {new}", ("Ana",)),
    ("GM", "/roll 2d6 {new} to=gm", ()),
    ("GM", "/oracle {new} to=Ben", ("Ben",)),
    ("GM", "/check Mira {new} fight=Goblins to=gm", ()),
    ("GM", "/check Oskar {new} rules=one-roll vs=Goblins attrition=d6 to=gm", ()),
    ("GM", "/call Mira {new} to=gm", ("Ana",)),
    ("GM", "/set Goblins notes={new}", ()),
    ("GM", "/skill Goblins {new}", ()),
    ("GM", "/table {new}: 1-5 low, 6-10 high", ()),
    ("GM", "/save {new}: Mira climb", ()),
    ("GM", "/clock {new} 4 hidden=yes", ()),
    ("GM", "/prep {new}", ()),
    ("GM", "/npc {new} hidden=yes rating=2", ()),
    ("GM", "/npc {new} hidden=yes side=Lurkers", ()),
    ("Ana", "/note {new}", ("Ana",)),
    ("Ana", "/w Ben {new}", ("Ana", "Ben")),
    ("Ana", "/set Mira notes={new}", ("Ana",)),
    ("Ben", "/check {new} to=gm", ("Ben",)),
    ("GM", "/call Mira search -1 {new} stakes={new} blind=yes", ()),
    ("GM", "/check Oskar lie -1 {new} fight=Goblins blind=yes", ()),
    ("GM", "/item Goblins 3 {new}", ()),
    ("GM", "/pin {new}", ()),
    ("GM", "/pin Goblins: {new}", ()),
    ("GM", "/thread {new}", ()),
    ("GM", "/show Letter to=Ben as={new}", ("Ben",)),
]
# Each is typed while the GM is turned to a private encounter, and is for those who are in it.
IN_PRIVATE = (
    "{new}",
    "/roll 2d6 {new}",
    "/check Mira {new}",
    "/check {new}",
    "/check Mira {new} fight=Goblins harm=chosen",
    "/call Mira {new}",
    "/clash {new}",
    "/intent Mira {new}",
    "/npc {new}",
    "/mod -1 {new}",
    "/clock {new} 4",
    "/show Letter as={new}",
    "/end {new}",
)
# No player ever learns a marker over 9000.
BOOK = """\
# zq9001x

- [ ] zq9002x

## zq9003x crypt

> Dust lies thick. %%zq9004x%%

zq9005x leads to [[zq9006x hall]].

```nkr
/npc Guard rating=1 notes=zq9007x
/item Guard 5 gold, +1 zq9008x
/mod -1 Darkness
/clock Torch 4
```

## zq9006x hall

> [!secret]
> zq9009x

```nkr
/npc Guard rating=2
/npc Goblins
```

## Letter

Come to [[zq9006x hall|the house]]. <!-- zq9010x -->
"""
# The GM names something hidden. The last two show it on purpose.
NAMING = (
    "/check Mira sneak vs={}",
    "/check Oskar strike fight={}",
    "/check Mira duel fight={} harm=chosen",
    "/check Mira duel vs={} rules=one-roll attrition=d8",
    "/call Mira dodge vs={}",
    "/check {} pounce fight=Mira",
    "/check Goblins charge help={}",
    "/harm {}",
    "/intent {} lie in wait",
    "/mod {} -1 Limping",
    "/set {} count=3",
    "/rest {}",
    "/leave {}",
    "/tick {}",
    "/drop {}",
    "/reveal {}",
    "/scene {}",
)
# A near miss, which a "did you mean" would complete.
GUESSES = ("/check Mira look vs={}", "/sheet {}", "/w {} hello", "/pc {}", "/tick {}", "/table {}")
PLAY = (
    "hello",
    "/roll 3d6",
    "/check Mira climb +Knives -1 rain",
    "/check Oskar swing fight=Goblins",
    "/check Mira haggle rules=scale table=gradient +Knives",
    "/check Oskar raid rules=one-roll vs=Goblins attrition=d4",
    "/call Mira jump",
    "/call Oskar wrestle vs=Mira",
    "/clash",
    "/harm Mira",
    "/rest",
    "/intent run",
    "/skill Mira Poetry",
    "/drop Mira Knives",
    "/set Oskar harm=injured",
    "/npc Goblins count=4",
    "/mod -1 Rain",
    "/clock Alarm 4",
    "/tick Alarm",
    "/scene Ford",
    "/scene Mill with=Oskar",
    "/prep",
    "/end",
    "/option trust=yes",
    "/rules scale",
    "/session new",
    "/session end",
    "/look",
    "/sheet",
    "/who climb",
    "/import {book}",
    "/scene zq9003x crypt as=Cave",
    "/scene zq9006x hall as=House with=Mira",
    "/scene zq9003x crypt as=Cave with=Oskar private=yes",
    "/prep Cave",
    "/drop Cave",
    "/show Letter",
    "/npc Goblins",
    "/leave Goblins",
    "/leave Mira",
    "/check Mira duel fight=Guard rules=one-roll",
    "/check Oskar bolt stunt=push",
    "/rules nkr-horror",
    "/rules nkr-dungeon",
    "/track Mira Stress +4",
    "/track Goblins HP -9",
    "/item party 10 gold",
    "/give party Mira 3 gold",
    "/give Guard Oskar 2 gold",
    "/give Mira Goblins gold",
    "/use gold",
    "/drop Mira gold",
)
ANSWERS = (
    "/accept",
    "/accept",
    "/refuse",
    "/ante",
    "/stunt trip",
    "/argue Knives",
    "/fate dead",
    "/spend 0 0",
)
SECOND_THOUGHTS = ("/undo", "/undo edit", "/redo", "/void", "/reveal", "/star", "/remark hm")

seats = st.sampled_from(("GM", "GM", *SEATS))


class RandomPlay(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.saves = tempfile.TemporaryDirectory()
        self.game = Game(Path(self.saves.name))
        self.numbers = count(1)
        # Each marker that is still a secret, and the players who are in on it.
        self.secrets = dict.fromkeys(MARKER.findall(BOOK), ())
        self.book = Path(self.saves.name, "book.md")
        self.book.write_text(BOOK, encoding="utf-8")
        self.game.gm.do(
            "/pc Mira player=Ana", "/pc Oskar player=Ben", "/skill Mira Knives", "/scene Ford"
        )
        self.game.gm.do("/npc Goblins count=4", f"/import {self.book}")
        self.connect()

    def teardown(self):
        self.game.table.close()
        self.saves.cleanup()

    def sit(self, name):
        if name in ("Ana", "Ben", "spectator"):
            return self.game.seat(name, "spectator" if name == "spectator" else "player")
        driver = ScriptedSeat(self.game.table, GM)
        driver.request(ShowPlayersView(on=name != "GM"))
        driver.updates.clear()  # it was welcomed as the GM
        return driver

    def connect(self):
        self.sitters = {name: self.sit(name) for name in SEATS}
        self.logs = {name: {e.id: e for e in it.entries} for name, it in self.sitters.items()}

    def type(self, seat, line, selected=None):
        """Returns whether the line was obeyed."""
        try:
            said, obeyed = self.sitters[seat].do(line, selected=selected), True
        except Refusal as refusal:
            said, obeyed = str(refusal), False
        if obeyed and line.startswith(("/reveal", "/scene")) and "as=" not in line:
            self.make_public(line)
        if obeyed:
            self.let_in_whoever_joined()
        # A refusal may quote what the seat itself has typed.
        self.check_secrets(seat, set(MARKER.findall(said)) - set(MARKER.findall(line)))
        return obeyed

    def make_public(self, line):
        shown, newest = line, self.game.gm.last
        if line == "/reveal":
            # Revealing a roll does not reveal the hidden NPCs in it.
            roll = next(it for it in self.game.gm.entries if it.id == newest.target)
            shown = repr((newest.text, newest.details, roll.roll, roll.details, roll.told))
            for name in roll.unseen:
                shown = shown.replace(name, "")
        self.tell(self.game.gm.view.heard_by() if "/scene" in line else newest.audience, shown)

    def tell(self, players, words):
        for marker in self.secrets.keys() & MARKER.findall(words):
            if players is None:
                del self.secrets[marker]
            else:
                self.secrets[marker] = (*self.secrets[marker], *players)

    def let_in_whoever_joined(self):
        """What stands in an open encounter is known to those who can hear it."""
        view = self.game.gm.view
        for here in (it for it in view.encounters if not it.prepared):
            npcs = [it for it in view.present(here) if it.npc and not it.secret]
            clocks = [it for it in view.clocks(here) if not it.hidden]
            names = [it.name for it in (*npcs, *clocks, *view.modifiers(here))]
            self.tell(insiders(here, view.state), " ".join([here.title, *names]))

    def check_secrets(self, seat, *things):
        for marker in MARKER.findall(repr(things).lower()):
            assert seat == "GM" or seat in self.secrets.get(marker, (seat,)), (seat, marker, things)

    def all_seen(self):
        return {name: (it.view.state, it.entries) for name, it in self.sitters.items()}

    def new_secret(self, knowing):
        marker = f"zq{next(self.numbers)}x"
        self.secrets[marker] = knowing
        return marker

    @initialize(rules=st.sampled_from(("nkr-d20", "nkr-horror", "nkr-dungeon", "one-roll")))
    def hide_someone(self, rules):
        self.type("GM", f"/rules {rules}")
        self.keep_a_secret(("GM", "/npc {new} hidden=yes", ()))

    @rule(secret=st.sampled_from(SECRETS))
    def keep_a_secret(self, secret):
        seat, line, knowing = secret
        self.type(seat, line.format(new=self.new_secret(knowing)))

    @rule(line=st.sampled_from(IN_PRIVATE))
    def play_in_private(self, line):
        view = self.game.gm.view
        here, mira = view.encounter, view.find_character("Mira")
        if not (here and here.private and not here.prepared and here.side_of(mira.id)):
            self.type("GM", f"/scene {self.new_secret(('Ana',))} with=Mira private=yes")
            self.type("GM", "/npc Goblins")
        self.type("GM", line.format(new=self.new_secret(self.game.gm.view.heard_by())))

    @rule(line=st.sampled_from(NAMING), which=st.integers(0, 3))
    def name_something_hidden(self, line, which):
        view = self.game.gm.view
        hidden = [it.name for it in (*view.characters, *view.clocks(view.encounter)) if it.hidden]
        if line.startswith("/scene"):
            hidden = [scene.title for scene in view.encounters if scene.prepared]
        if hidden:
            self.type("GM", line.format(hidden[which % len(hidden)]))

    @rule(seat=st.sampled_from(SEATS[1:]), line=st.sampled_from(GUESSES), number=st.integers(1, 3))
    def guess(self, seat, line, number):
        self.type(seat, line.format(f"zq{number}"))

    @rule(seat=seats, line=st.sampled_from(PLAY))
    def play(self, seat, line):
        self.type(seat, line.format(book=self.book))

    @rule(seat=seats, line=st.sampled_from(ANSWERS))
    def answer(self, seat, line):
        self.type(seat, line)

    @rule(seat=seats, line=st.sampled_from(SECOND_THOUGHTS), back=st.integers(0, 6))
    def think_again(self, seat, line, back):
        # Any seat may point at any entry, whether or not it can see it.
        recent = self.game.gm.entries[-back:]
        self.type(seat, line, recent[0].id if back and recent else None)

    @rule(seat=seats)
    def undo_then_redo_changes_nothing(self, seat):
        before = open_archive(self.game.folder).state, self.all_seen()
        if self.type(seat, "/undo edit"):
            assert self.type(seat, "/redo")
        assert (open_archive(self.game.folder).state, self.all_seen()) == before

    @rule()
    def reopening_equals_the_live_game(self):
        live = self.all_seen()
        self.game.restart()
        self.connect()
        assert self.all_seen() == live

    @invariant()
    def each_seat_is_up_to_date_and_holds_no_secret(self):
        for name, driver in self.sitters.items():
            state, entries, log = driver.view.state, driver.entries, self.logs[name]
            for update in driver.updates:
                log.update((entry.id, entry) for entry in update.entries)
                for id in update.withdrawn:
                    del log[id]
            if driver.updates:
                self.check_secrets(name, driver.updates, entries)
                driver.updates.clear()
            assert log == {entry.id: entry for entry in entries}
            fresh = self.sit(name)
            assert state == fresh.view.state
            fresh.link.close()


TestRandomPlay = RandomPlay.TestCase
TestRandomPlay.settings = settings(
    max_examples=int(os.getenv("NKR_GAMES", "12")), stateful_step_count=40
)
