"""The command bar: completion, history, and what it makes of a line before it is sent."""

from contextlib import suppress
from dataclasses import dataclass

from nkr_tui.game.commands import Call, Check, Say
from nkr_tui.game.draft import Draft
from nkr_tui.game.grammar.complete import Completion, complete
from nkr_tui.game.grammar.parse import VERBS, parse, split_commands, split_verb
from nkr_tui.game.grammar.terms import write_draft
from nkr_tui.game.grammar.verb import Context
from nkr_tui.game.planning import set_up
from nkr_tui.game.seats import Audience, audience_of, audience_words
from nkr_tui.rules.refusal import Refusal
from nkr_tui.ui.desk import Desk
from nkr_tui.ui.keys import keys
from nkr_tui.ui.line_input import LineInput

MOST_REMEMBERED = 200
# Verbs whose words are the builder's draft.
_DRAFTING = ("check", "call", "odds", "clash", "harm", "run")
# Verbs that are read at each key, to show their audience or their mistake. None reads a file.
_PREVIEWED = (*_DRAFTING, "roll", "oracle", "table", "w", "note", "say")


@dataclass(frozen=True)
class Reading:
    """What the bar makes of its line so far."""

    usage: str = ""
    trouble: str = ""
    heard_by: str = ""
    completions: tuple[Completion, ...] = ()


class CommandBar(LineInput):
    BINDINGS = keys(
        "bar",
        ("enter,ctrl+j", "send", ""),
        ("tab", "complete(1)", ""),
        ("shift+tab", "complete(-1)", ""),
        ("up", "recall(-1)", ""),
        ("down", "recall(1)", ""),
    )

    def __init__(self, desk: Desk) -> None:
        super().__init__(self.reread)
        self.desk = desk
        self.reading = Reading(heard_by="everyone")
        # Which completion Tab has reached.
        self.completion: int | None = None
        self._history: list[str] = []
        self._recalled = 0
        self._unsent = ""

    @property
    def verb(self) -> str:
        return split_verb(self.text)[0] if self.text.lstrip().startswith("/") else ""

    @property
    def drafting(self) -> bool:
        return self.verb in _DRAFTING and " " in self.text.lstrip()

    @property
    def draft_trouble(self) -> str:
        """While the line has a mistake, the builder holds only the part before it."""
        return self.reading.trouble if self.drafting else ""

    def reread(self) -> None:
        self.completion = None
        self._read(tuple(complete(self.text, self.desk.view)))

    def _read(self, completions: tuple[Completion, ...]) -> None:
        verb, trouble, heard_by = VERBS.get(self.verb), "", "" if self.verb else "everyone"
        if self.verb in _PREVIEWED and " " in self.text.lstrip():
            try:
                heard_by = self._preview()
            except Refusal as refusal:
                trouble = str(refusal) if split_verb(self.text)[1] else ""
        usage = f"{verb.usage}  {verb.summary}" if verb and verb.open_to(self.desk.view) else ""
        self.reading = Reading(usage, trouble, heard_by, completions)
        self.desk.app.say("")

    def _preview(self) -> str:
        line, view = split_commands(self.text)[0], self.desk.view
        if self.verb == "odds" and view.seat.role != "spectator":
            line = f"/check {split_verb(line)[1]}"
        command = parse(line, Context(view))
        to: Audience = getattr(command, "to", None)
        if isinstance(command, Check | Call):
            self.desk.revise(command.draft, typed=True)
            to = set_up(command.draft, view).to
        elif isinstance(command, Say) and command.note:
            to = ()
        elif not hasattr(command, "to"):
            return ""
        return audience_words(audience_of(view.seat, to))

    def follow(self, draft: Draft | None) -> None:
        """Keep up with a draft that was changed in the builder."""
        line, to = "", None
        if draft:
            verb = (
                self.verb
                if self.verb in ("call", "odds") and draft.purpose == "check"
                else draft.purpose
            )
            with suppress(Refusal):
                line = f"/{verb} {write_draft(draft, self.desk.view)}"
                to = set_up(draft, self.desk.view).to if self.drafting else None
        if self.drafting:
            self.show(line)
            self.reading = Reading(heard_by=audience_words(to))
        self.placeholder = " ".join(line.split())

    def forget(self) -> None:
        """What was typed may hold secrets."""
        self._history.clear()
        self._recalled, self._unsent = 0, ""
        self.put("")

    def put(self, line: str) -> None:
        self.show(line)
        self.reread()

    async def action_send(self) -> None:
        line, drafting = self.text, self.drafting and self.verb != "odds"
        if not line.strip():
            self.desk.stage.go_to("check")
            return
        self._history = [*(old for old in self._history if old != line), line][-MOST_REMEMBERED:]
        self._recalled = len(self._history)
        commands = split_commands(line)
        for place, command in enumerate(commands):
            if place:
                self.put("\n".join(commands[place:]))
            await self.desk.stage.obey(command)  # a refusal leaves the rest there, to be mended
        self.show("")
        self.reading, self.completion = Reading(heard_by="everyone"), None
        if drafting or len(commands) > 1:
            self.desk.revise(None)
        self.desk.stage.redraw_hints()

    def action_complete(self, steps: int) -> None:
        completions = self.reading.completions
        if not self.text:
            self.desk.stage.go_to("encounter" if steps > 0 else "log")
        elif len(completions) == 1:
            self.put(completions[0].line)
        elif completions:
            start = -1 if steps > 0 else 0
            self.completion = (
                (start if self.completion is None else self.completion) + steps
            ) % len(completions)
            self.show(completions[self.completion].line)
            self._read(completions)

    def action_recall(self, steps: int) -> None:
        if self._recalled == len(self._history):
            self._unsent = self.text
        self._recalled = min(max(self._recalled + steps, 0), len(self._history))
        self.put([*self._history, self._unsent][self._recalled])
