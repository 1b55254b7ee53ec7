"""R, the time that stock TinyDB takes to read every page of the large campaign."""

import time
from statistics import median

from tinydb import TinyDB

from tests.bench.report import Goal, duration


def _read_every_page(folder):
    start = time.perf_counter()
    for page in sorted(folder.glob("log/*.json")):
        with TinyDB(page, access_mode="r") as database:
            assert database.table("events").all()
    return time.perf_counter() - start


def beside_r(rig, measure, *arguments):
    """The median of a measure, and R. A machine's pace drifts, so they are taken in turn."""
    rounds = [
        (measure(rig, *arguments), _read_every_page(rig.saves / "large")) for _ in rig.times(5)
    ]
    return map(median, zip(*rounds, strict=True))


def in_r(what, factor, seconds, r):
    """A goal of at most so many times R."""
    figures = f"{seconds / r:.2f} R ({duration(seconds)} against {duration(r)})"
    return Goal(what, f"≤ {factor} R", figures, seconds <= factor * r)
