"""The panes of review, kept in step: the list leads the log, and the log leads the table."""

from textual.app import ComposeResult
from textual.containers import Container
from textual.timer import Timer

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.entries import Entry
from nkr_tui.journal.filters import last_session
from nkr_tui.link.messages import Update
from nkr_tui.present.replay import Past
from nkr_tui.present.session import SeatSession
from nkr_tui.tui.base_app import BaseApp
from nkr_tui.tui.drawing.rows import encounter_rows, party_rows
from nkr_tui.tui.latest_job import LatestJob
from nkr_tui.tui.pane_screen import PaneScreen
from nkr_tui.tui.review import wording
from nkr_tui.tui.review.figures_pane import FiguresPane
from nkr_tui.tui.review.finder import LogFinder
from nkr_tui.tui.review.layout import arrange
from nkr_tui.tui.review.replay import PastPane, ReplayLog
from nkr_tui.tui.widgets.canvas import Lines

# The log waits this long for the next key of a search before it turns to the first hit.
TYPING_SECONDS = 0.2


class ReviewPanes(PaneScreen):
    def __init__(
        self, app: BaseApp, search: str = "", alone: bool = False, figures: bool = False
    ) -> None:
        """`alone` is for when there is no table to go back to."""
        super().__init__()
        self._first_search, self.alone, self._figures_first = search, alone, figures
        self.session = SeatSession(app.client, self, app.campaigns)
        self.past = Past(app.client)
        self._turning = LatestJob(app, self, self._turn_to_bookmark)
        self._rewinding = LatestJob(app, self, self._rewind)
        self.finder = LogFinder(app, self, self._contents_changed, self._pointed)
        self.replay = ReplayLog(app.client, self._stepped)
        self.charts = FiguresPane()
        self._past_panes = (
            PastPane("Encounter", self.past, encounter_rows, "No encounter was open."),
            PastPane("Party", self.past, party_rows, "There was no party yet."),
        )
        panes = (self.finder.sessions, self.finder.hits, self.replay, *self._past_panes)
        self.panes = {str(pane.id): pane for pane in (*panes, self.charts)}
        self._heading = Lines(
            lambda width: [wording.heading(app.client, self.finder.progress, width)]
        )
        self.front = self._before_figures = "sessions"
        self._typing: Timer | None = None

    def compose(self) -> ComposeResult:
        panes = Container(*self.panes.values(), id="panes")
        yield from (self._heading, self.finder.bar, panes, self.message, self.footer)

    def on_mount(self) -> None:
        self.listener = self._hear
        self.finder.start(self._first_search)
        self.go_to(str(self.finder.contents.id))
        if self._figures_first:
            self.toggle_figures()

    def _hear(self, update: Update) -> None:
        if update.entries or update.withdrawn:
            if self.past.entry in update.withdrawn:
                self.past.entry = None
            self.replay.take(update.entries, update.withdrawn)
            self.finder.hear(update)
        self.message.redraw()

    @property
    def in_field(self) -> bool:
        return self.focused is self.finder.bar.field

    @property
    def in_contents(self) -> bool:
        return self.front in ("sessions", "hits")

    def _contents_changed(self) -> None:
        contents = str(self.finder.contents.id)
        if self.in_contents and contents != self.front:
            self.go_to(contents, take_focus=not self.in_field)
            self._pointed()
        elif not self.in_contents:
            self.arrange_panes()
        self._heading.redraw()

    def _pointed(self) -> None:
        self.say("")
        if self._typing:
            self._typing.stop()
        if self.in_field:
            self._typing = self.set_timer(TYPING_SECONDS, self._turning.request)
        elif self.in_contents:
            self._turning.request()

    async def _turn_to_bookmark(self) -> None:
        bookmark = self.finder.contents.bookmark
        if bookmark and self.in_contents and bookmark.entry != self.replay.selected:
            await self.replay.show_around(bookmark.entry)

    async def catch_up(self) -> None:
        """Bring the log to where the list points, for a key that acts on its entry."""
        if self.in_contents:
            await self.finder.settled()
            self._turning.request()
            await self._turning.settled()

    def _stepped(self) -> None:
        self._rewinding.request()
        if not self.in_contents:
            self.say("")
        self.footer.redraw()

    async def _rewind(self) -> None:
        entry = self.replay.selected_entry
        if entry and entry.id != self.past.entry:
            await self.past.move_to(entry.id)
            party = self._past_panes[1]
            party.cursor = entry.actor or party.cursor  # which brings that sheet into sight
            for pane in self._past_panes:
                pane.redraw()

    def arrange_panes(self) -> None:
        width, height = self.app.size
        # The figures take no notice of a search.
        self.finder.bar.display = searchable = self.front != "figures"
        height -= 2 + 2 * searchable + max(self.message.size.height, 1)
        places = arrange(width, max(height, 3), self.front, str(self.finder.contents.id))
        for name, pane in self.panes.items():
            pane.place(places.get(name))

    def go_to(self, pane: str, take_focus: bool = True) -> None:
        self.front = pane
        self.say("")
        if self.in_contents or pane == "figures":
            self.replay.pause()
        if pane != "figures":
            self.workers.cancel_node(self.charts)
        self.arrange_panes()
        if take_focus:
            self.set_focus(self.panes[pane], scroll_visible=False)
        self.footer.redraw()

    def on_descendant_focus(self) -> None:
        if self.in_field:
            self.go_to(str(self.finder.contents.id), take_focus=False)

    @property
    def place(self) -> str:
        """Where the keys are, for choosing the footer's words."""
        place = self.front if self.in_contents or self.front == "figures" else "log"
        return "field" if self.in_field else "playing" if self.replay.playing else place

    def chosen_entry(self) -> Entry:
        entry = self.replay.selected_entry
        if not entry or (self.in_contents and not self.finder.contents.bookmark):
            raise Refusal("Select an entry first.")
        return entry

    @property
    def session_number(self) -> int:
        if self.front == "figures":
            return self.charts.session
        here = self.finder.contents.bookmark if self.in_contents else self.replay.selected_entry
        return here.session if here else last_session(self.app.client.view.state)

    def toggle_figures(self) -> None:
        if self.front == "figures":
            self.go_to(self._before_figures)
            return
        self._before_figures = self.front
        self.charts.show(self.session_number)
        self.go_to("figures")
