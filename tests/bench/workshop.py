"""The workshop's chart."""

import time
from statistics import median

from nkr_tui.rules.loading import bundled_sources, parse_ruleset
from tests.bench.report import Goal, duration, within

UP, DOWN, RIGHT, LEFT = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D"
# A key that takes longer than this feels held up.
NOTICEABLE = 0.1
# Ten dice and a highest total of 200 are the limits of a base.
LARGEST = """
name = "Largest"
system = "nkr"
base = "10d20"
outcomes = [{ range = "10-104", grade = "failure" }, { range = "105-200", grade = "success" }]
"""


def _opened(rig, ruleset):
    screen = rig.screen("workshop", ruleset)
    screen.expect("Left standing", "wins")
    return screen


def _redraw(screen, key):
    """Seconds until the last of the chart is drawn. The fight follows later, and is waited for."""
    screen.settle(0.3)
    screen.forget()
    start = time.perf_counter()
    screen.type(key)
    screen.expect("%")
    screen.settle()
    return screen.last_received_at - start


def _moved_edges(rig, screen):
    screen.type(DOWN * 2)
    return (_redraw(screen, key) for _ in rig.times(5) for key in (RIGHT, LEFT))


def _other_dice(rig, screen):
    return (_redraw(screen, RIGHT) for _ in rig.times(6))


def _keys_while_counting(rig, screen):
    screen.type(DOWN)
    for _ in rig.times(4):
        yield screen.paint(LEFT, "counting", quiet=1.5)
        screen.settle(0.2)  # the count starts once the keys pause
        for _ in range(2):
            yield screen.paint(UP, "Always rolled", quiet=0.01)
            yield screen.paint(DOWN, "One more is rolled", quiet=0.01)


def workshop(rig):
    (rig.scratch / "largest.toml").write_text(LARGEST)
    bundled = [name for name, it in bundled_sources().items() if parse_ruleset(it).system == "nkr"]
    with rig.baseline() as bare:

        def measured(ruleset, samples):
            with _opened(rig, ruleset) as screen:
                times, key = bare.beside(samples(rig, screen))
            return median(times), key

        slowest = max((measured(it, _moved_edges) for it in bundled), key=lambda it: it[0] / it[1])
        what = "workshop: an edge moved, to the whole chart, in the slowest bundled game"
        yield within(what, 5, "bare's key", *slowest)
        what = "workshop: other base dice, to the whole chart"
        yield within(what, 5, "bare's key", *measured("nkr-d20", _other_dice))
    with _opened(rig, str(rig.scratch / "largest.toml")) as screen:
        times = list(_keys_while_counting(rig, screen))
    figures = f"{duration(max(times))} (median {duration(median(times))})"
    what = "workshop: the slowest key while 10d20 is being counted"
    yield Goal(what, f"≤ {duration(NOTICEABLE)}", figures, max(times) <= NOTICEABLE)
