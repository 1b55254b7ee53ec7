"""Search and replay, from the GM's table."""

import re
import time
from statistics import median

from tests.bench.report import Goal, Timing, duration, megabytes, within
from tests.bench.rig import READY, SIZES
from tests.bench.screen import BACKSPACE, CLEAR_LINE, memory

# Each prefix of this is planted in one note, so that every key changes the count of hits. Being
# rare, it makes each search go through the whole campaign. It is typed in capitals, which tells
# its echo from its hits.
NEEDLE = "QZJXKVWQZ"
FUSE = 8
LEFT, RIGHT = "\x1b[D", "\x1b[C"
# The count of hits, once it no longer ends in "so far".
FINAL_COUNT = re.compile(r"entries match [^s]")
KEY_GAP = 0.05
NOTICEABLE_PAUSE = 0.1


def _plant(rig, size):
    notes = (f"/note {NEEDLE[:length].lower()}" for length in range(2, len(NEEDLE) + 1))
    lines = (*notes, f"/clock Fuse {FUSE}", *["/tick Fuse"] * (FUSE - 1), READY)
    rig.run("play", size, "--plain", input="\n".join(lines))


def _keys_while_loading(screen):
    """The time to echo each key, until all the sessions have been read."""
    screen.type(f"/{NEEDLE[:2]}")
    while True:
        yield screen.paint(NEEDLE[2], NEEDLE[:3], quiet=0)
        time.sleep(KEY_GAP)
        screen.type(BACKSPACE)
        time.sleep(KEY_GAP)
        if FINAL_COUNT.search(screen.text):
            return


def _search_keys(rig, screen):
    for _ in rig.times(5):
        screen.type(CLEAR_LINE)
        screen.paste(NEEDLE[:2])
        for place in range(2, len(NEEDLE) - 1):
            yield screen.paint(NEEDLE[place], f" {len(NEEDLE) - place} entries match")


def _replay_steps(rig, screen):
    """Each is timed until the encounter's clock shows the state at that entry."""
    screen.type(CLEAR_LINE)
    screen.paint(f"fuse 0/{FUSE}\r", f"□ 0/{FUSE}")
    for _ in rig.times(3):
        for key, ticks in ((RIGHT, range(1, FUSE)), (LEFT, range(FUSE - 2, -1, -1))):
            yield from (screen.paint(key, f"□ {tick}/{FUSE}") for tick in ticks)


def _measure(rig, size):
    _plant(rig, size)
    with rig.baseline() as baseline, rig.table(size) as screen:
        screen.settle()
        before, start = memory(screen.process.pid), time.perf_counter()
        opening = screen.paint("R", "Search every session", "rolls", quiet=0)
        blocked = max(_keys_while_loading(screen))
        loading = time.perf_counter() - start
        keys, bare = baseline.beside(_search_keys(rig, screen))
        key = median(keys)
        added = memory(screen.process.pid) - before
        step = median(_replay_steps(rig, screen))
    start = time.perf_counter()
    with rig.screen("review", size) as screen:
        screen.expect("Search every session", "rolls")
        launch = time.perf_counter() - start
    timings = {
        "`nkr review NAME`, to its first session": launch,
        "review opens from the table": opening,
        "review has read every session": loading,
        "a key of a search": key,
        "a replay step": step,
    }
    return timings, key, bare, blocked, added


def search(rig):
    (small, *_), (large, key, bare, blocked, added) = (_measure(rig, size) for size in SIZES)
    yield within("search across the campaign, per key", 15, "bare's key", key, bare)
    target = f"never blocks (≤ {duration(NOTICEABLE_PAUSE)})"
    met = blocked <= NOTICEABLE_PAUSE
    yield Goal("the slowest key while search loads", target, duration(blocked), met)
    yield Goal("memory that search adds", "≤ 40 MB", megabytes(added), added <= 40)
    yield from (Timing(what, small[what], large[what]) for what in small)
