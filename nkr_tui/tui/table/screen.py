"""The table: its panes over a command bar."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from textual import events
from textual.app import ComposeResult
from textual.containers import Container, Horizontal

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.book_entities import BookChange
from nkr_tui.game.conversation import Conversation
from nkr_tui.game.pending import Pending
from nkr_tui.link.messages import Update
from nkr_tui.present.action import Action
from nkr_tui.present.book_fetching import line_uses_book
from nkr_tui.present.panes import check, encounter, log, page, party
from nkr_tui.present.panes.anywhere import ANYWHERE, GROUPS, action_called
from nkr_tui.present.pieces import Step
from nkr_tui.present.session import SeatSession
from nkr_tui.present.typed_lines import run_line
from nkr_tui.tui.base_app import BaseApp, Input
from nkr_tui.tui.drawing.spans import Line, Span, crop, styled, width_of
from nkr_tui.tui.keys import Hint, moving_keys
from nkr_tui.tui.pane_screen import THREE_COLUMNS, TWO_COLUMNS, PaneScreen, message_lines
from nkr_tui.tui.table import status_lines
from nkr_tui.tui.table.arrangement import Arrangement
from nkr_tui.tui.table.check_pane import CheckPane
from nkr_tui.tui.table.command_bar import CommandBar
from nkr_tui.tui.table.layout import arrange
from nkr_tui.tui.table.own_commands import own_commands
from nkr_tui.tui.table.panes import EncounterPane, LogPane, PartyPane
from nkr_tui.tui.table.place_layout import PLACE_HAS_COLUMN, CheckUse, widened, with_place
from nkr_tui.tui.table.place_pane import PlacePane
from nkr_tui.tui.widgets.canvas import Lines

_PANES = {"encounter": encounter, "party": party, "check": check, "log": log, "place": page}
# In a narrower footer, these give way to the keys of the pane.
_SHOWN_FROM = {"table.palette": THREE_COLUMNS, "table.book": TWO_COLUMNS}


class TableScreen(PaneScreen):
    DEFAULT_CSS = """
    TableScreen > Horizontal { height: 1; visibility: hidden; }
    TableScreen > Horizontal > * { visibility: visible; }
    TableScreen #prompt { width: 3; }
    """
    BINDINGS = moving_keys(
        ("tab", "cycle(1)"), ("shift+tab", "cycle(-1)"), ("enter,ctrl+j", "send")
    )

    def __init__(self, app: BaseApp) -> None:
        super().__init__()
        self.session = session = SeatSession(app.client, self, app.campaigns)
        self.own_commands = {**own_commands(app, session), "maximise": self._maximise}
        self.bar = CommandBar(session, self._typed)
        self.encounter, self.check = EncounterPane(session), CheckPane(session, self.bar)
        self.party, self.log_pane = PartyPane(session), LogPane(session)
        self.place = PlacePane(session)
        panes = (self.encounter, self.party, self.check, self.log_pane, self.place)
        self.panes = dict(zip(_PANES, panes, strict=True))
        self._arrangement = Arrangement(self.panes)
        self._heading = Lines(lambda width: [status_lines.heading(app.client, self._alert, width)])
        self._prompt = Lines(lambda _: [status_lines.prompt(self.bar, app.size.width)], "prompt")
        # Of the panes that share a place, the one in sight. It is never the log.
        self.front = self._tab = "check"
        self._alert = ""
        self._untouched = True

    def compose(self) -> ComposeResult:
        yield self._heading
        yield Container(*self.panes.values(), id="panes")
        yield from (self.message, Horizontal(self._prompt, self.bar), self.footer)

    async def on_mount(self) -> None:
        self.listener = self._hear
        await self._read_log()
        self.say(self.app.client.notice)
        if self.session.view.pending or not self.session.is_gm:
            self.go_to("check")
        elif encounter.point_at_intent(self.session):
            self.go_to("encounter")
        else:
            self.go_to("party")
            if (here := self.session.view.encounter) and here.page:
                self.place.read_book(then=self._open_on_place)
        if not self.session.is_gm:
            from nkr_tui.present.story import since_last_here  # the GM's launch does not need it

            await self.app.run_step(lambda: since_last_here(self.session))

    def _open_on_place(self) -> None:
        """Where it would be a hidden tab. The book comes after the first paint, or a first key."""
        if self._untouched and self.place.subject and not self.place.display:
            self.go_to("place")

    async def _read_log(self) -> None:
        await self.log_pane.show_latest()
        self.session.check.start_from(max((it.id for it in self.log_pane.entries), default=0))
        self.check.redraw()

    def on_pane_moved(self) -> None:
        self.arrange_panes()

    def _hear(self, update: Update) -> None:
        session, state = self.session, self.session.check
        if update.alert or update.entries:
            self._alert = update.alert
        if update.alert or update.notice:
            self.app.say(update.alert or update.notice, trouble=bool(update.alert))
        if update.knocks and not self.trouble:
            self.say("")  # an old notice would hide the knock
        draft = state.draft
        busy = self._typing or self.focused is self.check or self.app.screen is not self
        if state.take(update, busy) and state.result and self.app.settings.dice_reveal:
            self.check.reveal.start(state.result)
        if draft is not state.draft and not self._typing:
            self.bar.follow(state.draft)
        self.check.redraw()
        self.log_pane.take(update.entries, update.withdrawn)
        if update.entities:
            self.encounter.take(update)
            self.party.take(update)
        if self.place.take(update) and not state.draft:
            self._show_place()
        mine = (isinstance(it, Pending) and session.view.awaited(it) for _, it in update.entities)
        if any(mine) and not update.welcome:
            self._bring_call_into_sight()
        if not (self.log_pane.display or update.welcome):
            others = (it for it in update.entries if it.author != session.view.seat.name)
            self._arrangement.unread += len(list(others))
        self.arrange_panes()
        self._heading.redraw()
        self.redraw_hints()

    def _show_place(self) -> None:
        self.session.check.result, self.session.check.holding_result = None, False
        self.session.pane = self.front = self._tab = "place"
        self.place.follow()
        if not self._typing:
            self.go_to("place")

    def _bring_call_into_sight(self) -> None:
        """It does not take the keys from someone who is using them."""
        if self._typing:
            self._show_check()
        elif not self.session.is_gm:
            self.go_to("check")

    def _show_check(self) -> None:
        if self.front != "check":
            self._tab = self.front = "check"
            self.arrange_panes()

    @property
    def _check_use(self) -> CheckUse:
        state = self.session.check
        if self.front == "place" and self.app.size.width < PLACE_HAS_COLUMN:
            return "idle"
        if state.draft or state.pending or self.bar.reading.dice:
            return "busy"
        if state.result and self._tab == "check":
            return "result"
        return "busy" if self.front == "check" else "idle"

    def arrange_panes(self) -> None:
        self.place.follow()
        if self.front == "place" and not self.place.subject:
            self.go_to("encounter")
            return
        width, height = self.app.size
        height -= 3 + max(self.message.size.height, 1)
        front, tab = ("check" if it == "place" else it for it in (self.front, self._tab))
        regions = arrange(width, max(height, 3), front, tab, self.check.maximised)
        regions = widened(regions) if self.place.in_play else regions
        regions = with_place(regions, self._check_use) if self.place.subject else regions
        self._arrangement.show(regions, self.numbered_panes, width)

    @property
    def numbered_panes(self) -> list[str]:
        return [name for name in _PANES if name != "place" or self.place.subject]

    def _maximise(self, text: str = "") -> None:
        self.check.maximised = not self.check.maximised
        self.arrange_panes()

    def go_to(self, pane: str) -> None:
        if pane == "place" and not self.place.subject:
            raise Refusal("No place from the book is in play. /scene TITLE goes to one.")
        self.front, self._tab = pane, self._tab if pane == "log" else pane
        self.session.pane = pane
        self.panes[pane].display = True
        self.set_focus(
            self.bar if self.bar.conversation else self.panes[pane], scroll_visible=False
        )
        self.arrange_panes()
        self.redraw_hints()

    def draft_changed(self) -> None:
        self.bar.follow(self.session.check.draft)
        self.check.redraw()
        self.arrange_panes()
        self.redraw_hints()

    def _typed(self, drafted: bool) -> None:
        if line_uses_book(self.bar.text):
            self.place.read_book(then=self._reread_line)
        if drafted:
            self._show_check()
            self.check.redraw()
            self.arrange_panes()
        self.say("")

    def _reread_line(self) -> None:
        if self._typing and not self.trouble:
            self.bar.reread()

    def type_line(self, line: str) -> None:
        self.set_focus(self.bar, scroll_visible=False)
        self.bar.offer(line)

    def start_typing(self) -> None:
        self.type_line("")

    def converse(self, conversation: Conversation) -> None:
        self.set_focus(self.bar, scroll_visible=False)
        self.bar.converse(conversation)

    async def view_changed(self) -> None:
        self.bar.forget()
        self.app.unfinished_forms.clear()
        self.log_pane.clear()
        await self._read_log()

    def key_for(self, action: str) -> str:
        return self.key_of(action_called(action))

    @property
    def target(self) -> SeatSession:
        self.log_pane.settle()
        return self.session

    @property
    def _typing(self) -> bool:
        return self.focused is self.bar

    def actions(self) -> Iterable[Action[Any]]:
        """In a conversation, any action could take the rest of a paste out of the bar."""
        role = self.session.view.seat.role
        groups = () if self.bar.conversation else (GROUPS[self.front], ANYWHERE)
        return [action for group in groups for action in group.open_to(role)]

    def waits_for_enter(self, key: str) -> bool:
        """A player who types a sentence, wherever the cursor is, is talking."""
        if self.session.view.seat.role != "player" or self.app.settings.instant_keys:
            return False
        building = self.front == "check" and self.session.check.building
        return key not in ("/", "?", *(" +-=" if building else ""))

    async def take(self, event: Input) -> bool:
        self._untouched &= isinstance(event, events.MouseMove)
        if not self.bar.conversation:
            # A paste after the key for a note must not be said aloud, for want of an Enter.
            if isinstance(event, events.Paste) and self._lone_key() == ANYWHERE["note"].description:
                await self.action_send()
        elif isinstance(event, events.MouseDown | events.MouseUp) and event.y < self.bar.region.y:
            self.say(f"Press esc to end the {self.bar.conversation.kind} first.", True)
            return True
        elif not self._typing:  # Textual drops the focus while the window is in the background
            self.set_focus(self.bar, scroll_visible=False)
        if not isinstance(event, events.MouseEvent):
            self.check.reveal.skip()
        return await super().take(event)

    def _lone_key(self) -> str:
        """What Enter will do, if all that is in the bar is a key that waits for it."""
        key = self.bar.text
        if len(key) != 1 or self.bar.conversation or not (key == "?" or self.waits_for_enter(key)):
            return ""
        if pane := self.pane_with_key(key):
            return f"Go to {self.panes[pane].heading[2:]}"
        action = self.app.keymap.find(self.actions(), key, exactly=True)
        return action.description if action else ""

    async def action_send(self) -> None:
        bar, key = self.bar, self.bar.text
        if not self._typing:
            return
        if self._lone_key():
            bar.put("")
            self.go_to(self.front)
            await self.run_key(key, key)
        elif not (bar.conversation or key.strip()):
            self.go_to("check")
        elif await bar.send(self._run_line) and self._typing:
            self.set_focus(self.panes[self.front], scroll_visible=False)
            self.session.pane = self.front
            self.redraw_hints()

    async def _run_line(self, line: str) -> None:
        await self.app.run_step(partial(run_line, self.target, line))
        if self.log_pane.selected is not None:
            await self.log_pane.show_latest()

    def action_cycle(self, steps: int) -> None:
        if not self._typing:
            self.go_to_next(steps)
        elif self.bar.text or self.bar.conversation:
            self.bar.complete(steps)
        else:
            self.go_to(self.numbered_panes[0 if steps > 0 else -1])

    def back(self) -> Step | None:
        if self._typing:
            restore = self.bar.leave()
            self.go_to("check" if self.bar.drafting else self.front)
            return partial(self._back_to_bar, restore)
        undo = self.panes[self.front].back()
        if self.front == "check" and self.session.view.place and not self.session.check.pending:
            self.go_to("place")
        self.redraw_hints()
        if undo or not self.check.maximised:
            return undo
        self._maximise()
        return self._maximise

    def _back_to_bar(self, restore: Step) -> None:
        self.set_focus(self.bar, scroll_visible=False)
        restore()

    def redraw_hints(self) -> None:
        super().redraw_hints()
        self._prompt.styles.width = width_of(status_lines.prompt(self.bar, self.app.size.width))
        self._prompt.redraw()

    def advice_lines(self, width: int) -> Sequence[Line]:
        awaited, warning = self.session.view.first_awaited, self.app.client.warning
        if self._typing and (self.bar.text or not awaited):
            return [status_lines.typing(self.bar, self._lone_key(), width)]
        if self.app.client.knocks:
            from nkr_tui.tui.knocks import advice  # most launches never need it

            return status_lines.knock(advice(self.app, self._typing), width)
        if warning and not awaited:
            return message_lines(warning, True, width)
        if awaited and not (self.focused is self.check and self.session.check.pending):
            key = "enter" if self._typing else self.key_for("table.waiting")
            key = "esc" if self.bar.conversation else key
            ending = (Span(f" is waiting for you: press {key}."),)
            title = crop((Span(f" {awaited.entry.title}"),), width - width_of(ending))
            return [styled((*title, *ending), "accent bold", "screen.do('table.waiting')")]
        view = self.session.view
        if view.state.all(BookChange) and not (view.encounter or self.session.check.draft):
            words = f"Press {self.key_for('table.book')} for the book, to choose a place."
            return [(Span(f" {words}", "accent", "screen.do('table.book')"),)]
        self.panes[self.front].settle()
        return [(Span(f" {_PANES[self.front].advice(self.target)}", "muted"),)]

    def hints(self) -> tuple[Iterable[Hint], Iterable[Hint]]:
        if self._typing or self.bar.conversation:
            return status_lines.typing_hints(self.bar.conversation)
        role, width = self.session.view.seat.role, self.app.size.width
        always = (it for it in ANYWHERE.open_to(role) if width >= _SHOWN_FROM.get(it.id, 0))
        return self.hints_for(GROUPS[self.front].open_to(role)), self.hints_for(always)
