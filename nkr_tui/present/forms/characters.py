"""Choosing a character."""

from collections.abc import Callable, Sequence
from functools import partial

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.characters import Character
from nkr_tui.game.view import View
from nkr_tui.journal.sheet_wording import status_words
from nkr_tui.present.dialogs import DIGITS, Option, Picker


def living(view: View, npcs_first: bool = False) -> list[Character]:
    """The party in its own order, and the NPCs of the encounter before the rest of the cast."""
    encounter = view.encounter

    def rank(it: Character) -> tuple[bool, bool]:
        return it.npc != npcs_first, it.npc and not (encounter and encounter.side_of(it.id))

    return sorted((it for it in view.active if it.harm != "dead"), key=rank)


def character_picker(
    title: str,
    view: View,
    characters: Sequence[Character],
    chosen: Callable[[Character], object],
    others: Sequence[Option] = (),
) -> Picker:
    """Where the party comes first, each of it has the same digit, whoever else is on offer."""
    if not characters and not others:
        raise Refusal("There is no one to choose. Make a character first.")
    party_first = bool(characters) and not characters[0].npc and view.seat.is_gm
    numbered = [it.id for it in (*(view.party if party_first else ()), *characters)]
    digits = dict(
        zip(dict.fromkeys([*numbered, *(it.label for it in others)]), DIGITS, strict=False)
    )
    options = [
        *(
            Option(it.title, partial(chosen, it), _describe(it), shortcut=digits.get(it.id, ""))
            for it in characters
        ),
        *(Option(it.label, it.step, shortcut=digits.get(it.label, "")) for it in others),
    ]
    # The cursor starts on someone who wants to act, or at least can.
    readiest = max(characters, key=lambda it: (it.standing, bool(it.intent)), default=None)
    return Picker(title, options, characters.index(readiest) if readiest else 0)


def _describe(character: Character) -> str:
    if character.intent:
        return f"“{character.intent}”"
    return ", ".join([*status_words(character), *(skill.name for skill in character.skills[:3])])
