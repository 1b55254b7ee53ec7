"""Review, search and figures, with no cache and with one."""

import re
import shutil
import time
from statistics import median

from tests.bench.report import Goal, Timing, duration, megabytes, within
from tests.bench.rig import READY, SIZES
from tests.bench.screen import BACKSPACE, CLEAR_LINE, memory
from tests.bench.stock import beside_r, in_r

# Each prefix of this is planted in one note, so that every key changes the count of hits. Being
# rare, it makes each search go through the whole campaign. It is typed in capitals, which tells
# its echo from its hits.
NEEDLE = "QZJXKVWQZ"
# One entry in fourteen holds this, and its prefixes are in many more.
COMMON = "LANTERN"
FUSE = 8
LEFT, RIGHT = "\x1b[D", "\x1b[C"
# The count of hits, once it no longer ends in "so far".
FINAL_COUNT = re.compile(r"entries match [^s]")
COMMANDS = (("log", "--search", COMMON.lower()), ("log", "--search", NEEDLE), ("stats",))
KEY_GAP = 0.05
NOTICEABLE_PAUSE = 0.1


def _plant(rig, size):
    notes = (f"/note {NEEDLE[:length].lower()}" for length in range(2, len(NEEDLE) + 1))
    lines = (*notes, f"/clock Fuse {FUSE}", *["/tick Fuse"] * (FUSE - 1), READY)
    rig.run("play", size, "--plain", input="\n".join(lines))


def _drop_cache(rig):
    shutil.rmtree(rig.scratch / "config/cache", ignore_errors=True)


def _keys_until(screen, done):
    """The time to echo each key of a search, which holds the start of the needle."""
    while not done():
        yield screen.paint(NEEDLE[2], NEEDLE[:3], quiet=0)
        time.sleep(KEY_GAP)
        screen.type(BACKSPACE)
        time.sleep(KEY_GAP)


def _first_review(rig, keys):
    """Seconds until the count is final. The time of each key meanwhile is added to `keys`."""
    _drop_cache(rig)
    with rig.table("large") as screen:
        screen.settle()
        start = time.perf_counter()
        screen.paint("R", "Search every session", "rolls", quiet=0)
        screen.type(f"/{NEEDLE[:2]}")
        keys += _keys_until(screen, lambda: FINAL_COUNT.search(screen.text))
        return time.perf_counter() - start


def _first_book_search(rig):
    """The slowest key in the book's search, over the first seconds of indexing the log."""
    _drop_cache(rig)
    with rig.table("large") as screen:
        screen.paint("B", "Type to search")
        screen.type(NEEDLE[:2])
        end = time.perf_counter() + 3
        return max(_keys_until(screen, lambda: time.perf_counter() > end))


def _whole_count(rig, size):
    """Seconds from asking a new table for a review to the count of hits in every session."""
    with rig.table(size) as screen:
        screen.paste(f"/review {NEEDLE[:2]}")
        return screen.paint("\r", f" {len(NEEDLE) - 1} entries match ━")


def _search_memory(rig):
    """What searching every session adds to the book's screen, which has no replay."""
    with rig.table("large") as screen:
        screen.paint("B", "Type to search")
        screen.settle(1)
        before = memory(screen.process.pid)
        screen.paint(NEEDLE, f"notes: {NEEDLE.lower()}")
        screen.settle(1)
        return memory(screen.process.pid) - before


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


def _with_cache(rig, size):
    whole = median(_whole_count(rig, size) for _ in rig.times(5))
    with rig.baseline() as baseline, rig.table(size) as screen:
        screen.settle(1)
        before = memory(screen.process.pid)
        opening = screen.paint("R", "Search every session", "rolls", quiet=0)
        screen.type(f"/{COMMON[0]}")
        common = screen.paint(COMMON[1:], COMMON, " entries match", quiet=1)
        keys, bare = baseline.beside(_search_keys(rig, screen))
        added = memory(screen.process.pid) - before
        step = median(_replay_steps(rig, screen))
    start = time.perf_counter()
    with rig.screen("review", size) as screen:
        screen.expect("Search every session", "rolls")
        launch = time.perf_counter() - start
    timings = {
        "`nkr review NAME`, to its first session": launch,
        "review opens from the table": opening,
        "review opens, and has counted the hits in every session": whole,
        "a key of a search": median(keys),
        "a common word is typed at once, and its hits counted": common,
        "a replay step": step,
    }
    return timings, whole, median(keys), bare, added


def _never_blocks(what, seconds):
    target = f"never blocks (≤ {duration(NOTICEABLE_PAUSE)})"
    return Goal(what, target, duration(seconds), seconds <= NOTICEABLE_PAUSE)


def search(rig):
    for size in SIZES:
        _plant(rig, size)
    in_book = _first_book_search(rig)
    keys = []
    first, r = beside_r(rig, _first_review, keys)
    (small, *_), (large, whole, key, bare, added) = (_with_cache(rig, size) for size in SIZES)
    yield in_r("review opens, with every session searched and counted", 0.3, whole, r)
    yield in_r("the same with no cache, while keys are typed", 6, first, r)
    yield _never_blocks("the slowest key of those", max(keys))
    yield _never_blocks("the slowest key of the book's search, with no cache", in_book)
    yield within("search across the campaign, per key", 15, "bare's key", key, bare)
    for what, size in (
        ("memory that search adds", _search_memory(rig)),
        ("the same with review's screen, its sessions and a replay", added),
    ):
        yield Goal(what, "≤ 10 MB", megabytes(size), size <= 10)
    yield from (Timing(what, small[what], large[what]) for what in small)


def _with_no_cache(rig, *arguments):
    _drop_cache(rig)
    return rig.seconds(*arguments)


def reading(rig):
    """Each is held against R for what it takes beyond its time on the small campaign."""
    for command, *options in COMMANDS:
        title = f"`{' '.join(['nkr', command, 'NAME', *options])}`"
        first, r = beside_r(rig, _with_no_cache, command, "large", *options)
        small, large = (
            median(rig.seconds(command, size, *options) for _ in rig.times(5)) for size in SIZES
        )
        yield in_r(f"{title}, beyond the small campaign", 0.5, large - small, r)
        yield in_r("the same with no cache", 6, first - small, r)
        yield Timing(title, small, large)
