"""The command bar: completion, history, and what it makes of a line before it is sent."""

from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import NamedTuple

from nkr_tui.common.paths import list_folder
from nkr_tui.common.refusal import Refusal
from nkr_tui.game.commands.rolls import Call, Check
from nkr_tui.game.conversation import Conversation, opened_by, opened_so_far
from nkr_tui.game.draft import Draft
from nkr_tui.game.grammar.complete import Completion, complete
from nkr_tui.game.grammar.parse import (
    PRIVATE_VERBS,
    VERBS,
    is_command,
    parse,
    split_commands,
    split_verb,
)
from nkr_tui.game.grammar.terms import write_draft
from nkr_tui.game.grammar.verb import Context
from nkr_tui.game.planning import set_up
from nkr_tui.game.seats import Audience, audience_of, audience_words
from nkr_tui.journal import labels
from nkr_tui.present.line_history import LineHistory
from nkr_tui.present.pieces import Step
from nkr_tui.present.session import SeatSession
from nkr_tui.rules.check import Chance
from nkr_tui.tui.keys import moving_keys
from nkr_tui.tui.widgets.line_input import LineInput

# Verbs whose words are the builder's draft.
_DRAFTING = ("check", "call", "odds", "clash", "harm", "run")
# Verbs that are read at each key, to show their audience or their mistake. None reads a file.
_PREVIEWED = (*_DRAFTING, "roll", "oracle", "table", "say", *PRIVATE_VERBS)


class LineReading(NamedTuple):
    """What the bar makes of its line so far."""

    usage: str = ""
    trouble: str = ""
    heard_by: str = ""
    completions: tuple[Completion, ...] = ()
    # For free dice and tables: how the line was read, and its odds.
    dice: tuple[str, tuple[Chance, ...]] | None = None


class CommandBar(LineInput):
    DEFAULT_CSS = """
    CommandBar.private, CommandBar.private:focus { background: $secondary 30%; }
    CommandBar.private:ansi { background: $background; text-style: italic; }
    """
    BINDINGS = moving_keys(("up", "recall(-1)"), ("down", "recall(1)"))

    def __init__(self, session: SeatSession, read: Callable[[bool], None]) -> None:
        """`read` is called when the line has been read, with whether the check pane has changed."""
        super().__init__(self.reread)
        self.session = session
        self._was_read = read
        self.reading = LineReading(heard_by=self._heard_by())
        # Which completion Tab has reached.
        self.completion: int | None = None
        # While there is one, everything in the bar is its text.
        self.conversation: Conversation | None = None
        # One for each audience, so that no recalled line goes to another.
        self._histories: dict[Conversation | None, LineHistory] = defaultdict(LineHistory)
        # What was in the bar when Esc left it.
        self._unsent: dict[Conversation | None, str] = {}
        self._draft_line = ""
        # Who could hear the table when the line was begun.
        self._begun_for: Audience = None

    @property
    def verb(self) -> str:
        return "" if self.conversation else split_verb(self.text)[0]

    def _heard_by(self, to: Audience = None, actor: str = "") -> str:
        view = self.session.view
        return audience_words(view.heard_by(actor) if to is None else audience_of(view.seat, to))

    @property
    def drafting(self) -> bool:
        return self.verb in _DRAFTING and " " in self.text.lstrip() and not self.reading.dice

    def watch_has_focus(self, _has_focus: bool) -> None:
        self.refresh()  # it looks the same either way, so Textual's restyling is skipped

    def reread(self) -> None:
        self.completion = None
        if self.conversation:
            audience = self.conversation.audience(self.session.view.seat)
            self._show_reading(LineReading(heard_by=audience_words(audience)))
        else:
            folders = list_folder if self.session.host else None
            self._read(tuple(complete(self.text, self.session.view, folders)))

    def _read(self, completions: tuple[Completion, ...]) -> None:
        verb, trouble = VERBS.get(self.verb), ""
        heard_by = "" if self.verb else self._heard_by()
        draft, dice = self.session.check.draft, None
        # What the builder made of a line up to its mistake goes when that line does.
        if self.session.check.typing_trouble and not self.text.strip():
            self.session.check.put_aside()
            self.follow(None)
        if self.verb in _PREVIEWED and " " in self.text.lstrip():
            try:
                dice = self._preview_dice()
                heard_by = "" if dice and self.verb == "odds" else self._preview()
            except Refusal as refusal:
                trouble = str(refusal) if split_verb(self.text)[1] else ""
        if len(split_commands(self.text)) > 1 and self.verb not in PRIVATE_VERBS:
            heard_by = ""  # each command has its own audience
        usage = f"{verb.usage}  {verb.summary}" if verb and verb.open_to(self.session.view) else ""
        reading = LineReading(usage, trouble, heard_by, completions, dice)
        self._show_reading(reading, drafted=draft is not self.session.check.draft)

    def _show_reading(self, reading: LineReading, drafted: bool = False) -> None:
        drafted |= reading.dice != self.reading.dice
        self.reading = reading
        # While the line has a mistake, the builder holds only the part before it.
        self.session.check.typing_trouble = reading.trouble if self.drafting else ""
        self._was_read(drafted)

    def _preview_dice(self) -> tuple[str, tuple[Chance, ...]] | None:
        if self.verb not in ("roll", "odds", "table"):
            return None
        from nkr_tui.game.grammar.roll_preview import preview_roll  # a launch does not need it

        preview = preview_roll(split_commands(self.text)[0], self.session.view)
        return (preview.reading, preview.odds) if preview else None

    def _preview(self) -> str:
        line, view = split_commands(self.text)[0], self.session.view
        if self.verb in PRIVATE_VERBS and opened_by(self.text, view):
            opened = opened_so_far(self.text, view)
            return audience_words(opened[0].audience(view.seat)) if opened else ""
        if self.verb == "odds" and view.seat.role != "spectator":
            line = f"/check {split_verb(line)[1]}"
        command = parse(line, Context(view))
        if isinstance(command, Check | Call):
            self.session.check.revise(command.draft)
            return self._heard_by(set_up(command.draft, view).to, command.draft.actor)
        return self._heard_by(getattr(command, "to", None)) if hasattr(command, "to") else ""

    def follow(self, draft: Draft | None) -> None:
        """Keep up with a draft that was changed in the builder."""
        line, to, view = "", None, self.session.view
        if draft:
            keeps_verb = self.verb in ("call", "odds") and draft.purpose == "check"
            with suppress(Refusal):
                line = f"/{self.verb if keeps_verb else draft.purpose} {write_draft(draft, view)}"
                to = set_up(draft, view).to if self.drafting else None
        if self.drafting:
            self.show(line)
            self.reading = LineReading(heard_by=self._heard_by(to, draft.actor if draft else ""))
            self.session.check.typing_trouble = ""
        self._draft_line = " ".join(line.split())
        self.placeholder = "" if self.conversation else self._draft_line

    def converse(self, conversation: Conversation | None, text: str = "") -> None:
        """Start a conversation, or with None, end it."""
        self.conversation = conversation
        self._histories[conversation].rewind()
        self.placeholder = "" if conversation else self._draft_line
        self.set_class(bool(conversation), "private")
        unsent = self._unsent.pop(conversation, "") if conversation and not text else ""
        self.show(text or unsent, 0 if unsent else None)
        self.reread()

    def offer(self, line: str) -> None:
        """Begin a line. If Esc left one of that kind, it comes back, selected."""
        unsent = self.text if self.session.check.typing_trouble else self._unsent.get(None, "")
        if unsent and line == "/" * is_command(unsent):
            self._unsent.pop(None, "")
            self.show(unsent, None if self.session.check.typing_trouble else len(line))
            self.reread()
        else:
            self.put(line)

    def leave(self) -> Step:
        """Empty the bar, unless it holds the draft. Returns the step that puts all back."""
        conversation, text, selection = self.conversation, self.text, self.selection
        if text.strip(" /") and not self.drafting:
            self._histories[conversation].add(text)
            self._unsent[conversation] = text
        if not self.drafting:
            self.converse(None)

        def restore() -> None:
            self._unsent.pop(conversation, "")
            self._histories[conversation].forget(text)
            self.converse(conversation, text)
            self.selection = selection

        return restore

    def type_in(self, text: str) -> None:
        if not self.text:
            self._begun_for = self.session.view.heard_by()
        super().type_in(text)
        self._converse_if_addressed()

    def _converse_if_addressed(self) -> None:
        # With the cursor further back, a whisper's name may be about to change.
        if self.conversation or not (self.cursor_at_end or self.verb == "note"):
            return
        if opened := opened_so_far(self.text, self.session.view):
            from_end = len(self.value) - self.cursor_position
            self.converse(*opened)
            self.cursor_position = max(len(self.value) - from_end, 0)

    def forget(self) -> None:
        """What was typed may hold secrets."""
        self.converse(None)
        self._histories.clear()
        self._unsent.clear()

    def put(self, line: str) -> None:
        self.show(line)
        self.reread()
        self._converse_if_addressed()

    async def send(self, run: Callable[[str], Awaitable[None]]) -> bool:
        """Returns whether the bar is done with: it held commands, and not talk."""
        was_command = is_command(self.text)
        if not self.conversation:
            await self._run_commands(run)
        # An empty line must not end a conversation, since a paste can hold one.
        if self.conversation and (text := self.text).strip():
            await self.session.client.send(self.conversation.say(text, self.session.view))
            self._histories[self.conversation].add(text)
        if self.conversation:
            self.put("")
        return was_command and not self.conversation

    async def _run_commands(self, run: Callable[[str], Awaitable[None]]) -> None:
        """Carry out each command in the bar, up to any that starts a conversation."""
        line, drafting = self.text, self.drafting and self.verb != "odds"
        begun_for, self._begun_for = self._begun_for, None
        if begun_for not in (None, self.session.view.heard_by()) and not is_command(line):
            raise Refusal(labels.now_heard_by(self._heard_by()))
        self._histories[None].add(line)
        commands = split_commands(line)
        for place, command in enumerate(commands):
            rest = "\n".join(commands[place:])
            if place:
                self.show(rest)
                self.reread()
            if opened := opened_by(rest, self.session.view):
                self.converse(*opened)
                return
            await run(command)  # a refusal leaves the rest there, to be mended
        self.show("")
        self.reading, self.completion = LineReading(heard_by=self._heard_by()), None
        if drafting or len(commands) > 1:
            self.session.revise(None)
        self.session.front_end.draft_changed()

    def complete(self, steps: int) -> None:
        completions = self.reading.completions
        if self.conversation:
            self.type_in("\t")
        elif len(completions) == 1:
            self.put(completions[0].line)
        elif completions:
            before_first = -1 if steps > 0 else 0
            last = before_first if self.completion is None else self.completion
            self.completion = (last + steps) % len(completions)
            self.show(completions[self.completion].line)
            self._read(completions)

    def action_recall(self, steps: int) -> None:
        self.show(self._histories[self.conversation].recall(steps, self.text))
        self.reread()
