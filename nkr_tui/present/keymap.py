"""Which key runs which action, with a seat's own choices."""

from collections.abc import Iterable, Mapping
from typing import Any

from nkr_tui.common.refusal import Refusal
from nkr_tui.present.action import Action

RESERVED = (*"12345", "tab", "shift+tab", "escape", "up", "down", "left", "right")
# Terminals send each of these as another key, or nkr ends on it.
_UNUSABLE = {
    "ctrl+h": "is sent as Backspace",
    "ctrl+i": "is sent as Tab",
    "ctrl+j": "is sent as Enter",
    "ctrl+m": "is sent as Enter",
    "ctrl+[": "is sent as Esc",
    "ctrl+left_square_bracket": "is sent as Esc",
    "ctrl+c": "copies, or quits",
    "ctrl+q": "quits",
    **dict.fromkeys(RESERVED, "moves between and within the panes"),
}
# The letters that share a key on Russian and Ukrainian keyboards, and on Greek ones.
_SAME_KEYS = {
    "йцукенгшщзфывапролдячсмитьі": "qwertyuiopasdfghjklzxcvbnms",
    "ερτυθιοπασδφγηξκλζχψωβνμ": "ertyuiopasdfghjklzxcvbnm",
}
_AS_LATIN = {
    case(letter): case(latin)
    for letters, latins in _SAME_KEYS.items()
    for letter, latin in zip(letters, latins, strict=True)
    for case in (str.lower, str.upper)
}


def check_usable(key: str) -> None:
    if key in _UNUSABLE:
        raise Refusal(f"{key} {_UNUSABLE[key]}, so no action can have it.")


def _split(keys: str) -> tuple[str, ...]:
    return (keys,) if len(keys) == 1 else tuple(key.strip() for key in keys.split(","))


class Keymap:
    def __init__(self, chosen: Mapping[str, str]) -> None:
        """`chosen` is by the ids of actions, as in settings.json."""
        self._chosen = {id: _split(keys) for id, keys in chosen.items()}

    def keys_of(self, action: Action[Any]) -> tuple[str, ...]:
        return self._chosen.get(action.id, action.keys)

    def find(
        self, actions: Iterable[Action[Any]], *names: str, exactly: bool = False
    ) -> Action[Any] | None:
        """The first action with a key of one of these names, else with that key in Latin."""
        actions, latin = list(actions), () if exactly else map(_AS_LATIN.get, names)
        for wanted in (set(names), set(latin)):
            if found := next((it for it in actions if wanted.intersection(self.keys_of(it))), None):
                return found
        return None


def is_foreign_letter(character: str) -> bool:
    """Whether it comes from a keyboard layout on which no shortcut can be typed."""
    return character.isalpha() and character > "\u036f" and character not in _AS_LATIN
