"""The review screen: a list that leads into the log, and the table as it stood then."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from textual.app import ComposeResult
from textual.containers import Container
from textual.timer import Timer

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.commands.log import Star
from nkr_tui.game.entries import Entry
from nkr_tui.journal.filters import last_session
from nkr_tui.link.messages import Goodbye, Update
from nkr_tui.present.action import Action, ActionGroup
from nkr_tui.present.forms.export import export_form, require_host
from nkr_tui.present.items import Step
from nkr_tui.present.panes.log import remark_form
from nkr_tui.present.session import SeatSession
from nkr_tui.tui.base_app import BaseApp
from nkr_tui.tui.drawing.rows import encounter_rows, party_rows
from nkr_tui.tui.drawing.spans import Line, Span
from nkr_tui.tui.keys import Hint, moving_keys
from nkr_tui.tui.pane_screen import PaneScreen, message_lines
from nkr_tui.tui.review import wording
from nkr_tui.tui.review.figures_pane import FiguresPane
from nkr_tui.tui.review.finder import Finder
from nkr_tui.tui.review.latest_job import LatestJob
from nkr_tui.tui.review.layout import arrange
from nkr_tui.tui.review.replay import Past, PastPane, ReplayLog
from nkr_tui.tui.review.search_bar import FILTERS
from nkr_tui.tui.widgets.canvas import Lines

REVIEW = ActionGroup["ReviewScreen"]("review", "Review")
# The log waits this long for the next key of a search before it turns to the first hit.
TYPING_SECONDS = 0.2
_ON_FIGURES = ("figures", "export", "help", "leave", "search")


def _footer(**by_place: str) -> Callable[["ReviewScreen"], str]:
    return lambda screen: by_place.get(screen.place, "")


class ReviewScreen(PaneScreen):
    BINDINGS = moving_keys(
        ("enter", "enter"),
        ("up", "point(-1)"),
        ("down", "point(1)"),
        ("tab", "cycle(1)"),
        ("shift+tab", "cycle(-1)"),
    )

    def __init__(
        self, app: BaseApp, search: str = "", alone: bool = False, figures: bool = False
    ) -> None:
        """`alone` is for when there is no table to go back to."""
        super().__init__()
        self._first_search, self._alone, self._figures_first = search, alone, figures
        self.session = SeatSession(app.client, self, app.campaigns)
        self.past = Past(app.client)
        self._turning = LatestJob(app, self, self._turn_to_bookmark)
        self._rewinding = LatestJob(app, self, self._rewind)
        self.finder = Finder(app, self, self._contents_changed, self._pointed)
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
        # The pane and the search from before a player began to type.
        self._typed_from = "", ""

    def compose(self) -> ComposeResult:
        panes = Container(*self.panes.values(), id="panes")
        yield from (self._heading, self.finder.bar, panes, self.message, self.footer)

    def on_mount(self) -> None:
        self.app.client.listeners.append(self._hear)
        self.finder.start(self._first_search)
        self.go_to(str(self.finder.contents.id))
        if self._figures_first:
            self.figures()

    def on_unmount(self) -> None:
        if self._hear in self.app.client.listeners:
            self.app.client.listeners.remove(self._hear)

    def _hear(self, update: Update | Goodbye) -> None:
        if isinstance(update, Goodbye):
            return
        if update.entries or update.withdrawn:
            if self.past.entry in update.withdrawn:
                self.past.entry = None
            self.replay.take(update.entries, update.withdrawn)
            self.finder.hear(update)
        self.message.redraw()

    @property
    def _in_field(self) -> bool:
        return self.focused is self.finder.bar.field

    @property
    def _in_contents(self) -> bool:
        return self.front in ("sessions", "hits")

    def _contents_changed(self) -> None:
        contents = str(self.finder.contents.id)
        if self._in_contents and contents != self.front:
            self.go_to(contents, take_focus=not self._in_field)
            self._pointed()
        elif not self._in_contents:
            self._arrange()
        self._heading.redraw()

    def _pointed(self) -> None:
        self.say("")
        if self._typing:
            self._typing.stop()
        if self._in_field:
            self._typing = self.set_timer(TYPING_SECONDS, self._turning.request)
        elif self._in_contents:
            self._turning.request()

    async def _turn_to_bookmark(self) -> None:
        bookmark = self.finder.contents.bookmark
        if bookmark and self._in_contents and bookmark.entry != self.replay.selected:
            await self.replay.show_around(bookmark.entry)

    async def _catch_up(self) -> None:
        """Bring the log to where the list points, for a key that acts on its entry."""
        if self._in_contents:
            await self.finder.settled()
            self._turning.request()
            await self._turning.settled()

    def _stepped(self) -> None:
        self._rewinding.request()
        if not self._in_contents:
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

    def on_resize(self) -> None:
        self._arrange()

    def _arrange(self) -> None:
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
        if self._in_contents or pane == "figures":
            self.replay.pause()
        if pane != "figures":
            self.workers.cancel_node(self.charts)
        self._arrange()
        if take_focus:
            self.set_focus(self.panes[pane], scroll_visible=False)
        self.footer.redraw()

    def on_descendant_focus(self) -> None:
        if self._in_field:
            self.go_to(str(self.finder.contents.id), take_focus=False)
        elif self.focused and self.focused.id != self.front:
            self.go_to(str(self.focused.id))

    @property
    def place(self) -> str:
        """Where the keys are, for choosing the footer's words."""
        place = self.front if self._in_contents or self.front == "figures" else "log"
        return "field" if self._in_field else "playing" if self.replay.playing else place

    def advice_lines(self, width: int) -> Sequence[Line]:
        awaited = self.app.client.view.first_awaited
        if awaited and not self._alone:
            words = f"is waiting for you at the table: press {self.key_for('review.leave')}."
            click = "screen.do('review.leave')"
            return [(Span(f" {awaited.entry.title} {words}", "accent bold", click),)]
        return message_lines(self.app.client.warning, True, width)

    def hints(self) -> tuple[Iterable[Hint], Iterable[Hint]]:
        *most, help, leave = self.actions()
        first = [*wording.MOVING_HINTS.get(self.place, ()), *self.hints_for(most)]
        if self.place == "sessions":
            return first, self.hints_for((help, leave))
        last = [] if self._in_field else self.hints_for([help])
        return first, [Hint("esc", "Back", "screen.back"), *last]

    def actions(self) -> Iterable[Action[Any]]:
        actions = REVIEW.open_to(self.app.client.view.seat.role)
        names = [f"review.{name}" for name in _ON_FIGURES]
        return [it for it in actions if self.front != "figures" or it.id in names]

    def key_for(self, action: str) -> str:
        return self.key_of(REVIEW[action.partition(".")[2]])

    def waits_for_enter(self, key: str) -> bool:
        """A player who types a sentence here is searching."""
        player = self.app.client.view.seat.role == "player" and not self.app.settings.instant_keys
        return player and key.isalpha() and self.front != "figures"

    def start_typing(self) -> None:
        self._typed_from = self.front, self.finder.bar.field.text
        self.search()
        self.finder.bar.field.select_all()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("point", "enter") or self._in_field

    async def action_enter(self) -> None:
        key, (front, searched) = self.finder.bar.field.text, self._typed_from
        if front and len(key) == 1 and self.app.keymap.find(self.actions(), key, exactly=True):
            self.finder.bar.field.show(searched)
            self.finder.asked()
            self.go_to(front)
            await self.run_key(key, key)
        else:
            await self.read()
        self._typed_from = "", ""

    async def action_point(self, steps: int) -> None:
        await self.finder.settled()
        self.finder.contents.action_move(steps)

    async def action_cycle(self, steps: int) -> None:
        if self._in_field:
            await self._catch_up()
        order = [str(self.finder.contents.id), "log", "encounter", "party"]
        if self.front != "figures":
            self.go_to(order[0 if self._in_field else (order.index(self.front) + steps) % 4])

    def back(self) -> Step | None:
        front, in_field = self.front, self._in_field
        if front == "figures":
            self.figures()
        elif not self._in_contents:
            self.go_to(str(self.finder.contents.id))
        elif in_field or self.finder.bar.in_use:
            restore = self.finder.bar.clear()
            self.go_to("sessions")
            return lambda: (restore(), in_field and self.search())
        elif not self._alone:
            self.leave()
            return lambda: self.app.push_screen(ReviewScreen(self.app))
        return self.figures if front == "figures" else partial(self.go_to, front)

    def _selected(self) -> Entry:
        entry = self.replay.selected_entry
        if not entry or (self._in_contents and not self.finder.contents.bookmark):
            raise Refusal("Select an entry first.")
        return entry

    @property
    def _session_number(self) -> int:
        if self.front == "figures":
            return self.charts.session
        here = self.finder.contents.bookmark if self._in_contents else self.replay.selected_entry
        return here.session if here else last_session(self.app.client.view.state)

    _action = partial(REVIEW.action, users="everyone")

    @_action(
        "enter",
        "Read the chosen session, scene or hit",
        _footer(field="Open", sessions="Read", hits="Read in context"),
    )
    async def read(self) -> None:
        await self._catch_up()
        if self._in_contents and self.finder.contents.bookmark:
            if self.front == "sessions":
                self.finder.sessions.action_unfold()
            self.go_to("log")

    @_action(
        "space",
        "Play the session on from here, or pause",
        _footer(sessions="Play", log="Play", playing="Pause"),
    )
    async def play(self) -> None:
        if self.replay.playing:
            self.replay.pause()
            return
        await self.read()
        if not self._in_contents:
            self.replay.play()

    @_action("+ =", "Play faster", _footer(playing="Faster"), name="speed(1)")
    def faster(self) -> None:
        self.replay.change_speed(1)

    @_action("-", "Play slower", _footer(playing="Slower"), name="speed(-1)")
    def slower(self) -> None:
        self.replay.change_speed(-1)

    @_action(
        "*",
        "Star the selected entry, or take its star away",
        _footer(hits="Star", log="Star"),
        users="players",
    )
    async def star(self) -> object:
        await self._catch_up()
        return Star(entry=self._selected().id)

    @_action(
        "m",
        "Add a remark to the selected entry",
        _footer(hits="Remark", log="Remark"),
        users="players",
    )
    async def remark(self) -> object:
        await self._catch_up()
        self.replay.pause()
        return remark_form(self._selected().id)

    @_action("n", "Go to the next scene", _footer(log="Next scene"), name="scene(1)")
    async def next_scene(self, steps: int = 1) -> None:
        await self.read()
        here = self._selected().id
        outlines = self.finder.sessions.outlines.values()
        stops = [id for it in outlines for id in (it.first, *(scene.entry for scene in it.scenes))]
        ahead = [id for id in stops if (id - here) * steps > 0]
        if not ahead:
            raise Refusal(f"There is no {'later' if steps > 0 else 'earlier'} scene.")
        await self.replay.show_around(min(ahead, key=lambda id: abs(id - here)))

    @_action("b", "Go back a scene", name="scene(-1)")
    async def last_scene(self) -> None:
        await self.next_scene(-1)

    @_action("/", "Search every session", _footer(hits="Change the search"))
    def search(self) -> None:
        self.go_to(str(self.finder.contents.id), take_focus=False)
        self.set_focus(self.finder.bar.field, scroll_visible=False)
        self.footer.redraw()

    def _filter(self, name: str) -> object:
        self.go_to(str(self.finder.contents.id))
        return self.finder.bar.change(name, self.finder.sessions.outlines.values())

    for _name, (_key, _label) in FILTERS.items():
        _action(_key, f"Filter: {_label}", name=f"filter('{_name}')")(partial(_filter, name=_name))

    @_action(
        "f",
        "Figures: luck, spotlight, skills and faces",
        _footer(sessions="Figures", log="Figures"),
    )
    def figures(self) -> None:
        if self.front == "figures":
            self.go_to(self._before_figures)
            return
        self._before_figures = self.front
        self.charts.show(self._session_number)
        self.go_to("figures")

    @_action(
        "e",
        "Export to a web page, Markdown, text, CSV or JSON",
        _footer(sessions="Export", log="Export", figures="Export"),
        needs=lambda screen: require_host(screen.session),
    )
    def export(self, _: None) -> object:
        return export_form(self.session, self._session_number)

    @_action("?", "List the keys", "Help")
    def help(self) -> object:
        actions = REVIEW.open_to(self.app.client.view.seat.role)
        return wording.help_page((self.key_of(it), it.description) for it in actions)

    @_action("q Q", "Leave review", lambda screen: "Quit" if screen._alone else "Table")
    def leave(self) -> None:
        if self._alone:
            self.app.exit()
        else:
            self.app.pop_screen()
