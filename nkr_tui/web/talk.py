"""The box for talk, whispers, notes and typed commands.

The browser holds who a line is for, and sends that with it. So no dropped socket or restart can
turn a whisper into talk.
"""

import json
from collections.abc import Awaitable, Callable
from functools import partial
from secrets import token_hex

from pydantic import TypeAdapter

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.conversation import NOTES, Conversation, opened_by
from nkr_tui.game.grammar.complete import complete
from nkr_tui.game.grammar.parse import VERBS, split_commands, split_verb
from nkr_tui.game.seats import audience_words
from nkr_tui.game.view import View
from nkr_tui.journal import labels
from nkr_tui.present.conversations import conversation_label, conversations
from nkr_tui.present.dialogs import Values
from nkr_tui.present.panes.anywhere import ANYWHERE
from nkr_tui.present.pieces import Step
from nkr_tui.present.session import SeatSession
from nkr_tui.present.typed_lines import run_line
from nkr_tui.web.parts import Part, only

MOST_SUGGESTED = 12
_PLAYERS = TypeAdapter(tuple[str, ...])


def audience(conversation: Conversation, view: View) -> dict[str, str]:
    """A conversation, as the browser holds and shows it."""
    return {
        "value": "note" if conversation.note else json.dumps(conversation.players),
        "label": conversation_label(conversation),
        "heard": audience_words(conversation.audience(view.seat)),
    }


def _conversation(value: str) -> Conversation:
    return NOTES if value == "note" else Conversation(_PLAYERS.validate_json(value))


class Talk:
    def __init__(self, session: SeatSession, run: Callable[[Step], Awaitable[None]]) -> None:
        self._session = session
        self._run = run
        # The command that is being typed.
        self.typed = ""
        # A line that was sent to an earlier run of the host may have been said, so it is stale.
        self._revision = token_hex(4)

    def part(self) -> Part:
        session, view = self._session, self._session.view
        playing, verb = view.seat.role == "player", VERBS.get(split_verb(self.typed)[0])
        heard_by = audience_words(view.heard_by())
        revision = f"{self._revision} {heard_by}"
        return Part(revision, handlers={"say": self._say, "typed": self._type}).drawn(
            "talk.box",
            heard_by=heard_by,
            private=view.heard_by() is not None,
            changed=labels.now_heard_by(heard_by),
            audiences=[audience(it, view) for it in conversations(view)] if playing else [],
            dice=partial(ANYWHERE["other_dice"].run, session) if playing else None,
            verb=verb if verb and verb.open_to(view) else None,
            completions=complete(self.typed, view)[:MOST_SUGGESTED],
        )

    def _type(self, values: Values) -> None:
        (self.typed,) = only(values, "text")

    async def _say(self, values: Values) -> object:
        to, text = only(values, "to", "text")
        session, self.typed = self._session, ""
        if to:
            return _conversation(to).say(text, session.view)
        commands = split_commands(text)
        for place, command in enumerate(commands):
            rest = "\n".join(commands[place:])
            try:
                if opened := opened_by(rest, session.view):
                    conversation, words = opened
                    if words:
                        await session.client.send(conversation.say(words, session.view))
                    session.front_end.converse(conversation)
                    break
                await self._run(partial(run_line, session, command))
            except Refusal:
                session.front_end.type_line(rest)  # without those that have been carried out
                raise
        return None
