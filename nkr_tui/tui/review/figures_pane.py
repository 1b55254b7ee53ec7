"""The figures of one session or of the whole campaign, as charts."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from textual import work

from nkr_tui.common.text import counted
from nkr_tui.journal import charts
from nkr_tui.journal.figures import Figures
from nkr_tui.journal.odds_wording import bar
from nkr_tui.present.review_jobs import count_figures
from nkr_tui.tui.drawing.spans import BLANK, Line, Span, fit, wrap
from nkr_tui.tui.keys import moving_keys
from nkr_tui.tui.widgets.pane import Pane

# The right-hand column holds a d20's faces, and the left needs at least this much beside it.
RIGHT_COLUMN, LEFT_COLUMN = 62, 48
_STYLES = {
    "heading": "accent bold",
    "name": "bold",
    "quiet": "muted",
    "bar": "accent",
    "lucky": "success bold",
    "unlucky": "failure bold",
}


class FiguresPane(Pane):
    BINDINGS = moving_keys(("space", "page(1)"), ("left,right,a", "turn"))

    def __init__(self) -> None:
        super().__init__("Figures", "figures")
        self.session = 1
        self.whole = False
        self.figures: Figures | None = None
        self._progress: Line = ()
        self._charts: tuple[int, Sequence[Line]] | None = None

    def show(self, session: int, whole: bool = False) -> None:
        self.session, self.whole = session, whole
        self.figures, self._charts, self._progress, self.top = None, None, (), 0
        self.tabs = (
            Span("Figures  ", "bold"),
            _tab(f"Session {session}", not whole),
            Span("  "),
            _tab("Whole campaign", whole),
        )
        self._count()
        self.redraw()

    @work(exclusive=True)
    async def _count(self) -> None:
        session = None if self.whole else self.session
        with self.app.refusals_shown():
            self.figures = await count_figures(self.app.client, session, self._advance)
        self.redraw()

    def _advance(self, done: int, total: int) -> None:
        words = f" Counting: {done} of {counted(total, 'session')} "
        self._progress = (Span(words, "muted"), Span(bar(done / total, 30), "accent"))
        self.redraw()

    def body(self, width: int, height: int) -> Sequence[Line]:
        self.scroll = None
        if not self.figures:
            return [BLANK, self._progress]
        if not self._charts or self._charts[0] != width:
            self._charts = width, _laid_out(self.figures, width - 2)
        lines = self._charts[1]
        if not (self.figures.rolls or self.whole):
            lines = [*lines, (Span("→ shows the whole campaign.", "muted", "turn"),)]
        return [(Span(" "), *lines[y]) for y in self.in_sight(len(lines), height)]

    def action_turn(self) -> None:
        self.show(self.session, not self.whole)


def _tab(label: str, shown: bool) -> Span:
    return Span(label, "accent bold underline") if shown else Span(label, "muted", "turn")


def _drawn(lines: Iterable[charts.ChartLine], width: int) -> list[Line]:
    styled = (tuple(Span(text, _STYLES.get(tone, tone)) for text, tone in line) for line in lines)
    return [piece for line in styled for piece in wrap(line, width, 2)]


def _laid_out(figures: Figures, width: int) -> list[Line]:
    right = max(RIGHT_COLUMN, width // 2)
    left = width - right - 3
    if left < LEFT_COLUMN or not figures.luck:
        return _drawn(charts.chart_lines(figures, width), width)
    columns = zip_longest(
        _drawn(charts.luck_lines(figures, left), left),
        _drawn(charts.other_lines(figures, right), right),
        fillvalue=BLANK,
    )
    return [(*fit(luck, left), Span("   "), *other) for luck, other in columns]
