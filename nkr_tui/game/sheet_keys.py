"""The description of a sheet under a ruleset. Commands, forms, display, import and rights read it.

Skills, stats, items and conditions are lists, and are in `sheets`. This is everything else.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from nkr_tui.common.plurals import possessive
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import (
    clean_line,
    clean_name,
    clean_text,
    did_you_mean,
    fold,
    quoted,
    signed,
    whole_number,
    yes_or_no,
)
from nkr_tui.game.characters import Character, FieldValue
from nkr_tui.game.tracks import gauge_on, set_track
from nkr_tui.rules.check import NET_LIMIT
from nkr_tui.rules.harm import HarmRules
from nkr_tui.rules.ruleset import Ruleset
from nkr_tui.rules.systems.one_roll import AFFINITIES
from nkr_tui.rules.tracks import LARGEST_TRACK, SPELLINGS, SheetField, Track, key_form

LARGEST_GROUP = 100_000
LARGEST_NUMBER = 999_999_999
LONGEST_FIELD = 200
ValueKind = Literal["text", "prose", "number", "modifier", "flag", "choice", "track"]


@dataclass(eq=False, repr=False)
class SheetKey(ABC):
    """One `key=` of /set."""

    key: str
    kind: ValueKind
    _: KW_ONLY
    title: str = ""
    # Whose form has it.
    on: Literal["everyone", "pcs", "npcs"] = "everyone"
    # Whether players may change their own.
    players: bool = False
    # A key that the game does not use still keeps a value, for a game that does.
    used: bool = True
    # Whether the ruleset adds it. On an NPC those are the GM's alone.
    added: bool = False
    options: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return self.title or self.key.capitalize()

    def is_on(self, npc: bool) -> bool:
        return self.used and self.on != ("pcs" if npc else "npcs")

    @abstractmethod
    def text(self, character: Character) -> str:
        """The value as `put` reads it, or nothing if it is blank."""

    @abstractmethod
    def put(self, character: Character, text: str) -> Character: ...

    def words(self, character: Character) -> str:
        """The key with its value, as a sheet shows it."""
        text = self.text(character)
        shown = signed(int(text)) if text and self.kind == "modifier" else text
        return text and f"{self.key}{':' * (self.kind == 'text')} {shown}"


@dataclass(eq=False, repr=False)
class _Attribute(SheetKey):
    """A field of `Character`. `read` takes the text, and the key to name in a refusal."""

    read: Callable[[str, str], object]

    def text(self, character: Character) -> str:
        value = getattr(character, self.key)
        return "yes" if value is True else str(value or "")

    def put(self, character: Character, text: str) -> Character:
        return character.but(**{self.key: self.read(text, f"{self.key}=")})


@dataclass(eq=False, repr=False)
class _Harm(SheetKey):
    """A step of the ladder."""

    rules: HarmRules

    def text(self, character: Character) -> str:
        return character.harm_word

    def put(self, character: Character, text: str) -> Character:
        step = self.rules.find(text)
        return character.at_step(step.name, step.harm)


class _Field(SheetKey):
    """One of the ruleset's `[[fields]]`."""

    def text(self, character: Character) -> str:
        return next((it.text for it in character.fields if fold(it.name) == fold(self.key)), "")

    def put(self, character: Character, text: str) -> Character:
        text = clean_line(text)
        if text and self.kind == "number":
            digits = re.sub(r"(?<=[0-9]),(?=[0-9]{3}\b)", "", text)
            text = str(whole_number(digits, f"{self.key}=", -LARGEST_NUMBER, LARGEST_NUMBER))
        if len(text) > LONGEST_FIELD:
            raise Refusal(
                f"{self.key}= holds at most {LONGEST_FIELD} characters. notes= is longer."
            )
        if text == self.text(character):
            return character
        others = [it for it in character.fields if fold(it.name) != fold(self.key)]
        return character.but(fields=(*others, *[FieldValue(name=self.key, text=text)] * bool(text)))


@dataclass(eq=False, repr=False)
class TrackKey(SheetKey):
    """One of the ruleset's `[[tracks]]`."""

    track: Track

    def text(self, character: Character) -> str:
        return "" if character.partial else gauge_on(character, self.track).numbers

    def put(self, character: Character, text: str) -> Character:
        """It takes 3, or 3/8 to give them a size of their own."""
        if not text.strip():
            return set_track(character, self.track, gauge_on(character, self.track).track.start)
        numbers = re.fullmatch(r"\s*([0-9]{1,9})\s*(?:(?:/|of)\s*([0-9]{1,9})\s*)?", text)
        if not numbers:
            raise Refusal(
                f"{self.key}= takes a number, or with a size 3/8, not {quoted(text)}. "
                f"/track {character.name} {self.key} +1 moves it."
            )
        value, size = int(numbers[1]), gauge_on(character, self.track).size
        if numbers[2]:
            size = whole_number(numbers[2], f"The size of {self.key}", 1, LARGEST_TRACK)
        if value > size:
            raise Refusal(
                f"{possessive(character.name)} {self.key} can be at most {size}. "
                f"{self.key}={value}/{value} makes it larger."
            )
        return set_track(character, self.track, value, size)

    def first_text(self, text: str, npc: bool) -> str:
        """On a new sheet, hit points are also the size if they are an NPC's or do not fit."""
        sized = self.track.counts_down and re.fullmatch(r"\s*[1-9][0-9]{0,8}\s*", text)
        return f"{text}/{text}" if sized and (npc or int(text) > self.track.size) else text


def _modifier(text: str, key: str) -> int:
    return whole_number(text or "0", key, -NET_LIMIT, NET_LIMIT)


def _added(part: Track | SheetField) -> SheetKey:
    name, on, players = part.name, part.on, part.players
    if isinstance(part, Track):
        return TrackKey(name, "track", part, title=name, on=on, players=players, added=True)
    return _Field(name, part.kind, title=name, on=on, players=players, added=True)


def sheet_keys(ruleset: Ruleset) -> tuple[SheetKey, ...]:
    """Every key that a sheet takes, in the order of its form."""

    def tally(text: str, key: str) -> int:
        return whole_number(text or "0", key, 0, 1000)

    def count(text: str, key: str) -> int:
        return whole_number(text, key, 1, LARGEST_GROUP)

    harm, one_roll = ruleset.harm, ruleset.system == "one-roll"
    return (
        _Attribute("name", "text", lambda text, _: clean_name(text), players=True),
        *map(_added, ruleset.fields),
        *map(_added, ruleset.tracks),
        _Attribute("notes", "prose", lambda text, _: clean_text(text), players=True),
        _Harm("harm", "choice", harm, options=harm.names, used=harm.is_used),
        _Attribute("tally", "number", tally, title="Attrition", used=one_roll),
        _Attribute("rating", "modifier", _modifier, on="npcs"),
        _Attribute("weapon", "modifier", _modifier),
        _Attribute("armour", "modifier", _modifier),
        *(_Attribute(key, "modifier", _modifier, used=one_roll) for key in AFFINITIES),
        _Attribute("count", "number", count, title="How many", on="npcs"),
        _Attribute("hidden", "flag", yes_or_no, on="npcs"),
        _Attribute("player", "text", lambda text, _: clean_name(text), on="pcs"),
        _Attribute("retired", "flag", yes_or_no),
    )


def sheet_key(typed: str, ruleset: Ruleset) -> SheetKey:
    keys = sheet_keys(ruleset)
    for key in keys:
        if key_form(key.key) == key_form(SPELLINGS.get(typed, typed)):
            return key
    raise Refusal(f"A sheet has no {quoted(typed)}.{did_you_mean(typed, (it.key for it in keys))}")
