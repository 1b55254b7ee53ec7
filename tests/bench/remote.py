"""A hosted table, with the real ssh client in each seat."""

import json
import re
import time
import zlib
from statistics import median, quantiles

from tests.bench.report import Goal, megabytes, within
from tests.bench.screen import Screen, memory, pasted
from tests.bench.script import PLAYERS
from tests.hosting.browser import Browser
from tests.hosting.ssh import Clients, children, wait_until

IDLE_SECONDS = 10
# Longer than any pause within the dice's reveal.
REVEAL_QUIET = 0.4
ROLLS_AT_ONCE = 25
# How much memory may grow, once warm, and still be called flat.
FLAT = 0.05


class Figure(Goal):
    """A row with no target, and so no result."""

    @property
    def cells(self):
        return *super().cells[:3], ""


class Host(Clients):
    def __init__(self, rig, *options):
        super().__init__(rig.scratch / "ssh")
        self._invites = {name: self._ask(rig, name) for name in PLAYERS}
        self.gm = self.enter_context(rig.table("large", "--host", "--port", "0", *options))
        wait_until(lambda: self._ask(rig)["hosting"])
        self._status = self._ask(rig)
        self.port = self._status["port"]
        self.gm.settle(0.5)

    def _ask(self, rig, *player):
        return json.loads(rig.run("invite", "large", *player, "--json"))

    def join(self, name):
        invite = self._invites[name]
        seat = Screen(self.command(invite, "-e", "none"), self.environment(invite))
        self.enter_context(seat).expect(f"you: {name}", "Help")
        return seat

    def browser(self, name):
        """The invite was made before the page's port was chosen."""
        page = self._status["link"].partition("#")[0]
        return self.enter_context(Browser(f"{page}#{self._invites[name]['code']}"))

    def memory(self):
        """The GM's, and the largest seat's."""
        pid = self.gm.process.pid
        return memory(pid), max(map(memory, children(pid)))


def _roll_to_all(gm, seats, label):
    """Seconds until every seat shows the result, and the most bytes that any was sent."""
    gm.paste(f"/check Mira {label} +1 rope")
    gm.settle()
    for seat in seats:
        seat.forget()
    start = time.perf_counter()
    gm.type("\r")
    for seat in seats:
        seat.expect(label, "% chance")
    seconds = time.perf_counter() - start
    seats[-1].settle(REVEAL_QUIET)
    return seconds, max(seat.forget() for seat in seats)


def seats(rig):
    with rig.baseline() as baseline, Host(rig) as host:
        joined = [host.join(name) for name in PLAYERS]
        _roll_to_all(host.gm, joined, "warm")
        labels = (f"leap{number}x" for number in (*rig.times(40), -1))
        rolls, key = baseline.beside(_roll_to_all(host.gm, joined, label) for label in labels)
        times, sizes = zip(*rolls, strict=True)
        bare = baseline.memory
        time.sleep(len(rig.times(IDLE_SECONDS)))
        idle = sum(seat.forget() for seat in joined)
        gm, seat = host.memory()
    what = "Enter to saved and on six remote screens"
    yield within(f"{what}, median", 8, "bare's key", median(times), key)
    p95 = quantiles(times, n=20, method="inclusive")[-1]
    yield within(f"{what}, p95", 20, "bare's key", p95, key)
    yield Goal("bytes to an idle seat", "0", str(idle), idle == 0)
    figures = f"{median(sizes) / 1000:.1f} KB (at most {max(sizes) / 1000:.1f})"
    yield Goal("bytes to a seat for a roll, median", "≤ 12 KB", figures, median(sizes) <= 12_000)
    yield Figure(
        "the GM's memory, hosting six", "none", f"{gm / bare:.2f}× bare ({megabytes(gm)})", True
    )
    yield within("a seat's memory", 2, "bare", seat, bare, megabytes)


def _roll_to_pages(gm, pages, label):
    """Seconds until the result has reached every page's socket."""
    gm.paste(f"/check Mira {label} +1 rope")
    gm.settle()
    start = time.perf_counter()
    gm.type("\r")
    for page in pages:
        page.text = ""
        page.expect(label)
    seconds = time.perf_counter() - start
    gm.settle(REVEAL_QUIET)
    return seconds


def _first_load(browser):
    """Bytes of the two views, of every file that they lead to, and of the first frame."""
    browser.join()
    sizes, wanted = {}, ["/join", "/"]
    while wanted:
        if (path := wanted.pop()) not in sizes:
            sizes[path] = len(browser.request(path, Accept_Encoding="gzip").body)
            names = re.findall(r'"(?:/static|\.)/([\w.-]+)"', browser.request(path).text)
            wanted += (f"/static/{name}" for name in names)
    page = browser.sit()
    # A browser's socket is compressed, and this one's is not.
    return page, sum(sizes.values()) + len(zlib.compress(page.text.encode()))


def browsers(rig):
    with rig.baseline() as baseline, Host(rig, "--web-port", "0") as host:
        first, loaded = _first_load(host.browser(PLAYERS[0]))
        _roll_to_pages(host.gm, [first], "warm")
        before = memory(host.gm.process.pid)
        pages = [first, *(host.browser(name).sit() for name in PLAYERS[1:])]
        _roll_to_pages(host.gm, pages, "warmer")
        each = (memory(host.gm.process.pid) - before) / (len(pages) - 1)
        labels = (f"leap{number}x" for number in (*rig.times(40), -1))
        times, key = baseline.beside(_roll_to_pages(host.gm, pages, label) for label in labels)
    what = "Enter to saved and at six browsers' sockets, median"
    yield within(what, 6, "bare's key", median(times), key)
    yield Goal("a page's first load", "< 100 KB", f"{loaded / 1000:.1f} KB", loaded < 100_000)
    yield Goal("the host's memory for one more browser", "≤ 3 MB", megabytes(each), each <= 3)


def _flat(what, before, after):
    figures = f"{after / before - 1:+.1%} ({megabytes(before)} to {megabytes(after)})"
    return Goal(what, f"flat (≤ +{FLAT:.0%})", figures, after <= before * (1 + FLAT))


def _roll_many(gm, seat, batches):
    for batch in batches:
        for number in range(ROLLS_AT_ONCE):
            gm.type(pasted(f"/check Mira leap{batch}-{number}x +1 rope") + "\r")
        seat.expect(f"leap{batch}-{ROLLS_AT_ONCE - 1}x")
        seat.forget()
        gm.forget()


def endurance(rig):
    batches, rejoins = rig.times(5000 // ROLLS_AT_ONCE), rig.times(100)
    warming = len(batches) // 10  # while the screens' caches fill
    with Host(rig) as host:
        seat = host.join("Ana")
        _roll_many(host.gm, seat, batches[:warming])
        warm = host.memory()
        _roll_many(host.gm, seat, batches[warming:])
        played = host.memory()
        for _ in rejoins:
            host.join("Ben").close()
        rejoined = memory(host.gm.process.pid)
    rolls = f"from roll {warming * ROLLS_AT_ONCE} to roll {len(batches) * ROLLS_AT_ONCE:,}"
    yield _flat(f"the GM's memory {rolls}", warm[0], played[0])
    yield _flat(f"a seat's memory {rolls}", warm[1], played[1])
    yield _flat(f"the GM's memory over {len(rejoins)} rejoins", played[0], rejoined)
