"""The workshop's panes: the game, its odds, and advice."""

from collections.abc import Sequence
from functools import lru_cache

from nkr_tui.journal.rulebook import NETS
from nkr_tui.present.workshop.listing import parts_of
from nkr_tui.present.workshop.parts import GamePart
from nkr_tui.tui.drawing.rows import ListRow
from nkr_tui.tui.drawing.spans import BLANK, Line, Span, crop, spread, wrap
from nkr_tui.tui.keys import moving_keys
from nkr_tui.tui.widgets.pane import ListPane, Pane
from nkr_tui.tui.workshop.chart import Chart, chart_lines, legend_lines, side_by_side
from nkr_tui.workshop.advice import Advice
from nkr_tui.workshop.design import Design, KeyPath

FAR = 5
TURNING_KEYS = moving_keys(
    ("left", "turn(-1)"),
    ("right", "turn(1)"),
    ("shift+left", f"turn({-FAR})"),
    ("shift+right", f"turn({FAR})"),
)


def dial(value: str, live: bool, click: str) -> Line:
    """A value between its arrows. `click` is the start of an action that ends with the steps."""
    arrows = "accent bold" if live else "border"
    return (
        Span("‹", arrows, f"{click}-1)"),
        Span(value, "bold"),
        Span("›", arrows, f"{click}1)"),
    )


class GamePane(ListPane):
    BINDINGS = [*TURNING_KEYS, *moving_keys(("pageup", "section(-1)"), ("pagedown", "section(1)"))]

    def __init__(self) -> None:
        super().__init__("1 Game", "game")
        self._parts: list[GamePart] = []
        self._by_id: dict[str, GamePart] = {}

    def show(self, design: Design, place: KeyPath) -> None:
        """The cursor goes to the row for this place, or to the nearest that holds it."""
        self._parts = list(parts_of(design))
        self._by_id = {repr(part.place): part for part in self._parts if part.place}
        holders = (repr(place[:size]) for size in range(len(place), 0, -1))
        self.cursor = next((id for id in holders if id in self._by_id), self.cursor)
        self.moved()

    @property
    def part(self) -> GamePart:
        self.settle()
        return self._by_id[self.cursor]

    def ids(self) -> list[str]:
        return list(self._by_id)

    def rows(self, width: int) -> Sequence[ListRow]:
        return [self._row(part, width) for part in self._parts]

    def _row(self, part: GamePart, width: int) -> ListRow:
        if part.kind == "heading":
            rule = Span(" " + "─" * (width - len(part.label) - 1), "border")
            return ListRow([(Span(part.label, "accent bold"), rule)])
        id = repr(part.place)
        live = id == self.cursor and self.active
        shown = part.label, part.value, part.around, part.grade, part.depth, part.kind
        return ListRow([_line(*shown, bool(part.turn), live, id, width)], id)

    def action_turn(self, steps: int) -> None:
        if turn := self.part.turn:
            turn(steps)

    def action_turn_row(self, id: str, steps: int) -> None:
        self.cursor = id
        self.moved()
        self.action_turn(steps)

    def action_section(self, steps: int) -> None:
        """To the first row of the next section, or of the one before."""
        ids, pairs = self.ids(), zip(self._parts, self._parts[1:], strict=False)
        firsts = [ids.index(repr(it.place)) for before, it in pairs if before.kind == "heading"]
        here = ids.index(repr(self.part.place))
        ahead = [it - here for it in (0, *firsts, len(ids) - 1) if (it - here) * steps > 0]
        self.action_move(min(ahead, key=abs, default=0))

    async def clicked(self, again: bool) -> None:
        if again or self.part.kind == "add":
            await self.app.run_action("do('workshop.edit')", self.screen)


@lru_cache(maxsize=512)
def _line(
    label: str,
    value: str,
    around: tuple[str, str],
    grade: str,
    depth: int,
    kind: str,
    turns: bool,
    live: bool,
    id: str,
    width: int,
) -> Line:
    indent = Span("  " * depth)
    if kind == "add":
        return crop((indent, Span("+ ", "accent"), Span(label, "muted")), width)
    left = (indent, Span("■ " * bool(grade), grade), Span(label, "muted" * (kind == "effect")))
    middle = dial(value, live, f"turn_row({id!r}, ") if turns else (Span(value, "bold"),)
    return spread(left, (Span(around[0], "muted"), *middle, Span(around[1], "muted")), width)


class OddsPane(Pane):
    BINDINGS = moving_keys(("up,left", "step(-1)"), ("down,right", "step(1)"))

    def __init__(self) -> None:
        super().__init__("2 Odds", "odds")
        # The game's own, and then any that it is compared with.
        self.charts: list[Chart] = []
        self.counting = False
        self.net = 0
        # The place of the outcome that the game's cursor is on, among those of its chart.
        self.chosen: int | None = None

    def body(self, width: int, height: int) -> Sequence[Line]:
        self.foot = (Span("counting…", "accent"),) * self.counting
        if not self.charts:
            return ()
        width //= len(self.charts)
        shown = list(zip(self.charts, (self.chosen, None), strict=False))
        named = len(shown) > 1
        room = max(height - len(NETS) - 1 - named, 1)
        legends = [legend_lines(chart, self.net, chosen, width, room) for chart, chosen in shown]
        gap = [BLANK] * (max(map(len, legends)) + 8 < room)
        below = max(map(len, legends)) + named + len(gap)
        columns = [
            [
                *[crop((Span(f" {chart.ruleset.name}", "accent bold"),), width)] * named,
                *chart_lines(chart, self.net, chosen, width, height, below),
            ]
            for chart, chosen in shown
        ]
        # Charts of different systems have tops of different heights, and their bars must line up.
        tallest = max(map(len, columns))
        columns = [
            [*lines[:named], *[BLANK] * (tallest - len(lines)), *lines[named:], *gap, *legend]
            for lines, legend in zip(columns, legends, strict=True)
        ]
        return side_by_side(columns, width) if named else columns[0]

    def action_step(self, steps: int) -> None:
        self.action_point(min(max(self.net + steps, NETS[0]), NETS[-1]))

    def action_point(self, net: int) -> None:
        self.net = net
        self.redraw()


class AdvicePane(Pane):
    def __init__(self) -> None:
        super().__init__("4 Advice", "advice")
        self.advice: Sequence[Advice] = ()

    def body(self, width: int, height: int) -> Sequence[Line]:
        lines: list[Line] = []
        for text, warning in self.advice:
            mark = Span(" ! ", "mixed bold") if warning else Span(" · ", "accent")
            first, *rest = wrap((Span(text, "mixed" * warning),), width - 4)
            lines += [(mark, *first), *((Span("   "), *line) for line in rest)]
        return [lines[y] for y in self.in_sight(len(lines), height)]
