"""What the GM is told of a knock, and the steps that answer it."""

from collections.abc import Iterable
from functools import partial

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import fold, listed
from nkr_tui.game.seats import ROLE_WORDS, Knock
from nkr_tui.game.view import View
from nkr_tui.link.client import Client
from nkr_tui.link.hosting_queries import AnswerKnock, ListSeats
from nkr_tui.present.dialogs import Option, Picker
from nkr_tui.present.pieces import Text


def handover(knock: Knock, view: View) -> str:
    """What already belongs to the knock's name, if anything does."""
    name = fold(knock.name)
    invited = next((person for person in view.people if fold(person.name) == name), None)
    if (invited or knock).role != "player":
        return f"the seat of {invited.name}, a {ROLE_WORDS[invited.role]}" if invited else ""
    played = [it.name for it in view.characters if fold(it.player) == name]
    # A whisper to a character with no player is kept under the character's name.
    namesake = any(fold(it.name) == name and not it.player for it in view.party)
    if not (invited or played or namesake or knock.was_addressed):
        return ""
    return listed([*played, f"the whispers and notes of {(invited or knock).name}"])


def knock_words(knock: Knock, view: View) -> str:
    words = f"{knock.name} is knocking{', to watch' * (knock.role == 'spectator')}."
    owned = handover(knock, view)
    return f"{words} Admitting them hands over {owned}." if owned else words


def knock_line(knock: Knock, view: View) -> str:
    """For where a knock is answered by typing."""
    agreed = " handover=yes" * bool(handover(knock, view))
    return f"{knock_words(knock, view)} Type /admit {knock.id}{agreed} or /deny {knock.id}."


async def admit(client: Client, knock: Knock) -> Picker | str:
    """A newcomer is let in at once. A name that is someone's needs a second look."""
    if not handover(knock, client.view):
        return await answer(client, knock, True)
    here = any(it.online and fold(it.name) == fold(knock.name) for it in client.view.people)
    above = [
        Text(knock_words(knock, client.view), "warning"),
        Text("Anyone with the link can give any name. Check with them first."),
        *([Text(f"{knock.name} is here now, and would be disconnected.", "warning")] * here),
    ]
    options = [
        Option("Not yet", lambda: None),
        Option("Admit them", partial(answer, client, knock, True, hand_over=True)),
        Option("Turn them away", partial(answer, client, knock, False)),
    ]
    return Picker(f"Is this {knock.name}?", options, above=above)


async def admit_oldest(client: Client) -> Picker | str:
    """It names whoever is next, since the same key would admit them."""
    knock, *others = client.knocks
    outcome = await admit(client, knock)
    if isinstance(outcome, str) and others:
        return f"{outcome} {knock_words(others[0], client.view)}"
    return outcome


def numbered(knocks: Iterable[Knock], id: int) -> Knock:
    if knock := next((it for it in knocks if it.id == id), None):
        return knock
    raise Refusal(f"There is no knock {id}. It may have been answered, or have lapsed.")


async def answer_by_id(client: Client, id: int, admit: bool, hand_over: bool) -> str:
    knock = numbered((await client.ask(ListSeats())).knocks, id)
    return await answer(client, knock, admit, hand_over)


async def answer(client: Client, knock: Knock, admit: bool, hand_over: bool = False) -> str:
    await client.ask(AnswerKnock(id=knock.id, admit=admit, hand_over=hand_over))
    return f"Admitted {knock.name}." if admit else f"Turned {knock.name} away."
