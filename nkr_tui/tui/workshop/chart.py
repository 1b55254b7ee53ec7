"""A game's odds, drawn: the totals at one net, and a stacked bar for each net."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, groupby
from typing import NamedTuple

from nkr_tui.common.text import signed
from nkr_tui.journal.rulebook import NETS, at_net, dashed
from nkr_tui.rules.bands import write_range
from nkr_tui.rules.check import percent
from nkr_tui.rules.ruleset import Ruleset
from nkr_tui.rules.systems.nkr import Nkr
from nkr_tui.tui.drawing.spans import BLANK, Line, Span, crop, fit, flow
from nkr_tui.workshop.odds import Odds, OutcomeShare, chance_of, total_heights

GUTTER, FIGURE = 4, 7
NARROWEST_BAR = 36
TALLEST = 9
_LEFT_EIGHTHS, _LOWER_EIGHTHS = " ▏▎▍▌▋▊▉", " ▁▂▃▄▅▆▇█"


class Chart(NamedTuple):
    ruleset: Ruleset
    odds: Odds


def _span_words(share: OutcomeShare) -> str:
    return dashed(write_range(share.totals[0], share.totals[-1])) if share.totals else ""


def legend_lines(chart: Chart, net: int, chosen: int | None, width: int, room: int) -> list[Line]:
    """Where there is no room for every outcome, those about the chosen one."""
    parts = [
        (
            Span(f"■ {_span_words(share)} ".replace("  ", " "), share.grade),
            Span(share.label, "bold underline" if at == chosen else ""),
            Span(f" {percent(share.chance)}", "muted"),
        )
        for at, share in enumerate(chart.odds[net])
    ]
    if len(lines := flow(parts, width, "  ", 1)) <= room:
        return lines
    first = max((chosen or 0) - 1, 0)
    more = (Span(f" of {len(parts)} outcomes", "muted"),)
    return [
        *flow(parts[first : first + room * 4], width, "  ", 1)[: max(min(room, 4) - 1, 1)],
        more,
    ]


def chart_lines(
    chart: Chart, net: int, chosen: int | None, width: int, height: int, below: int
) -> list[Line]:
    """`chosen` is an outcome to point out, and `below` is how many lines must be left free."""
    spare = height - len(NETS) - 1 - below
    thickness = 2 if spare >= len(NETS) + TALLEST else 1
    spare -= (thickness - 1) * len(NETS)
    top: list[Line] = []
    if spare >= 4:
        tall = min(spare - 3, TALLEST)
        top = [*_totals(chart, net, chosen, width, tall), BLANK]
    return [*top, *_bars(chart.odds, net, chosen, width, thickness)]


def _totals(chart: Chart, net: int, chosen: int | None, width: int, tall: int) -> Iterator[Line]:
    """A column for each total, in its outcome's colour."""
    game, room = chart.ruleset, width - GUTTER - 1
    if not isinstance(game, Nkr):
        yield crop((Span(f" {game.plan(at_net(net)).summary}", "muted"),), width)
        return
    yield crop((Span(f" {game.roll.spelled_out(net)}", "muted"),), width)
    heights = total_heights(game, net)
    totals, shares = list(heights), chart.odds[net]
    wide = max(room // len(totals), 1)
    # With more totals than columns, the first and the last are still among those shown.
    shown = (
        totals
        if len(totals) <= room
        else [totals[x * (len(totals) - 1) // (room - 1)] for x in range(room)]
    )
    outcome = {total: at for at, share in enumerate(shares) for total in share.totals}
    bands = [(at, list(run)) for at, run in groupby(shown, outcome.__getitem__)]
    eighths = {it: max(round(heights[it] * tall * 8), heights[it] > 0) for it in shown}
    ink, margin = wide - (wide > 1), Span(" " * GUTTER)
    for floor in range((tall - 1) * 8, -1, -8):
        cells = {
            it: (_LOWER_EIGHTHS[min(max(high - floor, 0), 8)] * ink).ljust(wide)
            for it, high in eighths.items()
        }
        yield (
            margin,
            *(Span("".join(map(cells.__getitem__, run)), shares[at].grade) for at, run in bands),
        )
    axis = []
    for at, run in bands:
        every = len(str(totals[-1])) < wide
        text = (
            "".join(str(it).center(ink).ljust(wide) for it in run)
            if every
            else str(shares[at].totals[0])
        )
        size = len(run) * wide
        style = f"{shares[at].grade} bold underline" if at == chosen else "muted"
        axis.append(Span((text if len(text) <= size else "").ljust(size), style))
    yield (margin, *axis)


def _bars(odds: Odds, net: int, chosen: int | None, width: int, thickness: int) -> Iterator[Line]:
    """Beside the bars are the figures for every outcome or, where they do not fit, for one."""
    outcomes = odds[0]
    room = width - GUTTER - FIGURE - 1
    wide = max(FIGURE, *(len(_span_words(it)) + 1 for it in outcomes))
    fitting = outcomes[0].totals and room - wide * len(outcomes) >= NARROWEST_BAR
    columns = list(range(len(outcomes))) if fitting else []
    if not columns and chosen is not None and room - wide >= NARROWEST_BAR // 2:
        columns = [chosen]
    room -= wide * len(columns)
    heads = (Span(_span_words(outcomes[at]).rjust(wide), outcomes[at].grade) for at in columns)
    yield (Span(" net".ljust(GUTTER + room), "muted"), *heads, Span("wins".rjust(FIGURE), "muted"))
    for each, shares in odds.items():
        style, click = "accent bold" if each == net else "muted", f"point({each})"
        cells = [
            Span(percent(shares[at].chance).rjust(wide), "bold" if at == chosen else "muted")
            for at in columns
        ]
        wins = Span(percent(chance_of(shares)).rjust(FIGURE), "accent bold" if each == net else "")
        label = Span(f"{'▸' * (each == net)}{signed(each)} ".rjust(GUTTER), style, click)
        yield (label, *_stacked(shares, room, True), *cells, wins)
        if thickness > 1:
            yield (Span(" " * GUTTER), *_stacked(shares, room, False))


def _stacked(shares: Sequence[OutcomeShare], width: int, labelled: bool) -> Iterator[Span]:
    """To an eighth of a cell."""
    possible = [share for share in shares if share.chance]
    ends = accumulate(float(share.chance) for share in possible)
    done = 0
    for share, following, end in zip(possible, [*possible[1:], None], ends, strict=True):
        # An edge never falls between cells, so that it shows even without colour.
        cells, eighths = divmod(max(round(end * width * 8) - 1, 0), 8) if following else (width, 0)
        if cells > done:
            words = _rounded(share.chance) * labelled
            fits = len(words) + 2 <= cells - done
            yield Span((words * fits).center(cells - done), f"{share.grade} reverse")
            done = cells
        if following and cells == done and end * width * 8 >= 1:
            if following.grade == share.grade:
                yield Span("│", f"{share.grade} reverse")
            else:
                yield Span(_LEFT_EIGHTHS[eighths], f"{share.grade} on-{following.grade}")
            done += 1


def _rounded(chance: Fraction) -> str:
    share = float(chance)
    return f"{share:.0%}" if 0.01 <= share <= 0.99 else percent(chance)


def side_by_side(columns: Sequence[Sequence[Line]], width: int) -> list[Line]:
    """Each column is this wide."""
    rows = range(max(map(len, columns)))
    return [
        tuple(span for lines in columns for span in fit(lines[y] if y < len(lines) else (), width))
        for y in rows
    ]
