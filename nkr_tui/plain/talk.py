"""Who hears each typed line. With no bar to say so, a slip must never make a secret public."""

from collections.abc import Callable

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import did_you_mean
from nkr_tui.game.conversation import Conversation, opened_by
from nkr_tui.game.grammar.parse import PRIVATE_VERBS, VERBS, is_command, split_verb
from nkr_tui.game.seats import audience_words
from nkr_tui.plain.lines import ENDINGS
from nkr_tui.present.session import SeatSession
from nkr_tui.present.typed_lines import run_line


class PlainTalk:
    def __init__(
        self, session: SeatSession, write: Callable[[str], None], at_terminal: bool
    ) -> None:
        self._session, self._write, self._at_terminal = session, write, at_terminal
        self._conversation: Conversation | None = None
        # After a note or a whisper that was refused, its further lines go to no one.
        self._holding = False

    def converse(self, conversation: Conversation) -> None:
        self._conversation = conversation
        heard_by = audience_words(conversation.audience(self._session.view.seat))
        self._write(f"Every line goes to {heard_by}, until one with only a full stop.")

    def take(self, line: str) -> object:
        """Returns a command to send, a dialog to show, a notice or None."""
        conversation = self._conversation
        if not conversation:
            held = self._holding and not is_command(line)
            return self._hold_back(line) if held else self._open_or_run(line, self._at_terminal)
        if not conversation.note and split_verb(line)[0] in PRIVATE_VERBS:
            self._conversation = None
            return self._open_or_run(line, goes_on=True)
        if line.strip() in ENDINGS:
            self._conversation = None
            return f"The {conversation.kind} has ended."
        return conversation.say(line, self._session.view)

    def _open_or_run(self, line: str, goes_on: bool) -> object:
        """A script has a command on each line, so there only a bare /note or /w goes on."""
        view, (verb, text) = self._session.view, split_verb(line)
        mistyped = verb and verb not in VERBS and did_you_mean(verb, ("note", "whisper"))
        if verb in PRIVATE_VERBS or mistyped:
            self._holding |= goes_on or text.endswith(":") or len(text.split()) < 2
        if not (opened := opened_by(line, view)):
            return run_line(self._session, line)
        self._holding, (conversation, words) = False, opened
        if words and not goes_on:
            return run_line(self._session, line)
        self.converse(conversation)
        return conversation.say(words, view) if words else None

    def _hold_back(self, line: str) -> str:
        if line.strip() not in ENDINGS:
            raise Refusal(
                "Not sent, since it follows a note or a whisper that was refused. Start that "
                "again, or type a full stop alone to talk to everyone."
            )
        self._holding = False
        return "Lines go to everyone again."
