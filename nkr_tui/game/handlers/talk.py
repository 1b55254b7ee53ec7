"""Talk, whispers, notes and intents."""

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.commands.encounters import Intend
from nkr_tui.game.commands.log import Say
from nkr_tui.game.entries import Kind
from nkr_tui.game.handlers.transaction import Transaction, handle
from nkr_tui.game.seats import GM_ONLY, audience_of


@handle.register
def say(command: Say, transaction: Transaction) -> None:
    if not command.text:
        raise Refusal("There is nothing to say: the text is missing.")
    to = GM_ONLY if command.note else command.to
    kind: Kind = "note" if command.note else "say" if to is None else "whisper"
    transaction.log_line(kind, command.text, audience_of(transaction.seat, to))


@handle.register
def intend(command: Intend, transaction: Transaction) -> None:
    character = transaction.own_character(command.character)
    transaction.put(character.but(intent=command.text))
    if not command.text:
        transaction.log_change(f"{character.name} has no intent", not character.secret)
        return
    audience = GM_ONLY if character.secret else None
    transaction.log_line("intent", command.text, audience, actor=character.id, who=character.name)
