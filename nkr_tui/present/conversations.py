"""Whom a seat can write to in private, and what each such conversation is called."""

from nkr_tui.common.text import fold, listed
from nkr_tui.game.conversation import NOTES, Conversation
from nkr_tui.game.view import View


def conversations(view: View) -> list[Conversation]:
    others = (it for it in view.listeners.values() if [*map(fold, it)] != [fold(view.seat.name)])
    return [*map(Conversation, dict.fromkeys(others)), NOTES]


def conversation_label(conversation: Conversation) -> str:
    return "Note" if conversation.note else f"Whisper to {listed(conversation.players) or 'GM'}"
