"""Generates a seeded campaign: `python -m tests.bench.campaign DIR ENTRIES`."""

import sys
from collections import deque
from contextlib import closing, suppress
from itertools import takewhile
from pathlib import Path
from random import Random

import click

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.entries import UNLISTED
from nkr_tui.game.events import apply
from nkr_tui.game.grammar.parse import parse
from nkr_tui.game.grammar.verb import Context
from nkr_tui.game.handlers.deciding import decide
from nkr_tui.game.seats import GM, PUBLIC, Seat
from nkr_tui.game.view import View
from nkr_tui.game.visibility import news_for, state_for
from nkr_tui.rules.loading import load_source
from nkr_tui.storage.campaign_folder import PAGE_EVENTS
from nkr_tui.storage.saves_folder import SavesFolder
from nkr_tui.storage.snapshots import PAGES_PER_SNAPSHOT
from nkr_tui.storage.store import Store
from tests.bench.script import PLAYERS, Script

START = 1_672_600_000.0
WEEK = 7 * 24 * 3600
SESSION_ENTRIES = 1000
SCENE_ENTRIES = 125
SEATS = {"GM": GM} | {name: Seat(name=name, role="player") for name in PLAYERS}


class RecentLog:
    """As far back as the script reaches."""

    def __init__(self, events):
        self.events = deque(events, maxlen=2 * SESSION_ENTRIES)

    def backwards(self):
        return reversed(self.events)

    def forwards(self, after):
        return reversed([*takewhile(lambda event: event.entry.id > after, self.backwards())])

    def pointing_at(self, entry_id):
        return (event for event in self.forwards(entry_id) if event.entry.target == entry_id)

    def event(self, entry_id):
        return next((event for event in self.backwards() if event.entry.id == entry_id), None)


class BulkTable:
    """Plays by the real rules, but saves a page at a time and tells no one."""

    def __init__(self, store, random):
        self.store, self.random = store, random
        self.state = store.archive.state
        self.public = state_for(PUBLIC, self.state)
        self.log = RecentLog(store.archive.forwards())
        self.now = START
        self.entries = 0
        self._unsaved = []
        self._views = {}

    def type(self, who, line):
        self.now += self.random.uniform(2, 25)
        state = self.state if who == "GM" else self.public
        if who not in self._views or self._views[who].state is not state:
            self._views[who] = View(SEATS[who], state)
        view = self._views[who]
        with suppress(Refusal):  # the script does not know how the dice fell
            command = parse(line, Context(view))
            for event in decide(command, view, self.state, self.log, self.random, self.now).events:
                self._keep(event)

    def _keep(self, event):
        before, self.state = self.state, apply(self.state, event.changes)
        changed = [change.key for change in event.changes]
        if news := [*news_for(PUBLIC, self.public, before, self.state, changed)]:
            self.public = self.public.updated(news)
        self.entries += event.entry.kind not in UNLISTED
        self.log.events.append(event)
        self._unsaved.append(event)
        if (len(self.store.archive.tail) + len(self._unsaved)) % PAGE_EVENTS == 0:
            self.save()

    def save(self):
        if self._unsaved:
            self.store.append(self._unsaved)
            self._unsaved = []
        if self.store.archive.pages % PAGES_PER_SNAPSHOT == 1:
            self.store.tidy()  # the snapshots between these would only be removed again


def _lines(table, script, entries):
    yield from script.setup()
    for session in range(1, -(-entries // SESSION_ENTRIES) + 1):
        table.now = START + session * WEEK
        yield "GM", f"/session new Week {session} on the road"
        while table.entries < session * SESSION_ENTRIES:
            scene_end = min(table.entries + SCENE_ENTRIES, session * SESSION_ENTRIES)
            yield from script.scene(cast_size=3 * session)
            while table.entries < scene_end:
                yield from script.beat()


def generate(folder, entries, progress=lambda done: None):
    """Make a campaign that is named after `folder`, which must not exist yet."""
    random = Random(entries)
    folder = SavesFolder(folder.parent).create(folder.name, *load_source("nkr-d20"), now=START)
    with closing(Store(folder)) as store:
        table = BulkTable(store, random)
        for who, line in _lines(table, Script(random), entries):
            if (before := table.entries) >= entries:
                break
            table.type(who, line)
            progress(table.entries - before)
        table.save()
        store.tidy()
    return folder


def generate_in_view(folder, entries):
    label = f"Generating {folder.name}"
    with click.progressbar(length=entries, label=label, file=sys.stderr) as bar:
        return generate(folder, entries, bar.update)


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("entries", type=click.IntRange(min=1))
def main(folder, entries):
    """Make a campaign of ENTRIES varied entries in DIR."""
    try:
        generate_in_view(folder.resolve(), entries)
    except Refusal as refusal:
        raise click.ClickException(str(refusal)) from None


if __name__ == "__main__":
    main()
