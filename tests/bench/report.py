"""What the benchmark prints."""

from typing import NamedTuple


class Goal(NamedTuple):
    what: str
    target: str
    measured: str
    met: bool

    @property
    def cells(self):
        return self.what, self.target, self.measured, "met" if self.met else "**missed**"


class Timing(NamedTuple):
    what: str
    small: float
    large: float

    @property
    def cells(self):
        return self.what, duration(self.small), duration(self.large)


HEADINGS = {
    Goal: ("what, at 100,000 entries", "target", "measured", "result"),
    Timing: ("what", "1,000 entries", "100,000 entries"),
}


def duration(seconds):
    return f"{seconds:.2f} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def megabytes(size):
    return f"{size:.1f} MB"


def within(what, factor, of, measured, baseline, unit=duration):
    """A goal of at most so many times a baseline."""
    figures = f"{measured / baseline:.2f}× ({unit(measured)} against {unit(baseline)})"
    return Goal(what, f"≤ {factor}× {of}", figures, measured <= factor * baseline)


def markdown(rows):
    for kind, heading in HEADINGS.items():
        if body := [row.cells for row in rows if isinstance(row, kind)]:
            for cells in (heading, ["---"] * len(heading), *body):
                yield f"| {' | '.join(cells)} |"
            yield ""
