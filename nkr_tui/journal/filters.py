"""What a search asks for, and how that is typed."""

import re
from collections.abc import Iterable

from nkr_tui.common.model import Line, Model, Name
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import (
    choose,
    counted,
    find,
    fold,
    fold_text,
    matches,
    whole_number,
    yes_or_no,
)
from nkr_tui.game.entities import Session
from nkr_tui.game.entries import ROLLS, Kind
from nkr_tui.game.seats import GM
from nkr_tui.game.state import State
from nkr_tui.game.view import View
from nkr_tui.rules.check import LOSSES, WINS, Grade

KINDS: dict[str, tuple[Kind, ...]] = {
    "rolls": ROLLS,
    "checks": ("check",),
    "harm": ("harm",),
    "dice": ("dice",),
    "oracles": ("oracle", "table"),
    "talk": ("say", "intent"),
    "passages": ("read",),
    "handouts": ("handout",),
    "items": ("item",),
    "whispers": ("whisper",),
    "notes": ("note",),
    "encounters": ("scene", "ending", "session"),
    "edits": ("edit",),
}
OUTCOMES: dict[str, tuple[Grade, ...]] = {
    "success": WINS,
    "mixed": ("mixed",),
    "failure": LOSSES,
    "critical": ("crit_success",),
    "fumble": ("crit_failure",),
}
MOST_WORDS = 20

_FILTER = re.compile(
    r'(?<!\S)(who|kind|outcome|encounter|scene|starred|session)=(?:"([^"]*)"?|(\S*))', re.IGNORECASE
)


class Filters(Model):
    text: Line = ""
    # A character's id, or a player's name.
    who: Name = ""
    kind: Name = ""
    outcome: Name = ""
    scene: Name = ""
    starred: bool = False
    session: int | None = None

    @property
    def words(self) -> list[str]:
        """What an entry must hold, in any order. Words in quotes stay together."""
        found = re.findall(r'"([^"]*)"?|([^\s"]+)', fold_text(self.text))
        words = [*dict.fromkeys(filter(None, (phrase or word for phrase, word in found)))]
        if len(words) > MOST_WORDS:
            raise Refusal(f"A search can have at most {MOST_WORDS} words.")
        return words


def parse_filters(typed: str, view: View, chosen: Filters | None = None) -> Filters:
    """Words, with terms such as who=Mira among them, on top of any filters already chosen."""
    terms = ((key.lower(), quoted or bare) for key, quoted, bare in _FILTER.findall(typed))
    values = dict(chosen or Filters()) | dict(_values(terms, view))
    return Filters.model_validate(values | {"text": _FILTER.sub("", typed)})


def _values(terms: Iterable[tuple[str, str]], view: View) -> Iterable[tuple[str, object]]:
    for key, value in terms:
        match key if value else "":
            case "who":
                yield key, _someone(value, view)
            case "kind":
                typed = "encounters" if matches(value, ["scenes"]) else value
                yield key, choose(typed, KINDS, "kind=")
            case "outcome":
                yield key, choose(value, OUTCOMES, "outcome=")
            case "encounter" | "scene":
                yield "scene", value
            case "starred":
                yield key, yes_or_no(value, "starred=")
            case "session":
                yield key, known_session(whole_number(value, "session=", 1, 999_999), view.state)


def players_in(view: View) -> list[str]:
    seated = (person.name for person in view.people if person.role != "spectator")
    names = (GM.name, *seated, *(character.player for character in view.characters))
    return list({fold(name): name for name in names if name}.values())


def _someone(typed: str, view: View) -> str:
    """A character wins over a player, unless only the player is named whole."""
    players = players_in(view)
    whole = fold(typed) in map(fold, players) and fold(typed) not in view.by_name
    if not whole and matches(typed, view.characters, lambda character: character.name):
        return view.find_character(typed).id
    names = [*players, *(() if whole else (character.name for character in view.active))]
    return find(typed, names, "There is no one called")


def last_session(state: State) -> int:
    """What is written before the first session begins belongs to it."""
    return max((session.number for session in state.all(Session)), default=1)


def sessions_of(only: int | None, state: State) -> tuple[int, int]:
    """The first and the last: of one session, or else of them all."""
    return only or 1, only or last_session(state)


def known_session(number: int, state: State) -> int:
    last = last_session(state)
    if not 1 <= number <= last:
        raise Refusal(f"There is no session {number}. The campaign has {counted(last, 'session')}.")
    return number


def session_of(number: int, state: State) -> Session:
    return state.get(Session, str(number)) or Session(id=str(number))
