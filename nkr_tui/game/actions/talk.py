"""Talk, whispers, notes and intents."""

from nkr_tui.game.actions.turn import Turn, act
from nkr_tui.game.commands import Intend, Say
from nkr_tui.game.entries import Kind
from nkr_tui.game.seats import GM_ONLY, audience_of
from nkr_tui.rules.refusal import Refusal


@act.register
def say(command: Say, turn: Turn) -> None:
    if not command.text:
        raise Refusal("There is nothing to say: the text is missing.")
    to = GM_ONLY if command.note else command.to
    kind: Kind = "note" if command.note else "say" if to is None else "whisper"
    turn.say(kind, command.text, audience_of(turn.seat, to))


@act.register
def intend(command: Intend, turn: Turn) -> None:
    character = turn.own_character(command.character)
    turn.put(character.but(intent=command.text))
    if not command.text:
        turn.edited(f"{character.name} has no intent", not character.secret)
        return
    audience = GM_ONLY if character.secret else None
    turn.say("intent", command.text, audience, actor=character.id, who=character.name)
